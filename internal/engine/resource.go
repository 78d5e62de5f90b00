package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Resource is a custom resource whose reconciles a trial controls. It is not for concurrent use.
type Resource struct {
	verdict.History
	Trial     *Trial
	Namespace string
	// Manifest is the one from which the custom resource was made.
	Manifest *unstructured.Unstructured
	// Omitted are the top-level fields that are taken out of each manifest before it is applied.
	Omitted []string
	// Sweep, if set, deletes what is left in AWS once the custom resource has been cleaned up.
	Sweep func(context.Context)
	// CleanUpError says why it could not be deleted after its trial.
	CleanUpError error

	// PatchedItself means that the last reconcile changed the spec, which brings another.
	PatchedItself bool
	// StagedAt is the sequence number of the last call before Stage began a habit.
	StagedAt int64
	// LastEdit is the last change that the current script has made to the spec, or to AWS in its place.
	LastEdit report.Edit

	// steps are what the tester has done to it, without the calls to AWS, and habit says what is staged now.
	steps []report.Step
	habit string
	// firstReads are the controller's once the resource had been created.
	firstReads gateway.Calls

	serial   int64
	fixtures map[*scenario.Fixture]*Resource
	// secretData has the decoded values of a fixture that is a Secret.
	secretData map[string]string
	// These are nil until the first manifest is applied.
	client  dynamic.ResourceInterface
	subject *gateway.Subject
	barrier *barrier.Barrier

	// changedAt is the version that the tester's last change has made, until a reconcile is known to have read that.
	changedAt string
	// unseen are the drifts that have not been through the barrier.
	unseen []*Drift

	// The next three are sequence numbers in the journal.

	// roundsUpTo is the last call of the rounds that have ended.
	roundsUpTo int64
	// writesAllowedUpTo is the last call that ExpectNoWrite passes over, because the controller had a reason to write.
	writesAllowedUpTo int64
	// completedUpTo is the last call whose work AWS is known to have finished.
	completedUpTo int64

	// expectedTerminal is the message of a Terminal condition that is not held against the controller.
	expectedTerminal string
	judged           bool
	// stuck means that the controller gets nowhere with the resource, so its deletion is not worth a wait.
	stuck bool
	// gone means that its deletion has ended, and removed that the trial is done with it.
	gone, removed bool
}

// WasApplied reports whether the API server has accepted a manifest for the resource.
func (r *Resource) WasApplied() bool { return r.Seen.Unstructured != nil }

// Calls returns the journal's calls about the resource.
func (r *Resource) Calls() gateway.Calls {
	if r.subject == nil {
		return nil
	}
	return r.subject.Calls(0)
}

// Failf returns a failure of this resource, with the blame where its calls say that it belongs.
func (r *Resource) Failf(fails verdict.Fails, format string, args ...any) error {
	return r.Blame(verdict.Failf(fails, format, args...))
}

// Blame puts the blame for a failure where the resource's calls say that it belongs. It returns nil for no failure.
func (r *Resource) Blame(failure *verdict.Failure) error {
	if failure == nil {
		return nil
	}
	if failure.TimedOut || failure.Fails == verdict.NoReconcile {
		if err := r.expectFreeWorker(); err != nil {
			return err
		}
	}
	if failure.Fails == verdict.NotSynced && r.Trial.Engine.Backend.Name == cloud.Store && r.awaitsDefault() {
		return verdict.Failf(verdict.NotEmulated, "%s waits for AWS to fill in a default or a state that the store does not know: %s", r, r.Seen)
	}
	return verdict.Blame(failure, r.Kind, r.Calls()).At(r.scene)
}

// awaitsDefault reports whether all that keeps the resource from being Synced is a field or a state that AWS has not filled in.
func (r *Resource) awaitsDefault() bool {
	hasFailed := slices.ContainsFunc(r.LastRound, func(call *gateway.Call) bool { return call.IsWrite() || call.Injected != "" })
	if !r.WasApplied() || hasFailed || r.Seen.Terminal() || r.Seen.Condition(ack.SyncedCondition).Status != "False" {
		return false
	}
	replies := r.LastRound.Replies()
	isMissing := func(path string) bool {
		return !slices.ContainsFunc(replies, func(leaf document.Leaf) bool {
			return strings.Contains(strings.ToLower(leaf.Path)+".", strings.ToLower(strings.TrimSuffix(document.LastKey(path), "_"))+".")
		})
	}
	lacksDefault := r.Seen.Condition(ack.LateInitCondition).Status == "False" && slices.ContainsFunc(r.Kind.Values(ack.LateInitialized), isMissing)
	return lacksDefault || len(replies) > 0 && r.Kind.LacksReadiness(replies)
}

// expectFreeWorker fails if the controller cannot get to the resource, because the reconciles that are held
// for others of its kind have taken all of its workers. That is the script's doing, and not the controller's.
func (r *Resource) expectFreeWorker() error {
	workers := r.Trial.Engine.Workers
	if workers == 0 || r.Trial.Engine.Gateway.Parked(r.Kind.Name, r.subject) < workers {
		return nil
	}
	return verdict.Failf(verdict.BadScenario, "all %d of the controller's workers for %s are taken by resources whose reconciles are held, so it cannot get to %s; "+
		"delete resources once they are no longer needed, or raise --parallel, each step of which adds two workers", workers, r.Kind, r)
}

// AllowWritesSoFar keeps ExpectNoWrite from objecting to the rounds that have ended.
func (r *Resource) AllowWritesSoFar() { r.writesAllowedUpTo = r.roundsUpTo }

// ExpectNoWrite fails if the controller has made a write since the resource came to rest, or since it last reverted a drift.
func (r *Resource) ExpectNoWrite() error {
	return r.Blame(verdict.NeedlessWrite(r.Calls().After(r.writesAllowedUpTo)))
}

// ExpectSynced fails unless the last reconcile left the resource Synced.
func (r *Resource) ExpectSynced() error {
	if r.Synced() {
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
