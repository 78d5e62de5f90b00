package deployer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/health"
	"github.com/ackdrift/ackdrift/internal/cluster/image"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	// startTimeout is long enough to pull an image.
	startTimeout = 3 * time.Minute
	// proxyTimeout is how long the API server gets to reach a pod for the first time.
	proxyTimeout = 10 * time.Second
)

// pod leaves it to the cluster to run the Deployment.
type pod struct {
	cluster *Cluster
	plan    Plan
	monitor *health.Monitor
}

func (p *pod) prepare(ctx context.Context, d *appsv1.Deployment, secret *corev1.Secret) error {
	if err := p.useProxy(d, secret); err != nil {
		return err
	}
	c := controller.ContainerOf(d)
	c.Image, c.ImagePullPolicy = p.plan.Image, corev1.PullIfNotPresent
	// The kubelet must not restart the controller for a freeze that is shorter than the run's own time-out.
	if probe := c.LivenessProbe; probe != nil {
		period := time.Duration(cmp.Or(probe.PeriodSeconds, 10)) * time.Second
		probe.FailureThreshold = max(probe.FailureThreshold, int32(p.plan.WaitTimeout/period)+3)
	}
	if p.cluster.kind == nil {
		return nil
	}
	if err := p.load(ctx, c); err != nil {
		return err
	}
	if err := p.awaitNode(ctx); err != nil {
		return err
	}
	// On a new cluster the API server's Service leads nowhere until kube-proxy is up, so the pod gets the
	// server's own address. If that cannot be read, the pod only starts more slowly.
	endpoints, err := p.cluster.API.DiscoveryV1().EndpointSlices(metav1.NamespaceDefault).Get(ctx, "kubernetes", metav1.GetOptions{})
	if err == nil && len(endpoints.Endpoints) > 0 && len(endpoints.Ports) > 0 {
		controller.SetEnv(c, "KUBERNETES_SERVICE_HOST", endpoints.Endpoints[0].Addresses[0])
		controller.SetEnv(c, "KUBERNETES_SERVICE_PORT", strconv.Itoa(int(*endpoints.Ports[0].Port)))
	}
	return context.Cause(ctx)
}

// load puts the image on the nodes, unless it is a prebuilt one that only a registry has.
func (p *pod) load(ctx context.Context, c *corev1.Container) error {
	archive := filepath.Join(p.cluster.opts.Dir, "image.tar")
	defer os.Remove(archive)
	if c.Image == "" {
		c.Image, c.ImagePullPolicy = "ackdrift.invalid/controller:"+p.cluster.opts.RunID, corev1.PullNever
		if err := image.Write(archive, c.Image, p.plan.Binary, Platform("kind").Arch); err != nil {
			return err
		}
		return p.cluster.kind.LoadArchive(ctx, archive)
	}
	held, err := p.cluster.kind.Engine.SaveImage(ctx, c.Image, archive)
	if err != nil || !held {
		return err
	}
	return p.cluster.kind.LoadArchive(ctx, archive)
}

// awaitNode keeps a node that is still starting from looking like a pod that cannot be scheduled.
func (p *pod) awaitNode(ctx context.Context) error {
	nodes, err := kube.Start(ctx, p.cluster.API.CoreV1().Nodes(), &corev1.Node{}, kube.Options[*corev1.Node]{What: "nodes", Fill: kube.FillTimeout})
	if err != nil {
		return err
	}
	defer nodes.Stop()
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no node became ready within %s", startTimeout))
	defer cancel()
	var last string
	_, err = nodes.Await(ctx, func(all []*corev1.Node) bool {
		for _, node := range all {
			i := slices.IndexFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == corev1.NodeReady })
			if i < 0 || node.Status.Conditions[i].Status != corev1.ConditionTrue {
				last = fmt.Sprintf("node %s has the conditions %v", node.Name, node.Status.Conditions)
				return false
			}
		}
		return len(all) > 0
	})
	if err != nil {
		return fmt.Errorf("%w; %s", err, last)
	}
	return nil
}

func (p *pod) start(ctx context.Context, _ *appsv1.Deployment, _ *corev1.Secret) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the controller did not start within %s", startTimeout))
	defer cancel()
	return p.monitor.AwaitStarted(ctx)
}

func (p *pod) awaitReady(ctx context.Context) error { return p.monitor.AwaitReady(ctx) }

// probe asks for the readiness probe's path through the API server's proxy. Not every cluster lets
// its API server reach pods, and a new one needs a moment for its routes, so one request must succeed first.
func (p *pod) probe(ctx context.Context) (health.Probe, error) {
	ready := p.monitor.ReadyPod()
	if ready == nil {
		return nil, errors.New("its pod is no longer ready")
	}
	readiness := controller.ContainerOf(p.plan.Manifests.Deployment).ReadinessProbe
	if readiness == nil || readiness.HTTPGet == nil {
		return nil, errors.New("its container has no HTTP readiness probe")
	}
	target := ready.Name + ":" + readiness.HTTPGet.Port.String()
	probe := func(ctx context.Context) error {
		request := p.cluster.API.CoreV1().RESTClient().Get().Namespace(ready.Namespace).Resource("pods").Name(target)
		return request.SubResource("proxy").Suffix(readiness.HTTPGet.Path).MaxRetries(0).Do(ctx).Error()
	}
	var last error
	_ = wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, proxyTimeout, true, func(ctx context.Context) (bool, error) {
		last = probe(ctx)
		return last == nil, nil
	})
	return probe, last
}

func (p *pod) instances() []report.Instance { return p.monitor.Instances() }

// stop leaves the pod to go with the cluster, or with the Deployment.
func (p *pod) stop() error { return nil }

// useProxy gives the pod a kubeconfig that leads to the plan's proxy, with the token of its own service account.
func (p *pod) useProxy(d *appsv1.Deployment, secret *corev1.Secret) error {
	if p.plan.APIServer == nil {
		return nil
	}
	const name, folder = "kubeconfig", "/var/run/ackdrift"
	user := &clientcmdapi.AuthInfo{TokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token"}
	text, err := clientcmd.Write(kubeconfigOf(d, p.plan.APIServer, user))
	secret.StringData[name] = string(text)
	source := &corev1.SecretVolumeSource{SecretName: secret.Name, Items: []corev1.KeyToPath{{Key: name, Path: name}}}
	pod, c := &d.Spec.Template.Spec, controller.ContainerOf(d)
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "ackdrift", VolumeSource: corev1.VolumeSource{Secret: source}})
	c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "ackdrift", MountPath: folder, ReadOnly: true})
	controller.SetEnv(c, "KUBECONFIG", path.Join(folder, name))
	return err
}
