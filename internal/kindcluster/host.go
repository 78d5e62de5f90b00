package kindcluster

import (
	"context"
	"fmt"
	"strings"
)

// BridgeAddress returns the gateway of the nodes' network. It is an address of this machine
// unless the engine runs in a virtual machine or without root.
func (c Cluster) BridgeAddress(ctx context.Context) (string, error) {
	node, err := c.anyNode(ctx)
	if err != nil {
		return "", err
	}
	out, err := c.Engine.output(ctx, "inspect", "--format={{range .NetworkSettings.Networks}}{{.Gateway}} {{end}}", node)
	address, _, _ := strings.Cut(out, " ")
	return address, err
}

// HostAlias returns the address that Docker Desktop or Podman forwards from the nodes to this machine.
// A node resolves it, so that pods need no DNS.
func (c Cluster) HostAlias(ctx context.Context) (string, error) {
	node, err := c.anyNode(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range []string{"host.docker.internal", "host.containers.internal"} {
		if out, err := c.Engine.output(ctx, "exec", node, "getent", "ahostsv4", name); err == nil && out != "" {
			return strings.Fields(out)[0], nil
		}
	}
	return "", fmt.Errorf("the nodes of kind cluster %s know no address of this machine; give one with --gateway-address", c.Name)
}

func (c Cluster) anyNode(ctx context.Context) (string, error) {
	names, err := c.nodes(ctx)
	if err != nil {
		return "", err
	}
	for _, name := range names {
		if strings.HasSuffix(name, "-control-plane") {
			return name, nil
		}
	}
	return "", fmt.Errorf("kind cluster %s has no control plane node", c.Name)
}
