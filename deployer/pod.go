package deployer

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/health"
	"github.com/ackdrift/ackdrift/internal/image"
	"github.com/ackdrift/ackdrift/internal/kube"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Long enough to pull an image.
const startTimeout = 3 * time.Minute

// pod leaves it to the cluster to run the Deployment.
type pod struct {
	cluster *Cluster
	plan    Plan
	monitor *health.Monitor
}

func (p *pod) prepare(ctx context.Context, d *appsv1.Deployment) error {
	c := controller.ContainerOf(d)
	c.Image, c.ImagePullPolicy = p.plan.Image, corev1.PullIfNotPresent
	if p.cluster.kind == nil {
		return nil
	}
	if err := p.load(ctx, c); err != nil {
		return err
	}
	if err := p.awaitNode(ctx); err != nil {
		return err
	}
	// On a new cluster the API server's Service leads nowhere until kube-proxy is up.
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
	} else if held, err := p.cluster.kind.Engine.SaveImage(ctx, c.Image, archive); !held {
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
	_, err = nodes.AwaitAll(ctx, func(all []*corev1.Node) bool {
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

func (p *pod) instances() []report.Instance { return p.monitor.Instances() }

// stop leaves the pod to go with the cluster, or with the Deployment.
func (p *pod) stop() error { return nil }
