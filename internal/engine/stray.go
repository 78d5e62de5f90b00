package engine

import (
	"cmp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// StrayWritePrefix and an action make the id of a spec that a run has only if it failed.
const StrayWritePrefix = "feature/stray-write-"

// Stray is a write of the controller's to something that was not under test: a fixture, or nothing of the run's at all.
type Stray struct {
	ID      string
	Failure *verdict.Failure
	call    *gateway.Call
}

// Strays returns the first of each action, once every trial has closed. They are fixed when first asked for, so that Trials agrees.
func (e *Engine) Strays() (strays []Stray) {
	e.straysOnce.Do(func() {
		e.strays = append(e.strays, e.Gateway.Strays()...)
		slices.SortFunc(e.strays, func(a, b *gateway.Call) int {
			return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Sequence, b.Sequence))
		})
		e.strays = slices.CompactFunc(e.strays, func(a, b *gateway.Call) bool { return a.Action == b.Action })
	})
	for _, call := range e.strays {
		strays = append(strays, Stray{StrayWritePrefix + call.Action, strayFailure(call), call})
	}
	return strays
}

// noteStrays keeps the controller's writes among the calls about a fixture that has settled.
func (e *Engine) noteStrays(calls gateway.Calls) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.strays = append(e.strays, calls.Writes()...)
}

func strayFailure(call *gateway.Call) *verdict.Failure {
	if call.Resource != "" {
		return verdict.Failf(verdict.Wrote, "the controller had nothing to change in the fixture %s, and called %s (call %d)", call.Resource, call.Action, call.Sequence).
			Calling(call.Action)
	}
	return verdict.Failf(verdict.Wrote, "the controller called %s for no resource under test (call %d)", call.Action, call.Sequence).Calling(call.Action)
}
