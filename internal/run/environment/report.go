package environment

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/host/proc"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Notice adds to the report what the user should know although the run goes on.
func (e *Environment) Notice(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.notices = append(e.notices, text)
}

// snapshot copies the part of the report that other goroutines add to.
func (e *Environment) snapshot() *report.Report {
	e.mu.Lock()
	defer e.mu.Unlock()
	return &report.Report{Phases: slices.Clone(e.phases), Diagnoses: slices.Clone(e.diagnoses), Notices: slices.Clone(e.notices)}
}

// CheckArtifacts fails a run whose evidence has been deleted.
func (e *Environment) CheckArtifacts() {
	var logs []string
	if e.controller != nil {
		logs = e.controller.Logs()
	}
	if slices.ContainsFunc(e.backends, func(b *backend) bool { return b.Name == options.Moto }) {
		logs = append(logs, moto.Log)
	}
	if err := e.folder.CheckLoss(logs); err != nil {
		e.Fail(err)
	}
}

// Report returns what is known so far of the environment. It has no specs, and no verdict.
func (e *Environment) Report() *report.Report {
	out := e.snapshot()
	out.FormatVersion = report.FormatVersion
	out.RunID = e.ID
	out.Started = e.started
	out.Seconds = report.Seconds(time.Since(e.started))
	out.Unfinished = !slices.ContainsFunc(out.Phases, func(p report.Phase) bool { return p.Name == "teardown" })
	out.Settings = report.Settings{
		Cluster:      e.opts.Cluster,
		Controller:   e.Target.Source.String(),
		FeatureGates: e.gates.Named.String(),
		AddedGates:   e.gates.Added.String(),
		AWS:          cmp.Or(append(slices.Clone(e.Target.Backends), e.opts.AWS)...),
		Seed:         e.opts.Seed,
		Parallel:     e.opts.Parallel,
		Isolate:      e.opts.Isolate,
		Strict:       e.opts.Strict,
		Versions:     e.versions,
	}
	if e.cluster != nil {
		out.Settings.Cluster, out.Settings.Kubernetes = e.cluster.Mode, e.cluster.Version
	}
	if e.controller == nil {
		return out
	}
	out.Settings.Generation, out.Instances = e.controller.Generation(), e.controller.Instances()
	for _, instance := range out.Instances {
		if len(instance.Gaps) > 0 {
			out.Notices = append(out.Notices, instance.Path+" may lack lines: "+instance.Gaps[0])
		}
	}
	for _, call := range e.gateway.Gaps() {
		if call.StandIn != options.Store && slices.Contains(e.Target.Backends, options.Store) && len(e.backends) > 1 && e.opts.Exec == "" {
			continue // The store has taken that over.
		}
		out.Notices = append(out.Notices, fmt.Sprintf("the stand-in for AWS could not serve the %s's %s (call %d): %s", call.Caller, call.Action, call.Sequence, call.Error))
	}
	if len(out.Instances) > 0 && len(out.Diagnoses) > 0 && e.mayNotReachGateway(out.Diagnoses[0]) {
		out.Notices = append(out.Notices, gatewayAdvice(e.cluster.Mode, e.gatewayURL)...)
	}
	return out
}

// LogAbout returns the controller's log lines about a resource, which is named as KIND/NAME.
func (e *Environment) LogAbout(resource string) []report.Event {
	return e.controller.Logbook.About(resource)
}

// mayNotReachGateway reports whether the controller has made no call, and gave no reason other than the gateway.
func (e *Environment) mayNotReachGateway(d report.Diagnosis) bool {
	interrupted := e.parent.Err() != nil
	if interrupted || e.gateway.HeardFrom(gateway.Controller) {
		return false
	}
	quotes := strings.Join(d.Quotes, "")
	return quotes == "" || strings.Contains(quotes, e.gatewayURL)
}

// gatewayAdvice is for a controller that never reached the gateway. No firewall stands on loopback.
func gatewayAdvice(cluster, endpoint string) []string {
	const never = "the controller never reached the gateway at "
	address, err := url.Parse(endpoint)
	loopback := err == nil && (address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback())
	switch {
	case !loopback:
		return []string{never + endpoint + "; check the firewall, or give another address with --gateway-address"}
	case cluster != "local":
		return []string{never + endpoint + ", which in a pod is the pod itself; give another address with --gateway-address"}
	}
	return nil
}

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
	e.versions.Runtime, e.runtimeVersion = runtime.String(), runtime.Version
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
