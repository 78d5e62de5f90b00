package drift

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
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
	sequence string
	place    int
	// startsFrom reports whether the script can go on from the state in which another has left the field.
	startsFrom func(*Field) bool
	// exclusive names the scripts that cannot run side by side, because their resources would have one name.
	exclusive string
}

// Spec holds if each of its scripts does, and its control too.
type Spec struct {
	ID string
	// Scenario and Check place it in the matrix.
	Scenario, Check string
	// Kind is that of the resource under test.
	Kind    string
	Labels  []string
	Scripts []*Script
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

// controlID is the spec id under which a defect of the control is listed.
func (s Spec) controlID() string { return cmp.Or(s.ControlListedAs, s.ID) }

// NotReached is the reason for a spec that the run did not get to.
const NotReached = "the run ended before this spec started"

// Unstarted is the result of a spec that did not run.
func (s Spec) Unstarted(reason string) report.Spec {
	return report.Spec{ID: s.ID, Kind: s.Kind, Scenario: s.Scenario, Check: s.Check, Labels: s.Labels, Outcome: report.Skipped, Reason: reason}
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
