package step

import (
	"context"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// slowRounds is how many reconciles a state lasts: the one in which it begins, and one that reads it.
const slowRounds = 2

// maxSlowReads ends it for a controller that waits inside one reconcile.
const maxSlowReads = 12

func (f *Field) transitions() ack.Transitions {
	return f.Kind.Transitions(f.Trial.Engine.Service.Model())
}

func (f *Field) state(value string) habit.State {
	t := f.transitions()
	return habit.State{Member: t.Member, Value: value, Read: t.Read}
}

// ApplySlowly makes the custom resource, and keeps what it stands for in its first state until EndHabit.
func ApplySlowly(ctx context.Context, f *Field) error {
	if err := Apply(ctx, f); err != nil {
		return err
	}
	t := f.transitions()
	f.Stage(habit.ForReads(maxSlowReads, t.Read, habit.Stay(f.state(t.Creating))), "shows the resource as "+t.Creating)
	return f.roundsInState(ctx)
}

// EditSlowly makes the scenario's edit, after which AWS shows the old values, and that it is updating them, until EndHabit.
func EditSlowly(ctx context.Context, f *Field) error {
	if err := f.begin(ctx, Update); err != nil {
		return err
	}
	// A change of the tags, or of anything else with an operation of its own, leaves a resource in the state that it has.
	isUpdate := func(action string) bool {
		return strings.EqualFold(action, "Update"+f.Kind.Name) || strings.EqualFold(action, "Modify"+f.Kind.Name)
	}
	t := f.transitions()
	f.Stage(habit.ForReads(maxSlowReads, t.Read, habit.StayAfterUpdate(f.state(t.Updating), isUpdate)), "shows the resource as "+t.Updating+" after an update")
	return f.roundsInState(ctx)
}

func (f *Field) roundsInState(ctx context.Context) error {
	for range slowRounds {
		if err := f.Round(ctx); err != nil {
			return err
		}
	}
	if len(f.LastRound.Staged()) == 0 {
		return verdict.Failf(verdict.NotRun, "no reply to the controller has a state that AWS could keep the resource in")
	}
	return nil
}

// ExpectNotSyncedYet fails if the resource is Synced, although the last reconcile was shown that AWS is still busy with it.
func ExpectNotSyncedYet(_ context.Context, f *Field) error {
	if leaf, isBusy := f.Kind.Awaited(f.LastRound.Staged().Replies()); isBusy && f.Synced() {
		return f.Blame(verdict.Failf(verdict.FalselySynced, "AWS shows the resource as %s, and it is Synced", leaf.Text).Calling(f.transitions().Read))
	}
	return nil
}

// EditMeanwhile makes the scenario's edit, and lets a reconcile see it, without waiting for the resource to leave its state.
func EditMeanwhile(ctx context.Context, f *Field) error {
	if err := f.begin(ctx, Update); err != nil {
		return err
	}
	return f.Round(ctx)
}

// DeleteMeanwhile deletes the custom resource, and has AWS leave its state a few reads later.
func DeleteMeanwhile(ctx context.Context, f *Field) error {
	if err := f.BeginDeletion(ctx); err != nil {
		return err
	}
	t := f.transitions()
	f.Stage(habit.ForReads(slowRounds, t.Read, habit.Stay(f.state(t.Creating))), "goes on showing that for a few reads")
	return nil
}

// DeleteSlowly deletes the custom resource, and has AWS show the resource as being deleted for a few reads after it has taken that.
func DeleteSlowly(ctx context.Context, f *Field) error {
	if err := f.BeginDeletion(ctx); err != nil {
		return err
	}
	t := f.transitions()
	isDeletion := func(action string) bool { return f.Kind.Deletes(action, f.clean.Creation.Action) }
	// The first read comes before the deletion.
	deleting := habit.ForReads(1+slowRounds, t.Read, habit.StayAfterDeletion(f.state(t.Deleting), isDeletion, f.LastRound))
	f.Stage(deleting, "shows the resource as "+t.Deleting+" for a few reads after its deletion")
	return nil
}

// EndHabit lets the back end answer for itself again.
func EndHabit(_ context.Context, f *Field) error {
	f.Stage(nil, "")
	return nil
}
