package drift

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

// Judge fails unless nothing went wrong in the resource's whole life: AWS refused none of the
// controller's writes, it was never Terminal, it ends Synced, and a last reconcile writes nothing.
//
// Every trial ends by judging its resources. A script that goes on to something that does not
// concern the controller can do so earlier: only the first call counts.
func (r *Resource) Judge(ctx context.Context) error {
	if r.judged || r.seen.Unstructured == nil {
		return nil
	}
	r.judged = true
	if !r.deleted {
		if err := r.lastReconcile(ctx); err != nil {
			return err
		}
	}
	if refusal := lastRefusal(r.kind, r.Calls()); refusal != nil {
		return r.Failf(Refused, "%s", quoteRefusal(refusal))
	}
	if r.terminal != nil {
		return r.Failf(Terminal, "%s went Terminal: %s", r, oneLine(r.terminal.message))
	}
	if err := r.ExpectSynced(ctx); err != nil || r.deleted {
		return err
	}
	return r.expectNoWriteIn(r.lastRound)
}

// lastReconcile makes the last round one in which the controller had no reason to write.
func (r *Resource) lastReconcile(ctx context.Context) error {
	writtenSince := slices.ContainsFunc(r.subject.Calls(r.position), (*gateway.Call).IsWrite)
	if r.changed || len(r.unseen) > 0 || writtenSince {
		if err := r.Reconcile(ctx); err != nil {
			return err
		}
	}
	if r.atRest() {
		return nil
	}
	return r.round(ctx)
}
