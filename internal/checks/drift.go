// Package checks has what is asked of any controller: the checks of each scenario, and the specs about
// each kind's lifecycle, its failed calls and the runtime's annotation. Every script is a list of steps.
package checks

import (
	"cmp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
)

// check is a script that every scenario has. It also ends with Judge, as every script does.
// The same steps run on a fresh resource and in a sequence.
type check struct {
	name string
	// startsFrom reports whether the check can go on from the state in which another has left the field.
	startsFrom func(*step.Field) bool
	steps      []step.Func
}

func freshOnly(*step.Field) bool    { return false }
func anyState(*step.Field) bool     { return true }
func asDeclared(f *step.Field) bool { return !f.Drifted && !f.Edited }
func unedited(f *step.Field) bool   { return !f.Edited }

// The checks without the annotation, which are also the controls, in the order of their sequence.
var (
	applied = &check{"applied", freshOnly, []step.Func{
		step.GivenPlain,
		step.ExpectApplied,
		step.Judge,
		step.ConfirmObserve,
	}}
	reverted = &check{"reverted", unedited, []step.Func{
		step.GivenPlain,
		step.GivenDrift,
		step.Reconcile,
		step.ExpectReverted,
	}}
	quiet = &check{"quiet", asDeclared, []step.Func{
		step.GivenPlain,
		step.ExpectApplied,
		step.Reconcile,
		step.ExpectNoWrite,
		step.Judge,
		step.ConfirmObserve,
	}}
	editPushed = &check{"edit, not annotated", asDeclared, []step.Func{
		step.GivenPlain,
		step.ExpectApplied,
		step.Edit,
		step.ExpectEditPushed,
	}}
	plainSequence = []*check{applied, reverted, quiet, editPushed}
)

// The checks with the annotation. The edits come last, since a scenario's drift is written for the declared spec.
var (
	appliedAnnotated = &check{"applied, annotated", freshOnly, []step.Func{
		step.GivenAnnotated,
		step.ExpectApplied,
	}}
	ignored = &check{"ignored", asDeclared, []step.Func{
		step.GivenAnnotated,
		step.GivenDrift,
		step.Reconcile,
		step.ExpectIgnored,
	}}
	resumed = &check{"resumed", unedited, []step.Func{
		step.GivenAnnotated,
		step.GivenDrift,
		step.GivenDriftSeen,
		step.ExpectDrifted,
		step.ExpectNoWrite,
		step.Resume,
	}}
	editRetained = &check{"edit-retained", unedited, []step.Func{
		step.GivenAnnotated,
		step.GivenDrift,
		step.Edit,
		step.ExpectEditNotPushed,
		step.ExpectDrifted,
		step.ExpectNoWrite,
		step.ExpectEditInSpec,
	}}
	unrelatedEdit = &check{"unrelated-edit", anyState, []step.Func{
		step.GivenAnnotated,
		step.GivenDrift,
		step.EditUnrelated,
		step.ExpectUnrelatedEditPushed,
		step.ExpectDrifted,
		step.ExpectSpecKept,
	}}
	annotatedSequence = []*check{appliedAnnotated, ignored, resumed, editRetained, unrelatedEdit}
)

// deletionSteps take the place of the checks' own, for a scenario whose drift is a deletion. The controller
// must create its own resource again, and must not create an adopted one.
func deletionSteps(s *scenario.Scenario) map[string][]step.Func {
	noticed := step.ExpectRecreated
	if s.Adoption != "" {
		noticed = expectVanishedNoticed
	}
	return map[string][]step.Func{
		"applied":  {step.Create, step.ExpectApplied},
		"quiet":    {step.Create, step.Reconcile, step.ExpectNoWrite},
		"reverted": {step.GivenCleanRun, step.Create, step.ExpectApplied, step.DeleteInAWS, noticed},
	}
}

// Names are the last words of a scenario's spec ids.
var Names = append([]string{"applied", "quiet", "reverted", "ignored", "edit-retained", "unrelated-edit", "resumed", schedule.DeletedCheck}, variation.Sorts...)

// OfScenario returns a scenario's specs.
func OfScenario(s *scenario.Scenario, variations []*variation.Variation) []schedule.Spec {
	var specs []schedule.Spec
	// The values of a scenario with no drift may be made up, so a panic over them fails its spec, and does not end the run.
	switch {
	case s.CreateOnly:
		specs = []schedule.Spec{{Check: "applied", Scripts: alone(s, "applied", step.CatchingPanic(step.Create, step.Judge))}}
	case s.EditOnly != nil:
		specs = []schedule.Spec{{Check: "edited", Scripts: alone(s, "edited", step.CatchingPanic(step.Create, step.EditOnly))}}
	default:
		specs = driftSpecs(s)
	}
	specs = append(specs, editSpecs(s, variations)...)
	for i := range specs {
		spec := &specs[i]
		spec.ID, spec.Scenario, spec.Kind = cmp.Or(spec.ID, s.Name+"/"+spec.Check), s.Name, s.Resource.Kind
		spec.Labels = slices.Concat(s.Labels, []string{s.Resource.Kind, spec.Check}, spec.Labels)
	}
	return specs
}

func driftSpecs(s *scenario.Scenario) []schedule.Spec {
	scripts := scriptsOf(s)
	control, gate := scripts[reverted], gates.Gates{gates.IgnoreFieldDrift: true}
	specs := []schedule.Spec{
		{Check: "applied", Scripts: []*schedule.Script{scripts[applied], scripts[appliedAnnotated]}},
		{Check: "quiet", Scripts: []*schedule.Script{scripts[quiet]}},
		{Check: "reverted", Scripts: []*schedule.Script{control}},
		{Check: "ignored", Scripts: []*schedule.Script{scripts[ignored]}, Gates: gate, Control: control, ControlListedAs: control.ID},
		{Check: "edit-retained", Scripts: []*schedule.Script{scripts[editRetained]}, Gates: gate, Control: scripts[editPushed]},
		{Check: "unrelated-edit", Scripts: []*schedule.Script{scripts[unrelatedEdit]}, Gates: gate, Control: control, ControlListedAs: control.ID},
		{Check: "resumed", Scripts: []*schedule.Script{scripts[resumed]}, Gates: gate},
	}
	for i := range specs {
		spec := &specs[i]
		switch steps := deletionSteps(s)[spec.Check]; {
		case s.DriftDeletes && steps != nil:
			spec.Scripts = alone(s, spec.Check, steps...)
		case s.DriftDeletes:
			spec.Skip = "the drift is a deletion, which no annotation ignores"
		case spec.Check == "edit-retained" && s.Edit == nil:
			spec.Skip = "the scenario has no edit"
		case spec.Check == "unrelated-edit" && s.UnrelatedEdit == nil:
			spec.Skip = "the scenario has no unrelatedEdit"
		}
		if spec.Check == "applied" && s.Adoption == scenario.Adopt {
			spec.Scripts = append(spec.Scripts, alone(s, "applied, adopted", step.Create, step.ExpectDescribed)...)
		}
	}
	return specs
}

func scriptsOf(s *scenario.Scenario) map[*check]*schedule.Script {
	scripts := map[*check]*schedule.Script{}
	for place, c := range slices.Concat(plainSequence, annotatedSequence) {
		script := alone(s, c.name, c.steps...)[0]
		script.Sequence, script.Place, script.StartsFrom = s.Name+", plain", place, c.startsFrom
		if slices.Contains(annotatedSequence, c) {
			script.Sequence = s.Name + ", annotated"
		}
		scripts[c] = script
	}
	return scripts
}

// alone makes a script of a scenario's that is in no sequence.
func alone(s *scenario.Scenario, name string, steps ...step.Func) []*schedule.Script {
	return []*schedule.Script{{ID: s.Name + "/" + name, Scenario: s, Steps: steps, JudgesCleanUp: true}}
}
