package drift

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// fixture is created when it is first needed, and deleted when its last user has ended.
type fixture struct {
	users  int
	create sync.Once
	// These are set once it has been created, or has failed to be.
	trial    *Trial
	resource *Resource
	failure  *Failure
}

// withParents lists fixtures and all that they need, each after its parents.
func withParents(fixtures []*scenario.Fixture) []*scenario.Fixture {
	var all []*scenario.Fixture
	var add func([]*scenario.Fixture)
	add = func(fixtures []*scenario.Fixture) {
		for _, f := range fixtures {
			if !slices.Contains(all, f) {
				add(f.Fixtures)
				all = append(all, f)
			}
		}
	}
	add(fixtures)
	return all
}

// Keep stops fixtures from being deleted until release is called. It creates nothing.
func (e *Engine) Keep(fixtures ...*scenario.Fixture) (release func(context.Context)) {
	all := withParents(fixtures)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, f := range all {
		if e.fixtures[f] == nil {
			e.fixtures[f] = &fixture{}
		}
		e.fixtures[f].users++
	}
	return func(ctx context.Context) {
		// AWS deletes nothing that is in use, so children go first.
		for _, f := range slices.Backward(all) {
			e.release(ctx, f)
		}
	}
}

func (e *Engine) release(ctx context.Context, definition *scenario.Fixture) {
	e.mu.Lock()
	f := e.fixtures[definition]
	f.users--
	unused := f.users == 0
	if unused {
		delete(e.fixtures, definition)
	}
	e.mu.Unlock()
	if !unused || f.trial == nil {
		return
	}
	if r := f.resource; f.failure == nil && r.subject != nil {
		e.noteStrays(slices.Concat(r.lastRound, r.subject.Calls(r.roundsUpTo)))
	}
	f.trial.Close(ctx)
}

// awaitFixtures creates those of the resource's fixtures that do not exist yet, side by side, and keeps them until the trial closes.
func (r *Resource) awaitFixtures(ctx context.Context, definitions []*scenario.Fixture) error {
	r.trial.DeferLast(r.engine.Keep(definitions...))
	return r.useFixtures(ctx, definitions)
}

// useFixtures is awaitFixtures for fixtures that something keeps already.
func (r *Resource) useFixtures(ctx context.Context, definitions []*scenario.Fixture) error {
	fixtures := make([]*fixture, len(definitions))
	var creating sync.WaitGroup
	for i, definition := range definitions {
		creating.Go(func() { fixtures[i] = r.engine.createFixtureOnce(ctx, definition) })
	}
	creating.Wait()
	if r.fixtures == nil {
		r.fixtures = map[*scenario.Fixture]*Resource{}
	}
	for i, f := range fixtures {
		if f.failure != nil {
			r.trial.citeFirst(f.trial.record.ID)
			return fixtureFailure(definitions[i].Name, f.failure)
		}
		r.fixtures[definitions[i]] = f.resource
	}
	return nil
}

// fixtureFailure keeps the party of the fixture's own failure, and also its kind if that points outside the run's files.
func fixtureFailure(name string, own *Failure) *Failure {
	return own.with(func(f *Failure) {
		f.cause.Fixture = cmp.Or(f.cause.Fixture, name) // A fixture may have failed of one that it needs.
		if f.Party == Controller || f.Party == ScenarioFile {
			f.Kind = NoFixture
		}
	})
}

func (e *Engine) createFixtureOnce(ctx context.Context, definition *scenario.Fixture) *fixture {
	e.mu.Lock()
	f := e.fixtures[definition]
	e.mu.Unlock()
	f.create.Do(func() {
		f.trial = e.NewTrial("")
		f.resource = f.trial.newResource(definition.Resource.Kind)
		f.trial.record.ID = "fixture " + definition.Name + " (" + f.resource.name + ")"
		err := f.resource.createFixture(ctx, definition)
		f.failure = f.trial.conclude(ctx, err)
	})
	return f
}

func (r *Resource) createFixture(ctx context.Context, definition *scenario.Fixture) error {
	if err := r.useFixtures(ctx, definition.Fixtures); err != nil {
		return err
	}
	manifest, err := r.render(definition.Resource)
	if err != nil {
		return err
	}
	if definition.Resource.IsSecret() {
		return r.createSecret(ctx, definition.Resource.API, manifest)
	}
	if err := r.create(ctx, manifest); err != nil {
		return err
	}
	// Nothing changes a fixture, so its reconciles need no barrier.
	r.subject.Release()
	return nil
}
