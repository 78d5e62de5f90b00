package drift

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ApplyBeforeReferences applies the scenario's resource with its references pointing at custom resources
// that do not exist, and lets no reconcile through. The function that it returns creates them.
func (f *Field) ApplyBeforeReferences(ctx context.Context) (create func(context.Context) error, err error) {
	// The shared fixtures exist already, so the resource gets copies of its own. They must outlive it.
	copies := f.engine.NewTrial(f.trial.record.ID + ", references")
	f.trial.cite(copies.record.ID)
	f.trial.DeferLast(copies.Close)
	referenced := f.scenario.References()
	for _, fixture := range referenced {
		f.fixtures[fixture] = copies.newResource(fixture.Resource.Kind)
	}
	manifest, err := f.render(f.scenario.Resource)
	if err != nil {
		return nil, err
	}
	if err := f.applyNew(ctx, manifest); err != nil {
		return nil, err
	}
	return func(ctx context.Context) error { return f.createCopies(ctx, referenced) }, nil
}

func (f *Field) createCopies(ctx context.Context, fixtures []*scenario.Fixture) error {
	for _, fixture := range fixtures {
		if err := f.fixtures[fixture].createFixture(ctx, fixture); err != nil {
			return err
		}
	}
	return nil
}
