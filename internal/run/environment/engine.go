package environment

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/engine"
)

// EngineConfig describes the environment to the engine, once Up has succeeded.
func (e *Environment) EngineConfig() engine.Config {
	_, resync := e.resyncPeriods()
	return engine.Config{
		Prefix:             "ad-" + e.ID,
		Cluster:            e.cluster.API,
		Namespace:          e.cluster.Namespace(),
		RetainingNamespace: e.cluster.RetainingNamespace(),
		Kinds:              e.Target.Kinds,
		Gates:              e.gates.Effective(),

		Service:   e.Target.Service.Service,
		Gateway:   e.gateway,
		Proxy:     e.proxy,
		Network:   e.backend.network,
		DataPlane: e.backend.dataPlane,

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
