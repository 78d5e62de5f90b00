package drift

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

type specResult struct {
	done chan struct{}
	spec report.Spec
}

// task is a script that some specs need, and in the end its result.
type task struct {
	*Script
	// listedAs are the spec ids under which the known defects may list its failure.
	listedAs []string
	// spec is the id of the spec that it belongs to, or else of one whose control it is.
	spec string

	done    chan struct{}
	started bool
	took    time.Duration
	failure *Failure
	// trials are the ids of the evidence. The first is the trial that gave the result.
	trials []string
	// onlyInSequence means that the script failed after others on one resource, and passed on a fresh one.
	onlyInSequence bool
}

// Start runs specs in the seed's order. When ctx ends, those in flight fail at once and the rest are skipped.
func Start(ctx context.Context, config Config, specs []Spec) *Engine {
	e := New(config)
	var tasks []*task
	byScript := map[*Script]*task{}
	need := func(script *Script, listedAs string) *task {
		if byScript[script] == nil {
			byScript[script] = &task{Script: script, done: make(chan struct{})}
			tasks = append(tasks, byScript[script])
		}
		byScript[script].listedAs = append(byScript[script].listedAs, listedAs)
		return byScript[script]
	}
	for _, spec := range shuffle(specs, config.Seed) {
		result := &specResult{done: make(chan struct{}), spec: spec.Unstarted(e.skipReason(spec))}
		e.order, e.results[spec.ID] = append(e.order, spec.ID), result
		var own []*task
		var control *task
		if result.spec.Reason == "" {
			for _, script := range spec.Scripts {
				own = append(own, need(script, spec.ID))
				byScript[script].spec = spec.ID
			}
			if spec.Control != nil {
				control = need(spec.Control, cmp.Or(spec.ControlListedAs, spec.ID))
				control.spec = cmp.Or(control.spec, spec.ID)
			}
		}
		e.running.Go(func() {
			if own != nil {
				result.spec = e.awaitVerdict(spec, own, control)
			}
			e.OnResult(result.spec)
			close(result.done)
		})
	}
	e.startWorkers(ctx, jobsOf(tasks, config.Isolate))
	return e
}

// shuffle keeps each scenario's specs together, so that its own fixtures use the quotas for only a short time.
func shuffle(specs []Spec, seed int64) []Spec {
	shuffled := slices.Clone(specs)
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	group := func(spec Spec) string { return cmp.Or(spec.Scenario, spec.ID) }
	ranks := map[string]uint64{}
	for _, spec := range shuffled {
		ranks[group(spec)] = random.Uint64()
	}
	slices.SortStableFunc(shuffled, func(a, b Spec) int { return cmp.Compare(ranks[group(a)], ranks[group(b)]) })
	return shuffled
}

// jobsOf groups the tasks that must run one after another: those of a sequence, and those that exclude one another.
func jobsOf(tasks []*task, isolate bool) [][]*task {
	var jobs [][]*task
	indexes := map[string]int{}
	for _, t := range tasks {
		key := cmp.Or(t.exclusive, t.sequence, t.ID)
		if isolate {
			key = cmp.Or(t.exclusive, t.ID)
		}
		if _, known := indexes[key]; !known {
			indexes[key], jobs = len(jobs), append(jobs, nil)
		}
		jobs[indexes[key]] = append(jobs[indexes[key]], t)
	}
	for _, job := range jobs {
		slices.SortFunc(job, func(a, b *task) int { return cmp.Compare(a.place, b.place) })
	}
	return jobs
}

func (e *Engine) startWorkers(ctx context.Context, jobs [][]*task) {
	queue := make(chan func(), len(jobs))
	for _, job := range jobs {
		var fixtures []*scenario.Fixture
		for _, t := range job {
			fixtures = append(fixtures, t.Uses.Fixtures...)
		}
		release := e.reserve(fixtures)
		queue <- func() {
			e.runJob(ctx, job)
			release(ctx)
		}
	}
	close(queue)
	for range e.Parallel {
		e.running.Go(func() {
			for run := range queue {
				run()
			}
		})
	}
}

// Order lists the ids of the specs in the order in which they start.
func (e *Engine) Order() []string { return e.order }

// Await returns the result of one of the specs that Start was given.
func (e *Engine) Await(id string) report.Spec {
	<-e.results[id].done
	return e.results[id].spec
}

// awaitVerdict waits for a spec's own scripts, and for its control, which may be nil.
func (e *Engine) awaitVerdict(spec Spec, own []*task, control *task) report.Spec {
	result := spec.Unstarted("")
	var ownFailure, controlFailure *Failure
	for i, t := range own {
		<-t.done
		if i == 0 && !t.started {
			return spec.Unstarted("the run ended before this spec started")
		}
		result.Trials = append(result.Trials, t.trials...)
		result.Seconds += report.Seconds(t.took)
		// A failure that is listed must not hide one that is not.
		if t.failure != nil && (ownFailure == nil || e.Defects.explain(spec.ID, ownFailure) != nil && e.Defects.explain(spec.ID, t.failure) == nil) {
			ownFailure, result.OnlyInSequence = t.failure, t.onlyInSequence
		}
	}
	// A spec with no verdict of its own has no use for a control.
	if control != nil && (ownFailure == nil || ownFailure.Kind.listable()) {
		<-control.done
		controlFailure = control.failure
		result.OnlyInSequence = result.OnlyInSequence || control.onlyInSequence
		if control.started {
			result.Control = control.trials[0]
		}
	}
	e.Defects.judge(spec, ownFailure, controlFailure).fillIn(&result)
	return result
}
