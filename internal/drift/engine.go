// Package drift proves what a controller does about drift. It knows ACK's conventions, and no AWS service.
//
// A spec plays scripts, each on a fresh custom resource: a Trial. The trial holds the controller's
// AWS calls about that resource at the gateway, and lets them through one reconcile at a time.
package drift

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/kube"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// MaxParallel keeps a shared load balancer within its 50 listeners.
const MaxParallel = 32

// Config is the environment in which specs run.
type Config struct {
	// Prefix starts the name of every resource.
	Prefix    string
	Cluster   *kube.Cluster
	Namespace string
	Kinds     map[string]scenario.Kind
	Gates     gates.Gates

	Service   cloud.Service
	Gateway   *gateway.Gateway
	Network   cloud.Network
	DataPlane cloud.DataPlane // nil if there is none
	// Disposable says that what is left in AWS goes with the run, at no cost.
	Disposable bool

	Defects  *Defects
	Parallel int
	Seed     int64
	// Wait is the deadline of each wait for the controller.
	Wait time.Duration
	// Patience is how long a read may go on showing the state from before a write.
	Patience time.Duration

	// OnStatus, if set, is called whenever the controller has given a new resource a status.
	OnStatus func()
	// OnResult, if set, is called as each spec ends, from any goroutine.
	OnResult func(report.Spec)
}

// Engine runs specs.
type Engine struct {
	Config
	aws     cloud.Client
	network map[string]string
	// roomy means that all trials fit the quotas at once, so their resources can wait for teardown.
	roomy   bool
	serial  atomic.Int64
	running sync.WaitGroup
	results map[string]*result

	mu       sync.Mutex
	scripts  map[*Script]func() *Trial
	fixtures map[*scenario.Fixture]func() *Trial
	trials   []*Trial
}

type result struct {
	done chan struct{}
	spec report.Spec
}

// Start runs specs in the seed's order. When ctx ends, those in flight fail at once and the rest are skipped.
func Start(ctx context.Context, config Config, specs []Spec) *Engine {
	e := &Engine{
		Config:   config,
		aws:      config.Service.NewClient(config.Gateway.Config()),
		network:  scenario.NetworkVariables(config.Network),
		roomy:    config.Disposable && countScripts(specs) <= MaxParallel,
		results:  map[string]*result{},
		scripts:  map[*Script]func() *Trial{},
		fixtures: map[*scenario.Fixture]func() *Trial{},
	}
	queue := make(chan Spec, len(specs))
	for _, i := range rand.New(rand.NewPCG(uint64(config.Seed), 0)).Perm(len(specs)) {
		e.results[specs[i].ID] = &result{done: make(chan struct{})}
		queue <- specs[i]
	}
	close(queue)
	for range config.Parallel {
		e.running.Go(func() {
			for spec := range queue {
				result := e.results[spec.ID]
				if result.spec = e.run(ctx, spec); e.OnResult != nil {
					e.OnResult(result.spec)
				}
				close(result.done)
			}
		})
	}
	return e
}

func countScripts(specs []Spec) (n int) {
	for _, spec := range specs {
		if n += len(spec.Scripts); spec.Control != nil {
			n++
		}
	}
	return n
}

// Await returns the result of one of the specs that Start was given.
func (e *Engine) Await(id string) report.Spec {
	<-e.results[id].done
	return e.results[id].spec
}

// Trials waits for every spec, and returns the evidence.
func (e *Engine) Trials() []report.Trial {
	e.running.Wait()
	var trials []report.Trial
	for _, t := range e.trials {
		trials = append(trials, t.record)
	}
	slices.SortStableFunc(trials, func(a, b report.Trial) int { return cmp.Compare(a.ID, b.ID) })
	return trials
}

func (e *Engine) run(ctx context.Context, spec Spec) report.Spec {
	result := spec.Unstarted(e.skipReason(spec))
	if result.Reason == "" && ctx.Err() != nil {
		result.Reason = "the run ended before this spec started"
	}
	if result.Reason != "" {
		return result
	}

	start := time.Now()
	var own, control *failure
	for _, script := range spec.Scripts {
		t := e.play(ctx, script)
		result.Trials = append(append(result.Trials, script.ID), t.blame...)
		if own = t.failure; own != nil {
			break
		}
	}
	// Without a verdict of its own, a spec has no use for a second time-out.
	if spec.Control != nil && (own == nil || slices.Contains(Listable, own.way)) {
		result.Control, control = spec.Control.ID, e.play(ctx, spec.Control).failure
	}
	outcome, way, reason := e.Defects.judge(spec, own, control)
	result.Outcome, result.Fails, result.Reason = outcome, string(way), reason
	result.Seconds = report.Seconds(time.Since(start))
	return result
}

func (e *Engine) play(ctx context.Context, script *Script) *Trial {
	return once(e, e.scripts, script, func() *Trial {
		t := e.newTrial(ctx, script.ID, script.Scenario.Resource, script.Scenario.Fixtures)
		t.Field = t.Also(script.Scenario)
		script.Play(t)
		t.end()
		return t
	})
}

// fixture creates a fixture when it is first needed. Teardown deletes it.
func (e *Engine) fixture(ctx context.Context, f *scenario.Fixture) *Trial {
	return once(e, e.fixtures, f, func() *Trial {
		t := e.newTrial(ctx, "", f.Resource, f.Fixtures)
		t.record.ID = "fixture " + f.Name + " (" + t.name + ")"
		t.Create()
		t.finish()
		return t
	})
}

func once[Key comparable](e *Engine, memo map[Key]func() *Trial, key Key, play func() *Trial) *Trial {
	e.mu.Lock()
	if memo[key] == nil {
		memo[key] = sync.OnceValue(play)
	}
	get := memo[key]
	e.mu.Unlock()
	return get()
}
