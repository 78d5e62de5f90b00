package controller

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/gobuild"
	"github.com/ackdrift/ackdrift/internal/proc"
)

// RuntimeLacks returns those of gates that the controller's version of ACK's runtime does not have.
// Without the runtime's source, as for a prebuilt image, that is none: the controller then speaks for itself.
func (s Source) RuntimeLacks(ctx context.Context, gates []string) []string {
	const runtimePackage = "github.com/aws-controllers-k8s/runtime/pkg/runtime"
	env := []string{"GOPROXY=off"}
	if s.Version != "" {
		env = append(env, "GOWORK=off")
	}
	dir, err := proc.Output(ctx, gobuild.Command(s.Dir, env, "list", "-find", "-f={{.Dir}}", runtimePackage))
	if err != nil {
		return nil
	}
	// The oldest runtimes have no such file, and no gates.
	definitions, _ := os.ReadFile(filepath.Join(strings.TrimSpace(dir), "..", "featuregate", "features.go"))
	return slices.DeleteFunc(slices.Clone(gates), func(gate string) bool { return strings.Contains(string(definitions), strconv.Quote(gate)) })
}
