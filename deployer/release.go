package deployer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
)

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
