package lab

import (
	"context"
	"errors"
	"strconv"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Experiment runs a trial, and then deletes its resources. A made-up value may lack what the controller
// takes for granted, so a panic ends only the trial.
func (l *Lab) Experiment(ctx context.Context, id string, run func(context.Context, *engine.Trial) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t := l.Engine.NewTrial(id)
	defer t.Close(ctx)
	err := t.CatchPanic(ctx, func(ctx context.Context) error { return run(ctx, t) })
	if verdict.FailsAs(err, verdict.NoReconcile) {
		return l.Engine.Explain(ctx, err) // The environment may be why.
	}
	return err
}

// create returns a resource that is Synced.
func (l *Lab) create(ctx context.Context, t *engine.Trial, r proposal.Resource) (*engine.Resource, error) {
	compiled, err := l.Compile(r)
	if err != nil {
		return nil, err
	}
	field, err := step.NewField(ctx, t, &scenario.Scenario{Resource: compiled.Resource, Uses: compiled.Uses})
	if err != nil {
		return nil, err
	}
	return field.Resource, step.Create(ctx, field)
}

// CreateAtRest also judges the resource as every spec would. What goes wrong before any edit would fail
// the specs of each field that is tried on the resource, and says nothing about any of them.
func (l *Lab) CreateAtRest(ctx context.Context, t *engine.Trial, r proposal.Resource) (*engine.Resource, error) {
	created, err := l.create(ctx, t, r)
	if err != nil {
		return created, err
	}
	if err := FindDroppedValue(l.Service, created.Seen.Spec(), created.LastRound); err != nil {
		return created, err
	}
	return created, created.Judge(ctx)
}

// Compile checks a resource as a scenario file would be, and makes of it what the engine takes.
func (l *Lab) Compile(r proposal.Resource) (*scenario.Fixture, error) {
	const name = "under-test"
	library := *l.library
	_, err := library.Load(fileOf(r.Kind, l.Writer.FixtureFile(name, r)))
	return library.Fixture(name), err
}

func fileOf(name string, text []byte) []scenario.File {
	return []scenario.File{{FS: fstest.MapFS{"file": {Data: text}}, Path: "file", Shown: name}}
}

// Offer edits the spec, and lets the controller act on that. It returns the controller's calls, and any refusal: Refused
// if it is AWS's, Terminal if the controller's, BadScenario if the API server's, and NotEmulated if the stand-in's.
func Offer(ctx context.Context, r *engine.Resource, spec document.Object) (calls gateway.Calls, refusal *verdict.Failure, err error) {
	before, keptWriting := r.Calls().LastSequence(), r.Seen.Synced() && !r.AtRest()
	refused := func() *verdict.Failure { return verdict.Refusal(r.Kind, r.Calls().After(before)) }
	if err = r.Edit(ctx, spec); err == nil {
		err = r.Reconcile(ctx)
	}
	switch {
	case err != nil || r.AtRest() || r.Seen.Terminal() || len(r.LastRound) == 0 || refused() != nil:
	case keptWriting:
		// A controller that did not rest before the edit will not now, so one more reconcile is enough to read the result.
		err = r.Reconcile(ctx)
	default:
		err = r.Settle(ctx)
	}
	calls = r.Calls().After(before).ByController()
	switch {
	case verdict.FailsAs(err, verdict.BadScenario, verdict.NotEmulated):
		refusal, _ = errors.AsType[*verdict.Failure](err)
		return calls, refusal, nil
	case err != nil:
		return calls, nil, err
	case refused() == nil && (r.Seen.Terminal() || r.Seen.Unresolved() || r.Seen.Condition(ack.RecoverableCondition).Holds()):
		return calls, verdict.Failf(verdict.Terminal, "the controller says %s", r.Seen), nil
	default:
		return calls, refused(), nil
	}
}

// defineFixturesOf makes fixtures of a sample that came to rest. The first of each kind also gives the kind's three.
func (l *Lab) defineFixturesOf(s *Sample) {
	if s.Err != nil {
		return
	}
	for i := range values.Roles {
		l.defineFixture(ack.Kebab(s.Kind)+strconv.Itoa(i+1), s.Resource)
	}
	l.defineFixture(proposal.OwnPrefix+ack.Kebab(s.Kind), s.Resource)
	for _, m := range s.Manifests {
		l.defineFixture(m.FixtureName(), s.Resource)
	}
}

// defineFixture adds a fixture, unless its name is taken. It is created when it is first needed, and kept until learning ends.
func (l *Lab) defineFixture(name string, r proposal.Resource) {
	if _, defined := l.Writer.Fixtures[name]; defined {
		return
	}
	_, err := l.library.Load(fileOf(name, l.Writer.FixtureFile(name, r)))
	if err != nil {
		return // A manifest's name may not suit a fixture. Whatever refers to it then says that it is missing.
	}
	l.Writer.Fixtures[name] = r
	l.releases = append(l.releases, l.Engine.Keep(l.library.Fixture(name)))
}

// ReleaseFixtures deletes those that the experiments have created.
func (l *Lab) ReleaseFixtures(ctx context.Context) {
	xslices.InParallel(l.Engine.Parallel, l.releases, func(release func(context.Context)) { release(ctx) })
}

// OnFresh reads a proposal's file as anybody's would be read, and runs a step on a resource of it that is yet to be created.
func (l *Lab) OnFresh(ctx context.Context, prop *proposal.Proposal, run step.Func) error {
	library := *l.library
	loaded, err := library.Load(fileOf(prop.Name, l.Writer.File(prop)))
	if err != nil {
		return err
	}
	if err := loaded[0].Collision; err != nil {
		return err
	}
	return l.Experiment(ctx, "prove "+prop.Name, func(ctx context.Context, t *engine.Trial) error {
		field, err := step.NewField(ctx, t, loaded[0])
		if err != nil {
			return err
		}
		return run(ctx, field)
	})
}
