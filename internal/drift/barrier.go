package drift

import (
	"context"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// maxRounds is how many reconciles the controller gets to settle, or to be shown a drift.
const maxRounds = 4

// Reconcile is the barrier. It returns when a whole reconcile has ended that began after the last
// change to the custom resource, and that either was shown each drift by AWS, or never asked for it.
func (r *Resource) Reconcile(ctx context.Context) error {
	// A reconcile that is already held has read the custom resource before the change, so it does not count.
	if r.changed {
		if err := r.roundWithDrifts(ctx); err != nil {
			return err
		}
		r.changed = false
	}
	for range maxRounds {
		if err := r.roundWithDrifts(ctx); err != nil {
			return err
		}
		if len(r.unseen) == 0 {
			return nil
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

// Settle is Reconcile, and then more rounds until one writes nothing and leaves the resource Synced.
// It gives up without an error on a controller that never settles, because that is for Judge to report.
func (r *Resource) Settle(ctx context.Context) error {
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	return r.roundsUntilSettled(ctx)
}

func (r *Resource) roundsUntilSettled(ctx context.Context) error {
	deadline := time.Now().Add(r.engine.Wait)
	for rounds := 0; !r.isSettled() && rounds < maxRounds; {
		if r.isWaitingForAWS() && time.Now().Before(deadline) {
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

func (r *Resource) isSettled() bool { return r.seen.synced() && !controllerWrote(r.lastRound) }

// isWaitingForAWS reports whether the controller is only waiting for AWS to finish. A stand-in, which has no lag, finishes at once.
func (r *Resource) isWaitingForAWS() bool {
	return r.engine.Lag > 0 && !controllerWrote(r.lastRound) && !r.seen.stalled() && !r.seen.recoverable()
}

// roundWithDrifts is a round, after which only the drifts that it has not decided are left unseen.
func (r *Resource) roundWithDrifts(ctx context.Context) error {
	if err := r.round(ctx); err != nil {
		return err
	}
	var stillUnseen []*Field
	for _, f := range r.unseen {
		read := readOfDrift(r.lastRound, f.scenario.Observe.Action, f.shownBy, f.drifted)
		if read.answered {
			f.shown = read.shown
		}
		// A reconcile that failed half-way might have asked later, so only a Synced one counts.
		f.neverRead = !read.asked && r.seen.synced()
		switch {
		case read.showedDrift != nil:
			r.trial.note(report.BarrierEvent, "it saw the drift of %s in call %d", f.scenario.Field, read.showedDrift.Sequence)
		case f.neverRead:
			r.trial.note(report.BarrierEvent, "it never called %s", f.scenario.Observe.Action)
		default:
			stillUnseen = append(stillUnseen, f)
		}
	}
	r.unseen = stillUnseen
	return nil
}

// fieldRead is what one reconcile learned of a field that has drifted.
type fieldRead struct {
	// asked means that it made the scenario's read, and answered that some reply had a value for the field.
	asked, answered bool
	// shown is the last such value, up to the drift.
	shown document.Value
	// showedDrift is the first call whose reply had the drift, or nil.
	showedDrift *gateway.Call
}

// readOfDrift looks through the controller's calls of one action. The function valueIn takes the field from a call's reply.
func readOfDrift(calls []*gateway.Call, action string, valueIn func(*gateway.Call) (document.Value, bool), drifted document.Value) fieldRead {
	var read fieldRead
	for _, call := range byController(calls) {
		if call.Action != action {
			continue
		}
		read.asked = true
		shown, answered := valueIn(call)
		if !answered {
			continue
		}
		read.answered = true
		read.shown = shown
		if shown.Equal(drifted) {
			read.showedDrift = call
			break
		}
	}
	return read
}

// shownBy returns the field's value in the answer to one of the controller's reads, if it has one.
func (f *Field) shownBy(call *gateway.Call) (shown document.Value, answered bool) {
	if call.Error != "" {
		return shown, f.scenario.Observe.Absent(call.Code())
	}
	shown, err := f.scenario.Observe.Pick(call.Reply, f.variable)
	return shown, err == nil
}
