package learn

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/learn/probe"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Input says what to learn, and from what.
type Input struct {
	*manifest.Set
	// Only, if set, has the kinds to learn, each with its fields. Stored are then the scenarios that the controller has already.
	Only   map[string][]string
	Stored []*scenario.Scenario
}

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
	// Remedy is the end of that, if it says what would help.
	Reason, Remedy string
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
	// Examples are for the lifecycle specs of the kinds that come to rest, and have no field with a scenario.
	Examples []Field
	// Notices say which manifests were of no use through no fault of the controller's.
	Notices []string
	// IsPartial means that only some fields were to be learned, and that Fields has no others.
	IsPartial bool
}

// Files returns the scenarios by name.
func (r Result) Files() map[string][]byte {
	files := map[string][]byte{}
	for _, field := range slices.Concat(r.Fields, r.Faults, r.Examples) {
		if field.File != nil {
			files[field.Scenario] = field.File
		}
	}
	return files
}

type learner struct {
	*Input
	opts Options
	lab  *lab.Lab
	// before and after are the learners on the stand-ins that have their turn before and after this one's. Either may be nil.
	before, after *learner
	// tasks are by kind.
	tasks map[string][]*task

	// running has room for as many tasks as may run side by side.
	running chan struct{}
	ended   atomic.Int64
}

// task is one field on its way to a scenario.
type task struct {
	Field
	probed probe.Result
	// isHelper means that the field is only probed, to give the others an unrelated edit.
	isHelper bool
	// isSettled means that an earlier stand-in has given the field its scenario, and isUnserved that this one cannot.
	isSettled, isUnserved bool
	// faults are the failing scenarios that were found on the way, besides the field's own.
	faults []Field
}

// Learn runs the experiments. The store gets the fields that moto leaves. If ctx ends, the fields that are left are not learned.
func (in *Input) Learn(ctx context.Context, opts Options) Result {
	opts.Engine.Kinds = in.Kinds
	first := engine.New(opts.Engine)
	learners := []*learner{in.newLearner(opts, first, nil)}
	if store := first.On(cloud.Store); first.Backend.Name == cloud.Moto && store != first {
		learners = append(learners, in.newLearner(opts, store, learners[0]))
	}
	for _, l := range learners {
		defer l.lab.ReleaseFixtures(ctx)
		l.learnKinds(ctx)
	}

	result := Result{Notices: in.Notices, IsPartial: in.Only != nil}
	for _, kind := range slices.Sorted(maps.Keys(in.Kinds)) {
		for _, t := range learners[len(learners)-1].tasks[kind] {
			if !t.isHelper {
				result.Fields, result.Faults = append(result.Fields, t.Field), append(result.Faults, t.faults...)
			}
		}
		for _, l := range learners {
			result.Faults = append(result.Faults, l.proveManifests(ctx, kind)...)
		}
		hasScenario := in.isStored(kind) || slices.ContainsFunc(result.Fields, func(f Field) bool { return f.Kind == kind && f.File != nil })
		if i := slices.IndexFunc(learners, func(l *learner) bool { return len(l.lab.Bases(kind)) > 0 }); i >= 0 && !hasScenario && learners[i].isWanted(kind) {
			result.Examples = append(result.Examples, learners[i].example(kind))
		}
	}
	for _, l := range learners {
		result.Notices = slices.Concat(result.Notices, l.lab.ManifestNotices())
	}
	if result.IsPartial {
		result.Notices = nil // They were given when the rest was learned.
	}
	return result
}

// newLearner returns one that has its turn after another, which may be nil.
func (in *Input) newLearner(opts Options, e *engine.Engine, before *learner) *learner {
	l := &learner{Input: in, opts: opts, before: before, tasks: map[string][]*task{}, running: make(chan struct{}, e.Parallel)}
	var earlier *lab.Lab
	if before != nil {
		before.after, earlier = l, before.lab
	}
	l.lab = lab.New(in.Set, e, earlier, opts.Progress)
	return l
}

func (l *learner) learnKinds(ctx context.Context) {
	kinds := slices.Sorted(maps.Keys(l.Kinds))
	for _, kind := range kinds {
		l.tasks[kind] = l.tasksOf(kind)
	}
	if l.before == nil || slices.ContainsFunc(kinds, l.isLeftOver) {
		l.lab.TryManifests(ctx)
	}
	xslices.InParallel(xslices.Unlimited, kinds, func(kind string) {
		if l.before == nil || l.isLeftOver(kind) {
			l.learnFields(ctx, kind, l.tasks[kind])
		}
	})
}

// isLeftOver reports whether the stand-in before has left anything of a kind to learn.
func (l *learner) isLeftOver(kind string) bool {
	isOpen := func(t *task) bool { return !t.isSettled }
	return l.HasKind(kind) && l.isWanted(kind) && (len(l.before.lab.Bases(kind)) == 0 || slices.ContainsFunc(l.tasks[kind], isOpen))
}

// learnFields probes all of a kind's fields before it proves any, since a proof takes its unrelated edit from another field.
func (l *learner) learnFields(ctx context.Context, kind string, tasks []*task) {
	open := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return t.isSettled })
	if reason, remedy := l.whyKindIsLeftOut(kind); reason != "" {
		for _, t := range open {
			t.explain(reason, remedy)
			t.Unselected = l.HasKind(kind) && !l.isWanted(kind)
			t.isUnserved = len(l.lab.SamplesOf(kind)) > 0 && verdict.FailsAs(l.lab.SamplesOf(kind)[0].Err, verdict.NotEmulated)
			l.chooseReason(t)
		}
		return
	}
	// Tags that are settled are probed again, since they make the best unrelated edit.
	probed := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool {
		return t.isSettled && (t.File == nil && !t.isHelper || !model.MentionsTags(t.Name) || len(open) == 0)
	})
	l.runTasks(probed, func(t *task) { l.findProposals(ctx, t) })
	if l.before == nil || len(open) == len(tasks) {
		keepRefusedEdit(open)
	}
	l.runTasks(open, func(t *task) {
		l.chooseScenario(ctx, t, tasks)
		l.provePanic(ctx, t)
		l.ended.Add(1)
		if l.chooseReason(t); t.File != nil || l.after == nil {
			l.opts.OnField(t.Field)
		}
	})
}

func (l *learner) findProposals(ctx context.Context, t *task) {
	var err error
	if t.probed, err = probe.Search(ctx, l.lab, l.lab.Source.Field(t.Kind, t.Name)); err != nil {
		l.giveUp(t, err)
	}
}

// chooseReason keeps what the stand-in before said of a field, if this one has only said that it cannot serve it.
func (l *learner) chooseReason(t *task) {
	if l.before == nil || t.File != nil || !t.isUnserved {
		return
	}
	for _, earlier := range l.before.tasks[t.Kind] {
		if earlier.Name == t.Name && !earlier.isUnserved {
			t.Reason, t.Remedy = earlier.Reason, earlier.Remedy
		}
	}
}

// runTasks keeps the tasks of all kinds together within the engine's limit.
func (l *learner) runTasks(tasks []*task, do func(*task)) {
	xslices.InParallel(xslices.Unlimited, tasks, func(t *task) {
		l.running <- struct{}{}
		defer func() { <-l.running }()
		l.opts.Progress(fmt.Sprintf("%d fields done on %s; trying %s", l.ended.Load(), l.lab.Engine.Backend.Name, t.Scenario))
		do(t)
	})
}

// ScenarioNames lists the scenarios of fields that learning may give.
func (in *Input) ScenarioNames() (names []string) {
	for _, kind := range in.kindsWithManifests() {
		for _, field := range in.Kinds[kind].MutableFields() {
			if in.isAsked(kind, field) {
				names = append(names, proposal.ScenarioName(kind, field))
			}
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
	return slices.DeleteFunc(slices.Sorted(maps.Keys(in.Kinds)), func(kind string) bool { return !in.HasKind(kind) || in.Only != nil && in.Only[kind] == nil })
}

func (in *Input) isStored(kind string) bool {
	return slices.ContainsFunc(in.Stored, func(s *scenario.Scenario) bool { return s.Resource.Kind == kind })
}

// isAsked reports whether a field is to be learned. One whose scenario's name is taken cannot be.
func (in *Input) isAsked(kind, field string) bool {
	isTaken := slices.ContainsFunc(in.Stored, func(s *scenario.Scenario) bool {
		return strings.HasPrefix(s.Name+"/", proposal.ScenarioName(kind, field)+"/")
	})
	return in.Only == nil || slices.Contains(in.Only[kind], field) && !isTaken
}

// tasksOf returns a task for each of a kind's mutable fields. One that the hints skip, or that has its scenario, is settled already.
func (l *learner) tasksOf(kind string) []*task {
	var tasks []*task
	for i, field := range l.Kinds[kind].MutableFields() {
		t := &task{Field: Field{Kind: kind, Name: field, Scenario: proposal.ScenarioName(kind, field)}}
		if !l.isAsked(kind, field) {
			t.isHelper, t.isSettled = true, true
		} else if reason, skipped := l.Hints.Skip[kind+"."+field]; skipped {
			t.Reason, t.isSettled = "the hints skip it: "+reason, true
			if l.before == nil && l.isWanted(kind) {
				l.opts.OnField(t.Field)
			}
		}
		if l.before != nil {
			earlier := l.before.tasks[kind][i]
			t.Field, t.faults, t.isSettled = earlier.Field, earlier.faults, t.isSettled || earlier.File != nil
		}
		tasks = append(tasks, t)
	}
	return tasks
}

func (l *learner) isWanted(kind string) bool {
	wantsField := slices.ContainsFunc(l.Kinds[kind].MutableFields(), func(field string) bool { return l.opts.Wanted(proposal.ScenarioName(kind, field)) })
	return (l.Only == nil || l.Only[kind] != nil) && (wantsField || slices.ContainsFunc(l.faultNames(kind), l.opts.Wanted))
}

// whyKindIsLeftOut returns "" if the kind's fields can be probed.
func (l *learner) whyKindIsLeftOut(kind string) (reason, remedy string) {
	switch {
	case !l.HasKind(kind):
		return "there is no manifest of a " + kind, "give one with --learn, or put one in " + scenario.HintsFile
	case !l.isWanted(kind):
		return "the filters select no spec of its kind", ""
	case len(l.lab.Bases(kind)) == 0:
		first := l.lab.SamplesOf(kind)[0]
		return fmt.Sprintf("no %s came to rest. %s: %v", kind, first.Manifests[0].Position, first.Err), l.manifestAdvice(first)
	default:
		return "", ""
	}
}

// keepRefusedEdit gives one field a proposal if every update of a kind was refused. So many values cannot all be at fault.
func keepRefusedEdit(tasks []*task) {
	if slices.ContainsFunc(tasks, func(t *task) bool { return len(t.probed.Proposals) > 0 }) {
		return
	}
	if i := slices.IndexFunc(tasks, func(t *task) bool { return t.probed.Refused != nil }); i >= 0 {
		tasks[i].probed.Proposals = []*proposal.Proposal{tasks[i].probed.Refused}
	}
}
