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
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// How long a live controller gets to delete what is left. The account's clean-up does the rest.
const releaseTimeout = 10 * time.Second

// resourcesOf lists the service's own kinds.
func resourcesOf(m *controller.Manifests) []schema.GroupVersionResource {
	var resources []schema.GroupVersionResource
	for _, kind := range scenario.KindsOf(m.CRDs) {
		resources = append(resources, kind.Resource)
	}
	return resources
}

// Release deletes the custom resources in a namespace, or in all if it is empty. With patience the
// controller first gets the chance to delete them from AWS; then their finalizers are dropped.
func (c *Cluster) Release(ctx context.Context, m *controller.Manifests, namespace string, patience bool) error {
	if c.down(ctx) || c.vanished(ctx) {
		return nil
	}
	each := func(do func(*object) error) error {
		var errs []error
		for _, resource := range resourcesOf(m) {
			list, err := c.API.Dynamic.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				errs = append(errs, ignoreNotFound(err))
				continue
			}
			for i := range list.Items {
				errs = append(errs, ignoreNotFound(do(c.object(resource, &list.Items[i]))))
			}
		}
		return errors.Join(errs...)
	}
	err := each(func(o *object) error { return o.client.Delete(ctx, o.GetName(), metav1.DeleteOptions{}) })
	if err == nil && patience {
		waiting, cancel := context.WithTimeout(ctx, cmp.Or(c.opts.ReleaseTimeout, releaseTimeout))
		defer cancel()
		for _, resource := range resourcesOf(m) {
			if watch, err := c.API.Watch(waiting, resource, namespace); err == nil {
				_, _ = watch.AwaitAll(waiting, func(left []*unstructured.Unstructured) bool { return len(left) == 0 })
			}
		}
	}
	err = errors.Join(err, each(func(o *object) error {
		_, err := o.client.Patch(ctx, o.GetName(), types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
		return err
	}))
	if err != nil && !c.vanished(ctx) {
		return fmt.Errorf("deleting the run's custom resources: %w", err)
	}
	return nil
}

// uninstall does not wait for namespaces, which take seconds to go. The next run does.
func (c *Cluster) uninstall(ctx context.Context) error {
	if c.down(ctx) {
		return errors.New("it does not answer; " + c.leftovers())
	}
	var errs []error
	var own []*object
	for _, o := range c.added {
		if c.sharedWithOthers(ctx, o) {
			errs = append(errs, disown(ctx, o))
		} else {
			own = append(own, o)
		}
	}
	err := errors.Join(append(errs, c.remove(ctx, own))...)
	if err == nil || c.vanished(ctx) {
		return nil
	}
	return fmt.Errorf("%s; %s", firstLine(err), c.leftovers())
}

// disown takes the run's marks off an object that stays for others to use.
func disown(ctx context.Context, o *object) error {
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:null},"annotations":{%q:null}}}`, runLabel, ownerAnnotation)
	_, err := o.client.Patch(ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
	return ignoreNotFound(err)
}

// remove deletes objects, last first, if they still belong to the run that their label names.
func (c *Cluster) remove(ctx context.Context, objects []*object) error {
	var errs []error
	for _, o := range slices.Backward(objects) {
		live, err := o.client.Get(ctx, o.GetName(), metav1.GetOptions{})
		if id := o.GetLabels()[runLabel]; err == nil && id != "" && live.GetLabels()[runLabel] == id && live.GetDeletionTimestamp() == nil {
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

// vanished reports whether the cluster is gone, and with it all that the run added.
// Of any other than a local or kind cluster, a refused connection may only mean a dropped tunnel.
func (c *Cluster) vanished(ctx context.Context) bool {
	if c.borrowed && c.kind == nil {
		return false
	}
	// A refusal from this machine comes at once.
	err := c.API.Discovery().RESTClient().Get().AbsPath("/livez/ping").MaxRetries(0).Timeout(500 * time.Millisecond).Do(ctx).Error()
	return utilnet.IsConnectionRefused(err)
}

// down reports whether the cluster has failed and has not come back, so that requests would only hang.
func (c *Cluster) down(ctx context.Context) bool {
	if c.healthy.Err() == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 500*time.Millisecond)
	defer cancel()
	return c.API.Discovery().RESTClient().Get().AbsPath("/api/v1/namespaces", c.Namespace()).MaxRetries(0).Do(ctx).Error() != nil
}

// leftovers says what becomes of the objects that the run could not remove.
func (c *Cluster) leftovers() string {
	return fmt.Sprintf("what is left has the label %s=%s, and the next run from this machine replaces it", runLabel, c.opts.RunID)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
