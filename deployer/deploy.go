package deployer

import (
	"context"
	"errors"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Plan is the controller that a run deploys.
type Plan struct {
	Manifests *controller.Manifests
	Settings  controller.Settings
	// Image, if set, runs instead of Binary.
	Binary, Image string

	// APIServer, if set, is a proxy that the controller is to use in the place of the cluster's own.
	APIServer *clientcmdapi.Cluster

	Artifacts string
	Redactor  *redact.Redactor
	// Service, if set, tells Redactor where the controller's log has secrets.
	Service *model.Service
	// ReadyTimeout is how long a controller that has started may take to become ready.
	ReadyTimeout time.Duration
	// WaitTimeout is the longest that anybody waits for the controller. One that does not answer its
	// health probe for that long has frozen. If it is zero, the controller is not probed.
	WaitTimeout time.Duration
	// Fail is told of each failure of the controller or the cluster, from any goroutine.
	Fail func(error)
}

// runner runs the controller: as a pod, or as a process.
type runner interface {
	// prepare makes the Deployment's last changes before it is created.
	prepare(ctx context.Context, d *appsv1.Deployment, secret *corev1.Secret) error
	// start returns once the controller runs, and awaitReady once it says that it is ready.
	start(ctx context.Context, d *appsv1.Deployment, secret *corev1.Secret) error
	awaitReady(ctx context.Context) error
	// probe returns a way to ask a ready controller whether it still answers.
	probe(ctx context.Context) (health.Probe, error)
	instances() []report.Instance
	stop() error
}

// Deploy creates the Deployment, once, and returns when the controller is ready. If it returns a
// Controller, even with an error, the caller must Close it.
func (c *Cluster) Deploy(ctx context.Context, plan Plan) (*Controller, error) {
	deployment, secret := plan.Manifests.Configure(plan.Settings)
	deployment.Spec.Template.Labels = labels.Merge(deployment.Spec.Template.Labels, c.runLabels())
	d, err := c.watchController(ctx, plan, deployment)
	if err != nil {
		return nil, err
	}
	if err := d.runner.prepare(ctx, deployment, secret); err != nil {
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
	met := d.Expect(ctx, "is not ready")
	err = d.runner.awaitReady(ctx)
	met()
	if err != nil {
		return d, err
	}
	d.wasReady = true
	d.watchForFreeze(ctx)
	return d, nil
}

// watchController starts every watch before the Deployment exists, so that nothing is missed.
func (c *Cluster) watchController(ctx context.Context, plan Plan, deployment *appsv1.Deployment) (*Controller, error) {
	if plan.Service != nil {
		plan.Redactor.AddFilter(func(text []byte) []byte { return hideLoggedSecrets(plan.Service, text) })
	}
	d := newController(c, plan)
	fail := func(diagnosis *report.Diagnosis) { d.fail(diagnosis) }
	d.Logbook.OnPanic = func(diagnosis *report.Diagnosis) { d.reportPanic.Do(func() { d.fail(diagnosis) }) }
	var err error
	d.monitor, err = health.Watch(ctx, health.Config{
		Client: c.API, Namespace: deployment.Namespace, Name: deployment.Name, Selector: c.runLabels().String(),
		Artifacts: plan.Artifacts, Redact: plan.Redactor.Bytes, Logbook: d.Logbook, Fail: fail,
	})
	if err != nil {
		return nil, err
	}
	d.runner = &pod{cluster: c, plan: plan, monitor: d.monitor}
	if c.Mode == "local" {
		d.runner = &process{cluster: c, plan: plan, logbook: d.Logbook, onExit: fail}
	}

	c.startHeartbeat()
	watching, stop := c.WhileUp(context.Background())
	d.stopWatchingCluster = stop
	d.running.Go(func() {
		<-watching.Done()
		if c.healthy.Err() != nil {
			d.reportClusterFailure()
		}
	})
	return d, nil
}

// kubeconfigOf describes the controller's way to the API server.
func kubeconfigOf(d *appsv1.Deployment, cluster *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) clientcmdapi.Config {
	const name = "controller"
	return clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: cluster},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: user},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name, Namespace: d.Namespace}},
		CurrentContext: name,
	}
}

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
