package kube

import (
	"context"
	"fmt"
	"net"
	"net/http"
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

	client *http.Client
	dialer *connrotation.Dialer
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
	c := &Cluster{Config: config, client: client, dialer: dialer}
	c.Interface, err = kubernetes.NewForConfigAndClient(config, client)
	if err != nil {
		return nil, err
	}
	c.Dynamic, err = dynamic.NewForConfigAndClient(config, client)
	return c, err
}

// AwaitNone returns once a namespace has no object of a resource.
func (c *Cluster) AwaitNone(ctx context.Context, resource schema.GroupVersionResource, namespace string) error {
	watch, err := Start(ctx, c.Dynamic.Resource(resource).Namespace(namespace), &unstructured.Unstructured{},
		Options[*unstructured.Unstructured]{What: resource.Resource, Fill: FillTimeout})
	if err != nil {
		return err
	}
	defer watch.Stop()
	_, err = watch.Await(ctx, func(objects []*unstructured.Unstructured) bool { return len(objects) == 0 })
	return err
}

// Close drops the connections.
func (c *Cluster) Close() {
	// A dial outlives the request that began it. This makes the transport close such a connection when it arrives.
	utilnet.CloseIdleConnectionsFor(c.client.Transport)
	c.dialer.CloseAll()
}
