package step

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// CanVary reports whether the resource rests with the value from which a variation starts.
func (f *Field) CanVary(name string) bool {
	v, err := f.Scenario.Variation(name, f.Variable)
	return err == nil && !f.Deleted && f.AtRest() && f.Seen.At(f.Scenario.Field).Equal(v.From)
}

// Vary makes one of the edits that follow from the scenario's values. The controller must come to rest,
// with AWS as it is for a resource that is created with the edited spec.
func Vary(name string) Func {
	return func(ctx context.Context, f *Field) error {
		err := f.vary(ctx, name)
		// What moto cannot serve goes on to the store. After that, a failure would be one that nobody can mend or list.
		if failure, failed := errors.AsType[*verdict.Failure](err); failed && failure.Fails == verdict.NotEmulated && f.Trial.Engine.Backend.Name == cloud.Store {
			return verdict.Failf(verdict.NotRun, "%s", failure.Text())
		}
		return err
	}
}

func (f *Field) vary(ctx context.Context, name string) error {
	v, err := f.Scenario.Variation(name, f.Variable)
	if err != nil {
		return verdict.OfScenario(err)
	}
	if !f.WasApplied() {
		if err := f.createWith(ctx, v.From); err != nil {
			return err
		}
	}
	if !f.AtRest() {
		return verdict.Failf(verdict.NotRun, "with %s as %s, the resource is not at rest before the edit", f.Scenario.Field, v.From)
	}
	edit := varied{Field: f, name: name, Variation: v, before: f.reading(v), differences: f.Trial.Engine.Differences(f.String())}
	f.Edited, f.editedAt = true, f.Calls().LastSequence()
	patch := document.MergePatch(f.Seen.At(f.Scenario.Field).Data(), v.To.Data())
	if err := f.Edit(ctx, document.Under(f.path(), patch)); err != nil {
		return notRun(err, "the API server does not take the edit")
	}
	edit.generation = f.Seen.GetGeneration()
	if err := f.Settle(ctx); err != nil {
		return err
	}
	return edit.judge(ctx)
}

// path is that of the scenario's field inside the spec.
func (f *Field) path() string { return strings.TrimPrefix(f.Scenario.Field, "spec.") }

func (f *Field) reading(v scenario.Variation) verdict.Reading {
	return verdict.ReadingOf(f.Scenario.Field, v.From, v.To, f.Aliases(), f.LastRound)
}

// createWith makes the scenario's resource with another value in its field. If that fails, the value is not known to be valid.
func (f *Field) createWith(ctx context.Context, value document.Value) error {
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	document.Set(ack.Object{Unstructured: manifest}.Spec(), f.path(), value)
	return notRun(f.Create(ctx, manifest), "no resource can be created with "+f.Scenario.Field+" as "+value.String())
}

// notRun skips the spec for a failure that a value of the tester's making can explain.
func notRun(err error, why string) error {
	failure, classified := errors.AsType[*verdict.Failure](err)
	if classified && (failure.Fails == verdict.BadScenario || failure.Fails == verdict.NotSynced) {
		cause, _, _ := strings.Cut(failure.Text(), "; ")
		return verdict.Failf(verdict.NotRun, "%s: %s", why, cause)
	}
	return err
}

// varied is a variation that the controller has acted on.
type varied struct {
	*Field
	scenario.Variation
	name   string
	before verdict.Reading
	// generation is that of the edited spec, and differences gives what the controller's log says of it.
	generation  int64
	differences func(context.Context, int64) ([]string, error)
}

func (e varied) judge(ctx context.Context) error {
	since, after := e.Calls().After(e.editedAt), e.reading(e.Variation)
	unmoved := after.Unmoved(e.before)
	isHealthy := e.Failure(e.Calls()) == nil
	switch {
	case e.Seen.Terminal() && e.Seen.Problem() != "" && !since.Wrote():
		e.Trial.Note(report.StepEvent, "%s", verdict.Rejected)
		e.SkipJudge()
		return nil
	case isHealthy && e.before.ShowsNoneRemoved():
		return e.neverShown()
	case isHealthy && len(unmoved) == 0:
		return nil
	case isHealthy && e.name == scenario.Unset && e.Seen.At(e.Scenario.Field).Data() != nil:
		e.Trial.Note(report.StepEvent, "the controller has copied AWS's value into the spec, as ACK lets it")
		return nil
	}
	created, err := e.createdSo(ctx)
	if err != nil {
		return err
	}
	if isHealthy && created.ShowsNoneAdded() {
		return e.neverShown()
	}
	difference := after.Unlike(created, unmoved)
	writes := since.Writes()
	if difference != "" && len(writes.Accepted()) > 0 && e.mayRestOnTheStandIn() {
		return verdict.Failf(verdict.NotRun, "the stand-in cannot tell whether %s takes away a value that it does not have", writes.Actions()[0])
	}
	if again := e.LastRound.Writes(); len(again) > 0 && e.Synced() {
		failure := verdict.Failf(verdict.Wrote, "%s was edited from %s to %s, and the controller now calls %s on every reconcile", e.Scenario.Field, e.From, e.To, again)
		return e.Blame(failure.About(e.Scenario.Field).Calling(again.Actions()...))
	}
	if err := e.Judge(ctx); err != nil || difference == "" {
		return err
	}
	did := "made no write"
	if len(writes) > 0 {
		did = "called " + writes.String()
	}
	failure := verdict.Failf(verdict.EditNotPushed, "%s was edited from %s to %s, and the controller %s: %s", e.Scenario.Field, e.From, e.To, did, difference)
	if e.name == scenario.Unset {
		if isManaged, err := e.isManaged(ctx); err != nil || !isManaged {
			return err
		}
	}
	return e.Blame(failure.About(e.Scenario.Field).Calling(writes.Actions()...))
}

// mayRestOnTheStandIn reports whether AWS might have dropped a value that the stand-in has kept after a write without it. No model says
// that of an operation. The other stand-ins know it of a member that is left out, but seldom of an empty list that they then hand back.
func (e varied) mayRestOnTheStandIn() bool {
	backend := e.Trial.Engine.Backend
	wasHandedBack := e.name == scenario.Emptied && e.Seen.At(e.Scenario.Field).Equal(e.From)
	return e.To.Equal(document.Value{}) && (backend.Name == cloud.Store || !backend.IsAccount && wasHandedBack)
}

// neverShown skips the spec, since the controller's reads cannot tell whether it has made the edit.
func (e varied) neverShown() error {
	return verdict.Failf(verdict.NotRun, "nothing that the controller reads shows %s", e.Scenario.Field)
}

// createdSo makes a second resource, which has the edited spec from the start, and returns what AWS shows of that.
func (e varied) createdSo(ctx context.Context) (verdict.Reading, error) {
	twin, err := NewField(ctx, e.Trial, e.Scenario)
	e.Trial.Record(func(record *report.Trial) { record.Resource = e.String() })
	if err != nil {
		return verdict.Reading{}, err
	}
	twin.SkipJudge()
	own, err := e.Scenario.Variation(e.name, twin.Variable)
	if err != nil {
		return verdict.Reading{}, verdict.OfScenario(err)
	}
	err = twin.createWith(ctx, own.To)
	return twin.reading(own), err
}

// isManaged reports whether the controller holds that an unset field should have no value in AWS. ACK also lets it leave
// such a field alone. Only its log can tell, which is whole once it has deleted the resource.
func (e varied) isManaged(ctx context.Context) (bool, error) {
	if err := e.Delete(ctx); err != nil {
		return false, err
	}
	ctx, cancel := e.Trial.Engine.Deadline(ctx)
	defer cancel()
	paths, err := e.differences(ctx, e.generation)
	if err != nil {
		return false, verdict.Failf(verdict.NotRun, "AWS keeps the value, and only the controller's log can say whether that is meant: %w", err)
	}
	// The log spells a path as Go does.
	field := strings.ToLower(strings.ReplaceAll(e.Scenario.Field, "_", "")) + "."
	isManaged := slices.ContainsFunc(paths, func(path string) bool {
		path = strings.ToLower(path) + "."
		return strings.HasPrefix(path, field) || strings.HasPrefix(field, path)
	})
	if !isManaged {
		e.Trial.Note(report.StepEvent, "AWS keeps the value, and the controller sees no difference, so it does not manage the field while that is unset")
	}
	return isManaged, nil
}
