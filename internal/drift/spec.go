package drift

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Script is what happens in a trial. It runs once, however many specs name it.
type Script struct {
	ID string
	// Uses is what its scenarios need.
	Uses scenario.Uses
	Run  func(context.Context, *Trial) error

	// The rest is set only for a scenario's checks.

	// sequence names the scripts that can share a resource, and place gives their order.
	sequence   string
	place      int
	startsFrom func(*Field) bool
	// exclusive names the scripts that cannot run side by side, because their resources would have one name.
	exclusive string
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

// uses is what all of the spec's scripts need.
func (s Spec) uses() (all scenario.Uses) {
	for _, script := range append([]*Script{s.Control}, s.Scripts...) {
		if script != nil {
			all.Fixtures = append(all.Fixtures, script.Uses.Fixtures...)
			all.Network = append(all.Network, script.Uses.Network...)
		}
	}
	return all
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
	for _, name := range s.uses().Network {
		if e.network[name] == "" {
			return scenario.NetworkLacks(name)
		}
	}
	return ""
}

// verdict is the outcome of a spec, with the failure and the known defect that led to it, if any.
type verdict struct {
	outcome report.Outcome
	failure *Failure
	defect  *Defect
	// unlisted is what the list would need to excuse a failed spec.
	unlisted []report.Unlisted
}

// judge turns the failures of a spec's own trials and of its control into a verdict. Either may be nil.
func (d *Defects) judge(s Spec, own, control *Failure) verdict {
	best, unlisted := verdict{outcome: report.Passed}, d.unlisted(s, own, control)
	if own != nil {
		best = verdict{report.KnownDefect, own, d.explain(s.ID, own), nil}
		if best.defect == nil {
			return verdict{report.Failed, own, nil, unlisted}
		}
	}
	if control == nil {
		return best
	}
	excuse := d.explain(cmp.Or(s.ControlListedAs, s.ID), control)
	control = control.within("the control failed")
	switch {
	case excuse == nil:
		return verdict{report.Failed, control, nil, unlisted}
	case own == nil:
		return verdict{report.Inconclusive, control, excuse, nil}
	default:
		return best
	}
}

func (v verdict) fillIn(result *report.Spec) {
	result.Outcome, result.Unlisted = v.outcome, v.unlisted
	if v.failure != nil {
		result.Fails, result.Blame, result.Reason = string(v.failure.Kind), string(v.failure.Party), v.failure.Error()
	}
	if v.defect != nil {
		result.Reason += " (known defect: " + v.defect.Title + ")"
	}
}
