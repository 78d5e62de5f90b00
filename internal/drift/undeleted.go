package drift

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// DeletedCheck ends the id of the spec that a scenario has only if the controller cannot delete its resource.
const DeletedCheck = "deleted"

// undeleted is a scenario after one of whose checks the clean-up has failed.
type undeleted struct {
	retry sync.Once
	// The engine's lock guards the rest. The failure stays nil if the controller is not shown to be at fault.
	failure *Failure
	trial   string
}

// judgeCleanUp follows the close of a check's trial. A drift that rightly survived, such as a protection against
// deletion, may be why the resource is still there. So the deletion is tried again on a fresh resource, once the
// controller has had its chance to revert the drift.
func (e *Engine) judgeCleanUp(ctx context.Context, t *Trial) {
	f := t.field
	if f == nil || f.cleanUpError == nil || ctx.Err() != nil {
		return
	}
	first := e.Explain(ctx, f.cleanUpError)
	if first.Party != Controller {
		return
	}
	e.mu.Lock()
	if e.undeleted[f.scenario] == nil {
		e.undeleted[f.scenario] = &undeleted{}
	}
	u := e.undeleted[f.scenario]
	e.mu.Unlock()
	keep := func(failure *Failure, trial string) {
		e.mu.Lock()
		defer e.mu.Unlock()
		if u.failure == nil && failure != nil && failure.Party == Controller {
			u.failure, u.trial = failure, trial
		}
	}

	u.retry.Do(func() {
		fresh := e.NewTrial(f.scenario.Name + "/" + DeletedCheck)
		fresh.spec = fresh.record.ID
		keep(fresh.conclude(ctx, fresh.tryDeletion(ctx, f.scenario)), fresh.record.ID)
		fresh.Close(ctx)
	})
	if passed := t.record.Failure == ""; passed && !f.isDrifted {
		keep(first, t.record.ID)
	}
}

// tryDeletion returns only an error of the deletion itself. What fails before it has a spec of its own.
func (t *Trial) tryDeletion(ctx context.Context, s *scenario.Scenario) error {
	var f *Field
	err := t.CatchPanic(ctx, func(ctx context.Context) (err error) {
		if f, err = t.Field(ctx, s); err != nil {
			return err
		}
		if len(s.Drift) == 0 {
			return f.Create(ctx)
		}
		return f.run(ctx, (*Field).givenPlain, (*Field).Drift, (*Field).Settle)
	})
	if err == nil {
		return t.CatchPanic(ctx, f.Delete)
	}
	t.note(report.StepEvent, "%v", err)
	return nil
}

// Undeleted waits for every spec. It then returns one more for each scenario whose resource the controller could not delete.
func (e *Engine) Undeleted() []report.Spec {
	e.running.Wait()
	var results []report.Spec
	byName := func(a, b *scenario.Scenario) int { return strings.Compare(a.Name, b.Name) }
	for _, s := range slices.SortedFunc(maps.Keys(e.undeleted), byName) {
		u := e.undeleted[s]
		if u.failure == nil {
			continue
		}
		spec := Spec{ID: s.Name + "/" + DeletedCheck, Scenario: s.Name, Check: DeletedCheck, Kind: s.Resource.Kind}
		results = append(results, e.unplanned(spec, u.trial, u.failure))
	}
	return results
}
