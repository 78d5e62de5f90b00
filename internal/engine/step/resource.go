package step

import (
	"context"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Create makes the scenario's resource, and returns once it has settled. A scenario that adopts starts from one that is in AWS already.
func Create(ctx context.Context, f *Field) error { return CreateIgnoring()(ctx, f) }

// CreateIgnoring is Create with the annotation, if any paths are given.
func CreateIgnoring(paths ...string) Func {
	return func(ctx context.Context, f *Field) error {
		manifest, err := f.Render(f.Scenario.Resource)
		if err != nil {
			return err
		}
		if len(paths) > 0 {
			ack.Object{Unstructured: manifest}.Annotate(ack.IgnoreAnnotation, strings.Join(paths, ","))
		}
		if f.Scenario.Adoption != "" {
			return f.adoptExisting(ctx, manifest)
		}
		return f.Create(ctx, manifest)
	}
}

// Apply makes the custom resource, and lets no reconcile through.
func Apply(ctx context.Context, f *Field) error {
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	f.Edited = false
	return f.Apply(ctx, manifest)
}

// InRetainingNamespace moves a resource that is yet to be created to the namespace whose deletion policy is retain.
func InRetainingNamespace(_ context.Context, f *Field) error {
	f.Namespace = f.Trial.Engine.RetainingNamespace
	return nil
}

// GivenPlain creates the resource without the annotation.
func GivenPlain(ctx context.Context, f *Field) error {
	if f.WasApplied() {
		return nil
	}
	return Create(ctx, f)
}

// GivenAnnotated creates the resource with the annotation, or adds that.
func GivenAnnotated(ctx context.Context, f *Field) error {
	switch {
	case !f.WasApplied():
		return CreateIgnoring(f.Scenario.Paths...)(ctx, f)
	case f.isIgnored():
		return nil
	}
	// A reconcile that read the resource before the annotation would be right to revert a drift.
	return f.Run(ctx, Ignore, Reconcile)
}

// Annotate sets an annotation, or removes it if value is empty.
func Annotate(key, value string) Func {
	return func(ctx context.Context, f *Field) error { return f.Annotate(ctx, key, value) }
}

// Ignore puts the scenario's paths in the annotation.
func Ignore(ctx context.Context, f *Field) error {
	return f.Annotate(ctx, ack.IgnoreAnnotation, strings.Join(f.Scenario.Paths, ","))
}

// These set or remove one of ACK's annotations.
var (
	StopIgnoring = Annotate(ack.IgnoreAnnotation, "")
	MakeReadOnly = Annotate(ack.ReadOnlyAnnotation, "true")
	MakeWritable = Annotate(ack.ReadOnlyAnnotation, "")
	Retain       = Annotate(ack.DeletionPolicyAnnotation, "retain")
)

// These do what the resource's methods of the same names do.
var (
	Reconcile     = method((*engine.Resource).Reconcile)
	Settle        = method((*engine.Resource).Settle)
	Judge         = method((*engine.Resource).Judge)
	Reapply       = method((*engine.Resource).Reapply)
	LoseStatus    = method((*engine.Resource).LoseStatus)
	BeginDeletion = method((*engine.Resource).BeginDeletion)
	ExpectRetry   = method((*engine.Resource).ExpectRetry)
	Delete        = method((*engine.Resource).Delete)
)

func method(do func(*engine.Resource, context.Context) error) Func {
	return func(ctx context.Context, f *Field) error { return do(f.Resource, ctx) }
}

// SkipJudge is for a script that on purpose leaves the resource in a state that Judge would fail.
func SkipJudge(_ context.Context, f *Field) error {
	f.SkipJudge()
	return nil
}

// ExpectNoWrite fails if the controller has made a write since the resource came to rest, or since it last reverted a drift.
func ExpectNoWrite(_ context.Context, f *Field) error { return f.ExpectNoWrite() }

// ExpectSynced fails unless the last reconcile left the resource Synced.
func ExpectSynced(_ context.Context, f *Field) error { return f.ExpectSynced() }

// SettleSynced lets the controller settle, and fails unless the resource is then Synced.
func SettleSynced(when string) Func { return All(Settle, ExpectSyncedWhen(when)) }

// ExpectSyncedWhen is ExpectSynced for a resource that has settled, with words for the occasion.
func ExpectSyncedWhen(when string) Func {
	return func(_ context.Context, f *Field) error {
		if f.Seen.Synced() {
			return nil
		}
		return f.Failf(verdict.NotSynced, "%s, it does not become Synced: %s", when, f.Seen.Problem())
	}
}

// ExpectNotSynced fails if the resource is Synced, although that cannot be true.
func ExpectNotSynced(message string) Func {
	return func(_ context.Context, f *Field) error {
		if f.Seen.Synced() {
			return f.Failf(verdict.FalselySynced, "%s%s", message, f.butForRemains())
		}
		return nil
	}
}

// ExpectReason fails if the resource is not Synced, and its conditions do not say why.
func ExpectReason(message string) Func {
	return func(_ context.Context, f *Field) error {
		if !f.Seen.Synced() && f.Seen.Problem() == "" {
			return f.Failf(verdict.Unreported, "%s", message)
		}
		return nil
	}
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func ExpectSpecDeclared(_ context.Context, f *Field) error { return f.ExpectSpecDeclared() }
