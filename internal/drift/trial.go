package drift

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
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

// diagnosisTime is ample for the health watch to end a run whose API server has gone.
const diagnosisTime = 5 * time.Second

// ok fails the trial if err is set, and reports whether the trial goes on.
func (t *Trial) ok(way Way, err error) bool {
	// A refusal comes at once, so every queued spec could fail of it before its cause is known.
	if utilnet.IsConnectionRefused(err) && !t.Failed() {
		select {
		case <-t.ctx.Done():
		case <-time.After(diagnosisTime):
		}
	}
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

func (t *Trial) deadline() (context.Context, context.CancelFunc) {
	return context.WithTimeout(t.ctx, t.engine.Wait)
}

func (t *Trial) note(kind report.EventType, format string, args ...any) {
	if !t.Failed() {
		t.record.Events = append(t.record.Events, report.Event{Time: time.Now(), Type: kind, Text: fmt.Sprintf(format, args...)})
	}
}
