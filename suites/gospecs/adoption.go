package gospecs

import (
	"context"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/harness"
)

const (
	adoptionPolicyAnnotation = "services.k8s.aws/adoption-policy"
	adoptionFieldsAnnotation = "services.k8s.aws/adoption-fields"
)

// adoptionChecks test the two adoption policies, each with a resource that is in AWS and with one that is not.
func adoptionChecks() []kindCheck {
	gate := map[string]bool{"ResourceAdoption": true}
	return []kindCheck{
		{name: "adopt", labels: lifecycleLabels, gates: gate, script: onLife(adopt), control: "adopt-or-create-existing"},
		{name: "adopt-over-spec", labels: lifecycleLabels, gates: gate, fits: hasField, script: onLife(adoptOverSpec), control: "adopt-or-create-existing"},
		{name: "adopt-missing", labels: lifecycleLabels, gates: gate, script: onLife(adoptMissing), control: "adopt-or-create-missing"},
		{name: "adopt-vanished", labels: lifecycleLabels, gates: gate, script: onLife(adoptVanished), control: "recreated"},
		{name: "adopt-or-create-existing", labels: lifecycleLabels, gates: gate, script: onLife(adoptOrCreateExisting)},
		{name: "adopt-or-create-missing", labels: lifecycleLabels, gates: gate, script: onLife(adoptOrCreateMissing)},
	}
}

// leaveInAWS deletes the custom resource and keeps its AWS resource. It returns a manifest that adopts that.
func leaveInAWS(ctx context.Context, l *harness.Life, policy string) *unstructured.Unstructured {
	manifest := adopting(l, policy)
	check(l.Annotate(ctx, deletionPolicyAnnotation, "retain"))
	check(l.Delete(ctx))
	expectOne(ctx, l, "destroyed", "after the custom resource was deleted with deletion-policy: retain")
	return manifest
}

// leaveDrifted is leaveInAWS for a resource that differs from the manifest, if its example has a field.
func leaveDrifted(ctx context.Context, l *harness.Life, policy string) *unstructured.Unstructured {
	manifest := leaveInAWS(ctx, l, policy)
	if len(l.Paths()) > 0 {
		check(l.Drift(ctx))
	}
	return manifest
}

// adopting returns a manifest that adopts the resource, which must have settled.
func adopting(l *harness.Life, policy string) *unstructured.Unstructured {
	return annotated(l, map[string]string{adoptionPolicyAnnotation: policy, adoptionFieldsAnnotation: l.AdoptionFields()})
}

// adoptAsItIs fails if the reconcile that adopts, or the next one, writes anything.
func adoptAsItIs(ctx context.Context, l *harness.Life, manifest *unstructured.Unstructured) {
	check(l.Apply(ctx, manifest))
	must(l.Reconcile(ctx))
	spec, _, _ := unstructured.NestedMap(l.Object().Object, "spec")
	if isSynced(l.Resource) && len(spec) == 0 {
		check(l.Failf("not-adopted", "the adopted resource is Synced, and has no spec"))
	}
	must(l.Reconcile(ctx))
	check(l.ExpectNoWrite(ctx))
	if !isSynced(l.Resource) {
		settleSynced(ctx, l.Resource, "when it is adopted")
		check(l.ExpectNoWrite(ctx))
	}
}

// adopt gives no spec at all, as ACK's documentation does.
func adopt(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	manifest := leaveInAWS(ctx, l, "adopt")
	delete(manifest.Object, "spec")
	adoptAsItIs(ctx, l, manifest)
	check(l.ExpectDescribed(ctx))
	// An adopted resource is managed like any other, so it must have been given a finalizer.
	deleteAndExpectNone(ctx, l, "leaked")
}

// adoptOverSpec adopts with a spec that differs from AWS, and must give way to it.
func adoptOverSpec(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	manifest := leaveDrifted(ctx, l, "adopt")
	path := strings.Split(l.Paths()[0], ".")
	declared, _, _ := unstructured.NestedFieldNoCopy(l.Object().Object, path...)
	adoptAsItIs(ctx, l, manifest)
	adopted, _, _ := unstructured.NestedFieldNoCopy(l.Object().Object, path...)
	if reflect.DeepEqual(adopted, declared) {
		check(l.Failf("not-adopted", "%s differs in AWS, and the adopted resource keeps the value that it was applied with", l.Paths()[0]))
	}
}

func adoptMissing(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	manifest := adopting(l, "adopt")
	deleteAndExpectNone(ctx, l, "not-deleted")
	check(l.Apply(ctx, manifest))
	expectNotCreated(ctx, l, "the resource to adopt")
	if isSynced(l.Resource) {
		check(l.Failf("falsely-synced", "the resource to adopt is not in AWS, and it is Synced"))
	}
	if reportedProblem(l.Resource) == "" {
		check(l.Failf("unreported", "the resource to adopt is not in AWS, and no condition says so"))
	}
}

func adoptVanished(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.Apply(ctx, leaveInAWS(ctx, l, "adopt")))
	settleSynced(ctx, l.Resource, "when it is adopted")
	check(l.DeleteInAWS(ctx))
	expectNotCreated(ctx, l, "an adopted resource")
	if isSynced(l.Resource) {
		check(l.Failf("falsely-synced", "the adopted resource was deleted in AWS, and stays Synced"))
	}
}

func adoptOrCreateExisting(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.Apply(ctx, leaveDrifted(ctx, l, "adopt-or-create")))
	expectBroughtToSpec(ctx, l)
}

func adoptOrCreateMissing(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	manifest := adopting(l, "adopt-or-create")
	deleteAndExpectNone(ctx, l, "not-deleted")
	check(l.Apply(ctx, manifest))
	expectBroughtToSpec(ctx, l)
}

func expectBroughtToSpec(ctx context.Context, l *harness.Life) {
	const when = "with adopt-or-create"
	settleSynced(ctx, l.Resource, when)
	expectOne(ctx, l, "not-applied", when)
	check(l.ExpectApplied(ctx))
	deleteAndExpectNone(ctx, l, "leaked")
}
