package deployer

import (
	"context"
	"errors"
	"sync"

	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Controller is a deployed controller. It is watched until Close, and each failure goes to Plan.Fail.
type Controller struct {
	// Logbook has the lines of its logs that explain failures.
	Logbook *health.Logbook

	cluster *Cluster
	plan    Plan
	runner  runner
	monitor *health.Monitor
	running sync.WaitGroup
	// wasReady is set before Deploy returns.
	wasReady bool

	// healthy ends with the first failure of the controller or the cluster, which is its cause.
	healthy    context.Context
	markFailed context.CancelCauseFunc
	// Each of these failures is reported once, however many goroutines see it.
	reportPanic, reportFreeze sync.Once
	reportClusterFailure      func()

	stopWatchingCluster, stopProbing func()
}

func newController(cluster *Cluster, plan Plan) *Controller {
	d := &Controller{Logbook: &health.Logbook{}, cluster: cluster, plan: plan, stopProbing: func() {}}
	d.healthy, d.markFailed = context.WithCancelCause(context.Background())
	d.reportClusterFailure = sync.OnceFunc(func() { d.fail(context.Cause(cluster.healthy)) })
	return d
}

// Expect fails the run, and quotes the controller's log, unless met is called within Plan.ReadyTimeout.
// The diagnosis is "the controller runs, but it", and then what.
func (d *Controller) Expect(ctx context.Context, what string) (met func()) {
	ctx, met = context.WithCancel(ctx)
	d.running.Go(func() {
		diagnosis := health.Silence(ctx, d.Logbook, d.plan.ReadyTimeout, what)
		if diagnosis != nil {
			d.fail(diagnosis)
		}
	})
	return met
}

// Generation is that of the Deployment.
func (d *Controller) Generation() int64 { return d.monitor.Generation() }

// Instances lists each run of each of the controller's containers so far.
func (d *Controller) Instances() []report.Instance { return d.runner.instances() }

// Logs lists the files in the artifacts folder to which the controller and its cluster have written so far.
func (d *Controller) Logs() []string {
	var paths []string
	for _, instance := range d.Instances() {
		if instance.Lines > 0 {
			paths = append(paths, instance.Path)
		}
	}
	return append(paths, d.cluster.provider.logs()...)
}

// Close ends the watch, catches up with the logs until ctx ends, and stops a controller that is a process.
func (d *Controller) Close(ctx context.Context) error {
	ctx, cancel := d.cluster.WhileUp(ctx)
	defer cancel()
	d.stopProbing()
	err := d.monitor.Close(ctx)
	d.stopWatchingCluster()
	d.running.Wait()
	return errors.Join(err, d.runner.stop())
}
