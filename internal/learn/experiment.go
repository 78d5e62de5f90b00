package learn

import (
	"context"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// resource is a kind and a spec. One without a kind is a Secret.
type resource struct {
	kind string
	spec object
}

func (r resource) equal(other resource) bool { return r.kind == other.kind && same(r.spec, other.spec) }

// experiment runs a trial, and then deletes its resources. A made-up value may lack what the controller
// takes for granted, so a panic ends only the trial.
func (l *learner) experiment(ctx context.Context, id string, run func(context.Context, *drift.Trial) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t := l.engine.NewTrial(id)
	defer t.Close(ctx)
	err := t.CatchPanic(ctx, func(ctx context.Context) error { return run(ctx, t) })
	if failsAs(err, drift.NoReconcile) {
		return l.engine.Explain(ctx, err) // The environment may be why.
	}
	return err
}

// create returns a resource that is Synced.
func (l *learner) create(ctx context.Context, t *drift.Trial, r resource) (*drift.Resource, error) {
	compiled, err := l.compile(r)
	if err != nil {
		return nil, err
	}
	field, err := t.Field(ctx, &scenario.Scenario{Resource: compiled.Resource, Uses: compiled.Uses})
	if err != nil {
		return nil, err
	}
	return field.Resource, field.Create(ctx)
}

// createAtRest also judges the resource as every spec would. What goes wrong before any edit would fail
// the specs of each field that is tried on the resource, and says nothing about any of them.
func (l *learner) createAtRest(ctx context.Context, t *drift.Trial, r resource) (*drift.Resource, error) {
	created, err := l.create(ctx, t, r)
	if err != nil {
		return created, err
	}
	err = findDroppedValue(l.Service, specOf(created), created.LastRound())
	if err != nil {
		return created, err
	}
	return created, created.Judge(ctx)
}

// specOf returns the spec as the cluster has it, with no variables.
func specOf(r *drift.Resource) object {
	spec, _ := r.Object().Object["spec"].(object)
	return spec
}

// compile checks a resource as a scenario file would be, and makes of it what the engine takes.
func (l *learner) compile(r resource) (*scenario.Fixture, error) {
	const name = "under-test"
	library := *l.library
	_, err := library.Load(fileOf(r.kind, l.fixturesDocument(name, r)))
	return library.Fixture(name), err
}

func fileOf(name string, text []byte) []scenario.File {
	return []scenario.File{{FS: fstest.MapFS{"file": {Data: text}}, Path: "file", Shown: name}}
}
