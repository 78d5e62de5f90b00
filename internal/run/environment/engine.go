package environment

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
)

// EngineConfig describes the environment to the engine, once Up has succeeded.
func (e *Environment) EngineConfig() engine.Config {
	_, resync := e.resyncPeriods()
	var backends []engine.Backend
	for _, b := range e.backends {
		backends = append(backends, b.Backend)
	}
	config := engine.Config{
		Prefix:             "ad-" + e.ID,
		Cluster:            e.cluster.API,
		Namespace:          e.cluster.Namespace(),
		RetainingNamespace: e.cluster.RetainingNamespace(),
		Kinds:              e.Target.Kinds,
		Gates:              e.gates.Effective(),
		Runtime:            e.runtimeVersion,

		Service:  e.Target.Service.Service,
		Gateway:  e.gateway,
		Proxy:    e.proxy,
		Backends: backends,

		Parallel: e.opts.Parallel,
		Seed:     e.opts.Seed,
		Isolate:  e.opts.Isolate,
		Workers:  e.knownWorkers(),
		Wait:     e.opts.WaitTimeout,
		Resync:   resync,
		Lag:      2 * e.opts.AWSReadLag,

		Diagnose: e.controller.Diagnose,
		Fail:     e.Fail,
		Panics:   &e.panics,
		Healthy:  e.ctx,
	}
	if level := e.opts.ControllerLogLevel; level == "debug" || level == "info" {
		config.Differences = e.controller.Logbook.Differences
	}
	return config
}

// Controller says how the commands of a finding reach the controller.
func (e *Environment) Controller() recipe.Controller {
	deployment := e.Target.Manifests.Deployment
	return recipe.Controller{Namespace: deployment.Namespace, Deployment: deployment.Name, WatchesAnnotations: e.gates.Effective()[gates.IgnoreFieldDrift]}
}

// knownWorkers is 0 if the user has given the controller another number, with one of its own flags.
func (e *Environment) knownWorkers() int {
	if slices.ContainsFunc(e.opts.ControllerArgs, func(arg string) bool { return strings.Contains(arg, "-max-concurrent-syncs") }) {
		return 0
	}
	return e.workers()
}

// ExpectStatus fails the run unless the controller soon writes a status. Call heard each time that it has.
func (e *Environment) ExpectStatus() (heard func()) {
	return e.controller.Expect(e.ctx, "has written no status")
}

// testedResync is short enough for a spec to wait for, and longer than most trials last.
const testedResync = 5 * time.Second

// TestResync gives the controller a resync period that a spec can wait for. It must come before Up.
func (e *Environment) TestResync() { e.testsResync = true }

// resyncArgument captures the kind, if there is one, and the seconds in one of the controller's flags for a resync period.
var resyncArgument = regexp.MustCompile(`-resync-seconds[= ](\w+=)?(\d+)`)

// resyncPeriods returns the period that the tester sets for every kind, or 0 if it leaves that to the controller.
// It also returns the longest, since the user may have given some kinds another.
func (e *Environment) resyncPeriods() (usual, longest time.Duration) {
	switch {
	case e.opts.Exec != "":
		return 0, 0
	case e.testsResync:
		usual = testedResync
	}
	for _, match := range resyncArgument.FindAllStringSubmatch(strings.Join(e.opts.ControllerArgs, " "), -1) {
		period, _ := time.ParseDuration(match[2] + "s") // The controller refuses a number that is too large for this.
		if match[1] == "" {
			usual = period
		} else {
			longest = max(longest, period)
		}
	}
	return usual, max(usual, longest)
}
