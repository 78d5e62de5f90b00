package step

import (
	"cmp"
	"context"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Drift makes the scenario's calls, which change the field behind the controller's back.
var Drift = DriftBy(SendDrift)

// SendDrift only makes those calls. It does not ask that the controller be shown the result.
func SendDrift(ctx context.Context, f *Field) error {
	for _, call := range f.Scenario.Drift {
		if _, err := f.Send(ctx, call); err != nil {
			return err
		}
	}
	return nil
}

// DriftBy is Drift with a change of the script's own. It confirms that the field really differs.
func DriftBy(change Func) Func {
	return func(ctx context.Context, f *Field) error {
		s := f.Scenario
		before, err := f.Observe(ctx, s.Observe, anyValue)
		if err != nil {
			return err
		}
		f.Trial.Note(report.DriftEvent, "drift %s from %s", s.Field, before)
		if err := change(ctx, f); err != nil {
			return err
		}
		drifted, err := f.Observe(ctx, s.Observe, func(v document.Value) bool { return !v.Equal(before) })
		if err != nil {
			return err
		}
		f.drift = f.lastDrift()
		f.drift.Value, f.Drifted = drifted, true
		f.driftedAt, f.inSpec = f.Calls().LastSequence(), f.Seen.At(s.Field)
		f.noteDrift()
		// What was observed before the drift would read as the controller's answer to it.
		f.record(func(record *report.Trial) { record.Observed = drifted.String() })
		f.Show(f.drift)
		return f.confirmDrift(before, drifted)
	}
}

// confirmDrift fails unless the declared, the drifted and the edited value can all be told apart.
func (f *Field) confirmDrift(before, drifted document.Value) error {
	s := f.Scenario
	declared, err := f.declared()
	switch {
	case err != nil:
		return err
	case drifted.Equal(before) && !before.Equal(declared):
		return f.fieldFailf(verdict.NotApplied, "%s is declared as %s, and AWS has %s, which leaves the drift nothing to change", s.Field, declared, before)
	case drifted.Equal(declared):
		return verdict.Failf(verdict.BadScenario, "%s: the drift changes nothing: observe gives %s, before it gave %s, and declared is %s", s.Position, drifted, before, declared)
	case s.Edit == nil:
		return nil
	}
	edited, err := f.value(s.Edit.Expect)
	if err == nil && (edited.Equal(drifted) || edited.Equal(declared)) {
		return verdict.Failf(verdict.BadScenario, "%s: edit.expect, %s, must differ from both the declared and the drifted value", s.Position, edited)
	}
	return err
}

// GivenDrift drifts the field from its declared value.
func GivenDrift(ctx context.Context, f *Field) error {
	switch {
	case f.Drifted:
		return nil
	case f.isIgnored():
		return f.Run(ctx, ensureApplied, Drift)
	default:
		return f.Run(ctx, ExpectApplied, Drift)
	}
}

// GivenDriftSeen takes the drift through the barrier.
func GivenDriftSeen(ctx context.Context, f *Field) error {
	if !f.IsUnseen(f.drift) {
		return nil
	}
	return f.Reconcile(ctx)
}

// ConfirmObserve shows by a drift that the scenario's query can tell values apart, unless an earlier one has.
// A query that finds nothing would equal an empty declared value.
func ConfirmObserve(ctx context.Context, f *Field) error {
	if f.drift != nil {
		return nil
	}
	return Drift(ctx, f)
}

// ensureApplied gives a drift something to change. A controller may never apply a field that is ignored
// from the start, which is for `applied` to report. The annotation is then lifted for as long as that takes.
func ensureApplied(ctx context.Context, f *Field) error {
	want, got, err := f.observeDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	defer f.AllowWritesSoFar()
	return f.Run(ctx, StopIgnoring, Settle, Ignore, Settle)
}

// Resume removes the annotation, and fails unless AWS converges on the spec.
func Resume(ctx context.Context, f *Field) error {
	if f.drift != nil {
		f.Show(f.drift) // The controller may read now what it did not read before.
	}
	return f.Run(ctx, StopIgnoring, Settle, ExpectReverted)
}

// ExpectApplied fails unless AWS has the declared value. A fixture that stands in for a scenario declares none.
func ExpectApplied(ctx context.Context, f *Field) error {
	field := f.Scenario.Field
	if field == "" {
		return nil
	}
	want, got, err := f.observeDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	failure := verdict.Failf(verdict.NotApplied, "%s is declared as %s, and AWS has %s", field, want, got).About(field)
	return f.Blame(failure.Annotated(f.isIgnored()).NotInCreation(!f.Kind.IsInCreation(strings.Split(field, ".")[1], f.Trial.Engine.Service.Model())))
}

// ExpectReverted fails unless the controller has brought the declared value back since the drift.
func ExpectReverted(ctx context.Context, f *Field) error {
	want, got, err := f.observeDeclared(ctx)
	if err != nil {
		return err
	}
	f.Trial.Tested(f.Scenario.Field)
	if failure := revertFailure(f.lastDrift(), want, got, f.Calls().After(f.driftedAt).Writes()); failure != nil {
		return f.Blame(failure.About(f.Scenario.Field))
	}
	f.AllowWritesSoFar()
	f.Drifted = false
	return nil
}

// lastDrift has no value if there has been no drift.
func (f *Field) lastDrift() *engine.Drift {
	return cmp.Or(f.drift, &engine.Drift{Field: f.Scenario.Field, Observe: f.Scenario.Observe})
}

// revertFailure is ExpectReverted's decision, given the controller's writes since the drift.
func revertFailure(d *engine.Drift, want, got document.Value, writes gateway.Calls) *verdict.Failure {
	switch {
	case got.Equal(want) && len(writes) > 0:
		return nil
	case d.NeverRead:
		return verdict.Failf(verdict.NeverRead, "the drift of %s stays, because the controller never reads it: a whole reconcile made no call to %s", d.Field, d.Observe.Action).OfNoReply()
	case got.Equal(want):
		stale := verdict.Failf(verdict.NeverShown, "no verdict: AWS shows the declared %s again, but the controller made no write; reads may lag by more than --aws-read-lag", want)
		stale.Party = verdict.Environment
		return stale
	case len(writes) > 0:
		return verdict.Failf(verdict.NotReverted, "the controller saw the drift of %s and called %s, but AWS has %s, not %s", d.Field, writes, got, want).Calling(writes.Actions()...)
	default:
		return verdict.Failf(verdict.NotReverted, "the controller saw the drift of %s and made no write: AWS has %s, not %s", d.Field, got, want)
	}
}

// ExpectDrifted fails unless the drift is still in AWS.
func ExpectDrifted(ctx context.Context, f *Field) error {
	drifted := f.lastDrift().Value
	got, err := f.observe(ctx, drifted)
	if err != nil || got.Equal(drifted) {
		return err
	}
	return f.fieldFailf(verdict.DriftLost, "the drift of %s was to stay as %s, and AWS has %s", f.Scenario.Field, drifted, got)
}

// ExpectSpecKept fails if the field has changed in the spec since the drift.
func ExpectSpecKept(_ context.Context, f *Field) error {
	if now := f.Seen.At(f.Scenario.Field); !f.inSpec.Equal(now) {
		return f.fieldFailf(verdict.SpecRewritten, "%s was %s in the spec, and now is %s", f.Scenario.Field, f.inSpec, now)
	}
	return nil
}

// ExpectIgnored fails unless the controller has left the drift and the spec alone, and the resource is Synced.
func ExpectIgnored(ctx context.Context, f *Field) error {
	return f.Run(ctx, ExpectDrifted, ExpectNoWrite, ExpectSynced, ExpectSpecKept)
}
