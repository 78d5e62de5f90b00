package engine

import (
	"cmp"
	"context"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Backend is a stand-in for AWS, or an account. A trial and its fixtures use one throughout.
type Backend struct {
	// Name is as --aws has it.
	Name            string
	Account, Region string
	Network         cloud.Network
	// DataPlane is nil if it has none.
	DataPlane cloud.DataPlane
	// IsAccount means that it is no stand-in, and IsUnguarded that nothing keeps the run to its own resources and network there.
	IsAccount, IsUnguarded bool
}

func (s *shared) newEngine(backend Backend, once *sync.Map) *Engine {
	return &Engine{shared: s, Backend: backend, network: scenario.NetworkVariables(backend.Network), once: once, fixtures: map[*scenario.Fixture]*fixture{}}
}

// On returns the engine of a back end, or the first one's if the run has none of that name.
func (e *Engine) On(backend string) *Engine {
	if e.isSecond {
		return e
	}
	return cmp.Or(e.first[backend], e.first[e.Backends[0].Name])
}

// For returns the engine that runs a scenario, which may be nil.
func (e *Engine) For(s *scenario.Scenario) *Engine {
	if s == nil {
		return e.On("")
	}
	return e.On(s.StandIn)
}

// Instead returns an engine that runs any scenario on the store if this one's back end is moto, and the other way round.
// It returns nil if the run has no such other.
func (e *Engine) Instead() *Engine {
	switch {
	case !e.isSecond && e.Backend.Name == cloud.Moto:
		return e.second[cloud.Store]
	case !e.isSecond && e.Backend.Name == cloud.Store:
		return e.second[cloud.Moto]
	default:
		return nil
	}
}

// KeepOnBoth is Keep on the other stand-in too, so that a fixture's ids are the same for all that is repeated there.
func (e *Engine) KeepOnBoth(fixtures ...*scenario.Fixture) (release func(context.Context)) {
	other := e.Instead()
	if other == nil {
		return e.Keep(fixtures...)
	}
	releaseOwn, releaseOther := e.Keep(fixtures...), other.Keep(fixtures...)
	return func(ctx context.Context) {
		releaseOwn(ctx)
		releaseOther(ctx)
	}
}
