package deployer

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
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
