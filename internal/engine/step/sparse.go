package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// TrySparseValues gives a field one value after another, in a stage of the resource's life, and fails if the controller panics.
// AWS refuses every write meanwhile. So no stand-in has to make sense of the values, and one resource serves for all of them.
func TrySparseValues(stage Stage, values []variation.Sparse) Func {
	return func(ctx context.Context, f *Field) error {
		field := strings.Split(values[0].Path, ".")[1]
		if err := f.startSparse(ctx, stage, field, values[0].Value); err != nil {
			return verdict.SkipFor(err, "no resource can be created", verdict.IsVerdict(err))
		}
		f.SkipJudge()
		f.Shield(f.refusal(), "refuses each write as invalid")
		declared := document.ValueOf(f.Seen.Spec()[field])
		var last variation.Sparse
		err := f.Trial.CatchPanic(ctx, func(ctx context.Context) error {
			for _, last = range values {
				if err := f.tryValue(ctx, field, last.Value); err != nil {
					return err
				}
			}
			return nil
		})
		if failure, failed := errors.AsType[*verdict.Failure](err); failed && failure.Fails == verdict.Panicked {
			err = failure.Within(fmt.Sprintf("in the %s of a %s with spec.%s as %s", stage.Noun(), f.Kind, field, last.Value), last.Path)
		}
		// AWS goes on refusing until no reconcile is left that has read a made-up value.
		if stage == Creation {
			return cmp.Or(err, f.Trial.CatchPanic(ctx, f.Delete))
		}
		return cmp.Or(err, f.replace(ctx, field, declared), f.Reconcile(ctx))
	}
}

// startSparse gives a creation its first value at once, since the field may be immutable.
func (f *Field) startSparse(ctx context.Context, stage Stage, field string, first document.Value) error {
	if stage == Update {
		return Create(ctx, f)
	}
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	ack.Object{Unstructured: manifest}.Spec()[field] = first.Data()
	return f.Apply(ctx, manifest)
}

// replace passes over a value that the API server does not take.
func (f *Field) replace(ctx context.Context, field string, value document.Value) error {
	err := f.Edit(ctx, document.Object{field: document.MergePatch(f.Seen.Spec()[field], value.Data())})
	if verdict.FailsAs(err, verdict.BadScenario) {
		return nil
	}
	return err
}

func (f *Field) tryValue(ctx context.Context, field string, value document.Value) error {
	if err := f.replace(ctx, field, value); err != nil {
		return err
	}
	return f.ReconcileOrPanic(ctx)
}

// NotIfUnguarded skips a script that leaves out what a scenario declares, since that may be what keeps a real resource safe.
func NotIfUnguarded(_ context.Context, f *Field) error {
	if f.Trial.Engine.Backend.IsUnguarded {
		return verdict.Failf(verdict.NotRun, "it leaves out values that are declared, which in an account may be what keeps the resource safe")
	}
	return nil
}

// ExpectNoPanic follows Apply, for a manifest that AWS or the controller may refuse. If neither does, the resource must come to rest.
func ExpectNoPanic(ctx context.Context, f *Field) error {
	if err := f.ReconcileOrPanic(ctx); err != nil {
		return err
	}
	if !f.Synced() {
		f.SkipJudge()
		return nil
	}
	return f.Settle(ctx)
}
