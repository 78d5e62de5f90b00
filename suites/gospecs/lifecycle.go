package gospecs

import (
	"context"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/harness"
)

const deletionPolicyAnnotation = "services.k8s.aws/deletion-policy"

var lifecycleLabels = []string{"lifecycle"}

// lifecycleChecks test what becomes of an AWS resource as its custom resource comes and goes.
func lifecycleChecks() []kindCheck {
	return []kindCheck{
		{name: "recreated", labels: lifecycleLabels, script: onLife(recreated)},
		{name: "deleted", labels: lifecycleLabels, script: onLife(deleted)},
		{name: "reapplied", labels: lifecycleLabels, script: reapplied},
		{name: "retained", labels: lifecycleLabels, script: onLife(retained), control: "deleted"},
		{name: "retained-by-namespace", labels: lifecycleLabels, fits: standsAlone, script: onLife(retainedByNamespace), control: "deleted"},
		{name: "read-only-deleted", labels: lifecycleLabels, gates: readOnlyGateOn, script: onLife(readOnlyDeleted), control: "deleted"},
		{name: "read-only-drifted", labels: lifecycleLabels, gates: readOnlyGateOn, fits: hasField, script: readOnlyDrifted},
		{name: "read-only-missing", labels: lifecycleLabels, gates: readOnlyGateOn, script: onLife(readOnlyMissing), control: "recreated"},
		{name: "restored", labels: lifecycleLabels, script: onLife(restored)},
		{name: "deleted-after-aws", labels: lifecycleLabels, script: onLife(deletedAfterAWS)},
		{name: "deleted-in-flight", labels: lifecycleLabels, script: onLife(deletedInFlight)},
		{name: "late-reference", labels: lifecycleLabels, fits: hasReferences, script: lateReference},
	}
}

func recreated(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	old := arnOf(l)
	check(l.DeleteInAWS(ctx))
	calls := must(l.Settle(ctx))
	expectOne(ctx, l, "not-reverted", "after its deletion in AWS and a reconcile")
	// An ARN that is made of the name stays the same, and then AWS has given it again.
	if arnOf(l) == old && repliesHave(l.Journal(), old) && !repliesHave(calls, old) {
		check(l.Failf("not-reverted", "the resource was deleted in AWS, and its status still has the old ARN"))
	}
	check(l.ExpectApplied(ctx))
}

func repliesHave(calls harness.Calls, text string) bool {
	for _, call := range calls {
		if strings.Contains(fmt.Sprint(call.Reply), text) {
			return true
		}
	}
	return false
}

// deleted leaves a drift in place, which must not keep the resource from being deleted.
func deleted(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	expectOne(ctx, l, "not-applied", "once it is Synced")
	if paths := l.Paths(); len(paths) > 0 {
		check(l.Annotate(ctx, harness.IgnoreAnnotation, strings.Join(paths, ",")))
		check(l.Drift(ctx))
	}
	deleteAndExpectNone(ctx, l, "not-deleted")
}

func reapplied(ctx context.Context, _ *harness.Trial, f *harness.Field) {
	check(f.Create(ctx))
	check(f.Reapply(ctx))
	must(f.Settle(ctx))
	check(f.ExpectNoWrite(ctx))
	check(f.ExpectSpecDeclared())
}

func retained(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.Annotate(ctx, deletionPolicyAnnotation, "retain"))
	deleteAndExpectKept(ctx, l, "with deletion-policy: retain")
}

func retainedByNamespace(ctx context.Context, l *harness.Life) {
	check(l.ApplyRetained(ctx, must(l.Manifest())))
	settleSynced(ctx, l.Resource, "in a namespace of its own")
	deleteAndExpectKept(ctx, l, "in a namespace with deletion-policy: retain")
}

func readOnlyDeleted(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.Annotate(ctx, readOnlyAnnotation, "true"))
	deleteAndExpectKept(ctx, l, "while it was read-only")
}

// readOnlyDrifted is its own control: once the annotation has gone, the same drift is reverted.
func readOnlyDrifted(ctx context.Context, trial *harness.Trial, f *harness.Field) {
	must(f.Life(ctx)) // If the spec fails while the resource is read-only, only a Life deletes it in AWS.
	readOnlyKeepsDrift(ctx, trial, f)
	must(f.Settle(ctx))
	check(f.ExpectReverted(ctx))
}

func readOnlyMissing(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.Annotate(ctx, readOnlyAnnotation, "true"))
	must(l.Reconcile(ctx))
	check(l.DeleteInAWS(ctx))
	expectNotCreated(ctx, l, "a read-only resource")
}

func restored(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	check(l.LoseStatus(ctx))
	must(l.Settle(ctx))
	expectOne(ctx, l, "destroyed", "after the loss of its status")
	if !isSynced(l.Resource) && reportedProblem(l.Resource) == "" {
		check(l.Failf("unreported", "without its status the resource is not Synced, and no condition says why"))
	}
	// To find its resource again, a controller may try to create it, and be refused.
	l.SkipJudge()
	deleteAndExpectNone(ctx, l, "leaked")
}

func deletedAfterAWS(ctx context.Context, l *harness.Life) {
	check(l.Create(ctx))
	// Holding the deletion's first call keeps an earlier reconcile from creating the resource again.
	check(l.BeginDeletion(ctx))
	check(l.DeleteInAWS(ctx))
	deleteAndExpectNone(ctx, l, "leaked")
}

func deletedInFlight(ctx context.Context, l *harness.Life) {
	l.SkipJudge() // It never gets as far as being Synced.
	check(l.Apply(ctx, must(l.Manifest())))
	check(l.AwaitCreation(ctx))
	deleteAndExpectNone(ctx, l, "leaked")
}

func lateReference(ctx context.Context, _ *harness.Trial, f *harness.Field) {
	createReferences := must(f.ApplyBeforeReferences(ctx))
	must(f.Reconcile(ctx))
	check(f.ExpectNoWrite(ctx))
	if isSynced(f.Resource) {
		check(f.Failf("falsely-synced", "the resource is Synced, and what it refers to does not exist"))
	}
	check(f.ExpectRetry(ctx))
	check(createReferences(ctx))
	settleSynced(ctx, f.Resource, "now that what it refers to exists")
	check(f.ExpectApplied(ctx))
}
