package drift

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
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

	Service cloud.Service
	Gateway *gateway.Gateway
	Network cloud.Network
	// DataPlane is nil if the back end has none.
	DataPlane cloud.DataPlane

	// Scenarios are those that a script written in Go can name.
	Scenarios map[string]*scenario.Scenario
	Defects   *Defects
	Parallel  int
	Seed      int64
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
	// Healthy ends when the environment has failed, and every wait then ends with it.
	Healthy context.Context
	// OnStatus is called whenever the controller has written a status.
	OnStatus func()
	// OnResult is called as each spec ends.
	OnResult func(report.Spec)
}

// Engine runs trials.
type Engine struct {
	Config
	aws     *wire.Client
	network map[string]string
	serial  atomic.Int64
	// cleanRuns has a *cleanRun for each cleanKey.
	cleanRuns sync.Map

	running sync.WaitGroup
	order   []string
	results map[string]*specResult

	// mu guards the rest.
	mu         sync.Mutex
	fixtures   map[*scenario.Fixture]*fixture
	undeleted  map[*scenario.Scenario]*undeleted
	records    []report.Trial
	strays     []*gateway.Call
	straysOnce sync.Once
}

// New returns an engine that runs no specs of its own.
func New(config Config) *Engine {
	if config.Diagnose == nil {
		config.Diagnose = func(context.Context) error { return nil }
	}
	if config.Fail == nil {
		config.Fail = func(error) {}
	}
	if config.Panics == nil {
		config.Panics = &Panics{}
	}
	if config.Healthy == nil {
		config.Healthy = context.Background()
	}
	if config.OnStatus == nil {
		config.OnStatus = func() {}
	}
	if config.OnResult == nil {
		config.OnResult = func(report.Spec) {}
	}
	return &Engine{
		Config:    config,
		aws:       config.Service.NewClient(config.Gateway.Config()),
		network:   scenario.NetworkVariables(config.Network),
		results:   map[string]*specResult{},
		undeleted: map[*scenario.Scenario]*undeleted{},
		fixtures:  map[*scenario.Fixture]*fixture{},
	}
}

// NewName returns a name that no other resource of the run has.
func (e *Engine) NewName() string { return e.nameOf(e.serial.Add(1)) }

func (e *Engine) nameOf(serial int64) string { return fmt.Sprintf("%s-%d", e.Prefix, serial) }

// deadline bounds one wait. It also ends the wait when the environment fails.
func (e *Engine) deadline(ctx context.Context) (context.Context, context.CancelFunc) {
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

// annotationsTriggerReconciles reports whether a change of annotations brings a reconcile, as it does only with the gate on.
func (e *Engine) annotationsTriggerReconciles() bool { return e.Gates[gates.IgnoreFieldDrift] }
