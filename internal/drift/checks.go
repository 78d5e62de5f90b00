package drift

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// step is one line of a check.
type step func(*Field, context.Context) error

// check is a script that every scenario has. It also ends with Judge, as every script does.
//
// The same steps run on a fresh resource and in a sequence. Those named given… set a state up,
// unless an earlier check has left the resource in it.
type check struct {
	name string
	// startsFrom reports whether the check can go on from the state in which another has left the field.
	startsFrom func(*Field) bool
	steps      []step
}

func freshOnly(*Field) bool    { return false }
func anyState(*Field) bool     { return true }
func asDeclared(f *Field) bool { return !f.isDrifted && !f.edited }
func unedited(f *Field) bool   { return !f.edited }

// The checks without the annotation, which are also the controls, in the order of their sequence.
var (
	applied = &check{"applied", freshOnly, []step{
		(*Field).givenPlain,
		(*Field).ExpectApplied,
		(*Field).Judge,
		(*Field).confirmObserve,
	}}
	reverted = &check{"reverted", unedited, []step{
		(*Field).givenPlain,
		(*Field).givenDrift,
		(*Field).Reconcile,
		(*Field).ExpectReverted,
	}}
	quiet = &check{"quiet", asDeclared, []step{
		(*Field).givenPlain,
		(*Field).ExpectApplied,
		(*Field).Reconcile,
		(*Field).ExpectNoWrite,
		(*Field).Judge,
		(*Field).confirmObserve,
	}}
	editPushed = &check{"edit, not annotated", asDeclared, []step{
		(*Field).givenPlain,
		(*Field).ExpectApplied,
		(*Field).edit,
		(*Field).expectEditPushed,
	}}
	plainSequence = []*check{applied, reverted, quiet, editPushed}
)

// The checks with the annotation. The edits come last, since a scenario's drift is written for the declared spec.
var (
	appliedAnnotated = &check{"applied, annotated", freshOnly, []step{
		(*Field).givenAnnotated,
		(*Field).ExpectApplied,
	}}
	ignored = &check{"ignored", asDeclared, []step{
		(*Field).givenAnnotated,
		(*Field).givenDrift,
		(*Field).Reconcile,
		(*Field).ExpectIgnored,
	}}
	resumed = &check{"resumed", unedited, []step{
		(*Field).givenAnnotated,
		(*Field).givenDrift,
		(*Field).givenDriftSeen,
		(*Field).ExpectDrifted,
		(*Field).ExpectNoWrite,
		(*Field).Resume,
	}}
	editRetained = &check{"edit-retained", unedited, []step{
		(*Field).givenAnnotated,
		(*Field).givenDrift,
		(*Field).edit,
		(*Field).expectEditNotPushed,
		(*Field).ExpectDrifted,
		(*Field).ExpectNoWrite,
		(*Field).expectEditInSpec,
	}}
	unrelatedEdit = &check{"unrelated-edit", anyState, []step{
		(*Field).givenAnnotated,
		(*Field).givenDrift,
		(*Field).editUnrelated,
		(*Field).expectUnrelatedEditPushed,
		(*Field).ExpectDrifted,
		(*Field).ExpectSpecKept,
	}}
	annotatedSequence = []*check{appliedAnnotated, ignored, resumed, editRetained, unrelatedEdit}
)

// CheckNames are the last words of a scenario's spec ids.
var CheckNames = []string{"applied", "quiet", "reverted", "ignored", "edit-retained", "unrelated-edit", "resumed", "edited", DeletedCheck}

// Checks returns the seven specs of a scenario.
func Checks(s *scenario.Scenario) []Spec {
	if s.CreateOnly {
		return []Spec{soleSpec(s, "applied", (*Trial).checkCreation)}
	}
	if s.EditOnly != nil {
		return []Spec{soleSpec(s, "edited", (*Trial).CheckEdit)}
	}
	scripts := scriptsOf(s)
	control := scripts[reverted]
	gate := gates.Gates{gates.IgnoreFieldDrift: true}
	specs := []Spec{
		{Check: "applied", Scripts: []*Script{scripts[applied], scripts[appliedAnnotated]}},
		{Check: "quiet", Scripts: []*Script{scripts[quiet]}},
		{Check: "reverted", Scripts: []*Script{control}},
		{Check: "ignored", Scripts: []*Script{scripts[ignored]}, Gates: gate, Control: control},
		{Check: "edit-retained", Scripts: []*Script{scripts[editRetained]}, Gates: gate, Control: scripts[editPushed]},
		{Check: "unrelated-edit", Scripts: []*Script{scripts[unrelatedEdit]}, Gates: gate, Control: control},
		{Check: "resumed", Scripts: []*Script{scripts[resumed]}, Gates: gate},
	}
	for i := range specs {
		spec := &specs[i]
		spec.ID = s.Name + "/" + spec.Check
		spec.Scenario, spec.Kind = s.Name, s.Resource.Kind
		spec.Labels = append(slices.Clone(s.Labels), s.Resource.Kind, spec.Check)
		if spec.Control == control {
			spec.ControlListedAs = control.ID
		}
		if spec.Check == "edit-retained" && s.Edit == nil {
			spec.Skip = "the scenario has no edit"
		}
		if spec.Check == "unrelated-edit" && s.UnrelatedEdit == nil {
			spec.Skip = "the scenario has no unrelatedEdit"
		}
		spec.adaptTo(s)
	}
	return specs
}

func scriptsOf(s *scenario.Scenario) map[*check]*Script {
	scripts := map[*check]*Script{}
	for place, c := range slices.Concat(plainSequence, annotatedSequence) {
		script := newScript(s, s.Name+"/"+c.name, c.steps)
		script.sequence = s.Name + ", plain"
		if slices.Contains(annotatedSequence, c) {
			script.sequence = s.Name + ", annotated"
		}
		script.place = place
		script.startsFrom = c.startsFrom
		scripts[c] = script
	}
	return scripts
}

// newScript makes a script that runs steps on the scenario's field: the one that its trial has already, or else a new one.
func newScript(s *scenario.Scenario, id string, steps []step) *Script {
	script := &Script{ID: id, Uses: s.Uses}
	if s.Collision != nil {
		script.exclusive = s.Name
	}
	script.Run = func(ctx context.Context, t *Trial) error {
		if t.field == nil {
			field, err := t.Field(ctx, s)
			if err != nil {
				return err
			}
			t.field = field
		}
		return t.field.run(ctx, steps...)
	}
	return script
}

func (f *Field) run(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(f, ctx); err != nil {
			return err
		}
	}
	return nil
}

// ExpectIgnored fails unless the controller has left the drift and the spec alone, and the resource is Synced.
func (f *Field) ExpectIgnored(ctx context.Context) error {
	return f.run(ctx, (*Field).ExpectDrifted, (*Field).ExpectNoWrite, (*Field).ExpectSynced, (*Field).ExpectSpecKept)
}

// Resume removes the annotation, and fails unless AWS converges on the spec.
func (f *Field) Resume(ctx context.Context) error {
	f.markUnseen() // The controller may read now what it did not read before.
	return f.run(ctx, (*Field).stopIgnoring, (*Field).Settle, (*Field).ExpectReverted)
}
