package drift

import (
	"context"
	"errors"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ResyncSpec shows that the controller looks at a Synced resource again by itself. Every other spec triggers
// its reconciles, so without this one a controller could pass that would never notice a drift.
// It takes the first of the examples whose resource becomes Synced, since any other has specs that say why it does not.
func ResyncSpec(examples []*scenario.Scenario) Spec {
	run := func(ctx context.Context, t *Trial) error {
		if period := t.engine.Resync; period == 0 || period > max(t.engine.Wait, maxResync) {
			return failf(notRun, "the controller's arguments set a resync period that is too long to wait for")
		}
		for _, s := range examples {
			f, err := t.Field(ctx, s)
			if err == nil {
				f.SkipJudge()
				err = f.run(ctx, (*Field).givenPlain, (*Field).expectResync)
			}
			failure, classified := errors.AsType[*Failure](err)
			if !classified || failure.Kind == NotResynced || failure.Kind == NoReconcile || failure.Party == Environment {
				return err
			}
		}
		return failf(notRun, "no scenario has a resource that becomes Synced, and of which there can be two")
	}
	return Spec{ID: ResyncID, Labels: []string{"feature"}, Scripts: []*Script{{ID: ResyncID, Run: run}}}
}

// maxResync is the longest period that is waited for, unless every wait may be longer.
const maxResync = time.Minute

// ResyncID is the id of ResyncSpec.
const ResyncID = "feature/resync"

// expectResync waits for a reconcile that nothing has triggered. One that comes well before the
// period is over may be left from the creation, so it is let through, and the wait starts again.
func (r *Resource) expectResync(ctx context.Context) error {
	period := r.engine.Resync
	for range maxRounds {
		r.trial.note(report.BarrierEvent, "wait for the controller to resync by itself")
		start := time.Now()
		if started := r.awaitOwnReconcile(ctx, period+r.engine.Wait); !started {
			failure := failf(NotResynced, "%s is Synced, its resync period is %s, and in %s the controller did not look at it again", r, period, period+r.engine.Wait)
			failure.timedOut = true
			return failure
		}
		if time.Since(start) > period/2 {
			return nil
		}
		if err := r.round(ctx); err != nil {
			return err
		}
	}
	return nil
}

// awaitOwnReconcile reports whether the controller starts a reconcile in time. Its first call stays held.
func (r *Resource) awaitOwnReconcile(ctx context.Context, timeout time.Duration) (started bool) {
	ctx, cancel := r.engine.deadlineIn(ctx, timeout)
	defer cancel()
	r.subject.SetReconciling(true)
	defer r.subject.SetReconciling(false)
	return r.held != nil || r.awaitFirstCall(ctx)
}
