package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Trial is one run of a script: the resources that it creates, and the evidence that it leaves.
// The scripts of a sequence hand one trial on, and each leaves a record of its own.
type Trial struct {
	Engine *Engine

	mu        sync.Mutex
	record    report.Trial
	resources []*Resource
	// cleanups run in reverse order when the trial closes, and then those in lastCleanups.
	cleanups, lastCleanups []func(context.Context)
	// cited are the ids of other trials that are evidence for this one: its cases, or a fixture that failed.
	cited []string
	// leaves are the paths in the spec on which the script has reached a verdict.
	leaves []string
	// fault is the one that the script has injected.
	fault report.Fault
	// situation is what the script puts its resource through.
	situation report.Situation
	// field is the path under test, if there is one.
	field string
	// onPanic, if set, stops the script.
	onPanic context.CancelCauseFunc
	// spec is the id that the journal gives the calls about its resources.
	spec string
	// recordedUpTo is the journal's sequence number up to which the calls are in earlier scripts' records.
	recordedUpTo int64
}

// NewTrial starts a trial, which must be closed.
func (e *Engine) NewTrial(id string) *Trial {
	if e.isSecond {
		id += ", on " + e.Backend.Name
	}
	return &Trial{Engine: e, record: report.Trial{ID: id, Events: []report.Event{}}}
}

// SetSpec names the spec for the journal's lines about the trial's resources, from now on.
func (t *Trial) SetSpec(id string) {
	t.spec = id
	for _, r := range t.resources {
		r.subject.SetSpec(id)
	}
}

// SetSituation says what the script is about, for the title of a finding.
func (t *Trial) SetSituation(situation report.Situation) { t.situation = situation }

// Create applies a manifest, and returns once its resource is at rest. One without a name is given one.
func (t *Trial) Create(ctx context.Context, manifest *unstructured.Unstructured) (*Resource, error) {
	kind := manifest.GetKind()
	if t.Engine.Kinds[kind] == nil {
		return nil, verdict.Failf(verdict.BadScenario, "the controller has no kind %q; %s", kind, yamltree.Suggest(kind, slices.Collect(maps.Keys(t.Engine.Kinds))))
	}
	r := t.newResource(kind)
	r.Name = cmp.Or(manifest.GetName(), r.Name)
	err := r.Create(ctx, manifest)
	if err == nil {
		return r, nil
	}
	// The caller has this error as the verdict, so the trial must not fail of the resource again.
	r.SkipJudge()
	// If it stayed, it would keep one of the controller's workers, and the gateway could not tell a second attempt from it.
	r.Remove(ctx)
	return r, err
}

// Resource returns a scenario's resource, which is yet to be created, once its fixtures exist.
func (t *Trial) Resource(ctx context.Context, s *scenario.Scenario) (*Resource, error) {
	r := t.newResource(s.Resource.Kind)
	t.Record(func(record *report.Trial) { record.Resource, t.field = r.String(), s.Field })
	return r, r.AwaitFixtures(ctx, s.Fixtures)
}

func (t *Trial) newResource(name string) *Resource {
	serial := t.Engine.serial.Add(1)
	kind := cmp.Or(t.Engine.Kinds[name], &ack.Kind{Name: name}) // A fixture may be a Secret.
	return &Resource{History: verdict.History{Kind: kind, Name: t.Engine.nameOf(serial)}, Trial: t, Namespace: t.Engine.Namespace, serial: serial}
}

// add makes the trial judge a resource, and then delete it.
func (t *Trial) add(r *Resource) {
	t.Defer(r.Remove)
	r.subject.SetSpec(t.spec)
	if t.onPanic != nil {
		t.Engine.Panics.catchers.Store(r.Name, t.onPanic)
	}
	t.Record(func(record *report.Trial) {
		t.resources = append(t.resources, r)
		record.Resource = cmp.Or(record.Resource, r.String())
	})
}

// Defer runs cleanup when the trial closes, before the resources that exist by now are deleted.
func (t *Trial) Defer(cleanup func(context.Context)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, cleanup)
}

// deferLast runs cleanup when the trial closes, after all of its resources have been deleted.
func (t *Trial) deferLast(cleanup func(context.Context)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastCleanups = append(t.lastCleanups, cleanup)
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

// Explain is Engine.Explain for a failure that can be shown. Its secrets cannot wait to be hidden until it is
// written: the drafted list folds it into lines, and a list that is copied from that must match it.
func (t *Trial) Explain(ctx context.Context, err error) *verdict.Failure {
	failure := t.Engine.Explain(ctx, err)
	if len(t.resources) == 0 {
		return failure
	}
	return failure.At(t.resources[0].scene).Hiding(t.Engine.Gateway.HideText).Hiding(t.secretHider())
}

// Conclude records the error that ended the trial as its failure, and returns nil if there was none.
func (t *Trial) Conclude(ctx context.Context, err error) (failure *verdict.Failure) {
	if err == nil {
		return nil
	}
	failure = t.Explain(ctx, err)
	t.Record(func(record *report.Trial) {
		failure = failure.After(t.fault).InTrial(record.ID, t.situation)
		record.Failure = failure.Error()
	})
	return failure
}

// Continue saves the evidence of a script that has passed, and starts that of the next on the same resources.
func (t *Trial) Continue(id string) {
	t.saveRecord()
	before := t.record
	t.leaves, t.cited = nil, nil
	t.record = report.Trial{ID: id, Resource: before.Resource, Declared: before.Declared}
	t.Note(report.StepEvent, report.Continued+"%s, as %s left it", before.Resource, before.ID)
	for _, r := range t.resources {
		r.judged, r.LastEdit = false, report.Edit{}
	}
}

// Close deletes the trial's resources, unless ctx has ended, and saves its evidence.
func (t *Trial) Close(ctx context.Context) {
	if len(t.resources) > 0 && ctx.Err() == nil {
		t.Note(report.StepEvent, report.EndOfTrial)
	}
	for _, cleanup := range slices.Backward(slices.Concat(t.lastCleanups, t.cleanups)) {
		cleanup(ctx)
	}
	t.saveRecord()
}
