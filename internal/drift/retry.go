package drift

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/report"
)

// ExpectRetry fails unless the controller, after a reconcile that ended in an error, starts another with nothing to trigger it.
// Other rounds are triggered, and so cannot show that. The reconcile's first call stays held.
func (r *Resource) ExpectRetry(ctx context.Context) error {
	if r.held != nil || !r.seen.awaitsRetry() {
		return nil
	}
	r.trial.note(report.BarrierEvent, "wait for the controller to try again by itself")
	// The first retry usually comes within milliseconds. A controller may instead ask for the runtime's
	// usual delay of 30 s, which is as long as the default time-out.
	timeout := 2 * r.engine.Wait
	ctx, cancel := r.engine.deadlineIn(ctx, timeout)
	defer cancel()
	failed := r.seen
	if err := r.clearIfStalled(ctx); err != nil {
		return err
	}
	if started := r.awaitOwnReconcile(ctx, timeout); started {
		return nil
	}
	failure := failf(NotSynced, "a reconcile of %s failed, and within %s the controller did not try again by itself: %s", r, timeout, failed)
	failure.timedOut = true
	return r.blame(failure)
}

// awaitsRetry reports whether the conditions are those of an error that the runtime retries with its back-off.
// It does not retry a Terminal resource, and one that is simply not Synced yet it looks at only every 30 s.
func (s state) awaitsRetry() bool {
	status := s.condition(syncedCondition).status
	return status != "True" && status != "False" && !s.terminal()
}
