package drift

import (
	"context"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// maxRounds is how many reconciles the controller gets to come to rest, or to be shown a drift.
const maxRounds = 4

// Reconcile is the barrier. It returns when a whole reconcile has ended that began after the last
// change to the custom resource, and that either was shown each drift by AWS, or never asked for it.
func (r *Resource) Reconcile(ctx context.Context) error {
	// A reconcile that is held already has read the custom resource before the change.
	if r.changed {
		if err := r.observedRound(ctx); err != nil {
			return err
		}
		r.changed = false
	}
	for range maxRounds {
		if err := r.observedRound(ctx); err != nil || len(r.unseen) == 0 {
			return err
		}
	}
	// A controller that gets no further than an error has not shown that the scenario is wrong.
	if err := r.ExpectSynced(ctx); err != nil {
		return err
	}
	f := r.unseen[0]
	return r.Failf(NeverShown, "no verdict: in %d reconciles, no reply to the controller's %s showed the drift %s; the last showed %s; last seen: %s",
		maxRounds, f.scenario.Observe.Action, f.drifted, f.shown, r.seen)
}

// Settle is Reconcile, and then as many more reconciles as the controller needs to come to rest.
// It gives up silently on one that never does: that is for Judge to report.
func (r *Resource) Settle(ctx context.Context) error {
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	return r.rest(ctx)
}

func (r *Resource) rest(ctx context.Context) error {
	giveUp := time.Now().Add(r.engine.Wait)
	for rounds := 0; !r.atRest() && rounds < maxRounds; {
		if r.awaitsAWS() && time.Now().Before(giveUp) {
			pause(ctx, r.engine.Lag)
		} else {
			rounds++
		}
		if err := r.round(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *Resource) atRest() bool { return r.seen.synced() && writes(r.lastRound) == "" }

// awaitsAWS reports whether the controller is only waiting for AWS to finish, which a stand-in does at once.
func (r *Resource) awaitsAWS() bool {
	return r.engine.Lag > 0 && writes(r.lastRound) == "" && !r.seen.stalled() && !r.seen.condition(recoverableCondition).holds()
}

// observedRound is a round that may take drifts off the list of those unseen.
func (r *Resource) observedRound(ctx context.Context) error {
	if err := r.round(ctx); err != nil {
		return err
	}
	r.unseen = slices.DeleteFunc(r.unseen, func(f *Field) bool { return f.decidedBy(r.lastRound) })
	return nil
}

// shownBy returns the field's value in the answer to one of the controller's reads, if it has one.
func (f *Field) shownBy(call *gateway.Call) (shown scenario.Value, answered bool) {
	if call.Error != "" {
		return shown, f.scenario.Observe.Absent(call.Code())
	}
	shown, err := f.scenario.Observe.Pick(call.Reply, f.variable)
	return shown, err == nil
}

// decidedBy reports whether one whole reconcile, which made these calls, is enough for a verdict on the drift.
func (f *Field) decidedBy(calls []*gateway.Call) bool {
	observe := f.scenario.Observe
	asked := false
	for _, call := range byController(calls) {
		if call.Action != observe.Action {
			continue
		}
		asked = true
		shown, answered := f.shownBy(call)
		if !answered {
			continue
		}
		f.shown = shown
		if shown.Equal(f.drifted) {
			f.trial.note(report.BarrierEvent, "it saw the drift of %s in call %d", f.scenario.Field, call.Sequence)
			return true
		}
	}
	// A reconcile that failed half-way might have asked later.
	f.neverRead = !asked && f.seen.synced()
	if f.neverRead {
		f.trial.note(report.BarrierEvent, "it never called %s", observe.Action)
	}
	return f.neverRead
}
