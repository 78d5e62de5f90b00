package drift

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/cloud"
	"github.com/ackdrift/ackdrift/internal/drift/scenario"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Trial is the life of one custom resource. Its first failure ends it: every later step does
// nothing, so a script is a plain list of steps.
type Trial struct {
	// Field is that of the script's scenario.
	*Field

	engine      *Engine
	ctx         context.Context
	serial      int64
	name        string
	resource    scenario.Resource
	needs       []*scenario.Fixture
	fixtures    map[*scenario.Fixture]*Trial
	substitutes map[string]string // ARNs by fixture name

	object  *object
	lock    lockstep
	unseen  []*Field // drifted, and not yet through the barrier
	cleanup []func(context.Context)

	record  report.Trial
	failure *failure
	blame   []string // the ids of failed fixtures
}

func (e *Engine) newTrial(ctx context.Context, id string, resource scenario.Resource, needs []*scenario.Fixture) *Trial {
	serial := e.serial.Add(1)
	t := &Trial{
		engine: e, ctx: ctx, serial: serial, name: fmt.Sprintf("%s-%d", e.Prefix, serial),
		resource: resource, needs: needs, fixtures: map[*scenario.Fixture]*Trial{}, substitutes: map[string]string{},
	}
	t.record = report.Trial{ID: id, Resource: resource.Kind + "/" + t.name, Events: []report.Event{}}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.trials = append(e.trials, t)
	return t
}

// Failed reports whether the trial has ended in failure.
func (t *Trial) Failed() bool { return t.failure != nil }

// Failf ends the trial, unless it has ended already.
func (t *Trial) Failf(way Way, format string, args ...any) {
	if t.Failed() {
		return
	}
	t.failure = &failure{way, fmt.Sprintf(format, args...)}
	if t.ctx.Err() != nil {
		t.failure = &failure{Stopped, "stopped, because the run ended: " + context.Cause(t.ctx).Error()}
	}
	t.record.Failure = t.failure.message
}

// ok fails the trial if err is set, and reports whether the trial goes on.
func (t *Trial) ok(way Way, err error) bool {
	if err != nil {
		t.Failf(way, "%v", err)
	}
	return !t.Failed()
}

// Do is a step of the script's own, such as a call to AWS.
func (t *Trial) Do(step string, do func(context.Context) error) {
	if t.Failed() {
		return
	}
	t.note(report.StepEvent, "%s", step)
	ctx, cancel := t.deadline()
	defer cancel()
	if err := do(ctx); err != nil {
		t.Failf(Broken, "%s: %v", step, err)
	}
}

// Defer runs f when the script ends, even in failure, before the resource is deleted.
func (t *Trial) Defer(f func(context.Context)) { t.cleanup = append(t.cleanup, f) }

// AWS configures an SDK client for out-of-band calls.
func (t *Trial) AWS() aws.Config { return t.engine.Gateway.Config() }

// DataPlane is set for a spec that asked for it.
func (t *Trial) DataPlane() cloud.DataPlane { return t.engine.DataPlane }

// AddTraffic adds one step's requests to the evidence.
func (t *Trial) AddTraffic(traffic report.Traffic) {
	t.record.Traffic = append(t.record.Traffic, traffic)
}

// Var returns the value of a built-in variable, such as scenario.SelfARN or "network.address1".
func (t *Trial) Var(name string) string {
	value, err := t.variable(scenario.Variable{Name: name})
	t.ok(BadScenario, err)
	return value
}

// Substitute makes ${FIXTURE.arn} an ARN of the script's own. The trial then does not need that fixture.
func (t *Trial) Substitute(fixture, arn string) {
	t.substitutes[fixture] = arn
	t.needs = slices.DeleteFunc(slices.Clone(t.needs), func(f *scenario.Fixture) bool { return f.Name == fixture })
}

// Each trial gets four ports and four priorities. The second of each is left to its script.
var firstNumbers = map[string]int64{
	scenario.Port: 10_000, scenario.Port2: 10_002, scenario.Port3: 10_003,
	scenario.Priority: 1_000, scenario.Priority2: 1_002, scenario.Priority3: 1_003,
}

func (t *Trial) variable(v scenario.Variable) (string, error) {
	owner := t
	if v.Fixture != nil {
		if arn, substituted := t.substitutes[v.Fixture.Name]; substituted && v.Name == "arn" {
			return arn, nil
		}
		if owner = t.fixtures[v.Fixture]; owner == nil {
			return "", fmt.Errorf("the fixture %s does not exist yet", v.Fixture.Name)
		}
	}
	switch v.Name {
	case scenario.Name:
		return owner.name, nil
	case scenario.SelfARN, "arn":
		if owner.object == nil {
			return "", fmt.Errorf("%s has no ARN yet", owner.record.Resource)
		}
		return owner.object.arn(), nil
	}
	if first, numbered := firstNumbers[v.Name]; numbered {
		return strconv.FormatInt(first+t.serial%12_000*4, 10), nil
	}
	return t.engine.network[v.Name], nil
}

// awaitFixtures has the trial's fixtures created side by side.
func (t *Trial) awaitFixtures() {
	var creating sync.WaitGroup
	for _, f := range t.needs {
		creating.Go(func() { t.engine.fixture(t.ctx, f) })
	}
	creating.Wait()
	for _, f := range t.needs {
		fixture := t.engine.fixture(t.ctx, f)
		if t.fixtures[f] = fixture; fixture.Failed() && !t.Failed() {
			t.Failf(NoFixture, "the fixture %s failed: %s", f.Name, fixture.failure.message)
			t.blame = append([]string{fixture.record.ID}, fixture.blame...)
		}
	}
}

func (t *Trial) deadline() (context.Context, context.CancelFunc) {
	return context.WithTimeout(t.ctx, t.engine.Wait)
}

func (t *Trial) note(kind report.EventType, format string, args ...any) {
	if !t.Failed() {
		t.record.Events = append(t.record.Events, report.Event{Time: time.Now(), Type: kind, Text: fmt.Sprintf(format, args...)})
	}
}
