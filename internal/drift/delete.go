package drift

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Delete deletes the custom resource, and returns once the controller has let it go.
func (r *Resource) Delete(ctx context.Context) error {
	r.trial.note(report.StepEvent, "delete %s", r)
	return r.delete(ctx)
}

func (r *Resource) delete(ctx context.Context) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	before := r.LastSequence()
	err := r.client.Delete(ctx, r.name, metav1.DeleteOptions{})
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("deleting %s: %w", r, err)
	}
	r.subject.Release()
	r.deleted = true
	if r.abandoned {
		return failf(NoReconcile, "the controller gets nowhere with %s, so its deletion was not awaited", r)
	}
	_, err = r.watch.Await(ctx, r.key(), func(_ *unstructured.Unstructured, exists bool) bool {
		r.gone = !exists
		return r.gone || r.isStuck(before)
	})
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

// isStuck reports whether a write since some call has failed in a way that waiting does not mend.
func (r *Resource) isStuck(after int64) bool {
	for _, call := range byController(r.subject.Calls(after)) {
		answer := answerTo(call, r.kind)
		if call.IsWrite() && answer != accepted && answer != unavailable {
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
	// The controller goes on with a resource that is still there, and those calls are no strays.
	if !applied || r.gone {
		r.subject.Forget()
	}
}
