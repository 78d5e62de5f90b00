package deployer

import (
	"context"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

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
