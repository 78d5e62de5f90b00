package step

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// varied is a variation on one resource.
type varied struct {
	*Field
	*variation.Variation
	from, to document.Object

	// The rest is set by the edit. Before is from the reconcile before it, and writes are those that AWS accepted since.
	before verdict.Reading
	writes gateway.Calls
	// generation is that of the edited spec, and differences gives what the controller's log says of it.
	generation  int64
	differences func(context.Context, int64) ([]string, error)
}

func (f *Field) varied(ctx context.Context, v *variation.Variation) (*varied, error) {
	if err := NotIfUnguarded(ctx, f); err != nil && v.DropsDeclared {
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
	return &varied{Field: f, Variation: v, from: from, to: to}, verdict.OfScenario(err)
}

// maxCallsShared ends the sharing of a resource. Each verdict goes through its whole life, so its edits would otherwise get ever slower.
const maxCallsShared = 400

// CanVary reports whether the resource rests with the spec from which a variation starts, or has just had the same edit.
func (f *Field) CanVary(v *variation.Variation) bool {
	from, to, err := v.Specs(f.Variable)
	return err == nil && !f.Deleted && f.AtRest() && len(f.Calls()) < maxCallsShared && (isSame(f.variedTo, from) || v.IsInAWS() && f.hasJustHad(from, to))
}

func (f *Field) hasJustHad(from, to document.Object) bool {
	return f.lastEdit != nil && isSame(f.lastEdit.from, from) && isSame(f.variedTo, to)
}

// isSame tells an empty list from none, as a controller may.
func isSame(a, b document.Object) bool { return document.Text(a) == document.Text(b) }

// Vary makes an edit. The controller must come to rest, with AWS as it is for a resource that is created with the edited spec.
func Vary(v *variation.Variation) Func {
	return func(ctx context.Context, f *Field) error {
		e, err := f.varied(ctx, v)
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
func (e *varied) narrow(ctx context.Context, failure error) error {
	for _, part := range e.Parts {
		if err := e.onTwin(ctx, Vary(part)); err != nil {
			return notRun(err, "the edit of "+part.Paths[0]+" does not pass by itself", verdict.IsVerdict(err))
		}
	}
	mayBeDefault := e.lastEdit == e && e.AtRest() && len(e.writes) == 0 && !e.before.ShowsMember(document.LastKey(e.Paths[0]))
	if e.Instead != nil && mayBeDefault && e.onTwin(ctx, All(Vary(e.Instead), expectEditWritten)) == nil {
		e.variedTo = nil
		return e.pass("the controller sets another value, so it takes this one for AWS's default")
	}
	if e.Instead == nil && mayBeDefault && e.Sort() == variation.Set && e.isEnum() {
		return verdict.Failf(verdict.NotRun, "%s may be AWS's default for %s, and the scenario has no other value to try", e.In(e.to), e.Paths[0])
	}
	if len(e.Parts) == 0 {
		e.testedLeaves(e.from, e.to)
	}
	return failure
}

// isEnum reports whether the edit is of a top-level field that has one of a few values.
func (e *varied) isEnum() bool {
	place := e.Trial.Engine.Service.Model().FieldPlace(e.Kind.Name, strings.TrimPrefix(e.Paths[0], "spec."))
	return slices.ContainsFunc(place.Shapes, func(shape *model.Shape) bool { return len(shape.Enum) > 0 })
}

func expectEditWritten(_ context.Context, f *Field) error {
	if len(f.lastEdit.writes) == 0 {
		return errors.New("the edit brought no write")
	}
	return nil
}

func (f *Field) onTwin(ctx context.Context, run Func) error {
	twin, err := f.twin(ctx)
	if err != nil {
		return err
	}
	defer twin.Remove(ctx)
	defer twin.SkipJudge()
	return run(ctx, twin)
}

// start makes the resource with the first of the two specs, unless it is there already.
func (e *varied) start(ctx context.Context) error {
	if !e.WasApplied() {
		if err := e.createWith(ctx, e.from); err != nil {
			return err
		}
	}
	if !e.AtRest() {
		return verdict.Failf(verdict.NotRun, "with %s as %s, the resource is not at rest before the edit", e.Paths[0], e.In(e.from))
	}
	return nil
}

// createWith makes the scenario's resource with another spec. If that fails, the spec is not known to be valid.
func (e *varied) createWith(ctx context.Context, spec document.Object) error {
	manifest, err := e.Render(e.Scenario.Resource)
	if err != nil {
		return err
	}
	manifest.Object["spec"], e.variedTo = spec, spec
	return notRun(e.Create(ctx, manifest), "no resource can be created with "+e.Paths[0]+" as "+e.In(spec).String(), false)
}

// notRun skips the spec for a failure that a value of the tester's making can explain, or for any if always is set.
func notRun(err error, why string, always bool) error {
	failure, classified := errors.AsType[*verdict.Failure](err)
	if classified && (always || failure.Fails == verdict.BadScenario || failure.Fails == verdict.NotSynced) {
		cause, _, _ := strings.Cut(failure.Text(), "; ")
		return verdict.Failf(verdict.NotRun, "%s: %s", why, cause)
	}
	return err
}

func (e *varied) run(ctx context.Context) error {
	if err := e.start(ctx); err != nil {
		return err
	}
	// What a habit has shown, such as pages, cannot be compared with the back end's own replies.
	if len(e.LastRound.Staged()) > 0 {
		if err := e.Reconcile(ctx); err != nil {
			return err
		}
	}
	e.before, e.differences = e.reading(e.LastRound), e.Trial.Engine.Differences(e.String())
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
	e.writes, e.lastEdit = e.Calls().After(e.editedAt).Writes().Accepted(), e
	if later := e.Calls().After(claimedAt); claimed && e.finishedIn(later) {
		return e.fail(verdict.FalselySynced, later.Writes(), "was Synced with a part of that still to do, which took another reconcile and %s", later.Writes())
	}
	return e.judge(ctx)
}

// untilWrite returns the controller's reads up to its first write.
func untilWrite(calls gateway.Calls) gateway.Calls {
	calls = calls.ByController()
	if i := slices.IndexFunc(calls, (*gateway.Call).IsWrite); i >= 0 {
		return calls[:i]
	}
	return calls
}

// finishedIn reports whether some calls after the edit's first reconcile have made a part of the edit that this one left out.
// A write that only repeats what was sent may mend a side effect of the stand-in's.
func (e *varied) finishedIn(later gateway.Calls) bool {
	if !e.AtRest() || !later.Wrote() {
		return false
	}
	first := e.writes.Where(func(call *gateway.Call) bool { return call.Sequence < later[0].Sequence })
	isAmong := func(these, those gateway.Calls) bool {
		return !slices.ContainsFunc(these.Actions(), func(action string) bool { return !slices.Contains(those.Actions(), action) })
	}
	reads, now := untilWrite(later), e.reading(e.LastRound)
	wasSent := now.IsSentIn(first) && isAmong(later.Writes(), first) && !now.OnlyRemoves()
	return !wasSent && isAmong(e.LastRound, reads) && now.HasMoved(e.reading(reads))
}

// editTo patches the fields that differ from the spec that the tester last gave the resource.
func (e *varied) editTo(ctx context.Context, spec document.Object) error {
	patch := document.MergePatch(e.variedTo, spec).(document.Object)
	for field := range patch {
		if document.Text(e.variedTo[field]) == document.Text(spec[field]) {
			delete(patch, field)
		}
	}
	e.Edited, e.editedAt, e.variedTo, e.lastEdit = true, e.Calls().LastSequence(), spec, nil
	return notRun(e.Edit(ctx, patch), "the API server does not take the edit", false)
}

func (e *varied) reading(round gateway.Calls) verdict.Reading {
	return verdict.ReadingOf(e.from, e.to, e.Aliases(), e.ids(), round)
}

// fail takes the end of a sentence that starts with what was edited, and "and the controller".
func (e *varied) fail(fails verdict.Fails, blamed gateway.Calls, format string, args ...any) error {
	what := fmt.Sprintf("%s was edited from %s to %s", e.Paths[0], e.In(e.from), e.In(e.to))
	if len(e.Paths) > 1 {
		what = strings.Join(e.Paths, " and ") + " were edited at once"
	}
	return e.Blame(verdict.Failf(fails, "%s, and the controller %s", what, fmt.Sprintf(format, args...)).About(e.Paths...).Calling(blamed.Actions()...))
}

func (e *varied) pass(how string) error {
	e.Trial.Note(report.StepEvent, "%s", how)
	e.testedLeaves(e.from, e.to)
	return nil
}

// twin returns a second resource of the scenario in the same trial, which is yet to be created.
func (f *Field) twin(ctx context.Context) (*Field, error) {
	twin, err := NewField(ctx, f.Trial, f.Scenario)
	f.Trial.Record(func(record *report.Trial) { record.Resource = f.String() })
	return twin, err
}

// createdSo makes a second resource, which has the edited spec from the start.
func (e *varied) createdSo(ctx context.Context) (*varied, error) {
	other, err := e.twin(ctx)
	if err != nil {
		return nil, err
	}
	other.SkipJudge()
	twin, err := other.varied(ctx, e.Variation)
	if err != nil {
		return nil, err
	}
	// A sequence may need any number of these, and each would hold one of the controller's workers.
	defer twin.Remove(ctx)
	return twin, twin.createWith(ctx, twin.to)
}

// testedLeaves notes that the trial has a verdict on the leaves in which two specs differ.
func (f *Field) testedLeaves(from, to any) {
	for _, leaf := range verdict.Differing(from, to) {
		f.Trial.Tested("spec." + f.Kind.LeafAt(leaf.Path))
	}
}
