package drift

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// triggerAnnotation means nothing to the controller. The tester changes it to trigger a reconcile.
const triggerAnnotation = "ackdrift.dev/poke"

// round lets one reconcile through. If an outage of AWS's spoils it, more follow until one is not spoilt.
func (r *Resource) round(ctx context.Context) error {
	if err := r.awaitPending(ctx); err != nil {
		return err
	}
	deadline := time.Now().Add(r.engine.Wait)
	r.lastRound = nil
	for {
		err := r.admitReconcile(ctx)
		// Whatever else goes wrong with a resource that has been destroyed follows from that.
		destroyed := r.blame(r.destruction(r.Calls()))
		if err != nil {
			return cmp.Or(destroyed, err)
		}
		calls := r.recordReconcile()
		if destroyed != nil {
			return destroyed
		}
		fault, mayPass := spoiltBy(r.kind, calls, r.seen.synced())
		if fault == nil {
			return nil
		}
		if !mayPass || time.Now().After(deadline) {
			r.stuck = true
			return fault
		}
	}
}

// spoiltBy returns the fault of the stand-in or the environment that keeps a reconcile from counting, or nil.
// It also says whether the fault may pass, so that another reconcile is worth a try.
func spoiltBy(kind string, calls []*gateway.Call, synced bool) (fault *Failure, mayPass bool) {
	// A controller that is Synced with nothing to write has done without the call that failed.
	if synced && !controllerWrote(calls) {
		return nil, false
	}
	lasts := slices.ContainsFunc(calls, func(call *gateway.Call) bool {
		got := answerTo(call, kind)
		return got == unsupported || got == denied
	})
	fault = outsideFault(kind, calls)
	return fault, fault != nil && !lasts
}

// recordReconcile takes note of the reconcile that has just ended, and returns the calls since the one before.
func (r *Resource) recordReconcile() []*gateway.Call {
	calls := r.subject.Calls(r.roundsUpTo)
	r.roundsUpTo = max(r.roundsUpTo, lastSequence(calls))
	r.lastRound = append(r.lastRound, calls...)
	r.subject.Update(r.seen.part("spec"), r.seen.part("status"))
	r.wasSynced = r.wasSynced || r.seen.synced()
	terminal := r.seen.condition(terminalCondition)
	expected := r.expectedTerminalMessage != "" && terminal.message == r.expectedTerminalMessage
	if terminal.holds() && !expected {
		r.terminal = &terminal
	}
	r.trial.note(report.BarrierEvent, "a reconcile of %s ended: %s; %s", r.kind, cmp.Or(listWrites(calls), "no write"), r.seen)
	r.engine.OnStatus()
	return calls
}

// admitReconcile returns when one more whole reconcile has ended.
func (r *Resource) admitReconcile(ctx context.Context) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(true)
	defer r.subject.SetReconciling(false)
	if err := r.holdNextReconcile(ctx); err != nil {
		return err
	}
	if r.held == nil {
		return nil
	}
	return r.admitUntilEnd(ctx, r.takeHeldCall())
}

// holdNextReconcile returns once the first call of the next reconcile is in r.held.
// That stays nil if the reconcile ends before it makes a call, or if none can be had.
func (r *Resource) holdNextReconcile(ctx context.Context) error {
	r.held = r.takeHeldCall()
	if r.held != nil {
		return nil
	}
	// Without a trigger, the controller's own retry or the short resync period brings a reconcile. A Terminal resource has neither.
	canTrigger := r.engine.annotationsTriggerReconciles()
	canRepeat := canTrigger || !r.seen.terminal()
	if !canRepeat && !r.due {
		return nil
	}
	if canRepeat {
		if err := r.clearIfStalled(ctx); err != nil {
			return err
		}
	}
	if canTrigger && !r.due {
		if err := r.trigger(ctx); err != nil {
			return err
		}
	}
	if started := r.awaitFirstCall(ctx); !started {
		return r.noReconcile("made no AWS call about")
	}
	return nil
}

// clearIfStalled makes the next reconcile of a stalled resource visible. If that stalls again it makes no call,
// so only the return of the conditions can show that it ran.
func (r *Resource) clearIfStalled(ctx context.Context) error {
	if !r.seen.stalled() {
		return nil
	}
	cleared, err := r.clearConditions(ctx)
	if err != nil {
		return err
	}
	r.seen = cleared
	r.due = false
	return nil
}

func (r *Resource) trigger(ctx context.Context) error {
	r.triggers++
	_, err := r.patch(ctx, annotationPatch(triggerAnnotation, strconv.Itoa(r.triggers)))
	return err
}

// awaitFirstCall waits until a reconcile's first call is in r.held, or until one has stalled without a call.
// It returns false if ctx ends first.
func (r *Resource) awaitFirstCall(ctx context.Context) (started bool) {
	for {
		cached, changed := r.cached()
		if cached.stalled() && !r.seen.stalled() && isLater(cached.GetResourceVersion(), r.seen.GetResourceVersion()) {
			r.seen = cached
			r.due = false
			return true
		}
		select {
		case r.held = <-r.subject.Waiting():
			return true
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// takeHeldCall returns the call that waits at the gateway, or nil. The caller must admit it, or put it back in r.held.
func (r *Resource) takeHeldCall() *gateway.Turn {
	turn := r.held
	r.held = nil
	if turn == nil {
		select {
		case turn = <-r.subject.Waiting():
		default:
		}
	}
	return turn
}

// admitUntilEnd carries out the moves of progress.next, starting with the reconcile's first call.
func (r *Resource) admitUntilEnd(ctx context.Context, turn *gateway.Turn) error {
	cleared, err := r.clearConditions(ctx)
	if err != nil {
		return err
	}
	p := progress{opening: turn.Action, clearedAt: cleared.GetResourceVersion(), held: turn.Action, current: true}
	latest := cleared
	start := r.LastSequence()
	for {
		cached, changed := r.cached()
		if !p.current {
			latest = cached
		}
		p.version = latest.GetResourceVersion()
		p.hasConditions = len(latest.conditions()) > 0
		switch p.next() {
		case await:
			select {
			case turn = <-r.subject.Waiting():
				p.held = turn.Action
			case <-changed:
			case <-ctx.Done():
				return r.noReconcile("did not finish reconciling")
			}
		case admit:
			if p.current && endedSilently(byController(r.subject.Calls(start)), r.kind, turn) {
				return r.endSilentRound(ctx, turn)
			}
			turn.Admit()
			turn = nil
			p = p.admitted()
		case askServer:
			latest, err = r.get(ctx)
			if err != nil && ctx.Err() != nil {
				return r.noReconcile("did not finish reconciling")
			}
			if err != nil {
				return err
			}
			p.current = true
		case finish:
			r.seen = latest
			r.held = turn
			// A reconcile that writes to the spec triggers the next one by itself.
			r.due = latest.GetGeneration() != cleared.GetGeneration()
			return nil
		}
	}
}

func (r *Resource) noReconcile(what string) error {
	r.stuck = true
	cached, _ := r.cached()
	return r.Failf(NoReconcile, "no reconcile, so no verdict: within %s the controller %s %s; last seen: %s", r.engine.Wait, what, r, cached)
}
