package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// AllowWritesSoFar keeps ExpectNoWrite from objecting to the rounds that have ended.
func (r *Resource) AllowWritesSoFar() { r.writesAllowedUpTo = r.roundsUpTo }

// ExpectNoWrite fails if the controller has made a write since the resource came to rest, or since it last reverted a drift.
func (r *Resource) ExpectNoWrite() error {
	return r.Blame(verdict.NeedlessWrite(r.Calls().After(r.writesAllowedUpTo)))
}

// ExpectSynced fails unless the last reconcile left the resource Synced.
func (r *Resource) ExpectSynced() error {
	if r.Seen.Synced() {
		return nil
	}
	return r.Blame(r.NotSynced())
}

// ExpectTerminal fails unless the last reconcile left the resource Terminal, with a message that holds text.
// Judge then does not hold that against the controller.
func (r *Resource) ExpectTerminal(text string) error {
	terminal := r.Seen.Condition(ack.TerminalCondition)
	if !terminal.Holds() {
		return r.Failf(verdict.NotSynced, "%s did not become Terminal; last seen: %s", r, r.Seen)
	}
	if !strings.Contains(terminal.Message, text) {
		return r.Failf(verdict.NotSynced, "the Terminal condition does not name %q: %s", text, document.OneLine(terminal.Message))
	}
	r.Terminal, r.expectedTerminal = ack.Condition{}, terminal.Message
	return nil
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func (r *Resource) ExpectSpecDeclared() error {
	return r.ExpectInSpec(ack.Object{Unstructured: r.Manifest}.Spec(), "was declared as")
}

// ExpectInSpec fails unless the spec has all of fields. The words in was say how they got there.
func (r *Resource) ExpectInSpec(fields document.Object, was string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		want, got := document.ValueOf(fields[name]), r.Seen.At("spec."+name)
		if !want.Within(got) {
			return r.Blame(verdict.Failf(verdict.SpecRewritten, "spec.%s %s %s, and now is %s", name, was, want, got).About("spec." + name))
		}
	}
	return nil
}

// ExpectRetry fails unless the controller, after a reconcile that ended in an error, starts another with nothing to trigger it.
// Other rounds are triggered, and so cannot show that.
func (r *Resource) ExpectRetry(ctx context.Context) error {
	if !r.Seen.AwaitsRetry() {
		return nil
	}
	r.Trial.Note(report.BarrierEvent, "wait for the controller to try again by itself")
	// The first retry usually comes within milliseconds. A controller may instead ask for the runtime's
	// usual delay of 30 s, which is as long as the default time-out.
	timeout := 2 * r.Trial.Engine.Wait
	if r.AwaitReconcile(ctx, timeout) {
		return nil
	}
	return r.Blame(verdict.Failf(verdict.NotSynced, "a reconcile of %s failed, and within %s the controller did not try again by itself: %s", r, timeout, r.Seen).OfTimeout())
}

// Judge fails unless nothing went wrong in the resource's whole life: AWS refused none of the
// controller's writes, it was never Terminal, it ends Synced, a last reconcile writes nothing, and AWS has no second of it.
//
// Every trial ends by judging its resources. A script that goes on to something that does not
// concern the controller can do so earlier: only the first call counts.
func (r *Resource) Judge(ctx context.Context) error {
	if r.judged || !r.WasApplied() {
		return nil
	}
	r.judged = true
	if !r.Deleted {
		if err := r.lastReconcile(ctx); err != nil {
			return err
		}
	}
	return r.Blame(r.Failure(r.Calls()))
}

// SkipJudge is for a script that on purpose leaves the resource in a state that Judge would fail, and makes its own checks.
func (r *Resource) SkipJudge() { r.judged = true }

// lastReconcile makes the last round one in which the controller had no reason to write.
func (r *Resource) lastReconcile(ctx context.Context) error {
	writtenSince := slices.ContainsFunc(r.subject.Calls(r.roundsUpTo), (*gateway.Call).IsWrite)
	if r.changedAt != "" || len(r.unseen) > 0 || writtenSince {
		if err := r.Reconcile(ctx); err != nil {
			return err
		}
	}
	if r.AtRest() {
		return nil
	}
	return r.roundsWhileWaiting(ctx)
}
