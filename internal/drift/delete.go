package drift

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Delete deletes the custom resource, and returns once the controller has let it go.
func (r *Resource) Delete(ctx context.Context) error {
	if !r.deleted {
		r.trial.note(report.StepEvent, "delete %s", r)
	}
	return r.delete(ctx)
}

// BeginDeletion deletes the custom resource. The next call that is let through is then the first of its deletion.
func (r *Resource) BeginDeletion(ctx context.Context) error {
	r.trial.note(report.StepEvent, "delete %s", r)
	if len(r.seen.GetFinalizers()) == 0 {
		return r.requestDeletion(ctx) // It goes at once, so no reconcile could be seen to end.
	}
	return r.changeDuringReconcile(ctx, r.requestDeletion)
}

func (r *Resource) requestDeletion(ctx context.Context) error {
	if r.deleted {
		return nil
	}
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	err := r.client.Delete(ctx, r.name, metav1.DeleteOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s: %w", r, err)
	}
	r.deleted = true
	return nil
}

// delete is Delete without a line in the timeline.
func (r *Resource) delete(ctx context.Context) error {
	before := r.Calls()
	if err := r.requestDeletion(ctx); err != nil {
		return err
	}
	if r.stuck {
		return failf(NoReconcile, "the controller gets nowhere with %s, so its deletion was not awaited", r)
	}
	timedOut := r.admitUntilGone(ctx, before)
	if r.gone {
		r.unseen = nil // Another custom resource of the name must not wait to be shown this one's drifts.
		return nil
	}
	last, _ := r.cached()
	if timedOut && !controllerWrote(r.subject.Calls(lastSequence(before))) {
		return r.Failf(NoReconcile, "%s was still there %s after its deletion; last seen: %s", r, r.engine.Wait, last)
	}
	failure := failf(NotDeleted, "the controller cannot delete %s: %s", r, last)
	failure.timedOut = timedOut
	return r.blame(failure)
}

// admitUntilGone lets every call through, until the custom resource has gone or its deletion has failed for good.
// The subject is not released, so that the barrier also holds for another custom resource of the name.
func (r *Resource) admitUntilGone(ctx context.Context, before []*gateway.Call) (timedOut bool) {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(false)
	for ctx.Err() == nil {
		if turn := r.takeHeldCall(); turn != nil {
			turn.Admit()
			select {
			case <-turn.Done:
			case <-ctx.Done():
			}
		}
		_, exists, changed := r.watch.Get(r.key())
		if !exists {
			r.gone = r.confirmGone(ctx)
		}
		if r.gone || deletionFailed(r.kind, before, r.subject.Calls(lastSequence(before))) {
			return false
		}
		select {
		case r.held = <-r.subject.Waiting():
		case <-changed:
		case <-ctx.Done():
		}
	}
	return true
}

// confirmGone asks the API server about a resource that the watch lacks, if it may be too new for the watch to have had it.
func (r *Resource) confirmGone(ctx context.Context) bool {
	if len(r.seen.conditions()) > 0 {
		return true
	}
	_, err := r.client.Get(ctx, r.name, metav1.GetOptions{})
	return apierrors.IsNotFound(err)
}

// deletionFailed reports whether the calls since a deletion was asked for show a failure that waiting does not mend.
func deletionFailed(kind string, before, since []*gateway.Call) bool {
	if keepsFindingNothing(byController(since)) {
		return true
	}
	// A reconcile that began before the deletion may still create, or repeat once a write that AWS was refusing already.
	repeatable := lastRefusal(kind, before)
	for _, call := range controllerWrites(since) {
		got := answerTo(call, kind)
		if got == accepted || got == unavailable || got == injected || cloud.IsCreation(call.Action) {
			continue
		}
		if repeatable == nil || call.Action != repeatable.Action {
			return true
		}
		repeatable = nil
	}
	return false
}

// maxNotFound is how often in a row a controller may be told that a resource is gone, before it is plain that it will not let go.
const maxNotFound = 5

func keepsFindingNothing(calls []*gateway.Call) bool {
	if len(calls) < maxNotFound {
		return false
	}
	last := calls[len(calls)-maxNotFound:]
	return !slices.ContainsFunc(last, func(call *gateway.Call) bool {
		return call.Action != last[0].Action || !cloud.IsNotFoundCode(call.Code())
	})
}

// cleanUp gives the resource's share of the quotas back. If it cannot, the verdict of the trial
// stands, and judgeCleanUp decides whether that is a failure of its own. The run's teardown removes the rest.
func (r *Resource) cleanUp(ctx context.Context) {
	if r.wasApplied() && !r.deleted && ctx.Err() == nil {
		wasStuck := r.stuck
		err := r.trial.catchPanicAgain(ctx, r.delete)
		if err != nil {
			r.trial.note(report.StepEvent, "%v", err)
		}
		if !wasStuck {
			r.cleanUpError = err
		}
	}
	r.subject.Release()
	if r.sweep != nil && ctx.Err() == nil {
		r.sweep(ctx)
	}
	// The controller goes on with a resource that is still there, and those calls must not count as strays.
	// One that it failed to create has no finalizer, and so can go while another attempt is on its way.
	if !r.wasApplied() || r.gone && r.wasSynced {
		r.subject.Forget()
	}
}
