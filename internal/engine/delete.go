package engine

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Delete deletes the custom resource, and returns once the controller has let it go.
func (r *Resource) Delete(ctx context.Context) error {
	if !r.Deleted {
		r.Trial.Note(report.StepEvent, "delete %s", r)
	}
	return r.delete(ctx)
}

// BeginDeletion deletes the custom resource. The next call that is let through is then the first of its deletion.
func (r *Resource) BeginDeletion(ctx context.Context) error {
	r.Trial.Note(report.StepEvent, "delete %s", r)
	if len(r.Seen.GetFinalizers()) == 0 {
		return r.requestDeletion(ctx) // It goes at once, so no reconcile could be seen to end.
	}
	return r.Begin(ctx, r.requestDeletion)
}

// OtherFinalizer stands for that of any other controller. A manifest may have it, and Delete then takes it away after a while.
const OtherFinalizer = "ackdrift.dev/another-controller"

// outlast lets two reconciles see the deletion of a custom resource that has OtherFinalizer, and then takes that away.
func (r *Resource) outlast(ctx context.Context) error {
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	for seen := 0; seen < 2; {
		reconcile, err := r.barrier.Round(waiting)
		if err != nil {
			break // The rest of the deletion says what is wrong.
		}
		if reconcile.Read == nil || reconcile.Read.GetDeletionTimestamp() != nil {
			seen++
		}
	}
	last, gone := r.current(ctx)
	if gone {
		return nil
	}
	r.Trial.Note(report.StepEvent, "remove the other finalizer")
	kept := slices.DeleteFunc(last.GetFinalizers(), func(name string) bool { return name == OtherFinalizer })
	return r.patch(ctx, document.Object{"metadata": document.Object{"finalizers": kept}})
}

func (r *Resource) requestDeletion(ctx context.Context) error {
	if r.Deleted {
		return nil
	}
	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	r.did(report.Step{Verb: report.Delete})
	r.subject.HoldAgain() // A fixture has been released.
	r.barrier.SetDeleting(true)
	return r.barrier.Change(func() (triggers bool, err error) {
		err = r.client.Delete(ctx, r.Name, metav1.DeleteOptions{})
		if r.gone = apierrors.IsNotFound(err); err != nil && !r.gone {
			return false, fmt.Errorf("deleting %s: %w", r, err)
		}
		r.Deleted = true
		return true, nil
	})
}

// delete is Delete without a line in the timeline.
func (r *Resource) delete(ctx context.Context) error {
	before := r.Calls()
	if err := r.requestDeletion(ctx); err != nil {
		return err
	}
	if slices.Contains(r.Seen.GetFinalizers(), OtherFinalizer) {
		if err := r.outlast(ctx); err != nil {
			return err
		}
	}
	if r.stuck {
		return verdict.Failf(verdict.NoReconcile, "the controller gets nowhere with %s, so its deletion was not awaited", r)
	}
	timedOut := r.roundsUntilGone(ctx, before)
	last := r.Seen
	if !r.gone {
		last, r.gone = r.current(ctx)
	}
	since := r.subject.Calls(before.LastSequence())
	// Only the last reply says whether AWS is still busy.
	stalled := r.Stalled(since.Reads()[max(0, len(since.Reads())-1):].Replies())
	switch {
	case r.gone:
		r.unseen = nil // Another custom resource of the name must not wait to be shown this one's drifts.
		return nil
	case timedOut && len(since.Writes().Accepted()) > 0 && stalled != nil:
		return stalled
	case timedOut && !since.Wrote():
		return r.Failf(verdict.NoReconcile, "%s was still there %s after its deletion; last seen: %s", r, r.Trial.Engine.Wait, last)
	default:
		failure := verdict.Failf(verdict.NotDeleted, "the controller cannot delete %s: %s", r, last)
		failure.TimedOut = timedOut
		return r.Blame(failure)
	}
}

// roundsUntilGone goes on until the custom resource has gone, or its deletion has failed for good.
// A controller that requeues while AWS deletes is asked again soon, and not when its own timer ends.
func (r *Resource) roundsUntilGone(ctx context.Context, before gateway.Calls) (timedOut bool) {
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	for delay := backoff.DelayFunc(); !r.gone; {
		start := r.Calls().LastSequence()
		reconcile, err := r.barrier.Round(waiting)
		r.gone = reconcile.Gone
		sawDeletion := reconcile.Read != nil && reconcile.Read.GetDeletionTimestamp() != nil
		gaveUp := sawDeletion && reconcile.Left != nil && ack.Object{Unstructured: reconcile.Left}.Terminal()
		switch calls := r.subject.Calls(start); {
		case gaveUp && !r.gone && r.metTerminalFault(calls):
		case r.gone || gaveUp || verdict.DeletionFailed(r.Kind, before, r.subject.Calls(before.LastSequence())):
			return false
		case err != nil:
			return true
		case len(calls.Injected()) > 0:
			// After an injected fault it is for the controller to try again, in the time that ExpectRetry gives it.
			return !r.AwaitReconcile(ctx, 2*r.Trial.Engine.Wait) || r.roundsUntilGone(ctx, before)
		case sawDeletion:
			pause(waiting, delay())
		}
	}
	return false
}

// current asks the API server for the object. If that fails it returns the last that was seen, since it only serves a message.
func (r *Resource) current(ctx context.Context) (_ ack.Object, gone bool) {
	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	live, err := r.client.Get(ctx, r.Name, metav1.GetOptions{})
	if err != nil {
		return r.Seen, apierrors.IsNotFound(err)
	}
	return ack.Object{Unstructured: live}, false
}

// Remove gives the resource's share of the quotas back. If it cannot, the verdict of the trial
// stands, and the schedule decides whether that is a failure of its own. The run's teardown removes the rest.
func (r *Resource) Remove(ctx context.Context) {
	if r.removed || r.subject == nil {
		return
	}
	r.removed = true
	r.subject.Stage(nil)
	if r.WasApplied() && !r.Deleted && ctx.Err() == nil {
		wasStuck := r.stuck
		var err error
		if r.Trial.onPanic == nil {
			err = r.delete(ctx)
		} else {
			err = r.Trial.CatchPanic(ctx, r.delete)
		}
		if err != nil {
			r.Trial.Note(report.StepEvent, "%v", err)
		}
		if !wasStuck {
			r.CleanUpError = err
		}
	}
	r.barrier.Remove()
	if r.Sweep != nil && ctx.Err() == nil {
		r.Sweep(ctx)
	}
	// The controller goes on with a resource that is still there, and those calls must not count as strays.
	// One that it failed to create has no finalizer, and so can go while another attempt is on its way.
	if !r.WasApplied() || r.gone && r.WasSynced {
		r.subject.Forget()
	}
}
