package deployer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
)

// conflict describes an object of the cluster that has the name of one that the run needs.
type conflict struct {
	kind string
	// fromRun says that some run added it, and ownerExited that this run's process is known to be gone.
	fromRun, ownerExited bool
	terminating          bool
	// usedByOthers says that another ACK controller has come to rely on it.
	usedByOthers bool
}

// resolution is what the run does about a conflict.
type resolution string

const (
	reuse         resolution = "reuse"
	replace       resolution = "replace"
	refuseForeign resolution = "refuse, as no run added it"
	refuseInUse   resolution = "refuse, as its run may be alive"
)

func (c conflict) resolve() resolution {
	switch {
	case !c.fromRun && (c.kind == "Namespace" || c.kind == "CustomResourceDefinition"):
		return reuse // Other ACK controllers share these, and Helm leaves them behind.
	case !c.fromRun:
		return refuseForeign
	case c.terminating:
		return replace
	case !c.ownerExited:
		return refuseInUse
	case c.usedByOthers:
		return reuse
	}
	return replace
}

// resolveConflicts returns those of objects that must be created in a preexisting cluster, once the
// leftovers of ended runs are gone. It changes nothing in a cluster that it refuses.
func (c *Cluster) resolveConflicts(ctx context.Context, m *controller.Manifests, objects []*object) ([]*object, error) {
	others, err := c.foreignDeployments(ctx)
	if err != nil {
		return nil, err
	}
	if err := refuseOtherControllers(m.Deployment.Name, others); err != nil {
		return nil, err
	}
	if err := c.refuseForeignResources(ctx, m); err != nil {
		return nil, err
	}
	// Deploy creates these later, but a leftover of them must go now.
	deployed := []*object{
		c.object(secrets, newManifest("Secret", m.Deployment.Namespace, controller.SecretName)),
		c.object(deployments, newManifest("Deployment", m.Deployment.Namespace, m.Deployment.Name)),
	}
	missing := slices.Clone(objects)
	var leftovers []*object
	for _, o := range slices.Concat(objects, deployed) {
		live, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("looking for %s: %w", o, err)
		}
		runID, owner := live.GetLabels()[runLabel], live.GetAnnotations()[ownerAnnotation]
		found := conflict{
			kind: o.GetKind(), fromRun: runID != "", ownerExited: ownerHasExited(owner),
			terminating: live.GetDeletionTimestamp() != nil, usedByOthers: usedByOthers(o, others),
		}
		switch found.resolve() {
		case reuse:
			missing = slices.DeleteFunc(missing, func(other *object) bool { return other == o })
		case replace:
			leftovers = append(leftovers, &object{live, o.client})
		case refuseForeign:
			return nil, fmt.Errorf("the cluster has a %s that ackdrift did not install; uninstall that controller, or use another cluster", o)
		case refuseInUse:
			return nil, fmt.Errorf("%s belongs to another run, process %s; wait for it, or if it is dead delete all that has the label %s=%s",
				o, owner, runLabel, runID)
		}
	}
	return missing, c.removeLeftovers(ctx, m, leftovers)
}

// removeLeftovers deletes objects of an ended run, with that run's namespaces, and waits until they are gone.
func (c *Cluster) removeLeftovers(ctx context.Context, m *controller.Manifests, leftovers []*object) error {
	// A run that tore down leaves at most a namespace that is still being deleted.
	i := slices.IndexFunc(leftovers, func(o *object) bool { return o.GetKind() != "Namespace" })
	if i >= 0 {
		runID := leftovers[i].GetLabels()[runLabel]
		for _, name := range []string{namespaceOf(runID), retainingNamespaceOf(runID)} {
			namespace := newManifest("Namespace", "", name)
			namespace.SetLabels(map[string]string{runLabel: runID})
			leftovers = append(leftovers, c.object(namespaces, namespace))
			if err := c.Release(ctx, m, name, false); err != nil {
				return err
			}
		}
	}
	if err := c.remove(ctx, leftovers); err != nil {
		return err
	}
	return awaitGone(ctx, leftovers)
}

// foreignDeployments lists those that no run has added, in every namespace.
func (c *Cluster) foreignDeployments(ctx context.Context) ([]appsv1.Deployment, error) {
	list, err := c.API.AppsV1().Deployments("").List(ctx, metav1.ListOptions{LabelSelector: "!" + runLabel})
	if err != nil {
		return nil, fmt.Errorf("looking for other controllers: %w", err)
	}
	return list.Items, nil
}

// refuseOtherControllers also finds the controller under another name, by its image. A second one
// would reconcile the run's resources too, in somebody's real account.
func refuseOtherControllers(name string, others []appsv1.Deployment) error {
	program := strings.TrimPrefix(name, "ack-")
	for _, d := range others {
		runsIt := slices.ContainsFunc(d.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return strings.Contains(c.Image, program) })
		if runsIt || d.Name == name {
			return fmt.Errorf("the cluster has a controller that ackdrift did not install, Deployment %s/%s; uninstall it, or use another cluster", d.Namespace, d.Name)
		}
	}
	return nil
}

// refuseForeignResources keeps the run's controller from reconciling somebody else's custom resources.
func (c *Cluster) refuseForeignResources(ctx context.Context, m *controller.Manifests) error {
	for _, resource := range resourcesOf(m) {
		list, err := c.API.Dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue
		}
		if err != nil {
			return fmt.Errorf("looking for other %s: %w", resource.Resource, err)
		}
		for _, item := range list.Items {
			namespace, err := c.API.CoreV1().Namespaces().Get(ctx, item.GetNamespace(), metav1.GetOptions{})
			if ignoreNotFound(err) != nil {
				return fmt.Errorf("looking at namespace %s: %w", item.GetNamespace(), err)
			}
			if err == nil && namespace.Labels[runLabel] == "" {
				return fmt.Errorf("the cluster has a %s %s/%s that is not a run's; delete it, or use another cluster", item.GetKind(), item.GetNamespace(), item.GetName())
			}
		}
	}
	return nil
}

// usedByOthers reports whether o is common to all ACK controllers, and one of others relies on it.
func usedByOthers(o *object, others []appsv1.Deployment) bool {
	return slices.ContainsFunc(others, func(d appsv1.Deployment) bool {
		switch o.GetKind() {
		case "Namespace":
			return d.Namespace == o.GetName() && !strings.HasPrefix(o.GetName(), namespacePrefix)
		case "CustomResourceDefinition":
			_, group, _ := strings.Cut(o.GetName(), ".")
			return group == controller.SharedGroup && (d.Namespace == "ack-system" || strings.HasPrefix(d.Name, "ack-"))
		}
		return false
	})
}

// ownerAnnotation is HOST/PID of the run that added an object.
const ownerAnnotation = "ackdrift.dev/owner"

func thisProcess() string {
	host, _ := os.Hostname()
	return host + "/" + strconv.Itoa(os.Getpid())
}

// ownerHasExited is true only of an owner on this machine, since no other can be asked.
func ownerHasExited(owner string) bool {
	host, _ := os.Hostname()
	text, onThisHost := strings.CutPrefix(owner, host+"/")
	pid, err := strconv.Atoi(text)
	if !onThisHost || err != nil || pid <= 0 {
		return false
	}
	// This process has added nothing yet, so an owner with its id was an earlier one, as in a restarted container.
	if pid == os.Getpid() {
		return true
	}
	err = syscall.Kill(pid, 0)
	return errors.Is(err, syscall.ESRCH)
}
