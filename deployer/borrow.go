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

	"github.com/ackdrift/ackdrift/internal/controller"
)

// ownerAnnotation is HOST/PID of the run that added an object.
const ownerAnnotation = "ackdrift.dev/owner"

func thisProcess() string {
	host, _ := os.Hostname()
	return host + "/" + strconv.Itoa(os.Getpid())
}

// dead is true only of an owner on this machine, since no other can be asked.
func dead(owner string) bool {
	host, _ := os.Hostname()
	text, here := strings.CutPrefix(owner, host+"/")
	pid, err := strconv.Atoi(text)
	return here && err == nil && pid > 0 && (pid == os.Getpid() || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH))
}

// makeRoom returns those of objects that a borrowed cluster lacks, once the leftovers of ended runs
// are gone. It changes nothing in a cluster that has another's controller.
func (c *Cluster) makeRoom(ctx context.Context, m *controller.Manifests, objects []*object) ([]*object, error) {
	if err := c.refuseOtherControllers(ctx, m); err != nil {
		return nil, err
	}
	later := []*object{
		c.object(secrets, stub("Secret", m.Deployment.Namespace, controller.SecretName)),
		c.object(deployments, stub("Deployment", m.Deployment.Namespace, m.Deployment.Name)),
	}
	var lacking, leftovers []*object
	for _, o := range slices.Concat(objects, later) {
		live, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
		switch {
		case apierrors.IsNotFound(err):
		case err != nil:
			return nil, fmt.Errorf("looking for %s: %w", o, err)
		case live.GetLabels()[runLabel] == "" && (o.GetKind() == "Namespace" || o.GetKind() == "CustomResourceDefinition"):
			continue // shared with other ACK controllers, or left by Helm: use it as it is
		case live.GetLabels()[runLabel] == "":
			return nil, fmt.Errorf("the cluster has a %s that ackdrift did not install; uninstall that controller, or use another cluster", o)
		case live.GetDeletionTimestamp() == nil && !dead(live.GetAnnotations()[ownerAnnotation]):
			return nil, fmt.Errorf("%s belongs to another run, process %s; wait for it, or if it is dead delete all that has the label %s=%s",
				o, live.GetAnnotations()[ownerAnnotation], runLabel, live.GetLabels()[runLabel])
		case live.GetDeletionTimestamp() == nil && c.sharedWithOthers(ctx, o):
			continue
		default:
			leftovers = append(leftovers, &object{live, o.client})
		}
		if !slices.Contains(later, o) {
			lacking = append(lacking, o)
		}
	}
	if i := slices.IndexFunc(leftovers, func(o *object) bool { return o.GetKind() != "Namespace" }); i >= 0 {
		id := leftovers[i].GetLabels()[runLabel]
		namespace := stub("Namespace", "", namespaceOf(id))
		namespace.SetLabels(map[string]string{runLabel: id})
		leftovers = append(leftovers, c.object(namespaces, namespace))
		if err := c.Release(ctx, m, namespace.GetName(), false); err != nil {
			return nil, err
		}
	}
	if err := c.remove(ctx, leftovers); err != nil {
		return nil, err
	}
	return lacking, awaitGone(ctx, leftovers)
}

// refuseOtherControllers looks in every namespace and under any name: a second controller would
// reconcile the run's resources too, in somebody's real account.
func (c *Cluster) refuseOtherControllers(ctx context.Context, m *controller.Manifests) error {
	all, err := c.API.AppsV1().Deployments("").List(ctx, metav1.ListOptions{LabelSelector: "!" + runLabel})
	if err != nil {
		return fmt.Errorf("looking for other controllers: %w", err)
	}
	program := strings.TrimPrefix(m.Deployment.Name, "ack-")
	for _, d := range all.Items {
		runsIt := slices.ContainsFunc(d.Spec.Template.Spec.Containers, func(c corev1.Container) bool { return strings.Contains(c.Image, program) })
		if runsIt || d.Name == m.Deployment.Name {
			return fmt.Errorf("the cluster has a controller that ackdrift did not install, Deployment %s/%s; uninstall it, or use another cluster", d.Namespace, d.Name)
		}
	}
	for _, resource := range resourcesOf(m) {
		list, err := c.API.Dynamic.Resource(resource).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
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

// sharedWithOthers reports whether o is common to all ACK controllers, and another one has come to rely on it.
func (c *Cluster) sharedWithOthers(ctx context.Context, o *object) bool {
	_, group, _ := strings.Cut(o.GetName(), ".")
	sharedCRD := o.GetKind() == "CustomResourceDefinition" && group == controller.SharedGroup
	if !sharedCRD && (o.GetKind() != "Namespace" || o.GetName() == c.Namespace()) {
		return false
	}
	others, err := c.API.AppsV1().Deployments("").List(ctx, metav1.ListOptions{LabelSelector: "!" + runLabel})
	return err != nil || slices.ContainsFunc(others.Items, func(d appsv1.Deployment) bool {
		return d.Namespace == o.GetName() || sharedCRD && (d.Namespace == "ack-system" || strings.HasPrefix(d.Name, "ack-"))
	})
}
