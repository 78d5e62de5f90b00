package step

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Edit changes the field itself in the spec, and returns once the controller has acted on that.
func Edit(ctx context.Context, f *Field) error { return f.edit(ctx, f.Scenario.Edit) }

// EditUnrelated does the same to another field.
func EditUnrelated(ctx context.Context, f *Field) error { return f.edit(ctx, f.Scenario.UnrelatedEdit) }

func (f *Field) edit(ctx context.Context, edit *scenario.Edit) error {
	want, err := f.value(edit.Expect)
	if err != nil {
		return err
	}
	before, err := f.Observe(ctx, edit.Observe, anyValue)
	if err != nil {
		return err
	}
	if before.Equal(want) {
		return verdict.Failf(verdict.BadScenario, "%s: the edit changes nothing: AWS has %s before it", f.Scenario.Position, before)
	}
	// An earlier check may have edited the field itself, and that is what the spec must now keep.
	f.inSpec = f.Seen.At(f.Scenario.Field)
	if err := f.patchSpec(ctx, edit.Spec); err != nil {
		return err
	}
	return f.Settle(ctx)
}

func (f *Field) patchSpec(ctx context.Context, patch scenario.Template) error {
	spec, err := f.spec(patch)
	if err != nil {
		return err
	}
	f.Edited, f.EditedAt = true, f.Calls().LastSequence()
	return f.Edit(ctx, spec)
}

// ExpectEditPushed fails unless the edit has reached AWS.
func ExpectEditPushed(ctx context.Context, f *Field) error {
	return f.expectPushed(ctx, f.Scenario.Edit)
}

// ExpectUnrelatedEditPushed does the same for the edit of another field.
func ExpectUnrelatedEditPushed(ctx context.Context, f *Field) error {
	return f.expectPushed(ctx, f.Scenario.UnrelatedEdit)
}

func (f *Field) expectPushed(ctx context.Context, edit *scenario.Edit) error {
	want, err := f.value(edit.Expect)
	if err != nil {
		return err
	}
	got, err := f.Observe(ctx, edit.Observe, want.Equal)
	if err != nil {
		return err
	}
	f.Trial.Note(report.StepEvent, "after the edit AWS has %s", got)
	spec, err := f.spec(edit.Spec)
	if declared := (ack.Object{Unstructured: f.Manifest}).Spec(); edit == f.Scenario.Edit {
		f.TestedLeaves(declared, document.Merge(declared, spec))
	}
	if err != nil || got.Equal(want) {
		return err
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(spec)) {
		fields = append(fields, "spec."+name)
	}
	failure := verdict.Failf(verdict.EditNotPushed, "for %s, the edit did not reach AWS, which has %s, not %s; %s", strings.Join(fields, " and "), got, want, f.Seen)
	return f.Blame(failure.About(fields...).Calling(f.Calls().After(f.EditedAt).Writes().Actions()...))
}

// ExpectEditNotPushed fails if the edit of an ignored field has reached AWS.
func ExpectEditNotPushed(ctx context.Context, f *Field) error {
	edited, err := f.value(f.Scenario.Edit.Expect)
	if err != nil {
		return err
	}
	got, err := f.observe(ctx, f.lastDrift().Value)
	if err == nil && got.Equal(edited) {
		return f.fieldFailf(verdict.EditPushed, "the edit of the ignored %s reached AWS, which has %s", f.Scenario.Field, got)
	}
	return err
}

// ExpectEditInSpec fails unless the spec still has the edit.
func ExpectEditInSpec(_ context.Context, f *Field) error {
	spec, err := f.spec(f.Scenario.Edit.Spec)
	if err != nil {
		return err
	}
	return f.ExpectInSpec(spec, "was edited to")
}

// EditOnly makes the edit of a scenario that knows no call of AWS's, and judges it by the controller's own.
func EditOnly(ctx context.Context, f *Field) error {
	_, err := f.EditOnly(ctx)
	return err
}

// EditOnly is the step of that name, and also says what became of an edit that did not fail.
func (f *Field) EditOnly(ctx context.Context) (verdict.Effect, error) {
	s := f.Scenario
	edit := verdict.Edit{Kind: f.Kind, Field: s.Field, From: f.Seen.At(s.Field), Before: f.Calls(), RoundBefore: f.LastRound, OnStandIn: f.Trial.Engine.Lag == 0}
	edit.Readable = f.Trial.Engine.Service.Model().OutputMembers(f.LastRound.Actions()...)
	edit.HasNoUpdate = !f.Kind.HasUpdate(f.Trial.Engine.Service.Model())
	declared := f.Seen.Spec()
	if err := f.patchSpec(ctx, *s.EditOnly); err != nil {
		return "", err
	}
	edited := f.Seen.Spec()
	if edit.To = f.Seen.At(s.Field); edit.To.Equal(edit.From) {
		return "", verdict.Failf(verdict.BadScenario, "%s: the edit changes nothing: %s is %s before it", s.Position, s.Field, edit.From)
	}
	if err := f.Settle(ctx); err != nil {
		return "", err
	}
	edit.Aliases, edit.Since, edit.RoundAfter, edit.Seen = f.Aliases(), f.Calls().After(f.EditedAt), f.LastRound, f.Seen
	effect, failure := edit.Judge()
	f.TestedLeaves(declared, edited)
	if failure != nil {
		return "", f.Blame(failure)
	}
	if effect != "" {
		f.Trial.Note(report.StepEvent, "%s", effect)
	}
	if effect == verdict.Rejected {
		f.SkipJudge()
	}
	return effect, f.Judge(ctx)
}

// TestedLeaves notes that the trial has a verdict on the leaves in which two specs differ.
func (f *Field) TestedLeaves(from, to any) {
	for _, leaf := range verdict.Differing(from, to) {
		f.Trial.Tested("spec." + f.Kind.LeafAt(leaf.Path))
	}
}

// HasRejectedEdit reports whether the controller has gone Terminal with a reason, before any write of the edit.
func (f *Field) HasRejectedEdit() bool {
	return f.Seen.Terminal() && f.Seen.Problem() != "" && !f.Calls().After(f.EditedAt).Wrote()
}
