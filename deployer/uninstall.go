package deployer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
)

// uninstall removes what the run added. It leaves it to the next run to wait for the namespaces, which take seconds to go.
func (c *Cluster) uninstall(ctx context.Context) error {
	var err error
	switch c.reachability(ctx) {
	case gone:
		return nil
	case unresponsive:
		err = errors.New("it does not answer")
	case reachable:
		err = c.removeAdded(ctx)
	}
	if err == nil {
		return nil
	}
	if c.reachability(ctx) == gone {
		return nil // The cluster went meanwhile, and took all with it.
	}
	return fmt.Errorf("%s; what is left has the label %s=%s, and the next run from this machine replaces it", firstLine(err), runLabel, c.opts.RunID)
}

func (c *Cluster) removeAdded(ctx context.Context) error {
	if len(c.added) == 0 {
		return nil
	}
	others, err := c.foreignDeployments(ctx)
	if err != nil {
		return err
	}
	var errs []error
	var unused []*object
	for _, o := range c.added {
		if usedByOthers(o, others) {
			errs = append(errs, unlabel(ctx, o))
		} else {
			unused = append(unused, o)
		}
	}
	errs = append(errs, c.remove(ctx, unused))
	return errors.Join(errs...)
}

// unlabel takes the run's marks off an object that stays for others to use.
func unlabel(ctx context.Context, o *object) error {
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null},"annotations":{%q:null}}}`, runLabel, ownerAnnotation)
	_, err := o.client.Patch(ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	return ignoreNotFound(err)
}

// remove deletes objects, last first, if they still belong to the run that their label names.
func (c *Cluster) remove(ctx context.Context, objects []*object) error {
	var errs []error
	for _, o := range slices.Backward(objects) {
		live, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
		runID := o.GetLabels()[runLabel]
		if err == nil && runID != "" && live.GetLabels()[runLabel] == runID && live.GetDeletionTimestamp() == nil {
			err = o.client.Delete(ctx, o.GetName(), *metav1.NewPreconditionDeleteOptions(string(live.GetUID())))
		}
		if ignoreNotFound(err) != nil {
			errs = append(errs, fmt.Errorf("deleting %s: %w", o, err))
		}
	}
	return errors.Join(errs...)
}

// awaitGone polls, rather than start a watch of every kind for one object each.
func awaitGone(ctx context.Context, objects []*object) error {
	for _, o := range objects {
		err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			_, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
			return apierrors.IsNotFound(err), nil
		})
		if err != nil {
			return fmt.Errorf("%s, from an earlier run, is still being deleted: %w", o, context.Cause(ctx))
		}
	}
	return nil
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// releaseTimeout is how long a live controller gets to delete what is left. The account's clean-up does the rest.
const releaseTimeout = 10 * time.Second

// resourcesOf lists the stored version of each of the service's own kinds.
func resourcesOf(m *controller.Manifests) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	for _, crd := range m.CRDs {
		for _, version := range crd.Spec.Versions {
			if version.Storage {
				resources = append(resources, schema.GroupVersionResource{Group: crd.Spec.Group, Version: version.Name, Resource: crd.Spec.Names.Plural})
			}
		}
	}
	return resources
}

// Release deletes the custom resources in a namespace, or in all if it is empty. With awaitController
// the controller first gets the chance to delete them from AWS. Then their finalizers are dropped.
func (c *Cluster) Release(ctx context.Context, m *controller.Manifests, namespace string, awaitController bool) error {
	if c.reachability(ctx) != reachable {
		return nil // Down says what is left.
	}
	resources := resourcesOf(m)
	deleteErr := c.forEachObject(ctx, resources, namespace, func(o *object) error {
		return o.client.Delete(ctx, o.GetName(), metav1.DeleteOptions{})
	})
	if deleteErr == nil && awaitController {
		c.awaitDeleted(ctx, resources, namespace)
	}
	patchErr := c.forEachObject(ctx, resources, namespace, func(o *object) error {
		_, err := o.client.Patch(ctx, o.GetName(), types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
		return err
	})
	err := errors.Join(deleteErr, patchErr)
	if err == nil {
		return nil
	}
	if c.reachability(ctx) == gone {
		return nil
	}
	return fmt.Errorf("deleting the run's custom resources: %w", err)
}

// forEachObject goes on after an error, and ignores a kind or an object that has gone meanwhile.
func (c *Cluster) forEachObject(ctx context.Context, resources []schema.GroupVersionResource, namespace string, do func(*object) error) error {
	var errs []error
	for _, resource := range resources {
		list, err := c.API.Dynamic.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			errs = append(errs, ignoreNotFound(err))
			continue
		}
		for i := range list.Items {
			err := do(c.object(resource, &list.Items[i]))
			errs = append(errs, ignoreNotFound(err))
		}
	}
	return errors.Join(errs...)
}

// awaitDeleted returns no error, since the caller goes on in the same way whatever is left.
func (c *Cluster) awaitDeleted(ctx context.Context, resources []schema.GroupVersionResource, namespace string) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.opts.ReleaseTimeout, releaseTimeout))
	defer cancel()
	for _, resource := range resources {
		_ = c.API.AwaitNone(ctx, resource, namespace)
	}
}

// reachability is what teardown can expect of the cluster.
type reachability int

const (
	reachable reachability = iota
	// unresponsive means that the cluster has failed and has not come back, so that requests would only hang.
	unresponsive
	// gone means that all that the run added has gone with the cluster.
	gone
)

// probeTimeout is short, since a refusal from this machine comes at once, and silence counts only after a diagnosis.
const probeTimeout = 500 * time.Millisecond

// reachability finds out with a request that needs both the API server and etcd.
func (c *Cluster) reachability(ctx context.Context) reachability {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	err := c.API.Discovery().RESTClient().Get().AbsPath("/api/v1/namespaces", c.Namespace()).MaxRetries(0).Do(ctx).Error()
	// From a cluster on another machine, a refused connection may only mean a dropped tunnel.
	onThisMachine := !c.preexisting || c.kind != nil
	switch {
	case utilnet.IsConnectionRefused(err) && onThisMachine:
		return gone
	case ignoreNotFound(err) != nil && c.healthy.Err() != nil:
		return unresponsive
	}
	return reachable
}
