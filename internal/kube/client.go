package kube

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

// Name is the tester's user agent and field manager.
const Name = "ackdrift"

// FillTimeout is how long a cache may take to fill.
const FillTimeout = 30 * time.Second

// Cluster is a connection to an API server.
type Cluster struct {
	kubernetes.Interface
	Dynamic dynamic.Interface
	Config  *rest.Config

	http    *http.Client
	mu      sync.Mutex
	watches map[watchKey]func() (*Watch[*unstructured.Unstructured], error)
}

type watchKey struct {
	resource  schema.GroupVersionResource
	namespace string
}

// Connect makes no request.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = Name
	config.QPS = -1 // --parallel is the limit
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", config.Host, err)
	}
	c := &Cluster{Config: config, http: client, watches: map[watchKey]func() (*Watch[*unstructured.Unstructured], error){}}
	if c.Interface, err = kubernetes.NewForConfigAndClient(config, client); err != nil {
		return nil, err
	}
	c.Dynamic, err = dynamic.NewForConfigAndClient(config, client)
	return c, err
}

// Watch returns the one watch of a resource in a namespace, which Close stops.
func (c *Cluster) Watch(ctx context.Context, resource schema.GroupVersionResource, namespace string) (*Watch[*unstructured.Unstructured], error) {
	key := watchKey{resource, namespace}
	c.mu.Lock()
	start := c.watches[key]
	if start == nil {
		start = sync.OnceValues(func() (*Watch[*unstructured.Unstructured], error) {
			w, err := Start(ctx, c.Dynamic.Resource(resource).Namespace(namespace), &unstructured.Unstructured{},
				Options[*unstructured.Unstructured]{What: resource.GroupResource().String(), Fill: FillTimeout})
			if err != nil { // let teardown try again
				c.mu.Lock()
				delete(c.watches, key)
				c.mu.Unlock()
			}
			return w, err
		})
		c.watches[key] = start
	}
	c.mu.Unlock()
	return start()
}

// Close stops the shared watches and drops the connections.
func (c *Cluster) Close() {
	c.mu.Lock()
	watches := c.watches
	c.watches = map[watchKey]func() (*Watch[*unstructured.Unstructured], error){}
	c.mu.Unlock()
	for _, start := range watches {
		if w, err := start(); err == nil {
			w.Stop()
		}
	}
	utilnet.CloseIdleConnectionsFor(c.http.Transport)
}
