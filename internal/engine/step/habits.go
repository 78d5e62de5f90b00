package step

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// ExpectFoundOnSecondPage fails if the controller looks for its resource in a listing, and stops at the first page.
func ExpectFoundOnSecondPage(ctx context.Context, f *Field) error {
	return f.ExpectAtRestWhile(ctx, habit.OnSecondPage(f.Trial.Engine.Service.Model(), f.IDs()), "lists the resource on a second page")
}

// ExpectAtRestWhile stages a habit for one reconcile. The words in does say what AWS does then.
func (f *Field) ExpectAtRestWhile(ctx context.Context, how gateway.Habit, does string, about ...string) error {
	f.Stage(how, does)
	defer f.Stage(nil, "")
	if err := f.Reconcile(ctx); err != nil {
		return err
	}
	writes, staged := f.Calls().After(f.StagedAt).Writes(), f.Calls().After(f.StagedAt).Staged()
	if len(staged) == 0 {
		return verdict.Failf(verdict.NotRun, "the controller makes no call in which AWS %s", does)
	}
	isRepeat := func(call *gateway.Call) bool {
		return call.Action == staged[0].Action && document.Equal(call.Parameters, staged[0].Parameters)
	}
	switch {
	case len(staged.Where(isRepeat)) >= habit.MaxListings:
		return f.Blame(verdict.Failf(verdict.Retried, "AWS %s, and the controller asks %s for the first page again and again", does, staged[0].Action).Calling(staged[0].Action).About(about...))
	case len(writes) > 0:
		return f.Blame(verdict.Failf(verdict.Wrote, "AWS %s, and the controller takes that for a change: it calls %s", does, writes).Calling(writes.Actions()...).About(about...))
	case !f.Synced():
		return f.Blame(verdict.Failf(verdict.NotSynced, "AWS %s, and the resource is no longer Synced: %s", does, f.Seen).About(about...))
	default:
		return nil
	}
}
