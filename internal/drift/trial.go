package drift

import (
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Trial is one run of a script: the resources that it creates, and the evidence that it leaves.
// The scripts of a sequence hand one trial on, and each leaves a record of its own.
type Trial struct {
	engine *Engine

	mu        sync.Mutex
	record    report.Trial
	resources []*Resource
	// cleanups run in reverse order when the trial closes, and then those in lastCleanups.
	cleanups, lastCleanups []func(context.Context)
	// cited are the ids of other trials that are evidence for this one: its cases, or a fixture that failed.
	cited []string

	// fault is the one that the script has injected, and caseFailures are those of its cases.
	fault        report.Fault
	caseFailures []*Failure
	// onPanic, if set, stops the script.
	onPanic context.CancelCauseFunc
	// sequence is that of the script, and field is what the next script of it goes on with.
	sequence string
	field    *Field
	// spec is the id that the journal gives the calls about its resources.
	spec string
	// recordedUpTo is the journal's sequence number up to which the calls are in earlier scripts' records.
	recordedUpTo int64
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
	if err == nil {
		return r, nil
	}
	// The caller has this error as the verdict, so the trial must not fail of the resource again.
	r.SkipJudge()
	// If it stayed, it would keep one of the controller's workers, and the gateway could not tell a second attempt from it.
	if r.subject != nil {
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
	f := &Field{Resource: r, scenario: s}
	r.sweep = f.sweepReplaced
	return f, r.awaitFixtures(ctx, s.Fixtures)
}

func (t *Trial) newResource(kind string) *Resource {
	serial := t.engine.serial.Add(1)
	return &Resource{object: object{kind: kind, namespace: t.engine.Namespace, name: t.engine.nameOf(serial)}, engine: t.engine, trial: t, serial: serial}
}

// add makes the trial judge a resource, and then delete it.
func (t *Trial) add(r *Resource) {
	t.Defer(r.cleanUp)
	r.subject.SetSpec(t.spec)
	if t.onPanic != nil {
		t.engine.Panics.catchers.Store(r.name, t.onPanic)
	}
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
	t.lastCleanups = append(t.lastCleanups, cleanup)
}

// run runs a script, and then judges the whole life of each resource that it created. It returns nil if all was well.
func (t *Trial) run(ctx context.Context, script *Script) *Failure {
	err := script.Run(ctx, t)
	if err == nil {
		err = t.Judge(ctx)
	}
	return t.conclude(ctx, err)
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

// conclude makes a failure of the error that ended the trial, and returns nil if there was none.
func (t *Trial) conclude(ctx context.Context, err error) *Failure {
	if err == nil {
		return nil
	}
	failure := t.withoutSecrets(t.engine.Explain(ctx, err)).with(func(f *Failure) { f.cause.Fault = t.fault })
	t.record.Failure = failure.Error()
	return failure
}

// Close deletes the trial's resources, unless ctx has ended, and saves its evidence.
func (t *Trial) Close(ctx context.Context) {
	if len(t.resources) > 0 && ctx.Err() == nil {
		t.note(report.StepEvent, report.EndOfTrial)
	}
	for _, cleanup := range slices.Backward(slices.Concat(t.lastCleanups, t.cleanups)) {
		cleanup(ctx)
	}
	t.saveRecord()
}
