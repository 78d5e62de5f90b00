package deployer

import (
	"cmp"
	"context"
	"time"

	"github.com/ackdrift/ackdrift/internal/cluster/controlplane"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	// clusterTimeout is for how long the API server or etcd may give no healthy answer. It leaves
	// time to delete a kind cluster, and still end the run within 25 s.
	clusterTimeout = 15 * time.Second
	// minFreezeTimeout keeps a tiny wait time-out from taking a busy controller for a frozen one.
	minFreezeTimeout = 5 * time.Second
)

// Diagnose is for a caller whose wait has timed out, or whose request has failed, before it blames
// the controller. It probes the API server, etcd and the controller, and returns nil once all have
// answered. Otherwise it returns the diagnosis, of which Plan.Fail has been told by then. That takes
// at most about 15 s for the cluster, and Plan.WaitTimeout for the controller. A controller that has
// only just come back from a silence of nearly a whole Plan.WaitTimeout gets a diagnosis too.
//
// When ctx ends it returns what is known so far, so ctx must not be that of the wait. It is safe for
// concurrent use.
func (d *Controller) Diagnose(ctx context.Context) error {
	ctx, cancel := endingWith(ctx, d.healthy)
	defer cancel()
	d.cluster.heartbeat.Confirm(ctx, cmp.Or(d.plan.WaitTimeout, clusterTimeout))
	if d.cluster.healthy.Err() != nil {
		d.reportClusterFailure()
	}
	return context.Cause(d.healthy)
}

// Works reports whether the controller can be expected to reconcile. One that has had a diagnosis
// may still do so, as after a panic that it recovered from, so it is asked.
func (d *Controller) Works(ctx context.Context) bool {
	if !d.wasReady || d.cluster.healthy.Err() != nil {
		return false
	}
	if d.healthy.Err() == nil {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, minFreezeTimeout)
	defer cancel()
	probe, err := d.runner.probe(ctx)
	return err == nil && probe(ctx) == nil
}

// fail reports a diagnosis before it lets Diagnose return it, so that the run has ended by then.
func (d *Controller) fail(diagnosis error) {
	d.plan.Fail(diagnosis)
	d.markFailed(diagnosis)
}

// watchForFreeze adds the controller, which is ready, to the heartbeat.
func (d *Controller) watchForFreeze(ctx context.Context) {
	if d.plan.WaitTimeout == 0 {
		return
	}
	probe, err := d.runner.probe(ctx)
	if err != nil {
		if ctx.Err() == nil {
			d.cluster.opts.Notice("a frozen controller would not be diagnosed, since it cannot be probed: " + firstLine(err))
		}
		return
	}
	d.stopProbing = d.cluster.heartbeat.Add(health.Check{
		Name: "the controller is frozen: it", Probe: health.OnlySilence(probe), Timeout: max(d.plan.WaitTimeout, minFreezeTimeout),
		Fail: func(diagnosis *report.Diagnosis) {
			_, diagnosis.Log = d.Logbook.Errors()
			d.reportFreeze.Do(func() { d.fail(diagnosis) })
		},
	})
}

// startHeartbeat starts to probe the API server and etcd, unless that has begun already.
func (c *Cluster) startHeartbeat() {
	if c.heartbeat != nil {
		return
	}
	client := c.API.Discovery().RESTClient()
	apiServer := health.Check{
		Name: "the cluster has vanished: its API server", Probe: health.APIProbe(client, "/livez/ping"), Timeout: clusterTimeout, Fail: c.fail,
	}
	etcd := health.Check{
		Name: "the cluster has failed: its etcd", Probe: health.APIProbe(client, "/livez/etcd"), Timeout: clusterTimeout, Fail: c.fail,
	}
	if l, ok := c.provider.(*local); ok {
		apiServer.Log = controlplane.APIServerLog
		etcd.Log, etcd.Probe = controlplane.EtcdLog, l.plane.EtcdHealth
	}
	c.heartbeat = health.StartHeartbeat(apiServer, etcd)
}

// fail takes note that the cluster has failed. Only the first diagnosis counts, since the others follow from it.
func (c *Cluster) fail(diagnosis *report.Diagnosis) {
	c.reportFailure.Do(func() {
		c.opts.Fail(diagnosis)
		c.markFailed(diagnosis)
	})
}

// WhileUp returns a context that also ends once the cluster is known to have failed, so that no
// request to it waits out its deadline.
func (c *Cluster) WhileUp(ctx context.Context) (context.Context, context.CancelFunc) {
	return endingWith(ctx, c.healthy)
}

// endingWith returns a child of ctx that also ends when other does, with the same cause.
func endingWith(ctx, other context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}
