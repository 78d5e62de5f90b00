package drift

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	return r.duringReconcile(ctx, r.requestDeletion)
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

func (r *Resource) delete(ctx context.Context) error {
	before := r.LastSequence()
	if err := r.requestDeletion(ctx); err != nil {
		return err
	}
	if r.abandoned {
		return failf(NoReconcile, "the controller gets nowhere with %s, so its deletion was not awaited", r)
	}
	err := r.admitUntilGone(ctx, before)
	last, _ := r.cached()
	switch {
	case r.gone:
		return nil
	case err == nil || writes(r.subject.Calls(before)) != "":
		return r.Failf(NotDeleted, "the controller cannot delete %s: %s", r, last)
	default:
		return r.Failf(NoReconcile, "%s was still there %s after its deletion; last seen: %s", r, r.engine.Wait, last)
	}
}

// admitUntilGone lets every call through, until the custom resource has gone or its deletion is stuck.
// The subject is not released, so that the barrier also holds for another custom resource of the name.
func (r *Resource) admitUntilGone(ctx context.Context, start int64) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(false)
	for turn := r.takeHeldCall(); ctx.Err() == nil; {
		if turn != nil {
			turn.Admit()
			select {
			case <-turn.Done:
			case <-ctx.Done():
			}
		}
		_, exists, changed := r.watch.Get(r.key())
		r.gone, turn = !exists && r.isGone(ctx), nil
		if r.gone || r.isStuck(start) {
			return nil
		}
		select {
		case turn = <-r.subject.Waiting():
		case <-changed:
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// isGone asks the API server about a resource that the watch lacks, if it may be too new for the watch to have had it.
func (r *Resource) isGone(ctx context.Context) bool {
	if len(r.seen.conditions()) > 0 {
		return true
	}
	_, err := r.client.Get(ctx, r.name, metav1.GetOptions{})
	return apierrors.IsNotFound(err)
}

// maxNotFound is how often in a row a controller may be told that a resource is gone, before it is plain that it will not let go.
const maxNotFound = 5

// isStuck reports whether the calls since some call show a failure that waiting does not mend.
func (r *Resource) isStuck(after int64) bool {
	calls := byController(r.subject.Calls(after))
	if last := len(calls) - maxNotFound; last >= 0 {
		differs := func(call *gateway.Call) bool {
			return call.Action != calls[last].Action || !notFoundCode.MatchString(call.Code())
		}
		if !slices.ContainsFunc(calls[last:], differs) {
			return true
		}
	}
	// A reconcile that began before the deletion may still create, or repeat a write that AWS was refusing already.
	repeatable := lastRefusal(r.kind, slices.DeleteFunc(r.Calls(), func(call *gateway.Call) bool { return call.Sequence > after }))
	for _, call := range calls {
		failed := !slices.Contains([]answer{accepted, unavailable, injected}, answerTo(call, r.kind))
		switch {
		case !failed || !call.IsWrite() || gateway.IsCreate(call.Action):
		case repeatable != nil && call.Action == repeatable.Action:
			repeatable = nil
		default:
			return true
		}
	}
	return false
}

// cleanUp gives the resource's share of the quotas back. The verdict stands if it cannot: a drift
// that rightly survived, such as deletion protection, may be why. Teardown removes the rest.
func (r *Resource) cleanUp(ctx context.Context) {
	applied := r.seen.Unstructured != nil
	if applied && !r.deleted && ctx.Err() == nil {
		if err := r.delete(ctx); err != nil {
			r.trial.noteUndeleted(ctx, r, err)
		}
	}
	r.subject.Release()
	if r.sweep != nil && ctx.Err() == nil {
		r.sweep(ctx)
	}
	// The controller goes on with a resource that is still there, and those calls are no strays.
	if !applied || r.gone {
		r.subject.Forget()
	}
}
