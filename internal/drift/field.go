package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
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

	// drifted is the field's value in AWS after the drift.
	drifted document.Value
	// driftedAt is the journal's sequence number at the time of the drift.
	driftedAt int64
	// editedAt is the same for the last edit.
	editedAt int64
	// inSpec is the field's value in the spec at that time, which the controller must keep.
	inSpec document.Value
	// shown is what AWS last showed the controller.
	shown document.Value
	// neverRead means that the drift went through the barrier without the controller asking for the field.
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
		addAnnotation(manifest, IgnoreAnnotation, strings.Join(paths, ","))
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
	before, err := f.observe(ctx, s.Observe, anyValue)
	if err != nil {
		return err
	}
	f.trial.note(report.DriftEvent, "drift %s from %s", s.Field, before)
	if err := change(); err != nil {
		return err
	}
	f.drifted, err = f.observe(ctx, s.Observe, func(v document.Value) bool { return !v.Equal(before) })
	if err != nil {
		return err
	}
	f.trial.note(report.DriftEvent, "%s has drifted to %s", s.Field, f.drifted)
	f.record(&f.trial.record.Drifted, f.drifted)
	// What was observed before the drift would read as the controller's answer to it.
	f.record(&f.trial.record.Observed, f.drifted)
	f.driftedAt = f.LastSequence()
	f.inSpec = f.seen.at(s.Field)
	f.isDrifted = true
	f.everDrifted = true
	f.markUnseen()
	return f.confirmDrift(before)
}

// markUnseen makes the next barrier go on until the controller has been shown the drift.
func (f *Field) markUnseen() {
	f.neverRead = false
	if !slices.Contains(f.unseen, f) {
		f.unseen = append(f.unseen, f)
	}
}

// confirmDrift fails unless the declared, the drifted and the edited value can all be told apart.
func (f *Field) confirmDrift(before document.Value) error {
	s := f.scenario
	declared, err := f.declared()
	if err != nil {
		return err
	}
	if f.drifted.Equal(before) && !before.Equal(declared) {
		return f.fieldFailf(NotApplied, "%s is declared as %s, and AWS has %s, which leaves the drift nothing to change", s.Field, declared, before)
	}
	if f.drifted.Equal(declared) {
		return failf(BadScenario, "%s: the drift changes nothing: observe gives %s, before it gave %s, and declared is %s", s.Position, f.drifted, before, declared)
	}
	if s.Edit == nil {
		return nil
	}
	edited, err := f.value(s.Edit.Expect)
	if err != nil {
		return err
	}
	if edited.Equal(f.drifted) || edited.Equal(declared) {
		return failf(BadScenario, "%s: edit.expect, %s, must differ from both the declared and the drifted value", s.Position, edited)
	}
	return nil
}

func (f *Field) declared() (document.Value, error) {
	declared, err := f.value(f.scenario.Declared)
	if err != nil {
		return declared, err
	}
	f.record(&f.trial.record.Declared, declared)
	return declared, nil
}

// observeDeclared returns the declared value, and the one that AWS has.
func (f *Field) observeDeclared(ctx context.Context) (want, got document.Value, err error) {
	want, err = f.declared()
	if err != nil {
		return want, got, err
	}
	got, err = f.observeField(ctx, want)
	return want, got, err
}

// observeField returns the field's value in AWS, and adds it to the evidence. A lagging read gets the time to show want.
func (f *Field) observeField(ctx context.Context, want document.Value) (document.Value, error) {
	got, err := f.observe(ctx, f.scenario.Observe, want.Equal)
	if err != nil {
		return got, err
	}
	f.trial.note(report.StepEvent, "AWS has %s for %s", got, f.scenario.Field)
	f.record(&f.trial.record.Observed, got)
	return got, nil
}

// fieldFailf is Failf for a failure that is about the scenario's field.
func (f *Field) fieldFailf(kind FailureKind, format string, args ...any) error {
	return f.blame(failf(kind, format, args...).about(f.scenario.Field))
}

// record sets one of the values in the trial's record.
func (f *Field) record(where *string, value document.Value) {
	if f.secondary {
		return
	}
	f.trial.mu.Lock()
	defer f.trial.mu.Unlock()
	*where = value.String()
}
