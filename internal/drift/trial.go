package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// Trial is one run of a script: the resources that it creates, and the evidence that it leaves.
// The scripts of a sequence hand one trial on, and each leaves a record of its own.
type Trial struct {
	engine *Engine

	mu        sync.Mutex
	record    report.Trial
	resources []*Resource
	// cleanups run in reverse order when the trial closes, and then those in last.
	cleanups, last []func(context.Context)
	// cited are the ids of other trials that are evidence for this one: its cases, or a fixture that failed.
	cited []string

	// sequence is that of the script, and field is what the next script of it goes on with.
	sequence string
	field    *Field
	// spec is the id that the journal gives the calls about its resources.
	spec string
	// recorded is the journal's sequence number up to which the calls are in earlier scripts' records.
	recorded int64
}

// NewTrial starts a trial, which must be closed.
func (e *Engine) NewTrial(id string) *Trial {
	return &Trial{engine: e, record: report.Trial{ID: id, Events: []report.Event{}}}
}

// Engine returns the engine that runs the trial.
func (t *Trial) Engine() *Engine { return t.engine }

// Create applies a manifest, and returns once its resource has settled. One without a name is given one.
func (t *Trial) Create(ctx context.Context, manifest *unstructured.Unstructured) (*Resource, error) {
	kind := manifest.GetKind()
	if _, known := t.engine.Kinds[kind]; !known {
		return nil, failf(BadScenario, "the controller has no kind %q; %s", kind, yamltree.Suggest(kind, slices.Collect(maps.Keys(t.engine.Kinds))))
	}
	r := t.newResource(kind)
	if manifest.GetName() != "" {
		r.name = manifest.GetName()
	}
	err := r.create(ctx, manifest)
	// Whoever gets this error has the verdict, and has no resource to ask for another.
	r.judged = err != nil
	// Left there, it would keep a worker of the controller's, and hold up the creation of a corrected twin.
	if err != nil && r.subject != nil {
		r.cleanUp(ctx)
	}
	return r, err
}

// Field returns a scenario's view of a resource that is yet to be created, once its fixtures exist.
func (t *Trial) Field(ctx context.Context, s *scenario.Scenario) (*Field, error) {
	r := t.newResource(s.Resource.Kind)
	t.mu.Lock()
	t.record.Resource = r.String()
	t.mu.Unlock()
	return &Field{Resource: r, scenario: s}, r.awaitFixtures(ctx, s.Fixtures)
}

func (t *Trial) newResource(kind string) *Resource {
	serial := t.engine.serial.Add(1)
	return &Resource{object: object{kind: kind, namespace: t.engine.Namespace, name: t.engine.nameOf(serial)}, engine: t.engine, trial: t, serial: serial}
}

// adopt makes the trial judge a resource, and then delete it.
func (t *Trial) adopt(r *Resource) {
	t.Defer(r.cleanUp)
	r.subject.SetSpec(t.spec)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.resources = append(t.resources, r)
	if t.record.Resource == "" {
		t.record.Resource = r.String()
	}
}

// Defer runs cleanup when the trial closes, before the resources that exist by now are deleted.
func (t *Trial) Defer(cleanup func(context.Context)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, cleanup)
}

// DeferLast runs cleanup when the trial closes, after all of its resources have been deleted.
func (t *Trial) DeferLast(cleanup func(context.Context)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, cleanup)
}

// AddTraffic adds one step's requests to the evidence.
func (t *Trial) AddTraffic(traffic report.Traffic) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Traffic = append(t.record.Traffic, traffic)
}

func (t *Trial) note(kind report.EventType, format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Events = append(t.record.Events, report.Event{Time: time.Now(), Type: kind, Text: fmt.Sprintf(format, args...)})
}

// noteUndeleted says that a clean-up failed. After a check that passed, that is worth a notice, once for each kind,
// since a run of scenarios alone has no spec about deletion.
func (t *Trial) noteUndeleted(ctx context.Context, r *Resource, err error) {
	t.note(report.StepEvent, "%v", err)
	if t.sequence == "" || t.record.Failure != "" || ctx.Err() != nil {
		return
	}
	if _, told := t.engine.undeleted.LoadOrStore(r.kind, true); !told {
		t.engine.Notice(fmt.Sprintf("%s could not be cleaned up after %s: %v", r, t.record.ID, err))
	}
}

// run runs a script, and then judges the whole life of each resource that it created.
func (t *Trial) run(ctx context.Context, script *Script) error {
	if err := script.Run(ctx, t); err != nil {
		return err
	}
	return t.Judge(ctx)
}

// Judge judges each of the trial's resources.
func (t *Trial) Judge(ctx context.Context) error {
	for _, r := range t.resources {
		if err := r.Judge(ctx); err != nil {
			return err
		}
	}
	return nil
}

// conclude makes a verdict of the error that ended the trial, and returns nil if there was none.
func (t *Trial) conclude(ctx context.Context, err error) *Failure {
	if err == nil {
		return nil
	}
	failure := t.engine.Explain(ctx, err)
	t.record.Failure = failure.Error()
	return failure
}

// Close deletes the trial's resources, unless ctx has ended, and files its evidence.
func (t *Trial) Close(ctx context.Context) {
	if len(t.resources) > 0 && ctx.Err() == nil {
		t.note(report.StepEvent, report.EndOfTrial)
	}
	for _, cleanup := range slices.Backward(slices.Concat(t.last, t.cleanups)) {
		cleanup(ctx)
	}
	t.fileRecord()
}

// continueAs files the evidence of a script that has passed, and starts that of the next on the same resource.
func (t *Trial) continueAs(id string) {
	t.fileRecord()
	before := t.record
	t.record = report.Trial{ID: id, Resource: before.Resource, Declared: before.Declared}
	if t.field.isDrifted {
		t.record.Drifted = before.Drifted
	}
	t.note(report.StepEvent, report.Continued+"%s, as %s left it", before.Resource, before.ID)
	t.field.judged = false
}

func (t *Trial) fileRecord() {
	after := t.recorded
	for _, r := range t.resources {
		calls := r.subject.Calls(after)
		t.record.Events = append(t.record.Events, eventsOf(calls)...)
		if len(calls) > 0 {
			t.recorded = max(t.recorded, calls[len(calls)-1].Sequence)
		}
	}
	slices.SortStableFunc(t.record.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
	t.engine.file(t.record)
}
