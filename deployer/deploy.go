package deployer

import (
	"context"
	"errors"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/health"
	"github.com/ackdrift/ackdrift/internal/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Plan is the controller that a run deploys.
type Plan struct {
	Manifests *controller.Manifests
	Settings  controller.Settings
	// Image, if set, runs instead of Binary.
	Binary, Image string

	Artifacts string
	Redactor  *redact.Redactor
	// Patience is how long a controller that has started may take to become ready.
	Patience time.Duration
	// Fail is told of each failure of the controller or the cluster, from any goroutine.
	Fail func(error)
}

// runner runs the controller: as a pod, or as a process.
type runner interface {
	// prepare makes the Deployment's last changes before it is created.
	prepare(ctx context.Context, d *appsv1.Deployment) error
	// start returns once the controller runs, and awaitReady once it says that it is ready.
	start(ctx context.Context, d *appsv1.Deployment, secret *corev1.Secret) error
	awaitReady(ctx context.Context) error
	instances() []report.Instance
	stop() error
}

// Controller is a deployed controller, under watch.
type Controller struct {
	// Logbook has the lines of its logs that explain failures.
	Logbook *health.Logbook

	plan    Plan
	runner  runner
	monitor *health.Monitor
	stop    context.CancelFunc
	running sync.WaitGroup
}

// Deploy creates the Deployment, once, and returns when the controller is ready. If it returns a
// Controller, even with an error, the caller must Close it.
func (c *Cluster) Deploy(ctx context.Context, plan Plan) (*Controller, error) {
	deployment, secret := plan.Manifests.Configure(plan.Settings)
	own := labels.Set{runLabel: c.opts.RunID}
	deployment.Spec.Template.Labels = labels.Merge(deployment.Spec.Template.Labels, own)

	fail := func(d *report.Diagnosis) { plan.Fail(d) }
	var once sync.Once // a reconcile that panics is retried
	book := &health.Logbook{OnPanic: func(d *report.Diagnosis) { once.Do(func() { fail(d) }) }}
	monitor, err := health.Watch(ctx, health.Config{
		Client: c.API, Namespace: deployment.Namespace, Name: deployment.Name, Selector: own.String(),
		Artifacts: plan.Artifacts, Redact: plan.Redactor.Bytes, Logbook: book, Fail: fail,
	})
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	d := &Controller{Logbook: book, plan: plan, monitor: monitor, stop: stop, runner: &pod{c, plan, monitor}}
	if c.Mode == "local" {
		d.runner = &process{cluster: c, plan: plan, book: book}
	}
	d.running.Go(func() {
		if diagnosis := health.Heartbeat(life, c.API.Discovery().RESTClient()); diagnosis != nil {
			fail(diagnosis)
		}
	})

	if err := d.runner.prepare(ctx, deployment); err != nil {
		return d, err
	}
	if err := c.add(ctx, secrets, secret); err != nil {
		return d, err
	}
	if err := c.add(ctx, deployments, deployment); err != nil {
		return d, err
	}
	if err := d.runner.start(ctx, deployment, secret); err != nil {
		return d, err
	}
	defer d.Expect(ctx, "is not ready")()
	return d, d.runner.awaitReady(ctx)
}

// Expect fails the run, in the controller's own words, unless met is called soon. What is the end of
// the sentence "the controller runs, but it…".
func (d *Controller) Expect(ctx context.Context, what string) (met func()) {
	ctx, met = context.WithCancel(ctx)
	d.running.Go(func() {
		if diagnosis := health.Silence(ctx, d.Logbook, d.plan.Patience, what); diagnosis != nil {
			d.plan.Fail(diagnosis)
		}
	})
	return met
}

// Generation is that of the Deployment.
func (d *Controller) Generation() int64 { return d.monitor.Generation() }

// Instances lists each run of each of the controller's containers so far.
func (d *Controller) Instances() []report.Instance { return d.runner.instances() }

// Close ends the watch, catches up with the logs until ctx ends, and stops a controller that is a process.
func (d *Controller) Close(ctx context.Context) error {
	err := d.monitor.Close(ctx)
	d.stop()
	d.running.Wait()
	return errors.Join(err, d.runner.stop())
}
