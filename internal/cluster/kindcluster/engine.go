// Package kindcluster drives kind, as a library, and the container engine under it.
package kindcluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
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
