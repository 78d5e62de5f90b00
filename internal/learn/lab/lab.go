// Package lab creates resources on one stand-in for AWS, to see what the controller makes of them.
// It finds the specs that come to rest, and keeps the fixtures that they refer to.
package lab

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Lab runs the experiments on one stand-in.
type Lab struct {
	*manifest.Set
	Engine *engine.Engine
	Source *values.Source
	// before and after are the labs on the stand-ins that have their turn before and after this one's. Either may be nil.
	before, after *Lab
	progress      func(text string)

	// TryManifests fills in the rest, and nothing changes it afterwards.
	Writer   *proposal.Writer
	library  *scenario.Library
	samples  []*Sample
	releases []func(context.Context)
}

// New returns a lab that has its turn after another, which may be nil. ReleaseFixtures must be called once it is done.
func New(set *manifest.Set, e *engine.Engine, before *Lab, progress func(text string)) *Lab {
	source := set.Source(scenario.NetworkVariables(e.Backend.Network))
	l := &Lab{
		Set: set, Engine: e, Source: source, before: before, progress: progress,
		Writer: &proposal.Writer{Source: source, Backend: e.Backend.Name, Fixtures: proposal.Fixtures{}}, library: scenario.NewLibrary(set.Service, set.Kinds),
	}
	if before != nil {
		before.after = l
	}
	return l
}
