package drift

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

const pokeAnnotation = "ackdrift.dev/poke"

// round lets one reconcile through. If an outage of AWS's spoils it, more follow until one is not spoilt.
func (r *Resource) round(ctx context.Context) error {
	if err := r.awaitPending(ctx); err != nil {
		return err
	}
	giveUp := time.Now().Add(r.engine.Wait)
	r.lastRound = nil
	for {
		if err := r.admitReconcile(ctx); err != nil {
			return err
		}
		calls := r.endRound()
		answered := func(want answer) bool {
			return slices.ContainsFunc(calls, func(call *gateway.Call) bool { return answerTo(call, r.kind) == want })
		}
		outside := obstacle(r.kind, calls)
		switch {
		case outside == nil, r.seen.synced() && writes(calls) == "":
			return nil
		case answered(unsupported), answered(denied), time.Now().After(giveUp):
			r.abandoned = true
			return outside
		}
	}
}

// endRound takes note of the reconcile that has just ended, and returns the calls since the one before.
func (r *Resource) endRound() []*gateway.Call {
	calls := r.subject.Calls(r.position)
	if len(calls) > 0 {
		r.position = calls[len(calls)-1].Sequence
	}
	r.lastRound = append(r.lastRound, calls...)
	r.subject.Update(r.seen.part("spec"), r.seen.part("status"))
	terminal := r.seen.condition(terminalCondition)
	if terminal.holds() && (r.expectedTerminal == "" || terminal.message != r.expectedTerminal) {
		r.terminal = &terminal
	}
	made := writes(calls)
	if made == "" {
		made = "no write"
	}
	r.trial.note(report.BarrierEvent, "a reconcile of %s ended: %s; %s", r.kind, made, r.seen)
	r.engine.OnStatus()
	return calls
}

// admitReconcile returns when one more whole reconcile has ended.
func (r *Resource) admitReconcile(ctx context.Context) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(true)
	defer r.subject.SetReconciling(false)
	turn, err := r.awaitOpening(ctx)
	if turn == nil {
		return err
	}
	return r.admitUntilEnd(ctx, turn)
}

// awaitOpening returns the first call of the next reconcile, or nil if that ended before it made one.
func (r *Resource) awaitOpening(ctx context.Context) (*gateway.Turn, error) {
	if turn := r.takeHeldCall(); turn != nil {
		return turn, nil
	}
	// Where a poke has no effect, the short resync period brings a reconcile, but not to a Terminal resource.
	canPoke := r.engine.annotationsTrigger()
	if !canPoke && !r.due && r.seen.condition(terminalCondition).holds() {
		return nil, nil
	}
	// A reconcile that stalls again makes no call, so only its conditions can show that it ran.
	// The controller retries by itself unless the resource is Terminal.
	if r.seen.stalled() && (canPoke || !r.seen.condition(terminalCondition).holds()) {
		cleared, err := r.clearConditions(ctx)
		if err != nil {
			return nil, err
		}
		r.seen, r.due = cleared, false
	}
	if canPoke {
		if err := r.poke(ctx); err != nil {
			return nil, err
		}
	}
	for {
		cached, changed := r.cached()
		if cached.stalled() && !r.seen.stalled() && isLater(cached.GetResourceVersion(), r.seen.GetResourceVersion()) {
			r.seen, r.due = cached, false
			return nil, nil
		}
		select {
		case turn := <-r.subject.Waiting():
			return turn, nil
		case <-changed:
		case <-ctx.Done():
			return nil, r.noReconcile("made no AWS call about")
		}
	}
}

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

// poke asks for a reconcile, unless one is on its way.
func (r *Resource) poke(ctx context.Context) error {
	if r.due {
		return nil
	}
	r.pokes++
	_, err := r.patch(ctx, patch{Metadata: metadataPatch{Annotations: map[string]*string{pokeAnnotation: new(strconv.Itoa(r.pokes))}}})
	return err
}

// admitUntilEnd carries out the moves of progress.next, starting with the reconcile's first call.
func (r *Resource) admitUntilEnd(ctx context.Context, turn *gateway.Turn) error {
	cleared, err := r.clearConditions(ctx)
	if err != nil {
		return err
	}
	p := progress{opening: turn.Action, clearedAt: cleared.GetResourceVersion(), held: turn.Action, current: true}
	latest, start := cleared, r.LastSequence()
	for {
		cached, changed := r.cached()
		if !p.current {
			latest = cached
		}
		p.version, p.hasConditions = latest.GetResourceVersion(), len(latest.conditions()) > 0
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
			p, turn = p.admitted(), nil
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
			r.seen, r.held = latest, turn
			// A reconcile that writes to the spec brings the next one by itself.
			r.due = latest.GetGeneration() != cleared.GetGeneration()
			return nil
		}
	}
}

func (r *Resource) noReconcile(what string) error {
	r.abandoned = true
	cached, _ := r.cached()
	return r.Failf(NoReconcile, "no reconcile, so no verdict: within %s the controller %s %s; last seen: %s", r.engine.Wait, what, r, cached)
}
