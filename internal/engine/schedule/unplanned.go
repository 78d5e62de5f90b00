package schedule

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// DeletedCheck ends the id of the spec that a scenario has only if the controller cannot delete its resource.
const DeletedCheck = "deleted"

// undeleted is a scenario whose resource the controller could not delete after one of its checks.
type undeleted struct {
	failure *verdict.Failure
	trial   string
	standIn string
}

// retryKey names the one fresh attempt to delete a scenario's resource.
type retryKey struct{ scenario *scenario.Scenario }

// judgeCleanUp follows the close of a check's trial. A drift that rightly survived, such as a protection against
// deletion, may be why the resource is still there. So the deletion is tried again on a fresh resource, once the
// controller has had its chance to revert the drift.
func (r *Run) judgeCleanUp(ctx context.Context, f *step.Field, passed bool) {
	if f.CleanUpError == nil || ctx.Err() != nil {
		return
	}
	first := undeleted{f.Trial.Explain(ctx, f.CleanUpError), f.Trial.ID(), f.Trial.Engine.Backend.Name}
	if first.failure.Party != verdict.Controller {
		return
	}
	found := engine.Once(r.Engine, retryKey{f.Scenario}, func() undeleted { return r.tryDeletion(ctx, f.Scenario) })
	if found.failure == nil || found.failure.Party != verdict.Controller {
		if found = first; !passed || f.Drifted {
			return
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.undeleted[f.Scenario] = cmp.Or(r.undeleted[f.Scenario], &found)
}

// tryDeletion returns only a failure of the deletion itself. What fails before it has a spec of its own.
func (r *Run) tryDeletion(ctx context.Context, s *scenario.Scenario) undeleted {
	trial := r.Engine.For(s).NewTrial(s.Name + "/" + DeletedCheck)
	defer trial.Close(ctx)
	trial.SetSpec(trial.ID())
	setUp := step.CatchingPanic(step.Create)
	if len(s.Drift) > 0 {
		setUp = step.CatchingPanic(step.Create, step.Drift, step.Settle)
	}
	f, err := step.NewField(ctx, trial, s)
	if err == nil {
		err = setUp(ctx, f)
	}
	if err != nil {
		trial.Note(report.StepEvent, "%v", err)
		return undeleted{}
	}
	return undeleted{trial.Conclude(ctx, step.CatchingPanic(step.Delete)(ctx, f)), trial.ID(), trial.Engine.Backend.Name}
}

// Unplanned waits for every spec. It then returns those that the run has only because they failed: one for each
// scenario whose resource the controller could not delete, and one for each action of a stray write.
func (r *Run) Unplanned() (results []report.Spec) {
	r.running.Wait()
	add := func(spec Spec, trial, standIn string, failure *verdict.Failure) {
		result := spec.Unstarted("")
		result.Trials, result.StandIn, result.OnlyIfFailed = []string{trial}, standIn, true
		r.Engine.Defects.Judge(&result, spec.judging([]*verdict.Failure{failure}, nil))
		results = append(results, result)
	}
	byName := func(a, b *scenario.Scenario) int { return strings.Compare(a.Name, b.Name) }
	for _, s := range slices.SortedFunc(maps.Keys(r.undeleted), byName) {
		add(Spec{ID: s.Name + "/" + DeletedCheck, Scenario: s.Name, Check: DeletedCheck, Kind: s.Resource.Kind, IsNew: r.isNew[s.Name]}, r.undeleted[s].trial, r.undeleted[s].standIn, r.undeleted[s].failure)
	}
	for _, stray := range r.Engine.Strays() {
		add(Spec{ID: stray.ID, Labels: []string{"feature"}}, stray.ID, cmp.Or(stray.StandIn, r.Engine.Backend.Name), stray.Failure)
	}
	return results
}

// Trials waits for every spec, and returns the evidence.
func (r *Run) Trials() []report.Trial {
	r.running.Wait()
	return r.Engine.Trials()
}
