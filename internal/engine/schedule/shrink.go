package schedule

import (
	"context"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// shrinkKey names the one attempt that a scenario gets for each way of failing.
type shrinkKey struct {
	scenario *scenario.Scenario
	fails    verdict.Fails
}

// shrink looks for a smaller manifest to show a task's new failure with. It runs the script once more without the optional fields that the
// failure is not about, and takes that trial's scene if it fails for the same cause. The verdict stays as it is.
func (r *Run) shrink(ctx context.Context, t *task) {
	s, failure := t.Scenario, t.failure
	// A needless write could come of a field that is left out, and in an account such a field may keep the resource safe.
	if s == nil || t.Choose != nil || t.Cases != nil || !r.isNews(t, failure) || failure.Fails == verdict.Wrote || failure.TimedOut || t.engine.Backend.IsAccount || ctx.Err() != nil {
		return
	}
	about := append([]string{s.Field}, failure.Cause().Leaves...)
	omitted := slices.DeleteFunc(s.Optional(r.Engine.Kinds[s.Resource.Kind], r.Engine.Service.Model()), func(field string) bool {
		return slices.ContainsFunc(about, func(path string) bool { return strings.HasPrefix(path+".", "spec."+field+".") })
	})
	if len(omitted) == 0 {
		return
	}
	engine.Once(r.Engine, shrinkKey{s, failure.Fails}, func() bool {
		script := *t.Script
		script.ID, script.CatchesPanic, script.IsMadeUp, script.JudgesCleanUp = t.ID+", with fewer fields", true, true, false
		smaller, job := &task{Script: &script, spec: t.spec}, &jobRun{run: r, engine: t.engine, omitted: omitted}
		job.runScript(ctx, smaller)
		job.closeTrial(ctx)
		if smaller.failure != nil && smaller.failure.Cause().Covers(failure.Cause()) {
			t.failure = failure.ShownBy(smaller.failure)
		}
		return true
	})
}
