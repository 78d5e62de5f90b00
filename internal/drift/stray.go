package drift

import (
	"cmp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// StrayWritePrefix and an action make the id of a spec that a run has only if it failed.
const StrayWritePrefix = "feature/stray-write-"

// Strays waits for every spec. It then returns one more for each action by which the controller wrote
// to something that was not under test: a fixture, or nothing of the run's at all.
func (e *Engine) Strays() []report.Spec {
	e.running.Wait()
	var results []report.Spec
	for _, call := range e.strayWrites() {
		spec := Spec{ID: StrayWritePrefix + call.Action, Labels: []string{"feature"}}
		results = append(results, e.unplanned(spec, spec.ID, strayFailure(call)))
	}
	return results
}

// strayWrites returns the first of each action. They are fixed once asked for, so that Trials and Strays agree.
func (e *Engine) strayWrites() []*gateway.Call {
	e.straysOnce.Do(func() {
		e.strays = append(e.strays, e.Gateway.Strays()...)
		slices.SortFunc(e.strays, func(a, b *gateway.Call) int {
			return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Sequence, b.Sequence))
		})
		e.strays = slices.CompactFunc(e.strays, func(a, b *gateway.Call) bool { return a.Action == b.Action })
	})
	return e.strays
}

// noteStrays keeps the controller's writes among the calls about a fixture that has settled.
func (e *Engine) noteStrays(calls []*gateway.Call) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.strays = append(e.strays, controllerWrites(calls)...)
}

func strayFailure(call *gateway.Call) *Failure {
	if call.Resource != "" {
		return failf(Wrote, "the controller had nothing to change in the fixture %s, and called %s (call %d)", call.Resource, call.Action, call.Sequence).
			calling(call.Action)
	}
	return failf(Wrote, "the controller called %s for no resource under test (call %d)", call.Action, call.Sequence).calling(call.Action)
}
