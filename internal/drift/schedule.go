package drift

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

type result struct {
	done chan struct{}
	spec report.Spec
}

// scriptResult is what the specs that name a script need to know of its trial.
type scriptResult struct {
	failure        *Failure
	failedFixtures []string
}

// Start runs specs in the seed's order. When ctx ends, those in flight fail at once and the rest are skipped.
func Start(ctx context.Context, config Config, specs []Spec) *Engine {
	e := New(config)
	queue := make(chan func(), len(specs))
	for _, spec := range shuffle(specs, config.Seed) {
		result := &result{done: make(chan struct{})}
		e.order, e.results[spec.ID] = append(e.order, spec.ID), result
		release := e.reserve(spec.uses().Fixtures)
		queue <- func() {
			result.spec = e.runSpec(ctx, spec)
			e.OnResult(result.spec)
			close(result.done)
			release(ctx)
		}
	}
	close(queue)
	for range config.Parallel {
		e.running.Go(func() {
			for run := range queue {
				run()
			}
		})
	}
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

// Order lists the ids of the specs in the order in which they start.
func (e *Engine) Order() []string { return e.order }

// Await returns the result of one of the specs that Start was given.
func (e *Engine) Await(id string) report.Spec {
	<-e.results[id].done
	return e.results[id].spec
}

func (e *Engine) runSpec(ctx context.Context, spec Spec) report.Spec {
	result := spec.Unstarted(e.skipReason(spec))
	if result.Reason == "" && ctx.Err() != nil {
		result.Reason = "the run ended before this spec started"
	}
	if result.Reason != "" {
		return result
	}

	start := time.Now()
	var own, control *Failure
	for _, script := range spec.Scripts {
		ran := e.runOnce(ctx, script)
		result.Trials = append(append(result.Trials, script.ID), ran.failedFixtures...)
		own = ran.failure
		if own != nil {
			break
		}
	}
	// Without a verdict of its own, a spec has no use for a second time-out.
	if spec.Control != nil && (own == nil || own.Kind.listable()) {
		result.Control, control = spec.Control.ID, e.runOnce(ctx, spec.Control).failure
	}
	e.Defects.judge(spec, own, control).fillIn(&result)
	result.Seconds = report.Seconds(time.Since(start))
	return result
}

// runOnce runs a script, or waits for the spec that is running it already.
func (e *Engine) runOnce(ctx context.Context, script *Script) scriptResult {
	e.mu.Lock()
	if e.scripts[script] == nil {
		e.scripts[script] = sync.OnceValue(func() scriptResult {
			t := e.NewTrial(script.ID)
			defer t.Close(ctx)
			failure := t.conclude(ctx, t.run(ctx, script))
			return scriptResult{failure, t.failedFixtures}
		})
	}
	run := e.scripts[script]
	e.mu.Unlock()
	return run()
}
