package drift

import (
	"cmp"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Script is what happens to one fresh custom resource. It is played once, however many specs name it.
type Script struct {
	ID       string
	Scenario *scenario.Scenario
	Play     func(*Trial)
}

// Spec holds if each of its scripts does, and its control too.
type Spec struct {
	ID string
	// Scenario and Check place it in the matrix.
	Scenario, Check string
	Labels          []string
	Scripts         []*Script
	// Control is the same without the annotation. It shows that the scripts could have failed.
	Control *Script
	// ControlListedAs is the spec id under which a defect of the control is listed, if not ID.
	ControlListedAs string

	// Gates must not have been set otherwise.
	Gates     gates.Gates
	DataPlane bool
	// Skip, if set, is why the spec can never run.
	Skip string
}

// Unstarted is the result of a spec that did not run.
func (s Spec) Unstarted(reason string) report.Spec {
	return report.Spec{ID: s.ID, Scenario: s.Scenario, Check: s.Check, Labels: s.Labels, Outcome: report.Skipped, Reason: reason}
}

// skipReason says what the run lacks for the spec, if anything.
func (e *Engine) skipReason(s Spec) string {
	if s.Skip != "" {
		return s.Skip
	}
	for name, want := range s.Gates {
		if on, set := e.Gates[name]; set && on != want {
			return fmt.Sprintf("needs the feature gate %s=%t", name, want)
		}
	}
	if s.DataPlane && e.DataPlane == nil {
		return "this AWS back end has no data plane that the tester can reach"
	}
	for _, script := range s.Scripts {
		for _, name := range script.Scenario.Network {
			if e.network[name] == "" {
				return scenario.NetworkLacks(name)
			}
		}
	}
	return ""
}

// judge turns the failures of a spec's own trials and of its control into a verdict.
func (d *Defects) judge(s Spec, own, control *failure) (outcome report.Outcome, way Way, reason string) {
	var known *Defect
	if own != nil {
		if known = d.explain(s.ID, own); known == nil {
			return report.Failed, own.way, own.message
		}
	}
	var excuse *Defect
	if control != nil {
		if excuse = d.explain(cmp.Or(s.ControlListedAs, s.ID), control); excuse == nil {
			return report.Failed, control.way, "the control failed: " + control.message
		}
	}
	switch {
	case known != nil:
		return report.KnownDefect, own.way, fmt.Sprintf("%s (known defect: %s)", own.message, known.Title)
	case excuse != nil:
		return report.Inconclusive, control.way, fmt.Sprintf("the control failed: %s (known defect: %s)", control.message, excuse.Title)
	}
	return report.Passed, "", ""
}
