package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Options say how to learn.
type Options struct {
	// Engine's Prefix must differ from that of the run's specs.
	Engine drift.Config
	Panics *Panics
	// Wanted says whether the run has any use for a scenario of some name. A kind is learned whole or not at all,
	// since each of its scenarios takes its unrelated edit from another.
	Wanted func(scenario string) bool
	// OnField is called as each field ends, and Progress as each step starts, both from any goroutine.
	OnField  func(Field)
	Progress func(text string)
}

// Field is what became of one mutable top-level field of a spec.
type Field struct {
	Kind, Name string
	// Scenario is the name of the scenario in File. File is nil if the field was not learned.
	Scenario string
	File     []byte
	// Reason says why the field was not learned, or which fault left its scenario with only an edit.
	Reason string
	// Unwanted means that it was not tried, because the run has no manifest of its kind or no use for it.
	Unwanted bool
}

// Result has every mutable field of the controller's kinds, in order, but for the references that fill in another.
type Result struct {
	Fields []Field
	// Notices say which manifests were of no use, and which values made the controller panic.
	Notices []string
}

// Files returns the scenarios by name.
func (r Result) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, field := range r.Fields {
		if field.File != nil {
			files[field.Scenario] = field.File
		}
	}
	return files
}

type learner struct {
	*Input
	engine   *drift.Engine
	panics   *Panics
	progress func(string)
	library  *scenario.Library
	network  map[string]string
	result   Result

	// findModels fills these in, and nothing changes them afterwards.

	// models are the specs that became Synced, by kind.
	models map[string][]object
	// rejected has the first problem with each kind's manifests.
	rejected map[string]string
	fixtures map[string]resource
	releases []func(context.Context)
}

// task is one field on its way to a scenario.
type task struct {
	Field
	drafts []*draft
	// fatal are the values over which the controller panicked, and notices say so.
	fatal   []any
	notices []string
}

// Learn runs the experiments. If ctx ends, the fields that are left are not learned.
func (in *Input) Learn(ctx context.Context, opts Options) Result {
	opts.Engine.Kinds = in.Kinds
	l := newLearner(in, drift.New(opts.Engine))
	l.panics, l.progress = opts.Panics, opts.Progress
	defer func() {
		inParallel(l.engine.Parallel, l.releases, func(release func(context.Context)) { release(ctx) })
	}()
	l.define(secretFixture, resource{spec: object{"value": "not-a-real-secret"}})
	l.findModels(ctx)

	tasks := l.tasks(opts.Wanted)
	var ended atomic.Int64
	// A kind's proofs wait for all of its probes, but for no other kind's.
	slots := make(chan struct{}, l.engine.Parallel)
	limited := func(do func(*task)) func(*task) {
		return func(t *task) {
			slots <- struct{}{}
			defer func() { <-slots }()
			l.progress(fmt.Sprintf("%d of %d fields; trying %s", ended.Load(), len(tasks), t.Scenario))
			do(t)
		}
	}
	inParallel(-1, sortedKeys(in.Kinds), func(kind string) {
		own := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.Kind != kind })
		inParallel(-1, own, limited(func(t *task) { l.explore(ctx, t) }))
		inParallel(-1, own, limited(func(t *task) {
			l.conclude(ctx, t, own)
			ended.Add(1)
			opts.OnField(t.Field)
		}))
	})
	for _, t := range tasks {
		l.result.Fields = append(l.result.Fields, t.Field)
		l.result.Notices = append(l.result.Notices, t.notices...)
	}
	return l.result
}

func newLearner(in *Input, engine *drift.Engine) *learner {
	return &learner{
		Input: in, engine: engine, library: scenario.NewLibrary(in.Service, in.Kinds), network: scenario.NetworkVariables(engine.Network),
		result: Result{Notices: slices.Clone(in.notices)},
		models: map[string][]object{}, rejected: map[string]string{}, fixtures: map[string]resource{},
	}
}

func inParallel[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait()
}

// ScenarioNames lists the scenarios that learning may give.
func (in *Input) ScenarioNames() []string {
	var names []string
	for _, field := range in.fields() {
		if in.hasManifest(field.Kind) {
			names = append(names, field.Scenario)
		}
	}
	return names
}

func (in *Input) fields() []Field {
	var fields []Field
	for _, name := range sortedKeys(in.Kinds) {
		kind := in.Kinds[name]
		for _, field := range kind.Fields() {
			if !kind.Immutable(field) && kind.Target(field) == "" {
				fields = append(fields, Field{Kind: name, Name: field, Scenario: scenarioName(name, field)})
			}
		}
	}
	return fields
}

// tasks gives a reason to each field that there is no point in probing.
func (l *learner) tasks(wanted func(string) bool) []*task {
	fields := l.fields()
	var tasks []*task
	for _, field := range fields {
		isWanted := slices.ContainsFunc(fields, func(other Field) bool { return other.Kind == field.Kind && wanted(other.Scenario) })
		skip, skipped := l.hints.skip[field.Kind+"."+field.Name]
		field.Unwanted = !isWanted || !l.hasManifest(field.Kind)
		switch {
		case skipped:
			field.Reason = "the hints skip it: " + skip
		case !l.hasManifest(field.Kind):
			field.Reason = fmt.Sprintf("there is no manifest of a %s; give one with --learn, or put one in %s", field.Kind, scenario.HintsFile)
		case !isWanted:
			field.Reason = "the filters select no spec of its kind"
		case len(l.models[field.Kind]) == 0:
			field.Reason = fmt.Sprintf("no %s became Synced; correct its manifest, or give its $VARIABLES under `variables` in %s. %s",
				field.Kind, scenario.HintsFile, l.rejected[field.Kind])
		}
		tasks = append(tasks, &task{Field: field})
	}
	return tasks
}

// maxModels bounds the models on which one field is tried. It may suit only some, as a protocol's settings do.
const maxModels = 3

// explore probes a field, first on the models that have it.
func (l *learner) explore(ctx context.Context, t *task) {
	if t.Reason != "" {
		return
	}
	kind := l.Kinds[t.Kind]
	var having, lacking []object
	for _, model := range l.models[t.Kind] {
		// The controller takes a field or its reference, and not both.
		referred := slices.ContainsFunc(sortedKeys(model), func(field string) bool { return kind.Target(field) == t.Name })
		switch {
		case model[t.Name] != nil:
			having = append(having, model)
		case !referred:
			lacking = append(lacking, model)
		default:
			for _, field := range sortedKeys(model) {
				if kind.Target(field) == t.Name {
					lacking = append(lacking, with(with(model, field, nil), t.Name, l.first(l.fieldSlot(t.Kind, t.Name))))
				}
			}
		}
	}
	models := slices.Concat(having, lacking)
	var first error
	for _, model := range models[:min(len(models), maxModels)] {
		drafts, err := l.probeField(ctx, t, model)
		if err == nil && (drafts[0].observe != nil || drafts[0].isConclusive) {
			t.drafts = drafts
			return
		}
		// An edit that is written and never shows may only be one that does not suit this model.
		if t.drafts == nil {
			t.drafts = drafts
		}
		first = cmp.Or(first, err)
		if isUnserved(err) {
			break
		}
	}
	if t.drafts == nil {
		t.giveUp(first)
	}
}

// isUnserved reports whether the stand-in for AWS is why a field cannot be learned.
func isUnserved(err error) bool {
	failure, classified := errors.AsType[*drift.Failure](err)
	return classified && failure.Kind == drift.NotEmulated
}

// giveUp gives the reason, and what would help.
func (t *task) giveUp(err error) {
	if isUnserved(err) {
		t.Reason = fmt.Sprintf("%v; no hint helps, but another stand-in may, with --aws=endpoint", err)
		return
	}
	t.Reason = fmt.Sprintf("%v; give two or three values as `values: {%s.%s: [A, B, C]}` in %s, or a manifest that has the field",
		err, t.Kind, t.Name, scenario.HintsFile)
}
