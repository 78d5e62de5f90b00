package learn

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// resource is a kind and a spec. One without a kind is a Secret.
type resource struct {
	kind string
	spec document.Object
}

func (r resource) equal(other resource) bool {
	return r.kind == other.kind && document.Equal(r.spec, other.spec)
}

// experiment runs a trial, and then deletes its resources. A made-up value may lack what the controller
// takes for granted, so a panic ends only the trial.
func (l *learner) experiment(ctx context.Context, id string, run func(context.Context, *engine.Trial) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t := l.engine.NewTrial(id)
	defer t.Close(ctx)
	err := t.CatchPanic(ctx, func(ctx context.Context) error { return run(ctx, t) })
	if verdict.FailsAs(err, verdict.NoReconcile) {
		return l.engine.Explain(ctx, err) // The environment may be why.
	}
	return err
}

// create returns a resource that is Synced.
func (l *learner) create(ctx context.Context, t *engine.Trial, r resource) (*engine.Resource, error) {
	compiled, err := l.compile(r)
	if err != nil {
		return nil, err
	}
	field, err := step.NewField(ctx, t, &scenario.Scenario{Resource: compiled.Resource, Uses: compiled.Uses})
	if err != nil {
		return nil, err
	}
	return field.Resource, step.Create(ctx, field)
}

// createAtRest also judges the resource as every spec would. What goes wrong before any edit would fail
// the specs of each field that is tried on the resource, and says nothing about any of them.
func (l *learner) createAtRest(ctx context.Context, t *engine.Trial, r resource) (*engine.Resource, error) {
	created, err := l.create(ctx, t, r)
	if err != nil {
		return created, err
	}
	if err := findDroppedValue(l.Service, created.Seen.Spec(), created.LastRound); err != nil {
		return created, err
	}
	return created, created.Judge(ctx)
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

// offer edits the spec, and lets the controller act on that. It returns the controller's calls, and any refusal: Refused
// if it is AWS's, Terminal if the controller's, BadScenario if the API server's, and NotEmulated if the stand-in's.
func offer(ctx context.Context, r *engine.Resource, spec document.Object) (calls gateway.Calls, refusal *verdict.Failure, err error) {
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

// secretFixture is the one Secret that every reference to a secret is pointed at. A manifest's own
// secrets are never read, so they cannot reach the artifacts.
const secretFixture = "a-secret"

func secretReference() document.Object {
	return document.Object{"name": scenario.Placeholder(secretFixture + ".name"), "key": "value"}
}

// fixtureName names the fixture that stands for one manifest, for the others that refer to it.
func (m *manifest) fixtureName() string {
	name, prefix := ack.Kebab(m.name), ack.Kebab(m.kind)+"-"
	return prefix + strings.TrimPrefix(name, prefix)
}

// fixtureValues gives one attribute, such as "arn", of each of a kind's three fixtures.
func fixtureValues(kind, attribute string) valueGroup {
	return forEachRole(scenario.Placeholder(ack.Kebab(kind) + "NUMBER." + attribute))
}

// ownPrefix starts the name of a fixture of which each resource gets its own.
const ownPrefix = "own-"

// defineFixturesOf makes fixtures of a sample that came to rest. The first of each kind also gives the kind's three.
func (l *learner) defineFixturesOf(s *sample) {
	if s.err != nil {
		return
	}
	for i := range roles {
		l.defineFixture(ack.Kebab(s.kind)+strconv.Itoa(i+1), s.resource)
	}
	l.defineFixture(ownPrefix+ack.Kebab(s.kind), s.resource)
	for _, m := range s.manifests {
		l.defineFixture(m.fixtureName(), s.resource)
	}
}

// defineFixture adds a fixture, unless its name is taken. It is created when it is first needed, and kept until learning ends.
func (l *learner) defineFixture(name string, r resource) {
	if _, defined := l.fixtures[name]; defined {
		return
	}
	_, err := l.library.Load(fileOf(name, l.fixturesDocument(name, r)))
	if err != nil {
		return // A manifest's name may not suit a fixture. Whatever refers to it then says that it is missing.
	}
	l.fixtures[name] = r
	l.releases = append(l.releases, l.engine.Keep(l.library.Fixture(name)))
}

func (l *learner) releaseFixtures(ctx context.Context) {
	xslices.InParallel(l.engine.Parallel, l.releases, func(release func(context.Context)) { release(ctx) })
}

// missingFixture returns the first fixture that a spec names and that is not defined, or "".
func (l *learner) missingFixture(spec document.Object) string {
	for _, name := range fixturesIn(document.JSON(spec)) {
		if _, defined := l.fixtures[name]; !defined {
			return name
		}
	}
	return ""
}

// variableOwner matches the start of ${OWNER.…}, but not of the escaped $${.
var variableOwner = regexp.MustCompile(`(?:^|[^$])\$\{([A-Za-z][A-Za-z0-9-]*)\.`)

// fixturesIn lists the fixtures that text names.
func fixturesIn(text string) []string {
	var names []string
	for _, match := range variableOwner.FindAllStringSubmatch(text, -1) {
		if match[1] != "self" && match[1] != "network" {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
