package step

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func (f *Field) refusal() gateway.Habit {
	return habit.RefuseAsInvalid(f.Trial.Engine.Service.Model(), f.Kind.Values(ack.TerminalErrors))
}

// StartWithBadValue starts a stage in which AWS refuses the spec as invalid. The resource must not be Synced, and must say why.
func StartWithBadValue(stage Stage) Func {
	return func(ctx context.Context, f *Field) error {
		if err := f.begin(ctx, stage); err != nil {
			return err
		}
		// The value that is refused is the edit's, so that the correction is a spec which AWS is known to take.
		if stage == Creation {
			if err := f.patchSpec(ctx, f.Scenario.Edit.Spec); err != nil {
				return err
			}
		}
		f.Stage(habit.ButForRemovals(f.refusal()), "refuses the spec's values as invalid")
		if err := f.Reconcile(ctx); err != nil {
			return err
		}
		refused := f.Calls().After(f.StagedAt).Staged()
		switch {
		case len(refused) == 0:
			return verdict.Failf(verdict.NotRun, "the controller makes no write that AWS could refuse")
		case f.Seen.Synced():
			return f.Blame(verdict.Failf(verdict.FalselySynced, "AWS refused %s as invalid, and the resource is Synced", refused[0].Action).Calling(refused[0].Action))
		case f.Seen.Problem() == "":
			return f.Blame(verdict.Failf(verdict.Unreported, "AWS refused %s as invalid, and no condition says so", refused[0].Action).Calling(refused[0].Action))
		case f.Seen.Terminal():
			return f.ExpectTerminal("")
		default:
			f.retried = refused[0]
			return nil
		}
	}
}

// ExpectGaveUp follows StartWithBadValue. It comes last in a script, so that this common fault hides no other.
func ExpectGaveUp(_ context.Context, f *Field) error {
	if f.retried == nil {
		return nil
	}
	failure := verdict.Failf(verdict.Retried, "AWS refused %s with %s, and the controller does not go Terminal, so it tries the same value for ever", f.retried.Action, f.retried.Code())
	return f.Blame(failure.Calling(f.retried.Action))
}

// UndoEdit follows StartWithBadValue. It gives the fields of the scenario's edit their declared values again.
func UndoEdit(ctx context.Context, f *Field) error {
	edit, err := f.spec(f.Scenario.Edit.Spec)
	if err != nil {
		return err
	}
	declared := ack.Object{Unstructured: f.Manifest}.Spec()
	for field := range maps.Clone(edit) {
		edit[field] = document.MergePatch(f.Seen.Spec()[field], declared[field])
	}
	f.Edited = false
	// A retry that began before this must still be refused.
	defer f.Stage(nil, "")
	return f.Begin(ctx, func(ctx context.Context) error { return f.Edit(ctx, edit) })
}

// RefuseEachCallOfRevert drifts the field again and again, and each time refuses another call of the reconcile that reverts it.
// A controller that swallows the error is then Synced with the drift in place.
func RefuseEachCallOfRevert(ctx context.Context, f *Field) (err error) {
	if err := f.Run(ctx, Create, Drift, Reconcile); err != nil {
		return verdict.SkipFor(err, "the drift is not reverted even when no call fails", verdict.IsVerdict(err))
	}
	actions := slices.Compact(slices.Sorted(slices.Values(f.Calls().After(f.driftedAt).ByController().Actions())))
	if err := f.Run(ctx, ExpectReverted, Settle, ExpectSynced); err != nil {
		return verdict.SkipFor(err, "the drift is not reverted even when no call fails", verdict.IsVerdict(err))
	}
	for _, action := range actions {
		if f, err = f.driftAgain(ctx); err != nil {
			return err
		}
		// A call need not be made for every drift.
		if err := f.Inject(ctx, report.Fault{Kind: report.CallRefused, Action: action}); err != nil && !errors.Is(err, engine.ErrNotCalled) {
			return err
		}
		if f.Synced() {
			if err := f.expectDeclared(ctx, verdict.FalselySynced, "the resource is Synced"); err != nil {
				return err
			}
		}
		if err := SettleSynced("once the fault is gone")(ctx, f); err != nil {
			return err
		}
		if err := f.expectDeclared(ctx, verdict.NotReverted, "the fault is gone"); err != nil {
			return err
		}
	}
	return nil
}

// driftAgain goes on with a new resource if the scenario's calls do not work on this one any more, as when each makes a new version.
func (f *Field) driftAgain(ctx context.Context) (*Field, error) {
	if SendDrift(ctx, f) == nil {
		return f, nil
	}
	f.SkipJudge()
	f.Remove(ctx)
	next, err := f.Twin(ctx)
	if err != nil {
		return nil, err
	}
	return next, next.Run(ctx, Create, SendDrift)
}

func (f *Field) expectDeclared(ctx context.Context, fails verdict.Fails, opening string) error {
	want, got, err := f.observeDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	return f.fieldFailf(fails, "%s, and AWS has %s for %s, not %s", opening, got, f.Scenario.Field, want)
}
