package drift

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// maxSameReads is more than one reconcile makes of the same read in a row, since the runtime reads again only to fill in defaults.
const maxSameReads = 3

// endedSilently reports whether a reconcile has ended without writing any status, given its calls and
// the one that now waits. The runtime ends so when an adopted or read-only resource is not in AWS.
// All that shows is that it starts over with its first call, at a point where one reconcile would not.
func endedSilently(calls []*gateway.Call, kind string, next *gateway.Turn) bool {
	isNext := func(call *gateway.Call) bool {
		return call.Action == next.Action && document.ValueOf(call.Parameters).Equal(document.ValueOf(next.Parameters))
	}
	if len(calls) == 0 || !isNext(calls[0]) {
		return false
	}
	last := calls[len(calls)-1]
	// The SDK does not retry an injected fault, so that call has ended its reconcile.
	if last.Injected != "" {
		return true
	}
	// The SDK repeats a call by itself while AWS is unavailable.
	didMore := slices.ContainsFunc(calls, func(call *gateway.Call) bool {
		return !isNext(call) || call.IsWrite() || answerTo(call, kind) == unavailable
	})
	return !didMore && (cloud.IsNotFoundCode(last.Code()) || len(calls) >= maxSameReads)
}

// endSilentRound puts back the conditions that the barrier cleared, since the controller would have left them.
func (r *Resource) endSilentRound(ctx context.Context, next *gateway.Turn) error {
	r.trial.note(report.BarrierEvent, "the controller started over, and had written no status")
	conditions, _ := r.seen.part("status")["conditions"].([]any)
	restored, err := r.patch(ctx, patch{Status: &statusPatch{Conditions: conditions}}, "status")
	if err != nil {
		return err
	}
	r.seen = restored
	r.held = next
	r.due = false
	return nil
}
