package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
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
	if v.DropsDeclared && f.Trial.Engine.Backend.IsUnguarded {
		return nil, verdict.Failf(verdict.NotRun, "it leaves out a value that is declared, which in an account may be what keeps the resource safe")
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

// CanVary reports whether the resource rests with the spec from which a variation starts, or has just had the same edit.
func (f *Field) CanVary(v *variation.Variation) bool {
	from, to, err := v.Specs(f.Variable)
	return err == nil && !f.Deleted && f.AtRest() && (isSame(f.variedTo, from) || isInAWS(v) && f.hasJustHad(from, to))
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
		if isControllers(err) {
			return e.narrow(ctx, err)
		}
		return err
	}
}

func isControllers(err error) bool {
	failure, classified := errors.AsType[*verdict.Failure](err)
	return classified && failure.Fails.IsVerdict()
}

// narrow keeps the failure of two edits at once only if neither fails by itself. And a value that the controller
// does not set may be AWS's default, which no read shows, so another value gets its turn.
func (e *varied) narrow(ctx context.Context, failure error) error {
	for _, part := range e.Parts {
		if err := e.onTwin(ctx, Vary(part)); err != nil {
			return notRun(err, "the edit of "+part.Paths[0]+" does not pass by itself", isControllers(err))
		}
	}
	mayBeDefault := e.lastEdit == e && e.AtRest() && len(e.writes) == 0 && !e.before.ShowsMember(document.LastKey(e.Paths[0]))
	if e.Instead != nil && mayBeDefault && e.onTwin(ctx, All(Vary(e.Instead), expectEditWritten)) == nil {
		e.variedTo = nil
		return e.pass("the controller sets another value, so it takes this one for AWS's default")
	}
	if len(e.Parts) == 0 {
		e.testedLeaves(e.from, e.to)
	}
	return failure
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

func (e *varied) judge(ctx context.Context) error {
	after := e.reading(e.LastRound)
	unmoved, lost := after.Unmoved(e.before), after.Lost(e.before, e.Kind.Paths())
	isHealthy := e.Failure(e.Calls()) == nil
	switch {
	case e.Seen.Terminal() && e.Seen.Problem() != "" && !e.Calls().After(e.editedAt).Wrote():
		e.Trial.Note(report.StepEvent, "%s", verdict.Rejected)
		e.SkipJudge()
		return nil
	case isHealthy && after.OnlyRemoves() && e.before.ShowsNoneRemoved():
		return e.neverShown()
	case isHealthy && len(unmoved) == 0 && len(lost) == 0:
		return e.pass(string(verdict.ShownByAWS))
	case isHealthy && e.Sort() == variation.Unset && len(unmoved) > 0 && after.IsRestoredIn(e.Seen.Spec()) && e.In(e.Seen.Spec()).Data() != nil:
		e.variedTo = nil // No edit can go on from a spec that is not the tester's.
		return e.pass("the controller has copied AWS's value into the spec, as ACK lets it")
	}
	twin, err := e.createdSo(ctx)
	if err != nil {
		return err
	}
	created := twin.reading(twin.LastRound)
	// If the new value is one that goes without saying, the loss of the old one shows the edit.
	if created.ShowsNoneAdded() && (!created.AddsOnlyZeros() || !e.before.ShowsMember(document.LastKey(e.Paths[0]))) {
		return e.judgeUnshown(ctx, twin)
	}
	return e.judgeDifference(ctx, after.Unlike(created, unmoved), created.Kept(lost))
}

// judgeUnshown goes by the writes, for a value that no read shows even after a creation.
func (e *varied) judgeUnshown(ctx context.Context, twin *varied) error {
	isSentAtCreation := twin.reading(nil).IsSentIn(twin.Calls())
	switch reading := e.reading(nil); {
	// With no write at all, the controller may only have kept the spec's value for lack of one in the reply.
	case isSentAtCreation && e.hasPlaceInReads() && (len(e.writes) == 0 || reading.IsSentIn(e.writes)):
		return verdict.Failf(verdict.NotEmulated, "the stand-in for AWS accepts %s as %s, and does not show it", e.Paths[0], e.In(e.to))
	case reading.IsSentIn(e.writes):
		_ = e.pass(string(verdict.Sent))
		return e.Judge(ctx)
	case isSentAtCreation:
		if err := e.Judge(ctx); err != nil {
			return err
		}
		return e.fail(verdict.EditNotPushed, e.writes, "%s: it sends that value only when it creates a resource", e.did())
	case (reading.AddsOnlyFlags() || reading.AddsOnlyZeros()) && !e.before.ShowsMember(document.LastKey(e.Paths[0])):
		return cmp.Or(e.Judge(ctx), e.neverShown())
	default:
		return e.fail(verdict.EditNotPushed, e.writes, "%s: it sends that value neither then nor when it creates a resource", e.did())
	}
}

// isOnGenericStandIn reports whether the back end may take a write, and then pass over a part of it.
func (f *Field) isOnGenericStandIn() bool {
	return slices.Contains([]string{cloud.Moto, cloud.Store}, f.Trial.Engine.Backend.Name)
}

// ids returns the texts by which a reply may name the resource.
func (f *Field) ids() []string {
	if !f.WasApplied() {
		return nil
	}
	ids := slices.Concat(f.Kind.IDsIn(f.Seen.Spec()), f.Kind.IDsInReply(f.Seen.Status()), []string{f.Name, f.Seen.ARN()})
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// hasPlaceInReads reports whether a stand-in, unlike AWS, may have left the edited member out of the controller's reads.
func (e *varied) hasPlaceInReads() bool {
	path := strings.TrimPrefix(e.Paths[0], "spec.")
	isMember := func(member string) bool { return e.Kind.IsNamedAs(member, document.LastKey(path)) }
	return e.isOnGenericStandIn() && !e.Kind.Is(ack.WriteOnly, path) &&
		(slices.ContainsFunc(e.Trial.Engine.Service.Model().OutputMembers(e.LastRound.Reads().Actions()...), isMember) || !e.AtRest())
}

// judgeDifference takes how AWS differs from what it has after a creation: in the edited values, and in others.
func (e *varied) judgeDifference(ctx context.Context, inEdit, inOthers string) error {
	if wentWrong := inEdit != "" || !e.AtRest(); wentWrong && len(e.writes) > 0 && e.mayRestOnTheStandIn() {
		return verdict.Failf(verdict.NotRun, "the stand-in cannot tell whether %s takes away a value that it does not have", e.writes[0].Action)
	}
	if after := e.reading(e.LastRound); e.isOnGenericStandIn() && after.Adds() && after.IsSentIn(e.writes) && !after.HasMoved(e.before) && inEdit != "" {
		return verdict.Failf(verdict.NotEmulated, "the stand-in for AWS accepts %s with %s as %s, and does not show that", e.writes[0].Action, e.Paths[0], e.In(e.to))
	}
	if again := e.LastRound.Writes(); len(again) > 0 && e.Synced() {
		return e.fail(verdict.Wrote, again, "now calls %s on every reconcile", again)
	}
	if err := e.Judge(ctx); err != nil {
		return err
	}
	if inEdit == "" && inOthers == "" {
		return e.pass("AWS is as it is for a resource that is created with that spec")
	}
	if inEdit == "" {
		return e.fail(verdict.Clobbered, e.writes, "%s: %s", e.did(), inOthers)
	}
	failure := e.fail(verdict.EditNotPushed, e.writes, "%s: %s", e.did(), inEdit)
	if e.Sort() == variation.Unset {
		return e.unlessUnmanaged(ctx, failure)
	}
	return failure
}

func (e *varied) did() string {
	if len(e.writes) == 0 {
		return "made no write"
	}
	return "called " + e.writes.String()
}

// mayRestOnTheStandIn reports whether AWS might have dropped a value that the stand-in has kept after a write without it. No model says
// that of an operation. The other stand-ins know it of a member that is left out, but seldom of an empty list that they then hand back.
func (e *varied) mayRestOnTheStandIn() bool {
	backend := e.Trial.Engine.Backend
	wasHandedBack := e.Sort() == variation.Emptied && e.In(e.Seen.Spec()).Equal(e.In(e.from))
	return e.In(e.to).Equal(document.Value{}) && (backend.Name == cloud.Store || !backend.IsAccount && wasHandedBack)
}

// neverShown skips the spec, since the controller's reads cannot tell whether it has made the edit.
func (e *varied) neverShown() error {
	return verdict.Failf(verdict.NotRun, "nothing that the controller reads shows %s", e.Paths[0])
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

// unlessUnmanaged drops a failure unless the controller holds that an unset member should have no value in AWS. ACK also lets it
// leave such a one alone. Only its log can tell, which is whole once it has deleted the resource.
func (e *varied) unlessUnmanaged(ctx context.Context, failure error) error {
	if err := e.Delete(ctx); err != nil {
		return err
	}
	ctx, cancel := e.Trial.Engine.Deadline(ctx)
	defer cancel()
	paths, err := e.differences(ctx, e.generation)
	if err != nil {
		return verdict.Failf(verdict.NotRun, "AWS keeps the value, and only the controller's log can say whether that is meant: %w", err)
	}
	// The log spells a path as Go does.
	member := strings.ToLower(strings.ReplaceAll(e.Paths[0], "_", "")) + "."
	isManaged := slices.ContainsFunc(paths, func(path string) bool {
		path = strings.ToLower(path) + "."
		return strings.HasPrefix(path, member) || strings.HasPrefix(member, path)
	})
	if isManaged {
		return failure
	}
	return e.pass("AWS keeps the value, and the controller sees no difference, so it does not manage the member while that is unset")
}

// testedLeaves notes that the trial has a verdict on the leaves in which two specs differ.
func (f *Field) testedLeaves(from, to any) {
	for _, leaf := range verdict.Differing(from, to) {
		f.Trial.Tested("spec." + f.Kind.LeafAt(leaf.Path))
	}
}
