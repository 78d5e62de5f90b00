// Package kindcluster drives kind, as a library, and the container engine under it.
package kindcluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kind/pkg/cluster"

	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// Engine is the command that runs the nodes: docker, podman or nerdctl.
type Engine string

// answerTimeout is for a question to the engine that needs no work of it.
const answerTimeout = 20 * time.Second

// FindEngine returns the first engine that answers, in kind's own order of preference.
func FindEngine(ctx context.Context) (Engine, error) {
	candidates := []Engine{"docker", "nerdctl", "podman"}
	if chosen := os.Getenv("KIND_EXPERIMENTAL_PROVIDER"); chosen != "" {
		candidates = []Engine{Engine(chosen)}
	}
	why := fmt.Errorf("none of %v is on PATH", candidates)
	for _, engine := range candidates {
		err := engine.check(ctx)
		if err == nil {
			return engine, nil
		}
		if !errors.Is(err, exec.ErrNotFound) {
			why = err
		}
	}
	return "", fmt.Errorf("no container engine answers: %w", why)
}

// check returns an error unless the engine answers, and is what its name says.
func (e Engine) check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if e == "docker" {
		version, err := e.output(ctx, "-v")
		if err != nil {
			return err
		}
		// This is kind's own test. Its calls for Docker do not work through Podman's or nerdctl's stand-in.
		if !strings.HasPrefix(version, "Docker version") {
			return fmt.Errorf("the command docker is not Docker, but %q; set KIND_EXPERIMENTAL_PROVIDER to that engine's own command, such as podman", version)
		}
	}
	_, err := e.output(ctx, "ps", "--quiet")
	return err
}

func (e Engine) output(ctx context.Context, args ...string) (string, error) {
	return proc.Output(ctx, exec.Command(string(e), args...))
}

func (e Engine) provider(options ...cluster.ProviderOption) *cluster.Provider {
	engine := cluster.ProviderWithNerdctl(string(e))
	switch e {
	case "docker":
		engine = cluster.ProviderWithDocker()
	case "podman":
		engine = cluster.ProviderWithPodman()
	}
	return cluster.NewProvider(append(options, engine)...)
}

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
