package vary

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func (e *edit) judge(ctx context.Context) error {
	after := e.reading(e.LastRound)
	unmoved, lost := after.Unmoved(e.Before), after.Lost(e.Before, e.Kind.Paths())
	isHealthy := e.Failure(e.Calls()) == nil
	switch {
	case e.HasRejectedEdit():
		e.Trial.Note(report.StepEvent, "%s", verdict.Rejected)
		e.SkipJudge()
		return nil
	case isHealthy && after.OnlyRemoves() && e.Before.ShowsNoneRemoved():
		return e.neverShown()
	case isHealthy && len(unmoved) == 0 && len(lost) == 0:
		return e.pass(string(verdict.ShownByAWS))
	case isHealthy && e.Sort() == variation.Unset && len(unmoved) > 0 && after.IsRestoredIn(e.Seen.Spec()) && e.In(e.Seen.Spec()).Data() != nil:
		e.VariedTo = nil // No edit can go on from a spec that is not the tester's.
		return e.pass("the controller has copied AWS's value into the spec, as ACK lets it")
	}
	twin, err := e.createdSo(ctx)
	if err != nil {
		return err
	}
	created := twin.reading(twin.LastRound)
	// If the new value is one that goes without saying, the loss of the old one shows the edit.
	if created.ShowsNoneAdded() && (!created.AddsOnlyZeros() || !e.Before.ShowsMember(document.LastKey(e.Paths[0]))) {
		return e.judgeByWrites(ctx, twin)
	}
	return e.judgeDifference(ctx, after.Unlike(created, unmoved), created.Kept(lost))
}

// judgeByWrites is for a value that no read shows even after a creation.
func (e *edit) judgeByWrites(ctx context.Context, twin *edit) error {
	isSentAtCreation := twin.reading(nil).IsSentIn(twin.Calls())
	switch reading := e.reading(nil); {
	// With no write at all, the controller may only have kept the spec's value for lack of one in the reply.
	case isSentAtCreation && e.hasPlaceInReads() && (len(e.Writes) == 0 || reading.IsSentIn(e.Writes)):
		return verdict.Failf(verdict.NotEmulated, "the stand-in for AWS accepts %s as %s, and does not show it", e.Paths[0], e.In(e.to))
	case reading.IsSentIn(e.Writes):
		_ = e.pass(string(verdict.Sent))
		return e.Judge(ctx)
	case isSentAtCreation:
		if err := e.Judge(ctx); err != nil {
			return err
		}
		return e.fail(verdict.EditNotPushed, e.Writes, "%s: it sends that value only when it creates a resource", e.did())
	case (reading.AddsOnlyFlags() || reading.AddsOnlyZeros()) && !e.Before.ShowsMember(document.LastKey(e.Paths[0])):
		return cmp.Or(e.Judge(ctx), e.neverShown())
	default:
		return e.fail(verdict.EditNotPushed, e.Writes, "%s: it sends that value neither then nor when it creates a resource", e.did())
	}
}

// hasPlaceInReads reports whether a stand-in, unlike AWS, may have left the edited member out of the controller's reads.
func (e *edit) hasPlaceInReads() bool {
	path := strings.TrimPrefix(e.Paths[0], "spec.")
	isMember := func(member string) bool { return e.Kind.IsNamedAs(member, document.LastKey(path)) }
	return e.isOnGenericStandIn() && !e.Kind.Is(ack.WriteOnly, path) &&
		(slices.ContainsFunc(e.Trial.Engine.Service.Model().OutputMembers(e.LastRound.Reads().Actions()...), isMember) || !e.AtRest())
}

// judgeDifference takes how AWS differs from what it has after a creation: in the edited values, and in others.
func (e *edit) judgeDifference(ctx context.Context, inEdit, inOthers string) error {
	if wentWrong := inEdit != "" || !e.AtRest(); wentWrong && len(e.Writes) > 0 && e.mayRestOnTheStandIn() {
		return verdict.Failf(verdict.NotRun, "the stand-in cannot tell whether %s takes away a value that it does not have", e.Writes[0].Action)
	}
	if after := e.reading(e.LastRound); e.isOnGenericStandIn() && after.Adds() && after.IsSentIn(e.Writes) && !after.HasMoved(e.Before) && (inEdit != "" || !e.AtRest()) {
		return verdict.Failf(verdict.NotEmulated, "the stand-in for AWS accepts %s with %s as %s, and does not show that", e.Writes[0].Action, e.Paths[0], e.In(e.to))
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
		return e.fail(verdict.Clobbered, e.Writes, "%s: %s", e.did(), inOthers)
	}
	failure := e.fail(verdict.EditNotPushed, e.Writes, "%s: %s", e.did(), inEdit)
	if e.Sort() == variation.Unset {
		return e.unlessUnmanaged(ctx, failure)
	}
	return failure
}

func (e *edit) did() string {
	if len(e.Writes) == 0 {
		return "made no write"
	}
	return "called " + e.Writes.String()
}

// mayRestOnTheStandIn reports whether AWS might have dropped a value that the stand-in has kept after a write without it. No model says
// that of an operation. The other stand-ins know it of a member that is left out, but seldom of an empty list that they then hand back.
func (e *edit) mayRestOnTheStandIn() bool {
	backend := e.Trial.Engine.Backend
	wasHandedBack := e.Sort() == variation.Emptied && e.In(e.Seen.Spec()).Equal(e.In(e.From))
	return e.In(e.to).Equal(document.Value{}) && (backend.Name == cloud.Store || !backend.IsAccount && wasHandedBack)
}

// neverShown skips the spec, since the controller's reads cannot tell whether it has made the edit.
func (e *edit) neverShown() error {
	return verdict.Failf(verdict.NotRun, "nothing that the controller reads shows %s", e.Paths[0])
}

// unlessUnmanaged drops a failure unless the controller holds that an unset member should have no value in AWS. ACK also lets it
// leave such a one alone. Only its log can tell, which is whole once it has deleted the resource.
func (e *edit) unlessUnmanaged(ctx context.Context, failure error) error {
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

// isOnGenericStandIn reports whether the back end may take a write, and then pass over a part of it.
func (e *edit) isOnGenericStandIn() bool {
	return slices.Contains([]string{cloud.Moto, cloud.Store}, e.Trial.Engine.Backend.Name)
}
