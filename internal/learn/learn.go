package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Options say how to learn.
type Options struct {
	// Engine's Prefix must differ from that of the run's specs.
	Engine engine.Config
	// Wanted says whether the run has any use for a scenario of some name. A kind is learned whole or not at all,
	// since each of its scenarios takes its unrelated edit from another.
	Wanted func(scenario string) bool
	// OnField is called as each field ends, unless its whole kind is left out. Progress is called as each step
	// starts. Both may be called from any goroutine.
	OnField  func(Field)
	Progress func(text string)
}

// Field is what became of one mutable top-level field of a spec.
type Field struct {
	// Name is empty for a fault of the whole kind.
	Kind, Name string
	// Scenario is the name of the scenario in File. File is nil if the field was not learned.
	Scenario string
	File     []byte
	// Reason says why the field was not learned, or which fault left its scenario with only an edit.
	Reason string
	// Unselected means that the field was not tried, because the run has no use for its kind.
	Unselected bool
}

// Result is what was learned.
type Result struct {
	// Fields has every mutable field of the controller's kinds, in order, but for the references that fill in another.
	Fields []Field
	// Faults are the failing scenarios that are no field's own: for a resource that the controller cannot
	// create or never leaves alone, and for an edit over which it panics.
	Faults []Field
	// Notices say which manifests were of no use through no fault of the controller's.
	Notices []string
}

// Files returns the scenarios by name.
func (r Result) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, field := range slices.Concat(r.Fields, r.Faults) {
		if field.File != nil {
			files[field.Scenario] = field.File
		}
	}
	return files
}

type learner struct {
	*Input
	opts    Options
	engine  *engine.Engine
	library *scenario.Library
	network map[string]string

	// tryManifests fills in the next three, and nothing changes them afterwards.
	samples  []*sample
	fixtures map[string]resource
	releases []func(context.Context)

	// running has room for as many tasks as may run side by side.
	running chan struct{}
	ended   atomic.Int64
}

// task is one field on its way to a scenario.
type task struct {
	Field
	proposals []*proposal
	// panicked are the values over which the controller panicked, and firstPanic is the first such edit.
	panicked   []any
	firstPanic *proposal
	// refused is the first edit that AWS or the controller refused.
	refused *proposal
	// faults are the failing scenarios that were found on the way, besides the field's own.
	faults []Field
}

// Learn runs the experiments. If ctx ends, the fields that are left are not learned.
func (in *Input) Learn(ctx context.Context, opts Options) Result {
	opts.Engine.Kinds = in.Kinds
	l := &learner{
		Input: in, opts: opts, engine: engine.New(opts.Engine), library: scenario.NewLibrary(in.Service, in.Kinds),
		network: scenario.NetworkVariables(opts.Engine.Network), fixtures: map[string]resource{}, running: make(chan struct{}, opts.Engine.Parallel),
	}
	defer l.releaseFixtures(ctx)
	l.tryManifests(ctx)

	kinds := sortedKeys(in.Kinds)
	tasks := map[string][]*task{}
	for _, kind := range kinds {
		tasks[kind] = l.tasksOf(kind)
	}
	faults := make([][]Field, len(kinds))
	inParallel(unlimited, kinds, func(kind string) {
		l.learnFields(ctx, kind, tasks[kind])
		faults[slices.Index(kinds, kind)] = l.proveManifests(ctx, kind)
	})

	result := Result{Notices: slices.Concat(in.notices, l.manifestNotices())}
	for i, kind := range kinds {
		for _, t := range tasks[kind] {
			result.Fields = append(result.Fields, t.Field)
			result.Faults = append(result.Faults, t.faults...)
		}
		result.Faults = append(result.Faults, faults[i]...)
	}
	return result
}

// learnFields probes all of a kind's fields before it proves any, since a proof takes its unrelated edit from another field.
func (l *learner) learnFields(ctx context.Context, kind string, tasks []*task) {
	if reason := l.whyKindIsLeftOut(kind); reason != "" {
		for _, t := range tasks {
			t.Reason, t.Unselected = cmp.Or(t.Reason, reason), l.hasManifest(kind) && !l.isWanted(kind)
		}
		return
	}
	l.runTasks(tasks, func(t *task) { l.findProposals(ctx, t) })
	keepRefusedEdit(tasks)
	l.runTasks(tasks, func(t *task) {
		l.chooseScenario(ctx, t, tasks)
		l.provePanic(ctx, t)
		l.ended.Add(1)
		l.opts.OnField(t.Field)
	})
}

// runTasks keeps the tasks of all kinds together within the engine's limit.
func (l *learner) runTasks(tasks []*task, do func(*task)) {
	inParallel(unlimited, tasks, func(t *task) {
		l.running <- struct{}{}
		defer func() { <-l.running }()
		l.opts.Progress(fmt.Sprintf("%d fields done; trying %s", l.ended.Load(), t.Scenario))
		do(t)
	})
}

const unlimited = -1

func inParallel[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error {
			do(item)
			return nil
		})
	}
	_ = group.Wait() // No goroutine returns an error.
}

// ScenarioNames lists the scenarios of fields that learning may give.
func (in *Input) ScenarioNames() (names []string) {
	for _, kind := range in.kindsWithManifests() {
		for _, field := range in.mutableFields(kind) {
			names = append(names, scenarioName(kind, field))
		}
	}
	return names
}

// KindScenarioNames lists the scenarios that learning may give besides the fields' own.
func (in *Input) KindScenarioNames() (names []string) {
	for _, kind := range in.kindsWithManifests() {
		names = append(names, in.faultNames(kind)...)
	}
	return names
}

func (in *Input) kindsWithManifests() []string {
	return slices.DeleteFunc(sortedKeys(in.Kinds), func(kind string) bool { return !in.hasManifest(kind) })
}

func (in *Input) hasManifest(kind string) bool {
	return slices.ContainsFunc(in.manifests, func(m *manifest) bool { return m.kind == kind })
}

// mutableFields leaves out the references that only fill in another field.
func (in *Input) mutableFields(name string) []string {
	kind := in.Kinds[name]
	return slices.DeleteFunc(kind.Fields(), func(field string) bool { return kind.Is(ack.Immutable, field) || kind.Target(field) != "" })
}

// tasksOf returns a task for each of a kind's mutable fields. One that the hints skip has its reason already.
func (l *learner) tasksOf(kind string) []*task {
	var tasks []*task
	for _, field := range l.mutableFields(kind) {
		t := &task{Field: Field{Kind: kind, Name: field, Scenario: scenarioName(kind, field)}}
		if reason, skipped := l.hints.skip[kind+"."+field]; skipped {
			t.Reason = "the hints skip it: " + reason
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (l *learner) isWanted(kind string) bool {
	wantsField := slices.ContainsFunc(l.mutableFields(kind), func(field string) bool { return l.opts.Wanted(scenarioName(kind, field)) })
	return wantsField || slices.ContainsFunc(l.faultNames(kind), l.opts.Wanted)
}

// whyKindIsLeftOut returns "" if the kind's fields can be probed.
func (l *learner) whyKindIsLeftOut(kind string) string {
	switch {
	case !l.hasManifest(kind):
		return fmt.Sprintf("there is no manifest of a %s; give one with --learn, or put one in %s", kind, scenario.HintsFile)
	case !l.isWanted(kind):
		return "the filters select no spec of its kind"
	case len(l.bases(kind)) == 0:
		first := l.samplesOf(kind)[0]
		return fmt.Sprintf("no %s came to rest; correct its manifest, or give its $VARIABLES under `variables` in %s. %s: %v",
			kind, scenario.HintsFile, first.manifests[0].position, first.err)
	default:
		return ""
	}
}

// giveUp gives the reason why a field is not learned, and what would help.
func (t *task) giveUp(err error) {
	if failsAs(err, verdict.NotEmulated) {
		t.Reason = fmt.Sprintf("%v; no hint helps, but another stand-in may, with --aws=endpoint", err)
		return
	}
	t.Reason = fmt.Sprintf("%v; give two or three values as `values: {%s.%s: [A, B, C]}` in %s, or a manifest that has the field",
		err, t.Kind, t.Name, scenario.HintsFile)
}

// failsAs reports whether err is a failure in one of some ways.
func failsAs(err error, ways ...verdict.Fails) bool {
	failure, classified := errors.AsType[*verdict.Failure](err)
	return classified && slices.Contains(ways, failure.Fails)
}

// isControllers reports whether err is a failure of the controller's with the resource itself, and not with a fixture.
func isControllers(err error) bool {
	failure, classified := errors.AsType[*verdict.Failure](err)
	return classified && failure.Party == verdict.Controller && failure.Fails != verdict.NoFixture
}
