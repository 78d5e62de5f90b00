package schedule

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Script is what happens in a trial: a list of steps on a scenario's resource. It runs once, however many specs name it.
type Script struct {
	ID       string
	Scenario *scenario.Scenario
	// Choose, if set, takes the place of Scenario.
	Choose func(context.Context, *engine.Engine) (*scenario.Scenario, error)
	Steps  []step.Func
	// Cases, if set, works out more scripts, once the steps have run. They all must hold, and each gets a trial of its own.
	Cases func(context.Context, *step.Field) ([]*Script, error)

	// Situation is set for a script about a resource's life.
	Situation report.Situation
	// CatchesPanic means that a panic over its resource is its failure. Any other ends the run.
	CatchesPanic bool
	// IsMadeUp means that the tester has chosen its values or its replies. So it is skipped if no stand-in can serve those: nobody could mend that.
	IsMadeUp bool

	// The rest is set only for a scenario's checks.

	// JudgesCleanUp means that the scenario gets one more spec if the controller cannot delete the script's resource.
	JudgesCleanUp bool
	// Sequence names the scripts that can share a resource, and Place gives their order.
	Sequence string
	Place    int
	// StartsFrom reports whether the script can go on from the state in which another has left the field.
	StartsFrom func(*step.Field) bool
}

// exclusive names the scripts that cannot run side by side, because their resources would have one name.
func (s *Script) exclusive() string {
	if s.Scenario == nil || s.Scenario.Collision == nil {
		return ""
	}
	return s.Scenario.Name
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
	// Early means that the spec takes long, and so starts before the others.
	Early bool
	// IsNew means that this run has learned what the spec is made from, so that nobody has seen it reach a verdict.
	IsNew bool
	// Skip, if set, is why the spec can never run.
	Skip string
}

func (s Spec) judging(own, control []*verdict.Failure) verdict.Trials {
	return verdict.Trials{Own: own, Control: control, ControlID: s.controlID(), IsNew: s.IsNew}
}

// controlID is the spec id under which a defect of the control is listed.
func (s Spec) controlID() string { return cmp.Or(s.ControlListedAs, s.ID) }

// Unstarted is the result of a spec that did not run.
func (s Spec) Unstarted(reason string) report.Spec {
	return report.Spec{ID: s.ID, Kind: s.Kind, Scenario: s.Scenario, Check: s.Check, Labels: s.Labels, Outcome: report.Skipped, Reason: reason}
}

// skipReason says what the run lacks for the spec, if anything.
func skipReason(e *engine.Engine, s Spec) string {
	if s.Skip != "" {
		return s.Skip
	}
	for name, want := range s.Gates {
		if on, set := e.Gates[name]; set && on != want {
			return fmt.Sprintf("needs the feature gate %s=%t", name, want)
		}
	}
	if s.DataPlane && e.Backend.DataPlane == nil {
		return "this AWS back end has no data plane that the tester can reach"
	}
	for _, script := range append([]*Script{s.Control}, s.Scripts...) {
		if script == nil || script.Scenario == nil {
			continue
		}
		own := e.For(script.Scenario)
		// The user who names a back end has it for their own scenarios, whatever they say.
		if wanted := script.Scenario.StandIn; script.Scenario.BuiltIn && wanted != "" && wanted != own.Backend.Name && !own.Backend.IsAccount {
			return "needs --aws=" + wanted + ", or auto"
		}
		for _, name := range script.Scenario.Network {
			if _, err := own.NetworkVariable(name); err != nil {
				return scenario.NetworkLacks(name)
			}
		}
	}
	return ""
}
