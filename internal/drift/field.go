package drift

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Field is one scenario's view of a resource.
type Field struct {
	*Resource
	scenario *scenario.Scenario
	// secondary means that the trial's record gives the values of another field.
	secondary bool

	// isDrifted means that AWS has the drift now, and edited that the spec is no longer the declared one.
	isDrifted, everDrifted, edited bool

	drifted scenario.Value
	// driftedAt is the journal's sequence number at the time of the drift, and inSpec the field's value in the spec.
	driftedAt int64
	inSpec    scenario.Value
	// shown is what AWS last showed the controller.
	shown     scenario.Value
	neverRead bool
}

// Also views the resource through a second scenario, which must fit it.
func (f *Field) Also(s *scenario.Scenario) *Field {
	return &Field{Resource: f.Resource, scenario: s, secondary: true}
}

// Paths is what the annotation must list to ignore the field.
func (f *Field) Paths() []string { return f.scenario.Paths }

// Create makes the scenario's resource, ignoring drift in paths if any are given, and returns once it has settled.
func (f *Field) Create(ctx context.Context, paths ...string) error {
	manifest, err := f.render(f.scenario.Resource)
	if err != nil {
		return err
	}
	if len(paths) > 0 {
		annotations := manifest.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		annotations[IgnoreAnnotation] = strings.Join(paths, ",")
		manifest.SetAnnotations(annotations)
	}
	if f.scenario.Adoption != "" {
		return f.adoptExisting(ctx, manifest)
	}
	return f.create(ctx, manifest)
}

// Drift changes the field behind the controller's back, and confirms that it really differs.
func (f *Field) Drift(ctx context.Context) error {
	return f.DriftBy(ctx, func() error {
		for _, call := range f.scenario.Drift {
			if _, err := f.call(ctx, call); err != nil {
				return err
			}
		}
		return nil
	})
}

// DriftBy is Drift with a change of the script's own in place of the scenario's calls.
func (f *Field) DriftBy(ctx context.Context, change func() error) error {
	s := f.scenario
	before, err := f.observe(ctx, s.Observe, nil)
	if err != nil {
		return err
	}
	f.trial.note(report.DriftEvent, "drift %s from %s", s.Field, before)
	if err := change(); err != nil {
		return err
	}
	f.drifted, err = f.observe(ctx, s.Observe, func(v scenario.Value) bool { return !v.Equal(before) })
	if err != nil {
		return err
	}
	f.trial.note(report.DriftEvent, "%s has drifted to %s", s.Field, f.drifted)
	f.record(&f.trial.record.Drifted, f.drifted)
	f.driftedAt, f.inSpec = f.LastSequence(), f.seen.at(s.Field)
	f.isDrifted, f.everDrifted = true, true
	f.markUnseen()
	return f.confirmDrift(before)
}

func (f *Field) markUnseen() {
	f.neverRead = false
	if !slices.Contains(f.unseen, f) {
		f.unseen = append(f.unseen, f)
	}
}

// confirmDrift fails unless the declared, the drifted and the edited value can all be told apart.
func (f *Field) confirmDrift(before scenario.Value) error {
	s := f.scenario
	declared, err := f.declared()
	switch {
	case err != nil:
		return err
	case f.drifted.Equal(before) && !before.Equal(declared):
		return f.Failf(NotApplied, "%s is declared as %s, and AWS has %s, which leaves the drift nothing to change", s.Field, declared, before)
	case f.drifted.Equal(declared):
		return failf(BadScenario, "%s: the drift changes nothing: observe gives %s, before it gave %s, and declared is %s", s.Position, f.drifted, before, declared)
	case s.Edit == nil:
		return nil
	}
	edited, err := f.value(s.Edit.Expect)
	if err == nil && (edited.Equal(f.drifted) || edited.Equal(declared)) {
		return failf(BadScenario, "%s: edit.expect, %s, must differ from both the declared and the drifted value", s.Position, edited)
	}
	return err
}

// ExpectApplied fails unless AWS has the declared value. A fixture that stands in for a scenario declares none.
func (f *Field) ExpectApplied(ctx context.Context) error {
	if f.scenario.Field == "" {
		return nil
	}
	want, got, err := f.awaitDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	how := ""
	if f.isIgnored() {
		how = "with the annotation, "
	}
	return f.Failf(NotApplied, "%s%s is declared as %s, and AWS has %s", how, f.scenario.Field, want, got)
}

// ExpectReverted fails unless the controller has brought the declared value back since the drift.
func (f *Field) ExpectReverted(ctx context.Context) error {
	want, got, err := f.awaitDeclared(ctx)
	field, actions := f.scenario.Field, writes(f.subject.Calls(f.driftedAt))
	switch {
	case err != nil:
		return err
	case got.Equal(want) && actions != "":
		f.accounted, f.isDrifted = f.position, false
		return nil
	case f.neverRead:
		return f.Failf(NeverRead, "the drift of %s stays, because the controller never reads it: a whole reconcile made no call to %s",
			field, f.scenario.Observe.Action)
	case got.Equal(want):
		stale := failf(NeverShown, "no verdict: AWS shows the declared %s again, but the controller made no write; reads may lag by more than --aws-read-lag", want)
		stale.Party = Environment
		return stale
	case actions == "":
		return f.Failf(NotReverted, "the controller saw the drift of %s and made no write: AWS has %s, not %s", field, got, want)
	default:
		return f.Failf(NotReverted, "the controller saw the drift of %s and called %s, but AWS has %s, not %s", field, actions, got, want)
	}
}

// ExpectDrifted fails unless the drift is still in AWS.
func (f *Field) ExpectDrifted(ctx context.Context) error {
	got, err := f.await(ctx, f.drifted)
	if err != nil || got.Equal(f.drifted) {
		return err
	}
	return f.Failf(DriftLost, "the drift of %s was to stay as %s, and AWS has %s", f.scenario.Field, f.drifted, got)
}

// ExpectSpecKept fails if the field has changed in the spec since the drift.
func (f *Field) ExpectSpecKept(context.Context) error {
	now := f.seen.at(f.scenario.Field)
	if !f.inSpec.Equal(now) {
		return f.Failf(SpecRewritten, "%s was %s in the spec, and now is %s", f.scenario.Field, f.inSpec, now)
	}
	return nil
}

// ExpectGone fails unless AWS no longer knows the resource.
func (f *Field) ExpectGone(ctx context.Context) (err error) {
	f.whileLagging(ctx, func() bool {
		_, err = f.call(ctx, f.scenario.Observe.Call)
		return isNotFound(err)
	})
	switch {
	case err == nil:
		return f.Failf(NotDeleted, "%s is gone from the cluster, and %s is still in AWS", f.Resource, f.seen.arn())
	case isNotFound(err):
		return nil
	default:
		return err
	}
}

var notFoundCode = regexp.MustCompile(`NotFound|NoSuch|NonExistent|DoesNotExist`)

func isNotFound(err error) bool {
	refusal, answered := errors.AsType[smithy.APIError](err)
	return answered && notFoundCode.MatchString(refusal.ErrorCode())
}

func (f *Field) declared() (scenario.Value, error) {
	declared, err := f.value(f.scenario.Declared)
	if err == nil {
		f.record(&f.trial.record.Declared, declared)
	}
	return declared, err
}

func (f *Field) awaitDeclared(ctx context.Context) (want, got scenario.Value, err error) {
	want, err = f.declared()
	if err != nil {
		return want, got, err
	}
	got, err = f.await(ctx, want)
	return want, got, err
}

// await observes the field, and gives a lagging read the time to show want.
func (f *Field) await(ctx context.Context, want scenario.Value) (scenario.Value, error) {
	got, err := f.observe(ctx, f.scenario.Observe, want.Equal)
	if err != nil {
		return got, err
	}
	f.trial.note(report.StepEvent, "AWS has %s for %s", got, f.scenario.Field)
	f.record(&f.trial.record.Observed, got)
	return got, nil
}

func (f *Field) record(where *string, value scenario.Value) {
	if f.secondary {
		return
	}
	f.trial.mu.Lock()
	defer f.trial.mu.Unlock()
	*where = value.String()
}
