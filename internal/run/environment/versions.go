package environment

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
)

// noteVersions records for the report what the controller was built from. It must come before the specs or the
// command, which may change a checkout.
func (e *Environment) noteVersions() {
	source := e.Target.Source
	if source.Version == "" {
		e.versions.ControllerCheckout = checkoutOf(e.ctx, source.Dir, e.folder.Dir)
	}
	// Nothing says what a prebuilt image was built with.
	if e.opts.ControllerImage != "" {
		return
	}
	runtime, found := source.FindRuntime(e.ctx)
	if !found {
		return
	}
	e.versions.Runtime = runtime.String()
	if runtime.Version == "" {
		e.versions.RuntimeCheckout = checkoutOf(e.ctx, runtime.Dir, e.folder.Dir)
	}
}

// checkoutOf returns nil unless git tracks the module in dir. The run's own artifacts do not count as a modification.
func checkoutOf(ctx context.Context, dir, artifacts string) *report.Checkout {
	git := func(args ...string) (string, error) {
		// Otherwise `git status` would rewrite the user's index.
		return proc.Output(ctx, exec.Command("git", append([]string{"--no-optional-locks", "-C", dir}, args...)...))
	}
	if _, err := git("ls-files", "--error-unmatch", "go.mod"); err != nil {
		return nil
	}
	commit, err := git("rev-parse", "HEAD")
	if err != nil {
		return nil
	}
	status := []string{"status", "--porcelain", "--untracked-files=normal", "--", "."}
	if inside, err := filepath.Rel(dir, artifacts); err == nil && filepath.IsLocal(inside) && inside != "." {
		status = append(status, ":(exclude,literal)"+inside)
	}
	changes, err := git(status...)
	if err != nil {
		return nil
	}
	return &report.Checkout{Commit: commit, Modified: changes != ""}
}
