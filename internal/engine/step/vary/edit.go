// Package vary has the steps that make the edits which are generated from a scenario, and that judge them.
package vary

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// edit is a variation on one resource.
type edit struct {
	*step.Field
	*variation.Variation
	step.Varied
	// to is the spec after the edit.
	to document.Object
	// generation is that of the edited spec, and differences gives what the controller's log says of it.
	generation  int64
	differences func(context.Context, int64) ([]string, error)
}

func newEdit(ctx context.Context, f *step.Field, v *variation.Variation) (*edit, error) {
	if err := step.NotIfUnguarded(ctx, f); err != nil && v.DropsDeclared {
		return nil, err
	}
	for _, name := range v.Network {
		if _, err := f.Trial.Engine.NetworkVariable(name); err != nil {
			return nil, verdict.Failf(verdict.NotRun, "%s", scenario.NetworkLacks(name))
		}
	}
	if err := f.AwaitFixtures(ctx, v.Fixtures); err != nil {
		return nil, err
	}
	from, to, err := v.Specs(f.Variable)
	return &edit{Field: f, Variation: v, Varied: step.Varied{From: from}, to: to}, verdict.OfScenario(err)
}

// maxCallsShared ends the sharing of a resource. Each verdict goes through its whole life, so its edits would otherwise get ever slower.
const maxCallsShared = 400

// CanStartFrom reports whether a resource rests with the spec from which a variation starts, or has just had the same edit.
func CanStartFrom(f *step.Field, v *variation.Variation) bool {
	from, to, err := v.Specs(f.Variable)
	return err == nil && !f.Deleted && f.AtRest() && len(f.Calls()) < maxCallsShared && (isSame(f.VariedTo, from) || v.IsInAWS() && hasJustHad(f, from, to))
}

func hasJustHad(f *step.Field, from, to document.Object) bool {
	return f.LastVaried != nil && isSame(f.LastVaried.From, from) && isSame(f.VariedTo, to)
}

// isSame tells an empty list from none, as a controller may.
func isSame(a, b document.Object) bool { return document.Text(a) == document.Text(b) }

// InSpec makes an edit. The controller must come to rest, with AWS as it is for a resource that is created with the edited spec.
func InSpec(v *variation.Variation) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		e, err := newEdit(ctx, f, v)
		if err != nil {
			return err
		}
		err = e.run(ctx)
		if verdict.IsVerdict(err) {
			return e.narrow(ctx, err)
		}
		return err
	}
}

// narrow keeps the failure of two edits at once only if neither fails by itself. And a value that the controller
// does not set may be AWS's default, which no read shows, so another value gets its turn.
func (e *edit) narrow(ctx context.Context, failure error) error {
	for _, part := range e.Parts {
		if err := e.onTwin(ctx, InSpec(part)); err != nil {
			return verdict.SkipFor(err, "the edit of "+part.Paths[0]+" does not pass by itself", verdict.IsVerdict(err))
		}
	}
	mayBeDefault := e.LastVaried == &e.Varied && e.AtRest() && len(e.Writes) == 0 && !e.Before.ShowsMember(document.LastKey(e.Paths[0]))
	if e.Instead != nil && mayBeDefault && e.onTwin(ctx, step.All(InSpec(e.Instead), expectEditWritten)) == nil {
		e.VariedTo = nil
		return e.pass("the controller sets another value, so it takes this one for AWS's default")
	}
	if e.Instead == nil && mayBeDefault && e.Sort() == variation.Set && e.isEnum() {
		return verdict.Failf(verdict.NotRun, "%s may be AWS's default for %s, and the scenario has no other value to try", e.In(e.to), e.Paths[0])
	}
	if len(e.Parts) == 0 {
		e.TestedLeaves(e.From, e.to)
	}
	return failure
}

// isEnum reports whether the edit is of a top-level field that has one of a few values.
func (e *edit) isEnum() bool {
	place := e.Trial.Engine.Service.Model().FieldPlace(e.Kind.Name, strings.TrimPrefix(e.Paths[0], "spec."))
	return slices.ContainsFunc(place.Shapes, func(shape *model.Shape) bool { return len(shape.Enum) > 0 })
}

func expectEditWritten(_ context.Context, f *step.Field) error {
	if len(f.LastVaried.Writes) == 0 {
		return errors.New("the edit brought no write")
	}
	return nil
}

// start makes the resource with the first of the two specs, unless it is there already.
func (e *edit) start(ctx context.Context) error {
	if !e.WasApplied() {
		if err := e.createWith(ctx, e.From); err != nil {
			return err
		}
	}
	if !e.AtRest() {
		return verdict.Failf(verdict.NotRun, "with %s as %s, the resource is not at rest before the edit", e.Paths[0], e.In(e.From))
	}
	return nil
}

// createWith makes the scenario's resource with another spec. If that fails, the spec is not known to be valid.
func (e *edit) createWith(ctx context.Context, spec document.Object) error {
	manifest, err := e.Render(e.Scenario.Resource)
	if err != nil {
		return err
	}
	manifest.Object["spec"], e.VariedTo = spec, spec
	return verdict.SkipFor(e.Create(ctx, manifest), "no resource can be created with "+e.Paths[0]+" as "+e.In(spec).String(), false)
}

func (e *edit) run(ctx context.Context) error {
	if err := e.start(ctx); err != nil {
		return err
	}
	// What a habit has shown, such as pages, cannot be compared with the back end's own replies.
	if len(e.LastRound.Staged()) > 0 {
		if err := e.Reconcile(ctx); err != nil {
			return err
		}
	}
	e.Before, e.differences = e.reading(e.LastRound), e.Trial.Engine.Differences(e.String())
	if err := e.editTo(ctx, e.to); err != nil {
		return err
	}
	e.generation = e.Seen.GetGeneration()
	if err := e.Reconcile(ctx); err != nil {
		return err
	}
	// After that the runtime does not look again until its resync, which is hours away.
	claimed, claimedAt := e.Synced() && e.Seen.GetGeneration() == e.generation, e.Calls().LastSequence()
	if err := e.Rest(ctx); err != nil {
		return err
	}
	e.Writes, e.LastVaried = e.Calls().After(e.EditedAt).Writes().Accepted(), &e.Varied
	if later := e.Calls().After(claimedAt); claimed && e.finishedIn(later) {
		return e.fail(verdict.FalselySynced, later.Writes(), "was Synced with a part of that still to do, which took another reconcile and %s", later.Writes())
	}
	return e.judge(ctx)
}

// finishedIn reports whether some calls after the edit's first reconcile have made a part of the edit that this one left out.
// A write that only repeats what was sent may mend a side effect of the stand-in's.
func (e *edit) finishedIn(later gateway.Calls) bool {
	if !e.AtRest() || !later.Wrote() {
		return false
	}
	first := e.Writes.Where(func(call *gateway.Call) bool { return call.Sequence < later[0].Sequence })
	isAmong := func(these, those gateway.Calls) bool {
		return !slices.ContainsFunc(these.Actions(), func(action string) bool { return !slices.Contains(those.Actions(), action) })
	}
	reads, now := later.UntilWrite(), e.reading(e.LastRound)
	wasSent := now.IsSentIn(first) && isAmong(later.Writes(), first) && !now.OnlyRemoves()
	return !wasSent && isAmong(e.LastRound, reads) && now.HasMoved(e.reading(reads))
}

// editTo patches the fields that differ from the spec that the tester last gave the resource.
func (e *edit) editTo(ctx context.Context, spec document.Object) error {
	patch := document.MergePatch(e.VariedTo, spec).(document.Object)
	for field := range patch {
		if document.Text(e.VariedTo[field]) == document.Text(spec[field]) {
			delete(patch, field)
		}
	}
	e.Edited, e.EditedAt, e.VariedTo, e.LastVaried = true, e.Calls().LastSequence(), spec, nil
	return verdict.SkipFor(e.Edit(ctx, patch), "the API server does not take the edit", false)
}

func (e *edit) reading(round gateway.Calls) verdict.Reading {
	return verdict.ReadingOf(e.From, e.to, e.Aliases(), e.IDs(), round)
}

// fail takes the end of a sentence that starts with what was edited, and "and the controller".
func (e *edit) fail(fails verdict.Fails, blamed gateway.Calls, format string, args ...any) error {
	what := fmt.Sprintf("%s was edited from %s to %s", e.Paths[0], e.In(e.From), e.In(e.to))
	if len(e.Paths) > 1 {
		what = strings.Join(e.Paths, " and ") + " were edited at once"
	}
	return e.Blame(verdict.Failf(fails, "%s, and the controller %s", what, fmt.Sprintf(format, args...)).About(e.Paths...).Calling(blamed.Actions()...))
}

func (e *edit) pass(how string) error {
	e.Trial.Note(report.StepEvent, "%s", how)
	e.TestedLeaves(e.From, e.to)
	return nil
}

// createdSo makes a second resource, which has the edited spec from the start.
func (e *edit) createdSo(ctx context.Context) (*edit, error) {
	other, err := e.Twin(ctx)
	if err != nil {
		return nil, err
	}
	other.SkipJudge()
	twin, err := newEdit(ctx, other, e.Variation)
	if err != nil {
		return nil, err
	}
	// A sequence may need any number of these, and each would hold one of the controller's workers.
	defer twin.Remove(ctx)
	return twin, twin.createWith(ctx, twin.to)
}

func (e *edit) onTwin(ctx context.Context, run step.Func) error {
	twin, err := e.Twin(ctx)
	if err != nil {
		return err
	}
	defer twin.Remove(ctx)
	defer twin.SkipJudge()
	return run(ctx, twin)
}
