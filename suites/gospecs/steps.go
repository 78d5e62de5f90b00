package gospecs

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ackdrift/ackdrift/harness"
)

// annotated returns the scenario's manifest with more annotations.
func annotated(l *harness.Life, annotations map[string]string) *unstructured.Unstructured {
	manifest := must(l.Manifest())
	manifest.SetAnnotations(labels.Merge(manifest.GetAnnotations(), annotations))
	return manifest
}

// settleSynced lets the controller settle, and fails unless the resource is then Synced.
func settleSynced(ctx context.Context, r *harness.Resource, when string) {
	must(r.Settle(ctx))
	if !isSynced(r) {
		check(r.Failf("not-synced", "%s, it does not become Synced: %s", when, strings.Join(strings.Fields(reportedProblem(r)), " ")))
	}
}

// expectOne fails unless AWS has exactly one such resource. If it has none, the spec fails as failsIfNone.
func expectOne(ctx context.Context, l *harness.Life, failsIfNone, when string) {
	count := must(l.Count(ctx))
	switch {
	case count == 0:
		check(l.Failf(failsIfNone, "%s, the resource is not in AWS", when))
	case count > 1:
		check(l.Failf("duplicated", "%s, AWS has %d of the resource", when, count))
	}
}

// deleteAndExpectNone deletes the custom resource, and fails if anything stays in AWS.
func deleteAndExpectNone(ctx context.Context, l *harness.Life, fails string) {
	check(l.Delete(ctx))
	expectNoneLeft(ctx, l, fails)
}

func expectNoneLeft(ctx context.Context, l *harness.Life, fails string) {
	left := must(l.Count(ctx))
	if left > 0 {
		check(l.Failf(fails, "the custom resource is gone, and its AWS resource is still there"))
	}
}

// expectNotCreated lets the controller find the resource missing, and fails if it writes anything. It takes two
// reconciles, since the first may leave a mark, such as a finalizer, that makes the second create the resource.
func expectNotCreated(ctx context.Context, l *harness.Life, what string) {
	l.SkipJudge()
	for range 2 {
		calls := must(l.Reconcile(ctx))
		if len(calls.Writes()) > 0 {
			check(l.Failf("wrote", "%s is not in AWS, and the controller called %s", what, calls))
		}
	}
}

func deleteAndExpectKept(ctx context.Context, l *harness.Life, how string) {
	before := len(l.Journal().Writes())
	check(l.Delete(ctx))
	finishLastReconcile(ctx, l)
	when := "after the custom resource was deleted " + how
	expectOne(ctx, l, "destroyed", when)
	if writes := writesAfter(l.Resource, before); len(writes) > 0 {
		check(l.Failf("wrote", "%s, the controller called %s", when, writes))
	}
}

// writesAfter returns the controller's writes about a resource, but for the first few.
func writesAfter(r *harness.Resource, first int) harness.Calls {
	return slices.DeleteFunc(r.Journal(), func(call harness.Call) bool { return !call.Write })[first:]
}

// finishLastReconcile follows a deletion. The custom resource goes as soon as its finalizer does, and the reconcile that
// removed that can still make calls. Reconciles of one name never overlap, so it has ended once another resource of the name
// has been reconciled. That one has an unknown adoption policy, which makes the runtime stop before any call to AWS.
func finishLastReconcile(ctx context.Context, l *harness.Life) {
	check(l.Judge(ctx)) // Afterwards it would judge the second resource, which is Terminal.
	check(l.Apply(ctx, annotated(l, map[string]string{adoptionPolicyAnnotation: "stop-before-aws"})))
	must(l.Reconcile(ctx))
}
