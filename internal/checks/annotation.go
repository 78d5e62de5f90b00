package checks

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

var (
	gateOn    = gates.Gates{gates.IgnoreFieldDrift: true}
	gateOff   = gates.Gates{gates.IgnoreFieldDrift: false}
	bothGates = gates.Gates{gates.IgnoreFieldDrift: true, "ReadOnlyResources": true}
)

// IsReverted is the script in which a drift is reverted, with no annotation.
var IsReverted = step.All(step.Create, driftIsReverted)

var driftIsReverted = step.All(step.Drift, step.Reconcile, step.ExpectReverted)

// OfAnnotation returns the specs about the annotation itself. They test the runtime, so any two fields of one resource will do.
func OfAnnotation(fields Fields) (specs []schedule.Spec) {
	second := fields.onSecond
	driftTogether := step.All(step.Drift, second(step.Drift), step.Reconcile)
	neitherIsIgnored := step.All(step.Create, driftTogether, step.ExpectReverted, second(step.ExpectReverted))
	for _, c := range []struct {
		name      string
		gates     gates.Gates
		needsBoth bool
		control   step.Func
		steps     []step.Func
	}{
		{"several-paths", gateOn, true, neitherIsIgnored, []step.Func{
			fields.createIgnoringBoth,
			driftTogether,
			step.ExpectIgnored,
			second(step.ExpectIgnored),
		}},
		{"ignored-and-managed", gateOn, true, neitherIsIgnored, []step.Func{
			createIgnoringWithSpaces,
			driftTogether,
			step.ExpectDrifted,
			step.ExpectSpecKept,
			second(step.ExpectReverted),
		}},
		{"malformed-path", gateOn, false, nil, []step.Func{
			step.Create,
			expectMalformedPathRefused,
			step.ExpectNoWrite,
			step.Ignore,
			step.Settle,
		}},
		{"unknown-path", gateOn, false, nil, []step.Func{step.CreateIgnoring("spec.noSuchField"), driftIsReverted}},
		{"annotated-after-drift", bothGates, false, IsReverted, []step.Func{step.Create, annotateAfterDrift}},
		{"switched-on-and-off", bothGates, false, IsReverted, []step.Func{step.Create, annotateAfterDrift, annotateAfterDrift, annotateAfterDrift}},
		{"read-only", readOnlyGate, false, IsReverted, []step.Func{step.Create, keepsDriftWhileReadOnly}},
		{"gate-off", gateOff, false, nil, []step.Func{step.GivenAnnotated, driftIsReverted}},
	} {
		spec := schedule.Spec{ID: "feature/" + c.name, Labels: []string{"feature"}, Gates: c.gates}
		spec.Scripts = []*schedule.Script{fields.script(spec.ID, c.needsBoth, c.steps...)}
		if c.control != nil {
			spec.Control = fields.script(spec.ID+", control", c.needsBoth, c.control)
		}
		if fields.First != nil {
			spec.Kind = fields.First.Resource.Kind
			spec.Labels = append(spec.Labels, spec.Kind)
		}
		specs = append(specs, spec)
	}
	return specs
}

// A reconcile that began before the annotation would be right to revert the drift. Being read-only meanwhile keeps that race out.
var annotateAfterDrift = step.All(
	step.MakeReadOnly,
	step.Settle,
	step.Drift,
	step.Ignore,
	step.MakeWritable,
	step.Settle,
	step.ExpectIgnored,
	step.Resume,
)

// withSpaces gives paths as people write them in a list.
func withSpaces(paths ...string) string { return " " + strings.Join(paths, " , ") + " " }

func createIgnoringWithSpaces(ctx context.Context, f *step.Field) error {
	return step.CreateIgnoring(withSpaces(f.Scenario.Paths...))(ctx, f)
}

func expectMalformedPathRefused(ctx context.Context, f *step.Field) error {
	malformed := f.Scenario.Field + "[0]"
	if err := f.Run(ctx, step.Annotate(ack.IgnoreAnnotation, malformed), step.Reconcile); err != nil {
		return err
	}
	return f.ExpectTerminal(malformed)
}

// ResyncID is the id of OfResync's spec.
const ResyncID = "feature/resync"

// maxResync is the longest period that is waited for, unless every wait may be longer.
const maxResync = time.Minute

// OfResync returns the spec which shows that the controller looks at a Synced resource again by itself. Every other spec triggers
// its reconciles, so without this one a controller could pass that would never notice a drift.
// It takes the first of the examples whose resource becomes Synced, since any other has specs that say why it does not.
func OfResync(examples []*scenario.Scenario) schedule.Spec {
	choose := func(ctx context.Context, e *engine.Engine) (*scenario.Scenario, error) {
		if e.Resync == 0 || e.Resync > max(e.Wait, maxResync) {
			return nil, verdict.Failf(verdict.NotRun, "the controller's arguments set a resync period that is too long to wait for")
		}
		return firstThatPasses(ctx, e, examples, "becomes Synced", step.Create)
	}
	script := &schedule.Script{ID: ResyncID, Choose: choose, Steps: []step.Func{step.SkipJudge, step.Create, expectResync}}
	return schedule.Spec{ID: ResyncID, Labels: []string{"feature"}, Early: true, Scripts: []*schedule.Script{script}}
}

// maxEarlyReconciles is more than a creation leaves on their way.
const maxEarlyReconciles = 4

// expectResync waits for a reconcile that nothing has triggered. One that comes well before the
// period is over may be left from the creation, so it is let through, and the wait starts again.
func expectResync(ctx context.Context, f *step.Field) error {
	period := f.Trial.Engine.Resync
	timeout := period + f.Trial.Engine.Wait
	for range maxEarlyReconciles {
		f.Trial.Note(report.BarrierEvent, "wait for the controller to resync by itself")
		start := time.Now()
		if !f.AwaitReconcile(ctx, timeout) {
			return verdict.Failf(verdict.NotResynced, "%s is Synced, its resync period is %s, and in %s the controller did not look at it again", f, period, timeout).OfTimeout()
		}
		if time.Since(start) > period/2 {
			return nil
		}
		if err := f.Round(ctx); err != nil {
			return err
		}
	}
	return nil
}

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
				// A learned drift repeats a whole write, which on another's resource may move a third field too.
				apart := func(ctx context.Context, f *step.Field) error {
					return f.Run(ctx, step.Create, on(f.Also(second), isSound), isSound)
				}
				if try(ctx, e, both, "has its drift reverted together with that of "+second.Name, together) == nil &&
					try(ctx, e, both, "and "+second.Name+" each drift nothing else", apart) == nil {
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
		trial := e.For(s).NewTrial(id)
		defer trial.Close(ctx)
		f, err := step.NewField(ctx, trial, s)
		if err == nil {
			err = step.CatchingPanic(test)(ctx, f)
		}
		return trial.Conclude(ctx, err)
	})
}
