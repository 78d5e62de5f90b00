package drift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// edit changes the field itself in the spec, and returns once the controller has acted on that.
func (f *Field) edit(ctx context.Context) error { return f.applyEdit(ctx, f.scenario.Edit) }

// editUnrelated does the same to another field.
func (f *Field) editUnrelated(ctx context.Context) error {
	return f.applyEdit(ctx, f.scenario.UnrelatedEdit)
}

func (f *Field) applyEdit(ctx context.Context, edit *scenario.Edit) error {
	want, err := f.value(edit.Expect)
	if err != nil {
		return err
	}
	before, err := f.observe(ctx, edit.Observe, anyValue)
	if err != nil {
		return err
	}
	if before.Equal(want) {
		return failf(BadScenario, "%s: the edit changes nothing: AWS has %s before it", f.scenario.Position, before)
	}
	spec, err := edit.Spec.Document(f.variable)
	if err != nil {
		return badScenario(err)
	}
	// An earlier check may have edited the field itself, and that is what the spec must now keep.
	f.inSpec = f.seen.at(f.scenario.Field)
	f.edited, f.editedAt = true, f.LastSequence()
	if err := f.Edit(ctx, spec); err != nil {
		return err
	}
	return f.Settle(ctx)
}

func (f *Field) expectEditPushed(ctx context.Context) error {
	return f.expectPushed(ctx, f.scenario.Edit)
}

func (f *Field) expectUnrelatedEditPushed(ctx context.Context) error {
	return f.expectPushed(ctx, f.scenario.UnrelatedEdit)
}

func (f *Field) expectPushed(ctx context.Context, edit *scenario.Edit) error {
	want, err := f.value(edit.Expect)
	if err != nil {
		return err
	}
	got, err := f.observe(ctx, edit.Observe, want.Equal)
	if err != nil {
		return err
	}
	f.trial.note(report.StepEvent, "after the edit AWS has %s", got)
	if got.Equal(want) {
		return nil
	}
	spec, err := edit.Spec.Document(f.variable)
	if err != nil {
		return badScenario(err)
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		fields = append(fields, "spec."+name)
	}
	failure := failf(EditNotPushed, "for %s, the edit did not reach AWS, which has %s, not %s; %s", strings.Join(fields, " and "), got, want, f.seen)
	return f.blame(failure.about(fields...).calling(writeActions(f.subject.Calls(f.editedAt))...))
}

func (f *Field) expectEditNotPushed(ctx context.Context) error {
	edited, err := f.value(f.scenario.Edit.Expect)
	if err != nil {
		return err
	}
	got, err := f.observeField(ctx, f.drifted)
	if err != nil {
		return err
	}
	if got.Equal(edited) {
		return f.fieldFailf(EditPushed, "the edit of the ignored %s reached AWS, which has %s", f.scenario.Field, got)
	}
	return nil
}

func (f *Field) expectEditInSpec(context.Context) error {
	spec, err := f.scenario.Edit.Spec.Document(f.variable)
	if err != nil {
		return badScenario(err)
	}
	return f.expectInSpec(spec, "was edited to")
}
