// Package kindcluster drives kind, as a library, and the container engine under it.
package kindcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"sigs.k8s.io/kind/pkg/cluster"

	"github.com/ackdrift/ackdrift/internal/proc"
)

// Engine is the command that runs the nodes: docker, podman or nerdctl.
type Engine string

// FindEngine returns the first engine that answers, in kind's own order of preference.
func FindEngine(ctx context.Context) (Engine, error) {
	candidates := []Engine{"docker", "nerdctl", "podman"}
	if chosen := os.Getenv("KIND_EXPERIMENTAL_PROVIDER"); chosen != "" {
		candidates = []Engine{Engine(chosen)}
	}
	why := fmt.Errorf("none of %v is on PATH", candidates)
	for _, engine := range candidates {
		ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
		_, err := engine.output(ctx, "ps", "--quiet")
		cancel()
		if err == nil {
			return engine, nil
		}
		if !errors.Is(err, exec.ErrNotFound) {
			why = err
		}
	}
	return "", fmt.Errorf("no container engine answers: %w", why)
}

func (e Engine) output(ctx context.Context, args ...string) (string, error) {
	return proc.Output(ctx, exec.Command(string(e), args...))
}

func (e Engine) provider() *cluster.Provider {
	switch e {
	case "docker":
		return cluster.NewProvider(cluster.ProviderWithDocker())
	case "podman":
		return cluster.NewProvider(cluster.ProviderWithPodman())
	default:
		return cluster.NewProvider(cluster.ProviderWithNerdctl(string(e)))
	}
}
