package checks

import (
	"context"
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
