package drift

import (
	"cmp"
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

// Judge fails unless nothing went wrong in the resource's whole life: AWS refused none of the
// controller's writes, it was never Terminal, it ends Synced, a last reconcile writes nothing, and AWS has no second of it.
//
// Every trial ends by judging its resources. A script that goes on to something that does not
// concern the controller can do so earlier: only the first call counts.
func (r *Resource) Judge(ctx context.Context) error {
	if r.judged || !r.wasApplied() {
		return nil
	}
	r.judged = true
	if !r.deleted {
		if err := r.lastReconcile(ctx); err != nil {
			return err
		}
	}
	return r.blame(r.lifeFailure(r.Calls()))
}

// SkipJudge is for a script that on purpose leaves the resource in a state that Judge would fail, and makes its own checks.
func (r *Resource) SkipJudge() { r.judged = true }

// lastReconcile makes the last round one in which the controller had no reason to write.
func (r *Resource) lastReconcile(ctx context.Context) error {
	writtenSince := slices.ContainsFunc(r.subject.Calls(r.roundsUpTo), (*gateway.Call).IsWrite)
	if r.changed || len(r.unseen) > 0 || writtenSince {
		if err := r.Reconcile(ctx); err != nil {
			return err
		}
	}
	if r.isSettled() {
		return nil
	}
	return r.round(ctx)
}

// lifeFailure is Judge's decision, given all the calls about the resource. A cause comes before its effects.
func (r *Resource) lifeFailure(calls []*gateway.Call) *Failure {
	refusal, duplicate := refusalFailure(r.kind, calls), r.duplication(calls)
	switch {
	case refusal != nil:
		return refusal
	case r.terminal != nil:
		return failf(Terminal, "%s went Terminal: %s", r, oneLine(r.terminal.message))
	case !r.seen.synced():
		return r.notSynced()
	case r.deleted:
		return nil
	default:
		return cmp.Or(needlessWrite(r.lastRound), duplicate)
	}
}
