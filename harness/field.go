package harness

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/engine/step"
)

// IgnoreAnnotation lists the paths whose drift the controller is to leave alone.
const IgnoreAnnotation = ack.IgnoreAnnotation

// Field is a resource as a scenario file sees it: with one field that can be observed, and made to drift.
type Field struct {
	*Resource
	field *step.Field
}

// run runs a step that may wait for the controller.
func (f *Field) run(ctx context.Context, do step.Func) error {
	return f.trial.explain(ctx, do(ctx, f.field))
}

// Paths is what IgnoreAnnotation must list to ignore the field.
func (f *Field) Paths() []string { return f.field.Scenario.Paths }

// Create makes the scenario's resource, ignoring drift in paths if any are given, and returns once it has settled.
func (f *Field) Create(ctx context.Context, paths ...string) error {
	return f.run(ctx, step.CreateIgnoring(paths...))
}

// Also views the same resource through a second scenario, which must fit it.
func (f *Field) Also(name string) (*Field, error) {
	found, err := f.trial.findScenario(name)
	if err != nil {
		return nil, err
	}
	return &Field{f.Resource, f.field.Also(found)}, nil
}

// Drift makes the scenario's calls, and confirms that the field differs. The next Reconcile
// goes on until AWS has shown the controller that drift, or until it is plain that it never asks.
func (f *Field) Drift(ctx context.Context) error { return step.Drift(ctx, f.field) }

// DriftBy is Drift with a change of the spec's own in place of the scenario's calls.
func (f *Field) DriftBy(ctx context.Context, change func() error) error {
	return f.field.Run(ctx, step.DriftBy(func(context.Context, *step.Field) error { return change() }))
}

// ExpectApplied fails unless AWS has the declared value.
func (f *Field) ExpectApplied(ctx context.Context) error { return step.ExpectApplied(ctx, f.field) }

// ExpectReverted fails unless the controller has brought the declared value back since the drift.
func (f *Field) ExpectReverted(ctx context.Context) error { return step.ExpectReverted(ctx, f.field) }

// ExpectKept fails unless AWS still has the drift, and the spec the declared value.
func (f *Field) ExpectKept(ctx context.Context) error {
	return f.field.Run(ctx, step.ExpectDrifted, step.ExpectSpecKept)
}

// ExpectIgnored is ExpectKept, and also fails if the controller has made any write, or is not Synced.
func (f *Field) ExpectIgnored(ctx context.Context) error { return step.ExpectIgnored(ctx, f.field) }

// Resume removes IgnoreAnnotation, and fails unless AWS converges on the spec.
func (f *Field) Resume(ctx context.Context) error { return f.run(ctx, step.Resume) }

// ApplyBeforeReferences applies the scenario's resource while the fixtures that it refers to by name do not
// exist, and lets no reconcile through. The function that it returns creates them.
func (f *Field) ApplyBeforeReferences(ctx context.Context) (create func(context.Context) error, err error) {
	create = f.field.WithholdFixtures(f.field.Scenario.References())
	return create, step.Apply(ctx, f.field)
}
