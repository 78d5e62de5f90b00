package gospecs

import (
	"context"

	"github.com/ackdrift/ackdrift/harness"
)

const readOnlyAnnotation = "services.k8s.aws/read-only"

var (
	gateOn         = map[string]bool{"IgnoreFieldDrift": true}
	gateOff        = map[string]bool{"IgnoreFieldDrift": false}
	readOnlyGateOn = map[string]bool{"ReadOnlyResources": true}
	bothGatesOn    = map[string]bool{"IgnoreFieldDrift": true, "ReadOnlyResources": true}
)

// featureSpecs test the annotation itself, and what surrounds it.
func featureSpecs() []Spec {
	const weights = "listener/weights"
	return []Spec{
		{ID: "feature/several-paths", Scenario: weights, Gates: gateOn, Script: bothFieldsIgnored, Control: neitherFieldIgnored},
		{ID: "feature/ignored-and-managed", Scenario: weights, Gates: gateOn, Script: oneFieldIgnored, Control: neitherFieldIgnored},
		{ID: "feature/malformed-path", Scenario: weights, Gates: gateOn, Script: malformedPath},
		{ID: "feature/unknown-path", Scenario: weights, Gates: gateOn, Script: revertedDespite("spec.noSuchField")},
		{ID: "feature/annotated-after-drift", Scenario: weights, Gates: bothGatesOn, Script: annotatedAfterDrift(1), Control: revertedDespite()},
		{ID: "feature/switched-on-and-off", Scenario: weights, Gates: bothGatesOn, Script: annotatedAfterDrift(3), Control: revertedDespite()},
		{ID: "feature/read-only", Scenario: weights, Gates: readOnlyGateOn, Script: readOnlyKeepsDrift, Control: revertedDespite()},
		{ID: "feature/gate-off", Scenario: weights, Gates: gateOff, Script: annotationDisregarded},
		// Its last reconcile must not deregister again a target that is on its way out.
		{ID: "feature/draining-target", Scenario: "parts/slow-draining-group", Script: revertedDespite()},
	}
}

func bothFieldsIgnored(ctx context.Context, _ *harness.Trial, weights *harness.Field) {
	port := must(weights.Also("listener/port"))
	check(weights.Create(ctx, withSpaces(weights), withSpaces(port)))
	driftTogether(ctx, weights, port)
	check(weights.ExpectIgnored(ctx))
	check(port.ExpectIgnored(ctx))
}

func oneFieldIgnored(ctx context.Context, _ *harness.Trial, weights *harness.Field) {
	port := must(weights.Also("listener/port"))
	check(weights.Create(ctx, withSpaces(weights)))
	driftTogether(ctx, weights, port)
	check(weights.ExpectKept(ctx))
	check(port.ExpectReverted(ctx))
}

func neitherFieldIgnored(ctx context.Context, _ *harness.Trial, weights *harness.Field) {
	port := must(weights.Also("listener/port"))
	check(weights.Create(ctx))
	driftTogether(ctx, weights, port)
	check(weights.ExpectReverted(ctx))
	check(port.ExpectReverted(ctx))
}

// withSpaces is the field's path as people write it in a list.
func withSpaces(f *harness.Field) string { return " " + f.Paths()[0] + " " }

func driftTogether(ctx context.Context, first, second *harness.Field) {
	check(first.Drift(ctx))
	check(second.Drift(ctx))
	must(first.Reconcile(ctx))
}

func malformedPath(ctx context.Context, _ *harness.Trial, f *harness.Field) {
	malformed := f.Paths()[0] + "[0]"
	check(f.Create(ctx))
	check(f.Annotate(ctx, harness.IgnoreAnnotation, malformed))
	must(f.Reconcile(ctx))
	check(f.ExpectTerminal(malformed))
	check(f.ExpectNoWrite(ctx))
	check(f.Annotate(ctx, harness.IgnoreAnnotation, f.Paths()[0]))
	must(f.Settle(ctx))
}

func revertedDespite(paths ...string) Script {
	return func(ctx context.Context, _ *harness.Trial, f *harness.Field) {
		check(f.Create(ctx, paths...))
		check(f.Drift(ctx))
		must(f.Reconcile(ctx))
		check(f.ExpectReverted(ctx))
	}
}

func annotationDisregarded(ctx context.Context, trial *harness.Trial, f *harness.Field) {
	revertedDespite(f.Paths()...)(ctx, trial, f)
}

func annotatedAfterDrift(times int) Script {
	return func(ctx context.Context, _ *harness.Trial, f *harness.Field) {
		check(f.Create(ctx))
		for range times {
			// A reconcile that began before the annotation would be right to revert the drift.
			// Being read-only meanwhile keeps that race out.
			check(f.Annotate(ctx, readOnlyAnnotation, "true"))
			must(f.Settle(ctx))
			check(f.Drift(ctx))
			check(f.Annotate(ctx, harness.IgnoreAnnotation, f.Paths()[0]))
			check(f.Annotate(ctx, readOnlyAnnotation, ""))
			must(f.Settle(ctx))
			check(f.ExpectIgnored(ctx))
			check(f.Resume(ctx))
		}
	}
}

func readOnlyKeepsDrift(ctx context.Context, _ *harness.Trial, f *harness.Field) {
	check(f.Create(ctx))
	check(f.Annotate(ctx, readOnlyAnnotation, "true"))
	must(f.Settle(ctx))
	check(f.Drift(ctx))
	must(f.Reconcile(ctx))
	check(f.ExpectIgnored(ctx))
	// Deleting a read-only resource would leave it behind in AWS.
	check(f.Annotate(ctx, readOnlyAnnotation, ""))
}
