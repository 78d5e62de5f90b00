// Package engine runs trials. It knows ACK's conventions, and no AWS service.
//
// A Trial creates resources, lets their reconciles through the barrier, and keeps the timeline. Whatever it set out
// to see, it ends by judging the whole life of each Resource. Package step has what a spec can do in a trial, and
// package schedule runs the trials of many specs.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Config is the environment in which specs run.
type Config struct {
	// Prefix starts the name of every resource.
	Prefix    string
	Cluster   *kube.Cluster
	Namespace string
	// RetainingNamespace is a second one that the controller watches. Its deletion policy is retain.
	RetainingNamespace string
	Kinds              ack.Kinds
	Gates              gates.Gates
	// Runtime is the version of ACK's runtime in the controller, or empty if that is not known.
	Runtime string

	Service cloud.Service
	Gateway *gateway.Gateway
	Proxy   *barrier.Proxy
	// Backends are those behind the gateway, of which there is at least one. The first takes the scenarios that name no other.
	Backends []Backend

	Defects  *verdict.Defects
	Parallel int
	Seed     int64
	// Isolate gives every check a fresh resource, where otherwise those of a scenario share two.
	Isolate bool
	// Workers is how many resources of a kind the controller reconciles at once, or 0 if that is not known.
	Workers int
	// Wait is the deadline of each wait for the controller, or for AWS to come back.
	Wait time.Duration
	// Lag is how long a read may go on showing the state from before a write.
	Lag time.Duration

	// Resync is the controller's longest resync period, or 0 if that is not known.
	Resync time.Duration

	// The rest are optional, and are called from any goroutine.

	// Diagnose is asked before the controller is blamed for a time-out. It returns nil if all is well.
	Diagnose func(context.Context) error
	// Fail is told of each fault of the environment, and should end the run.
	Fail func(error)
	// Panics must be told of the controller's.
	Panics *Panics
	// Differences starts to follow what the controller's log says of KIND/NAME. It is health.Logbook's method of that name.
	Differences func(resource string) func(ctx context.Context, generation int64) ([]string, error)
	// Healthy ends when the environment has failed, and every wait then ends with it.
	Healthy context.Context
	// OnStatus is called whenever the controller has written a status.
	OnStatus func()
	// OnResult is called as each spec ends.
	OnResult func(report.Spec)
}

// Engine runs trials on one back end. For and Instead give those for the others.
type Engine struct {
	*shared
	Backend Backend
	network map[string]string
	// once has a function for each key that Once has been given.
	once *sync.Map
	// isSecond means that its trials repeat another's, and have the back end's name after their ids.
	isSecond bool
	// The lock of shared guards the fixtures.
	fixtures map[*scenario.Fixture]*fixture
}

// shared is what the engines of all back ends have in common.
type shared struct {
	Config
	aws    *wire.Client
	serial atomic.Int64
	// first and second have the engines by the name of their back end.
	first, second map[string]*Engine

	// mu guards the rest.
	mu         sync.Mutex
	records    []report.Trial
	strays     gateway.Calls
	straysOnce sync.Once
}

// New returns the first back end's engine, with no trials yet.
func New(config Config) *Engine {
	if config.Diagnose == nil {
		config.Diagnose = func(context.Context) error { return nil }
	}
	if config.Fail == nil {
		config.Fail = func(error) {}
	}
	config.Panics, config.Healthy = cmp.Or(config.Panics, &Panics{}), cmp.Or(config.Healthy, context.Background())
	if config.Differences == nil {
		config.Differences = func(string) func(context.Context, int64) ([]string, error) {
			return func(context.Context, int64) ([]string, error) {
				return nil, errors.New("it needs --controller-log-level=info or debug")
			}
		}
	}
	if config.OnStatus == nil {
		config.OnStatus = func() {}
	}
	if config.OnResult == nil {
		config.OnResult = func(report.Spec) {}
	}
	all := &shared{Config: config, aws: config.Service.NewClient(config.Gateway.Config()), first: map[string]*Engine{}, second: map[string]*Engine{}}
	once := &sync.Map{}
	for _, backend := range config.Backends {
		all.first[backend.Name], all.second[backend.Name] = all.newEngine(backend, once), all.newEngine(backend, &sync.Map{})
		all.second[backend.Name].isSecond = true
	}
	return all.first[config.Backends[0].Name]
}

// NewName returns a name that no other resource of the run has.
func (e *Engine) NewName() string { return e.nameOf(e.serial.Add(1)) }

func (e *Engine) nameOf(serial int64) string { return fmt.Sprintf("%s-%d", e.Prefix, serial) }

// Deadline bounds one wait. It also ends the wait when the environment fails.
func (e *Engine) Deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return e.deadlineIn(ctx, e.Wait)
}

func (e *Engine) deadlineIn(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	detach := context.AfterFunc(e.Healthy, cancel)
	return ctx, func() {
		detach()
		cancel()
	}
}

// Once returns what compute gave for the first caller with the key. It is for what trials share, such as a clean run.
func Once[Key comparable, Value any](e *Engine, key Key, compute func() Value) Value {
	stored, _ := e.once.LoadOrStore(key, sync.OnceValue(compute))
	return stored.(func() Value)()
}

// Explain makes a failure of an error, after asking whether the environment is behind it.
// A failure of the environment ends the run, since every other trial would fail of it too.
func (e *Engine) Explain(ctx context.Context, err error) *verdict.Failure {
	failure, classified := errors.AsType[*verdict.Failure](err)
	if !classified {
		failure = verdict.Failf(verdict.Broken, "%w", err)
	}
	diagnosis := context.Cause(e.Healthy)
	mayBeEnvironment := !classified || failure.TimedOut || failure.Fails == verdict.NoReconcile
	if diagnosis == nil && ctx.Err() == nil && mayBeEnvironment {
		diagnosis = e.Diagnose(ctx)
	}
	switch {
	case ctx.Err() != nil:
		failure = verdict.Failf(verdict.Stopped, "stopped, because the run ended: %w", context.Cause(ctx))
	case diagnosis != nil:
		failure = verdict.Failf(verdict.Broken, "%w", diagnosis)
		e.Fail(diagnosis)
	// A stand-in that only gives a second opinion may deny what the scenario's own allows, and that leaves the run sound.
	case failure.Fails == verdict.Broken && !e.isSecond:
		e.Fail(failure.Unwrap())
	}
	return failure
}
