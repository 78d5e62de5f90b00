package drift

import (
	"context"
	"strings"
)

func (f *Field) isIgnored() bool { return f.seen.GetAnnotations()[IgnoreAnnotation] != "" }

func (f *Field) givenPlain(ctx context.Context) error {
	if f.wasApplied() {
		return nil
	}
	return f.Create(ctx)
}

func (f *Field) givenAnnotated(ctx context.Context) error {
	switch {
	case !f.wasApplied():
		return f.Create(ctx, f.Paths()...)
	case f.isIgnored():
		return nil
	default:
		// The round is for a reconcile that read the resource before the annotation, and so would revert a drift.
		return f.run(ctx, (*Field).ignore, (*Field).round)
	}
}

func (f *Field) givenDrift(ctx context.Context) error {
	switch {
	case f.isDrifted:
		return nil
	case f.isIgnored():
		return f.run(ctx, (*Field).ensureApplied, (*Field).Drift)
	default:
		return f.run(ctx, (*Field).ExpectApplied, (*Field).Drift)
	}
}

// givenDriftSeen takes the drift through the barrier, unless an earlier check has.
func (f *Field) givenDriftSeen(ctx context.Context) error {
	if len(f.unseen) == 0 {
		return nil
	}
	return f.Reconcile(ctx)
}

// confirmObserve shows by a drift that observe can tell values apart, unless an earlier check has.
// A query that finds nothing would equal an empty declared value.
func (f *Field) confirmObserve(ctx context.Context) error {
	if f.everDrifted {
		return nil
	}
	return f.Drift(ctx)
}

// ensureApplied gives a drift something to change. A controller may never apply a field that is ignored
// from the start, which is for `applied` to report. The annotation is then lifted for as long as that takes.
func (f *Field) ensureApplied(ctx context.Context) error {
	want, got, err := f.observeDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	err = f.run(ctx, (*Field).stopIgnoring, (*Field).Settle, (*Field).ignore, (*Field).Settle)
	f.allowWritesSoFar()
	return err
}

func (f *Field) ignore(ctx context.Context) error {
	return f.Annotate(ctx, IgnoreAnnotation, strings.Join(f.Paths(), ","))
}

func (f *Field) stopIgnoring(ctx context.Context) error { return f.Annotate(ctx, IgnoreAnnotation, "") }
