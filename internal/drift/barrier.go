package drift

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// maxRounds is how many reconciles the controller gets to come to rest, or to be shown a drift.
const maxRounds = 4

// Reconcile returns when one more whole reconcile has ended.
func (t *Trial) Reconcile() { t.reconcile() }

func (t *Trial) reconcile() []*gateway.Call {
	calls := t.round()
	if !t.Failed() {
		made := "no write"
		if actions := writes(calls); actions != "" {
			made = actions
		}
		t.note(report.BarrierEvent, "a reconcile ended: %s; %s", made, t.object.seen)
	}
	return calls
}

// Settle returns when a new resource is Synced and the controller has nothing left to write.
// Creation takes several reconciles, and drift made before their end would race with them.
func (t *Trial) Settle() {
	if t.Failed() {
		return
	}
	t.grip()
	// The first round may catch only the end of a reconcile, so it answers for all since the create.
	for _, call := range t.calls(t.lock.position) {
		if strings.HasPrefix(call.Action, "Create") && call.Error == "" {
			t.lock.position = call.Sequence
			break
		}
	}
	t.rest()
	t.ExpectSynced()
	t.Mark()
}

// Converge is the barrier after a change to the custom resource. It returns when a reconcile that
// read the change has ended, and the controller has come to rest.
func (t *Trial) Converge() {
	t.look() // this one may have read the resource before the change
	t.rest()
	if len(t.unseen) > 0 {
		t.Barrier()
	}
}

// rest gives up silently on a controller that always writes: that is for `quiet` to report.
func (t *Trial) rest() {
	for range maxRounds {
		if calls := t.look(); t.Failed() || writes(calls) == "" && t.object.seen.synced() {
			return
		}
	}
}

// look is a reconcile that may take drifts off the list of those unseen.
func (t *Trial) look() []*gateway.Call {
	calls := t.reconcile()
	t.unseen = slices.DeleteFunc(t.unseen, func(f *Field) bool { return !t.Failed() && f.decidedBy(calls) })
	return calls
}

// Barrier returns when a reconcile has ended that saw each drift in a reply from AWS,
// or that ran from start to end without asking for it.
func (t *Trial) Barrier() {
	for range maxRounds {
		if t.look(); t.Failed() || len(t.unseen) == 0 {
			return
		}
	}
	f := t.unseen[0]
	t.Failf(NeverShown, "no verdict: in %d reconciles, no reply to the controller's %s showed the drift %s; the last showed %s; last seen: %s",
		maxRounds, f.scenario.Observe.Action, f.drifted, f.shown, t.object.seen)
}

// decidedBy reports whether one whole reconcile, which made these calls, is enough for a verdict on the drift.
func (f *Field) decidedBy(calls []*gateway.Call) bool {
	t, observe := f.trial, f.scenario.Observe
	asked := false
	for _, call := range calls {
		if call.Caller != gateway.Controller || call.Action != observe.Action {
			continue
		}
		asked = true
		if shown, err := observe.Pick(call.Reply, t.variable); call.Error == "" && err == nil {
			if f.shown = shown; shown.Equal(f.drifted) {
				t.note(report.BarrierEvent, "it saw the drift of %s in call %d", f.scenario.Field, call.Sequence)
				return true
			}
		}
	}
	// A reconcile that failed half-way might have asked later.
	if f.neverRead = !asked && t.object.seen.synced(); f.neverRead {
		t.note(report.BarrierEvent, "it never called %s", observe.Action)
	}
	return f.neverRead
}
