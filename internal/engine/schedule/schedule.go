// Package schedule runs specs: it orders them, shares resources and fixtures among them, and gives each its result.
package schedule

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Run is the specs of one run, under way or ended.
type Run struct {
	Engine  *engine.Engine
	running sync.WaitGroup
	order   []string
	results map[string]*specResult
	// isNew has the names of the scenarios that this run has learned.
	isNew map[string]bool

	mu        sync.Mutex
	undeleted map[*scenario.Scenario]*undeleted
}

// specResult has a spec's result once done has closed.
type specResult struct {
	done chan struct{}
	spec report.Spec
}

// task is a script that some specs need. It has the script's result once done has closed.
type task struct {
	*Script
	// listedAs are the spec ids under which the known defects may list its failure.
	listedAs []string
	// spec is the id of the spec that it belongs to, or else of one whose control it is.
	spec string

	done    chan struct{}
	started bool
	took    time.Duration
	failure *verdict.Failure
	// trials are the ids of the evidence. The first is the trial that gave the result.
	trials []string
	// leaves are the paths in the spec that the trials have tested.
	leaves []string
	// caseFailures are those of a script that runs cases, or that has failed in two ways.
	caseFailures []*verdict.Failure
	// failedCases has the ids of those cases. If onlyCases is set, the others do not run.
	failedCases, onlyCases []string
	// engine is the one that gave the result.
	engine *engine.Engine
}

func (t *task) failures() []*verdict.Failure {
	if t.failure == nil {
		return t.caseFailures
	}
	return append([]*verdict.Failure{t.failure}, t.caseFailures...)
}

// taskList has one task for each script, in the order in which the specs first need them.
type taskList struct {
	all      []*task
	byScript map[*Script]*task
}

// addSpec returns the tasks of a spec's own scripts, and that of its control, which may be nil.
func (l *taskList) addSpec(spec Spec) (own []*task, control *task) {
	for _, script := range spec.Scripts {
		t := l.add(script, spec.ID)
		t.spec = spec.ID
		own = append(own, t)
	}
	if spec.Control != nil {
		control = l.add(spec.Control, spec.controlID())
		control.spec = cmp.Or(control.spec, spec.ID)
	}
	return own, control
}

func (l *taskList) add(script *Script, listedAs string) *task {
	t := l.byScript[script]
	if t == nil {
		t = &task{Script: script, done: make(chan struct{})}
		l.byScript[script] = t
		l.all = append(l.all, t)
	}
	t.listedAs = append(t.listedAs, listedAs)
	return t
}

// Start runs specs in the seed's order. When ctx ends, those in flight fail at once and the rest are skipped.
func Start(ctx context.Context, e *engine.Engine, specs []Spec) *Run {
	r := &Run{Engine: e, results: map[string]*specResult{}, isNew: map[string]bool{}, undeleted: map[*scenario.Scenario]*undeleted{}}
	tasks := taskList{byScript: map[*Script]*task{}}
	for _, spec := range shuffle(specs, e.Seed) {
		r.isNew[spec.Scenario] = spec.IsNew
		if reason := skipReason(e, spec); reason != "" {
			r.collect(spec.ID, func() report.Spec { return spec.Unstarted(reason) })
			continue
		}
		own, control := tasks.addSpec(spec)
		r.collect(spec.ID, func() report.Spec { return r.awaitVerdict(spec, own, control) })
	}
	r.startWorkers(ctx, jobsOf(tasks.all, e.Isolate))
	return r
}

// collect waits in the background for a spec's result, and then hands it to OnResult and Await.
func (r *Run) collect(id string, await func() report.Spec) {
	result := &specResult{done: make(chan struct{})}
	r.order = append(r.order, id)
	r.results[id] = result
	r.running.Go(func() {
		result.spec = await()
		r.Engine.OnResult(result.spec)
		close(result.done)
	})
}

// shuffle keeps each scenario's specs together, so that its own fixtures use the quotas for only a short time.
func shuffle(specs []Spec, seed int64) []Spec {
	shuffled := slices.Clone(specs)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	group := func(spec Spec) string { return cmp.Or(spec.Scenario, spec.ID) }
	ranks := map[string]uint64{}
	for _, spec := range shuffled {
		if ranks[group(spec)] = random.Uint64(); spec.Early {
			ranks[group(spec)] = 0
		}
	}
	slices.SortStableFunc(shuffled, func(a, b Spec) int { return cmp.Compare(ranks[group(a)], ranks[group(b)]) })
	return shuffled
}

// jobsOf groups the tasks that must run one after another: those of a sequence, and those that exclude one another.
func jobsOf(tasks []*task, isolate bool) [][]*task {
	var jobs [][]*task
	indexes := map[string]int{}
	for _, t := range tasks {
		key := cmp.Or(t.exclusive(), t.Sequence, t.ID)
		if isolate {
			key = cmp.Or(t.exclusive(), t.ID)
		}
		if _, known := indexes[key]; !known {
			indexes[key] = len(jobs)
			jobs = append(jobs, nil)
		}
		jobs[indexes[key]] = append(jobs[indexes[key]], t)
	}
	for _, job := range jobs {
		slices.SortStableFunc(job, func(a, b *task) int { return cmp.Compare(a.Place, b.Place) })
	}
	return jobs
}

// startWorkers keeps the fixtures of every job before any runs, so that none is deleted while a later job needs it.
func (r *Run) startWorkers(ctx context.Context, jobs [][]*task) {
	queue := make(chan func(), len(jobs))
	for _, job := range jobs {
		// The tasks of a job have one scenario.
		release := func(context.Context) {}
		if s := job[0].Scenario; s != nil {
			release = r.Engine.For(s).KeepOnBoth(s.Fixtures...)
		}
		queue <- func() {
			r.runJob(ctx, job)
			release(ctx)
		}
	}
	close(queue)
	for range r.Engine.Parallel {
		r.running.Go(func() {
			for run := range queue {
				run()
			}
		})
	}
}

// Order lists the ids of the specs in the order in which they start.
func (r *Run) Order() []string { return r.order }

// Await returns the result of one of the specs that Start was given.
func (r *Run) Await(id string) report.Spec {
	<-r.results[id].done
	return r.results[id].spec
}

// awaitVerdict waits for a spec's own scripts, and for its control, which may be nil.
func (r *Run) awaitVerdict(spec Spec, own []*task, control *task) report.Spec {
	result := spec.Unstarted("")
	var failures []*verdict.Failure
	for _, t := range own {
		<-t.done
		result.Trials = append(result.Trials, t.trials...)
		result.Seconds += report.Seconds(t.took)
		failures, result.Leaves = append(failures, t.failures()...), append(result.Leaves, t.leaves...)
	}
	if !own[0].started {
		return spec.Unstarted(report.NotReached)
	}

	result.StandIn = own[0].engine.Backend.Name

	// A spec with no verdict of its own has no use for a control.
	lacksVerdict := slices.ContainsFunc(failures, func(f *verdict.Failure) bool { return !f.Fails.IsVerdict() })
	var ofControl []*verdict.Failure
	if control != nil && !lacksVerdict {
		<-control.done
		ofControl = control.failures()
		if control.started {
			result.Control = control.trials[0]
			// Such a control is a check of the scenario's that has no spec of its own.
			if spec.ControlListedAs == "" && spec.Scenario != "" && len(ofControl) == 0 {
				result.Leaves = append(result.Leaves, control.leaves...)
			}
		}
	}
	if first := cmp.Or(slices.Concat(failures, ofControl)...); first != nil && spec.Scripts[0].hasNothingToTest(first) {
		return spec.Unstarted(first.Text())
	}
	result.Leaves = slices.Compact(slices.Sorted(slices.Values(result.Leaves)))
	r.Engine.Defects.Judge(&result, spec.judging(failures, ofControl))
	return result
}

// hasNothingToTest reports whether a failure only says that, or that no stand-in serves a value of the tester's making. Nobody could mend either.
func (s *Script) hasNothingToTest(f *verdict.Failure) bool {
	return f.Fails == verdict.NotRun || s.IsMadeUp && f.Party == verdict.StandIn
}
