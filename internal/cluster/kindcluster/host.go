package kindcluster

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

// engineInfo is the part of an engine's `info` that says whether it runs without root.
type engineInfo struct {
	// SecurityOptions is Docker's and nerdctl's, and Host is Podman's.
	SecurityOptions []string
	Host            struct {
		ServiceIsRemote bool
		Security        struct{ Rootless bool }
	}
}

// hidesHost reports whether the engine's containers can reach neither this machine's loopback, nor an
// address of it on their own network. That is so for an engine without root that runs right here.
// In a virtual machine, it has a forwarder to the loopback.
func (i engineInfo) hidesHost(goos string) bool {
	rootless := i.Host.Security.Rootless || slices.Contains(i.SecurityOptions, "name=rootless")
	return rootless && goos == "linux" && !i.Host.ServiceIsRemote
}

// CheckReachesHost returns an error if pods would find no address of this machine by themselves.
func (e Engine) CheckReachesHost(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	out, err := e.output(ctx, "info", "--format", "{{json .}}")
	if err != nil {
		return err
	}
	var info engineInfo
	if err := json.Unmarshal([]byte(out), &info); err != nil {
		return fmt.Errorf("reading the output of `%s info`: %w", e, err)
	}
	if info.hidesHost(runtime.GOOS) {
		return fmt.Errorf("%s runs without root, so pods cannot reach a gateway on this machine's loopback", e)
	}
	return nil
}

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
