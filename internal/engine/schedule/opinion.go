package schedule

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// askOtherStandIn says of each failure of a task's that no list excuses whether it is confirmed. That never makes a
// pass of it. Only where moto could not serve the task at all does the store's result take the place of moto's.
func (r *Run) askOtherStandIn(ctx context.Context, t *task) {
	if !t.started || t.engine.Backend.Name != cloud.Moto && t.engine.Backend.Name != cloud.Store {
		return
	}
	isServed := func(f *verdict.Failure) bool { return f.Party != verdict.StandIn }
	isUnserved := t.engine.Backend.Name == cloud.Moto && len(t.failures()) > 0 && !slices.ContainsFunc(t.failures(), isServed)
	var opinion verdict.Opinion
	if isUnserved || slices.ContainsFunc(t.failures(), func(f *verdict.Failure) bool { return r.isNews(t, f) && f.NeedsOpinion() }) {
		if second := r.repeat(ctx, t, isUnserved); second != nil {
			opinion = verdict.Opinion{StandIn: second.engine.Backend.Name, Failures: second.failures()}
			if isUnserved && opinion.IsVerdict() {
				opinion = verdict.Opinion{StandIn: cloud.Moto, Failures: t.failures()}
				t.failure, t.caseFailures, t.trials, t.leaves, t.engine = second.failure, second.caseFailures, second.trials, second.leaves, second.engine
			}
			t.took += second.took
		}
	}
	if t.failure != nil {
		t.failure = t.failure.Beside(opinion)
	}
	for i, failure := range t.caseFailures {
		t.caseFailures[i] = failure.Beside(opinion)
	}
}

func (r *Run) isListed(t *task, f *verdict.Failure) bool {
	return slices.ContainsFunc(t.listedAs, func(id string) bool { return r.Engine.Defects.Find(id, f) != nil })
}

// isNews reports whether a failure, which may be nil, is a fault of the controller's that no list has.
func (r *Run) isNews(t *task, f *verdict.Failure) bool {
	return f != nil && f.Fails.IsVerdict() && !r.isListed(t, f)
}

// repeat runs a task by itself on the other stand-in. Unless it is to be whole, only the cases that failed run. It returns nil if there is no other.
func (r *Run) repeat(ctx context.Context, t *task, whole bool) *task {
	other := t.engine.Instead()
	if other == nil || ctx.Err() != nil {
		return nil
	}
	second, job := &task{Script: t.Script, spec: t.spec}, &jobRun{run: r, engine: other}
	if !whole {
		second.onlyCases = t.failedCases
	}
	job.runScript(ctx, second)
	job.closeTrial(ctx)
	return second
}
