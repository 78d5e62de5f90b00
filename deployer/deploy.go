package deployer

import (
	"context"
	"time"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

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
