package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// maxRounds is how many reconciles the controller gets to come to rest, or to be shown a drift.
const maxRounds = 4

// Reconcile returns when a whole reconcile has ended that read the last change to the custom
// resource, and that either was shown each drift by AWS, or never asked for it.
func (r *Resource) Reconcile(ctx context.Context) error {
	// A reconcile that is held already may have read the custom resource before the change, and then does not count.
	for rounds := 0; rounds < maxRounds; {
		if err := r.roundsWhileWaiting(ctx); err != nil {
			return err
		}
		r.unseen = slices.DeleteFunc(r.unseen, r.isDecided)
		if r.changedAt != "" {
			r.changedAt = "" // The next one begins after the change, whatever is known of its read.
			continue
		}
		if rounds++; len(r.unseen) == 0 {
			return r.finishRequeues(ctx)
		}
	}
	// A controller that gets no further than an error has not shown that the scenario is wrong.
	if err := r.ExpectSynced(); err != nil {
		return err
	}
	if verdict.LeftFirstBehind(r.Kind, r.Calls()) {
		return r.Failf(verdict.Duplicated, "the controller made a second %s, and does not look at the first, which has drifted", r.Kind)
	}
	d := r.unseen[0]
	return r.Failf(verdict.NeverShown, "no verdict: in %d reconciles, no reply to the controller's %s showed the drift %s; the last showed %s; last seen: %s",
		maxRounds, d.Observe.Action, d.Value, d.shown, r.Seen)
}

// finishRequeues goes on with a controller that makes one change at a time, and requeues after each.
func (r *Resource) finishRequeues(ctx context.Context) error {
	for range maxRounds {
		writes := r.LastRound.Writes()
		tookStep := len(writes) > 0 && len(writes.Accepted()) == len(writes) && len(r.LastRound.Injected()) == 0
		if !tookStep || r.Seen.Synced() || r.Seen.Terminal() {
			break
		}
		if err := r.roundsWhileWaiting(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Settle is Reconcile, and then more rounds until the resource is at rest.
// It gives up without an error on a controller that never gets there, because that is for Judge to report.
func (r *Resource) Settle(ctx context.Context) error {
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	return r.Rest(ctx)
}

// Rest is the second half of Settle.
func (r *Resource) Rest(ctx context.Context) error {
	for rounds := 0; !r.AtRest() && !r.Seen.Terminal() && rounds < maxRounds; rounds++ {
		if err := r.roundsWhileWaiting(ctx); err != nil {
			return err
		}
	}
	return nil
}

// maxStandInPolls bounds the wait for a stand-in, which finishes at once, after a few reads, or never.
const maxStandInPolls = 8

// roundsWhileWaiting is a round, and then more for as long as the controller only waits for AWS to finish something.
func (r *Resource) roundsWhileWaiting(ctx context.Context) error {
	e, polls := r.Trial.Engine, 0
	_, err := e.Poll(ctx, func() (done bool, err error) {
		if err := r.Round(ctx); err != nil || r.Seen.Synced() || r.Seen.Terminal() || r.LastRound.Wrote() {
			return true, err
		}
		_, waiting := r.Kind.Awaited(r.LastRound.Replies())
		if polls++; waiting && e.Lag == 0 && polls > maxStandInPolls {
			r.stuck = true
			return true, r.Stalled(r.LastRound.Replies())
		}
		// An account may be busy in ways that no known state shows.
		return !waiting && (e.Lag == 0 || r.Seen.Condition(ack.SyncedCondition).Status != "False"), nil
	})
	return err
}

// Stalled is for a wait that has run out. It blames AWS if some leaves show that it was still busy, and otherwise returns nil.
func (r *Resource) Stalled(leaves []document.Leaf) error {
	leaf, waiting := r.Kind.Awaited(leaves)
	if !waiting {
		return nil
	}
	if r.Trial.Engine.Lag == 0 {
		return verdict.Failf(verdict.NotEmulated, "the stand-in for AWS goes on showing %s as the %s of %s", leaf.Text, leaf.Key(), r)
	}
	slow := verdict.Failf(verdict.NeverShown, "no verdict: AWS still shows %s as the %s of %s; raise --wait-timeout", leaf.Text, leaf.Key(), r)
	slow.Party = verdict.Environment
	return slow
}

// Round lets one reconcile through. If an outage of AWS's gets in its way, more follow until one gets past that.
func (r *Resource) Round(ctx context.Context) error {
	if err := r.awaitPending(ctx); err != nil {
		return err
	}
	r.LastRound = nil
	var obstacle *verdict.Failure
	_, err := r.Trial.Engine.Poll(ctx, func() (done bool, err error) {
		calls, err := r.admitReconcile(ctx)
		// Whatever else goes wrong with a resource that has been destroyed follows from that.
		if err := cmp.Or(r.Blame(r.Destruction(r.Calls())), err); err != nil {
			return true, err
		}
		var mayPass bool
		obstacle, mayPass = verdict.RoundObstacle(r.Kind, calls, r.Seen.Synced())
		return !mayPass, nil
	})
	if err == nil && obstacle != nil {
		r.stuck = true
		return obstacle
	}
	return err
}

// admitReconcile returns when one more whole reconcile has ended, with the controller's calls in it.
func (r *Resource) admitReconcile(ctx context.Context) (gateway.Calls, error) {
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	reconcile, err := r.barrier.Round(waiting)
	if err != nil {
		return nil, r.noReconcile(ctx, err.Error())
	}
	if r.Failing = reconcile.Failed; reconcile.Left != nil {
		r.Seen = ack.Object{Unstructured: reconcile.Left}
	} else {
		r.Trial.Note(report.BarrierEvent, "the controller wrote no status")
		r.Seen, _ = r.current(ctx)
	}
	r.PatchedItself = reconcile.Read != nil && r.Seen.GetGeneration() > reconcile.Read.GetGeneration()
	if !r.Deleted {
		r.did(report.Step{Verb: report.Reconcile, Output: r.Seen.Status(), Synced: r.Synced()})
	}
	if read := reconcile.Read; read != nil && r.changedAt != "" {
		if order, err := resourceversion.CompareResourceVersion(read.GetResourceVersion(), r.changedAt); err == nil && order >= 0 {
			r.changedAt = ""
		}
	}
	all := r.subject.Calls(r.roundsUpTo)
	calls := all.ByController()
	r.roundsUpTo = max(r.roundsUpTo, all.LastSequence())
	r.LastRound = append(r.LastRound, calls...)
	r.subject.Update(r.Seen.Spec(), r.Seen.Status())
	r.WasSynced = r.WasSynced || r.Seen.Synced()
	if terminal := r.Seen.Condition(ack.TerminalCondition); terminal.Holds() && !r.metTerminalFault(calls) && (r.expectedTerminal == "" || terminal.Message != r.expectedTerminal) {
		r.Terminal = terminal
	}
	r.Trial.Note(report.BarrierEvent, "a reconcile of %s ended: %s; %s", r.Kind, cmp.Or(calls.Writes().String(), "no write"), r.Seen)
	r.Trial.Engine.OnStatus()
	// Either the controller has not looked, or the gateway could not tell whose its calls were. Neither allows a verdict on a field.
	if len(calls) == 0 && r.Seen.Synced() {
		return nil, r.noReconcile(ctx, "made no AWS call about")
	}
	return calls, nil
}

// metTerminalFault reports whether some calls got an injected error that the controller declares terminal, and so may give up on.
func (r *Resource) metTerminalFault(calls gateway.Calls) bool {
	return slices.ContainsFunc(calls.Injected(), func(call *gateway.Call) bool { return slices.Contains(r.Kind.Values(ack.TerminalErrors), call.Code()) })
}

func (r *Resource) noReconcile(ctx context.Context, what string) error {
	r.stuck = true
	last, _ := r.current(ctx)
	return r.Failf(verdict.NoReconcile, "no reconcile, so no verdict: within %s the controller %s %s; last seen: %s", r.Trial.Engine.Wait, what, r, last)
}

// Begin makes a change while a reconcile is held, and lets that one end. So every later call
// comes from a reconcile that knows of the change, which is otherwise uncertain.
func (r *Resource) Begin(ctx context.Context, change func(context.Context) error) error {
	if err := r.awaitPending(ctx); err != nil {
		return err
	}
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	if err := r.barrier.Start(waiting); err != nil {
		return r.noReconcile(ctx, err.Error())
	}
	if err := change(ctx); err != nil {
		return err
	}
	_, err := r.admitReconcile(ctx)
	r.changedAt = ""
	return err
}

// AwaitCall lets the controller go on until it calls an operation. That call stays held.
func (r *Resource) AwaitCall(ctx context.Context, action string) error {
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	if !r.barrier.AdmitUntil(waiting, action) {
		return r.noReconcile(ctx, "did not call "+action+" for")
	}
	r.Trial.Note(report.BarrierEvent, "%s is in flight", action)
	r.Staged("the next step comes while the controller's " + action + " is in flight")
	return nil
}

// AwaitReconcile reports whether the controller starts a reconcile in time, with nothing to trigger it. That one stays held.
func (r *Resource) AwaitReconcile(ctx context.Context, timeout time.Duration) (started bool) {
	ctx, cancel := r.Trial.Engine.deadlineIn(ctx, timeout)
	defer cancel()
	return r.barrier.Await(ctx)
}

// ErrNotCalled is in the failure of Inject if the fault met no call.
var ErrNotCalled = errors.New("and not in this one")

// Inject makes one of the controller's calls fail. It returns at the end of the reconcile that met
// the fault or, after a deletion, once the custom resource has gone.
func (r *Resource) Inject(ctx context.Context, fault report.Fault) error {
	r.Trial.Record(func(*report.Trial) { r.Trial.fault = fault })
	r.Trial.Note(report.StepEvent, "inject a fault into call %d of %s: %s", fault.Skip+1, fault.Action, fault.Kind)
	r.Staged("the controller meets a " + fault.String())
	start := r.Calls().LastSequence()
	r.subject.Inject(fault)
	proceed := r.Round
	if r.Deleted {
		proceed = r.delete
	}
	for rounds := 0; len(r.subject.Calls(start).Injected()) == 0; rounds++ {
		if r.gone || rounds == 2*maxRounds {
			r.subject.Inject(report.Fault{})
			return r.Failf(verdict.NoReconcile, "no verdict: the controller made call %d of %s in the clean run, %w", fault.Skip+1, fault.Action, ErrNotCalled)
		}
		if err := proceed(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Stage has AWS answer the controller by a habit, which the words in does describe. Nil ends that.
func (r *Resource) Stage(habit gateway.Habit, does string) {
	r.Shield(habit, does)
	if r.habit = does; habit != nil {
		r.Staged("AWS " + does)
	}
}

// Shield is Stage for a habit that only keeps calls from the back end. A finding does not depend on it, and so does not mention it.
func (r *Resource) Shield(habit gateway.Habit, does string) {
	if r.subject.Stage(habit); habit != nil {
		r.StagedAt = r.Calls().LastSequence()
		r.Trial.Note(report.StepEvent, "from now on, AWS %s", does)
	}
}

// ReconcileOrPanic is Reconcile under CatchPanic. A reconcile that panics writes no status, and is seen to end before its log has been read.
func (r *Resource) ReconcileOrPanic(ctx context.Context) error {
	if err := r.Reconcile(ctx); err != nil || !r.Failing {
		return err
	}
	waiting, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	<-waiting.Done()
	return ctx.Err()
}
