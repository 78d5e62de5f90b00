package checks

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Fields are the scenarios on which the specs about the runtime run.
type Fields struct {
	// First and Second are about one resource, if a service names them.
	First, Second *scenario.Scenario
	// Otherwise they are the first of Candidates for which the controller does its part.
	// A spec about the runtime would only repeat the failure of any other.
	Candidates []*scenario.Scenario
}

// maxPairs bounds the search for two fields that can drift together.
const maxPairs = 6

func (c Fields) script(id string, needsBoth bool, steps ...step.Func) *schedule.Script {
	script := &schedule.Script{ID: id, Scenario: c.First, Steps: steps}
	if c.First == nil {
		script.Choose = func(ctx context.Context, e *engine.Engine) (*scenario.Scenario, error) {
			if needsBoth {
				chosen := c.pair(ctx, e)
				return chosen.first, chosen.err
			}
			return firstThatPasses(ctx, e, c.Candidates, soundness, isSound)
		}
	}
	return script
}

const soundness = "has its drift reverted, and ignored with the annotation"

func isSound(ctx context.Context, f *step.Field) error {
	if !f.Trial.Engine.Gates[gates.IgnoreFieldDrift] {
		return f.Run(ctx, IsReverted, step.Judge)
	}
	return f.Run(ctx, step.GivenAnnotated, step.ExpectApplied, step.Drift, step.Reconcile, step.ExpectIgnored, step.Resume, step.Judge)
}

// pair is two scenarios of one kind. The resource of the first has the field of the second too.
type pair struct {
	first, second *scenario.Scenario
	err           error
}

func (c Fields) pair(ctx context.Context, e *engine.Engine) pair {
	if c.First != nil {
		return pair{first: c.First, second: c.Second}
	}
	return engine.Once(e, pair{}, func() pair {
		tried := 0
		for i, second := range c.Candidates {
			for _, first := range c.Candidates[:i] {
				both := first.Beside(second)
				if both == nil || tried == maxPairs || try(ctx, e, first, soundness, isSound) != nil || try(ctx, e, second, soundness, isSound) != nil {
					continue
				}
				tried++
				together := func(ctx context.Context, f *step.Field) error {
					other := f.Also(second)
					return f.Run(ctx, step.Create, step.Drift, on(other, step.Drift), step.Reconcile, step.ExpectReverted, on(other, step.ExpectReverted), step.Judge)
				}
				if try(ctx, e, both, "has its drift reverted together with that of "+second.Name, together) == nil {
					return pair{first: both, second: second}
				}
			}
		}
		return pair{err: verdict.Failf(verdict.NotRun, "no two scenarios of one kind can drift together")}
	})
}

// secondKey names the view of a resource through the second scenario.
type secondKey struct{ first *step.Field }

// onSecond makes a step be about the second field.
func (c Fields) onSecond(do step.Func) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		second := c.pair(ctx, f.Trial.Engine).second
		return do(ctx, engine.Once(f.Trial.Engine, secondKey{f}, func() *step.Field { return f.Also(second) }))
	}
}

func (c Fields) createIgnoringBoth(ctx context.Context, f *step.Field) error {
	return step.CreateIgnoring(withSpaces(slices.Concat(f.Scenario.Paths, c.pair(ctx, f.Trial.Engine).second.Paths)...))(ctx, f)
}

func on(other *step.Field, do step.Func) step.Func {
	return func(ctx context.Context, _ *step.Field) error { return do(ctx, other) }
}

// firstThatPasses returns the first scenario whose resource passes a test, which the words in does describe.
func firstThatPasses(ctx context.Context, e *engine.Engine, candidates []*scenario.Scenario, does string, test step.Func) (*scenario.Scenario, error) {
	for _, s := range candidates {
		switch failure := try(ctx, e, s, does, test); {
		case failure == nil:
			return s, nil
		case failure.Fails == verdict.NoReconcile || failure.Party == verdict.Environment:
			return nil, failure
		}
	}
	return nil, verdict.Failf(verdict.NotRun, "no scenario has a resource that %s, and of which there can be two", does)
}

// try runs a test once for each scenario, in a trial of its own.
func try(ctx context.Context, e *engine.Engine, s *scenario.Scenario, does string, test step.Func) *verdict.Failure {
	id := "whether " + s.Name + " " + does
	return engine.Once(e, id, func() *verdict.Failure {
		trial := e.NewTrial(id)
		defer trial.Close(ctx)
		f, err := step.NewField(ctx, trial, s)
		if err == nil {
			err = step.CatchingPanic(test)(ctx, f)
		}
		return trial.Conclude(ctx, err)
	})
}
