package kube

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/connrotation"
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

	client  *http.Client
	dialer  *connrotation.Dialer
	mu      sync.Mutex
	watches map[watchKey]*shared
}

type watchKey struct {
	resource  schema.GroupVersionResource
	namespace string
}

// shared is a watch that its first caller fills. The other fields are set once done is closed.
type shared struct {
	done  chan struct{}
	watch *Watch[*unstructured.Unstructured]
	err   error
	// abandoned means that the first caller gave up, which must not fail the others.
	abandoned bool
}

// Connect returns the clients for an API server. It makes no request.
func Connect(config *rest.Config) (*Cluster, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = Name
	config.QPS = -1 // The load is limited by --parallel.
	config.WarningHandlerWithContext = rest.NoWarnings{}
	// A connection whose watch has only just been stopped is not yet idle, so Close needs more than the client.
	dialer := connrotation.NewDialer((&net.Dialer{Timeout: 30 * time.Second}).DialContext)
	config.Dial = dialer.DialContext
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w", config.Host, err)
	}
	c := &Cluster{Config: config, client: client, dialer: dialer, watches: map[watchKey]*shared{}}
	c.Interface, err = kubernetes.NewForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	c.Dynamic, err = dynamic.NewForConfigAndClient(config, client)
	return c, err
}

// Watch returns the one watch of a resource in a namespace, which Close stops.
func (c *Cluster) Watch(ctx context.Context, resource schema.GroupVersionResource, namespace string) (*Watch[*unstructured.Unstructured], error) {
	key, what := watchKey{resource, namespace}, resource.GroupResource().String()
	for {
		c.mu.Lock()
		s, started := c.watches[key]
		if !started {
			s = &shared{done: make(chan struct{})}
			c.watches[key] = s
		}
		c.mu.Unlock()
		if !started {
			c.fill(ctx, key, s)
		}
		// A result that is ready wins over a context that has ended.
		select {
		case <-s.done:
		default:
			select {
			case <-s.done:
			case <-ctx.Done():
				return nil, fmt.Errorf("the cache of %s did not fill: %w", what, context.Cause(ctx))
			}
		}
		if !started || !s.abandoned {
			return s.watch, s.err
		}
	}
}

func (c *Cluster) fill(ctx context.Context, key watchKey, s *shared) {
	defer close(s.done)
	s.watch, s.err = Start(ctx, c.Dynamic.Resource(key.resource).Namespace(key.namespace), &unstructured.Unstructured{},
		Options[*unstructured.Unstructured]{What: key.resource.GroupResource().String(), Fill: FillTimeout})
	// A watch that failed is forgotten, so that a later caller, such as teardown, can try again.
	if s.err != nil {
		s.abandoned = ctx.Err() != nil
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.watches[key] == s {
			delete(c.watches, key)
		}
	}
}

// Close stops the shared watches and drops the connections.
func (c *Cluster) Close() {
	c.mu.Lock()
	watches := c.watches
	c.watches = map[watchKey]*shared{}
	c.mu.Unlock()
	for _, s := range watches {
		<-s.done
		if s.err == nil {
			s.watch.Stop()
		}
	}
	// A dial outlives the request that began it. This makes the transport close such a connection when it arrives.
	utilnet.CloseIdleConnectionsFor(c.client.Transport)
	c.dialer.CloseAll()
}
