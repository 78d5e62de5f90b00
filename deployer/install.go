package deployer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

const (
	// runLabel is on all that a run adds to a cluster, with the run's id.
	runLabel = "ackdrift.dev/run"
	// namespacePrefix and the run's id name the namespace of its custom resources.
	namespacePrefix = "ackdrift-"

	installTimeout = 2 * time.Minute
)

var (
	deployments = schema.GroupVersionResource{Group: "apps", Version: "v1", Resource: "deployments"}
	secrets     = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	namespaces  = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
)

// object is a manifest, and where it goes.
type object struct {
	*unstructured.Unstructured
	client dynamic.ResourceInterface
}

func (o *object) String() string {
	if o.GetNamespace() == "" {
		return o.GetKind() + " " + o.GetName()
	}
	return o.GetKind() + " " + o.GetNamespace() + "/" + o.GetName()
}

func (c *Cluster) object(resource schema.GroupVersionResource, manifest *unstructured.Unstructured) *object {
	return &object{manifest, c.API.Dynamic.Resource(resource).Namespace(manifest.GetNamespace())}
}

func newManifest(kind, namespace, name string) *unstructured.Unstructured {
	manifest := &unstructured.Unstructured{}
	manifest.SetAPIVersion("v1")
	manifest.SetKind(kind)
	manifest.SetNamespace(namespace)
	manifest.SetName(name)
	return manifest
}

func (c *Cluster) runLabels() labels.Set { return labels.Set{runLabel: c.opts.RunID} }

// Install applies all of the manifests but the Deployment, and returns once the CRDs are served.
func (c *Cluster) Install(ctx context.Context, m *controller.Manifests) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	client := discovery.ToDiscoveryInterfaceWithContext(c.API.Discovery())
	groups, err := restmapper.GetAPIGroupResourcesWithContext(ctx, client)
	if err != nil {
		return fmt.Errorf("reaching the cluster at %s: %w", c.API.Config.Host, err)
	}
	c.startHeartbeat()
	server, err := client.ServerVersionWithContext(ctx)
	if err != nil {
		return fmt.Errorf("asking for the API server's version: %w", err)
	}
	c.Version = server.GitVersion
	if err := checkVersion(server.GitVersion); err != nil {
		return err
	}
	objects, err := c.objectsOf(m, restmapper.NewDiscoveryRESTMapper(groups))
	if err != nil {
		return err
	}
	if c.preexisting {
		objects, err = c.resolveConflicts(ctx, m, objects)
		if err != nil {
			return err
		}
	}
	if err := c.createAll(ctx, objects); err != nil {
		return err
	}
	return c.awaitServed(ctx, objects)
}

// objectsOf returns all that Install creates in an empty cluster.
func (c *Cluster) objectsOf(m *controller.Manifests, mapper meta.RESTMapper) ([]*object, error) {
	objects := c.runNamespaces(m)
	for _, manifest := range m.Objects {
		kind := manifest.GroupVersionKind()
		mapping, err := mapper.RESTMapping(kind.GroupKind(), kind.Version)
		if err != nil {
			return nil, fmt.Errorf("the controller's %s %s: %w", kind.Kind, manifest.GetName(), err)
		}
		objects = append(objects, c.object(mapping.Resource, manifest.DeepCopy()))
	}
	return objects, nil
}

// createAll works in two batches, because the namespaces must exist before anything is created in them.
func (c *Cluster) createAll(ctx context.Context, objects []*object) error {
	for _, namespaced := range []bool{false, true} {
		batch, ctx := errgroup.WithContext(ctx)
		for _, o := range objects {
			if (o.GetNamespace() != "") == namespaced {
				c.added = append(c.added, o)
				batch.Go(func() error { return c.create(ctx, o) })
			}
		}
		if err := batch.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// checkVersion refuses an API server on which every spec would time out. Before 1.21 it rejects
// the nulls in the conditions that ACK's runtime writes, so that no resource ever gets a status.
func checkVersion(gitVersion string) error {
	server, _ := version.ParseGeneric(gitVersion)
	// A server that was built by hand may give no version, or 0.0.0.
	if server != nil && server.Major() == 1 && server.Minor() < 21 {
		return fmt.Errorf("the API server is Kubernetes %s, in which an ACK controller cannot write a status; use 1.21 or later", gitVersion)
	}
	return nil
}

// add creates a typed object.
func (c *Cluster) add(ctx context.Context, resource schema.GroupVersionResource, typed runtime.Object) error {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		return err
	}
	o := c.object(resource, &unstructured.Unstructured{Object: fields})
	c.added = append(c.added, o)
	return c.create(ctx, o)
}

// create never replaces, so it cannot take over what somebody else has just made.
func (c *Cluster) create(ctx context.Context, o *object) error {
	o.SetLabels(labels.Merge(o.GetLabels(), c.runLabels()))
	o.SetAnnotations(labels.Merge(o.GetAnnotations(), labels.Set{ownerAnnotation: thisProcess()}))
	if _, err := o.client.Create(ctx, o.Unstructured, metav1.CreateOptions{FieldManager: kube.Name}); err != nil {
		return fmt.Errorf("creating %s: %w", o, err)
	}
	return nil
}

// Namespace is where the run's custom resources go.
func (c *Cluster) Namespace() string { return namespaceOf(c.opts.RunID) }

// RetainingNamespace is a second namespace of the run's, whose deletion policy is retain.
func (c *Cluster) RetainingNamespace() string { return retainingNamespaceOf(c.opts.RunID) }

func namespaceOf(runID string) string { return namespacePrefix + runID }

func retainingNamespaceOf(runID string) string { return namespaceOf(runID) + "-retain" }

// runNamespaces returns the run's two namespaces. They are created before the controller starts, so that
// its cache cannot miss the deletion policy.
func (c *Cluster) runNamespaces(m *controller.Manifests) []*object {
	policies := map[string]string{}
	for _, crd := range m.CRDs {
		service, _, _ := strings.Cut(crd.Spec.Group, ".")
		policies[service+".services.k8s.aws/deletion-policy"] = "retain"
	}
	retaining := newManifest("Namespace", "", c.RetainingNamespace())
	retaining.SetAnnotations(policies)
	return []*object{c.object(namespaces, newManifest("Namespace", "", c.Namespace())), c.object(namespaces, retaining)}
}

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
