package deployer

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
)

// awaitServed polls discovery, which has no watch. A controller that starts before its CRDs are
// there looks again only after ten seconds.
func (c *Cluster) awaitServed(ctx context.Context, objects []*object) error {
	var missing []string
	for _, o := range objects {
		if o.GetKind() == "CustomResourceDefinition" {
			missing = append(missing, o.GetName())
		}
	}
	err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		_, lists, _ := discovery.ToDiscoveryInterfaceWithContext(c.API.Discovery()).ServerGroupsAndResourcesWithContext(ctx)
		for _, list := range lists {
			version, _ := schema.ParseGroupVersion(list.GroupVersion)
			for _, resource := range list.APIResources {
				i := slices.Index(missing, resource.Name+"."+version.Group)
				if i < 0 {
					continue
				}
				ready := c.startWatchCache(ctx, version.WithResource(resource.Name))
				if ready {
					missing = slices.Delete(missing, i, i+1)
				}
			}
		}
		return len(missing) == 0, nil
	})
	if err != nil {
		return fmt.Errorf("the API server does not serve the CRDs %v: %w", missing, context.Cause(ctx))
	}
	return nil
}

// startWatchCache makes the request that the controller would. The API server starts a kind's watch cache
// only then, and tells whoever asked to come back in a whole second.
func (c *Cluster) startWatchCache(ctx context.Context, r schema.GroupVersionResource) (ready bool) {
	list := c.API.Discovery().RESTClient().Get().AbsPath("/apis", r.Group, r.Version, r.Resource).Param("resourceVersion", "0")
	return !apierrors.IsTooManyRequests(list.MaxRetries(0).Do(ctx).Error())
}
