package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step/kindcalls"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Count returns how many of the AWS resources that the controller has created for this one still exist.
// It goes by the journal, so it also finds one whose id the controller never learned.
func (f *Field) Count(ctx context.Context) (int, error) {
	live, err := f.live(ctx)
	if err == nil {
		f.Trial.Note(report.StepEvent, "AWS has %d of %s", len(live), f)
	}
	return len(live), err
}

// live returns the AWS resources that Count counts.
func (f *Field) live(ctx context.Context) (live []kindcalls.Instance, err error) {
	if f.clean.Creation == nil {
		return nil, nil
	}
	f.remains = document.Leaf{}
	for _, each := range f.clean.Instances(f.Calls()) {
		leaves, listed, err := f.readUntilDone(ctx, each)
		if err != nil {
			return nil, err
		}
		if state, leaf := f.Kind.StateOf(leaves); listed && state == ack.Gone {
			f.remains = leaf
		} else if listed {
			live = append(live, each)
		}
	}
	return live, nil
}

// readUntilDone returns what AWS shows of a resource. After a deletion it waits for a state such as DELETING to end.
func (f *Field) readUntilDone(ctx context.Context, each kindcalls.Instance) (leaves []document.Leaf, listed bool, err error) {
	read := f.clean.Read
	done, err := f.Trial.Engine.Poll(ctx, func() (done bool, err error) {
		reply, err := f.Call(ctx, read.Action, each.Input(read))
		if err != nil {
			return true, err
		}
		leaves, listed = f.clean.EntryOf(each, reply)
		state, _ := f.Kind.StateOf(leaves)
		return state != ack.Waiting || !f.Deleted && !f.DeletedInAWS, nil
	})
	if f.isNotFound(err) {
		return nil, false, nil
	}
	if !done && err == nil {
		err = f.Stalled(leaves)
	}
	return leaves, listed && err == nil, err
}

func (f *Field) isNotFound(err error) bool {
	refusal, answered := errors.AsType[smithy.APIError](err)
	return answered && f.Kind.IsNotFound(refusal.ErrorCode(), refusal.ErrorMessage())
}

// DeleteInAWS deletes the resource behind the controller's back, by the calls with which the controller would.
func DeleteInAWS(ctx context.Context, f *Field) error {
	f.Trial.Note(report.DriftEvent, "delete %s in AWS", f)
	err := f.deleteInAWS(ctx)
	// No file has these calls. AWS may refuse them while the resource is attached to something.
	if refusal, failed := errors.AsType[*verdict.Failure](err); failed && refusal.Fails == verdict.BadScenario && len(refusal.Cause().Calls) > 0 {
		return verdict.Failf(verdict.NotRun, "it cannot be deleted behind the controller's back: %s", refusal.Text())
	}
	return err
}

func (f *Field) deleteInAWS(ctx context.Context) error {
	live, err := f.live(ctx)
	if f.DeletedInAWS = true; err != nil || len(live) == 0 {
		return err
	}
	// A call that only undoes a part of the resource may find that part missing, so only the outcome counts.
	var refusals error
	for _, each := range live {
		for _, call := range f.clean.Deletion {
			_, err := f.Call(ctx, call.Action, each.Input(call))
			refusals = errors.Join(refusals, err)
		}
	}
	_, err = f.Trial.Engine.Poll(ctx, func() (done bool, err error) {
		live, err = f.live(ctx)
		// Unless the clean run got through its deletion, it is not known what gone looks like.
		return len(live) == 0 || refusals != nil || len(f.clean.Deletion) == 0 || f.clean.calls[Deletion] == nil, err
	})
	if err != nil || len(live) == 0 {
		return err
	}
	return cmp.Or[error](refusals, verdict.Failf(verdict.BadScenario, "the calls of the clean run's deletion did not delete %s in AWS", f))
}

// sweep deletes what the trial has left in AWS, on purpose or by a defect. The verdict stands if it cannot.
func (f *Field) sweep(ctx context.Context) {
	var err error
	if f.clean == nil && verdict.CreatedAnother(f.Kind, f.Calls()) {
		err = GivenCleanRun(ctx, f)
	}
	if f.clean != nil {
		err = f.deleteInAWS(ctx)
	}
	if err != nil {
		f.Trial.Note(report.StepEvent, "%v", err)
	}
}

// ExpectOne fails unless AWS has exactly one such resource.
func ExpectOne(failsIfNone verdict.Fails, when string) Func {
	return func(ctx context.Context, f *Field) error {
		switch count, err := f.Count(ctx); {
		case err != nil || count == 1:
			return err
		case count == 0:
			return f.Failf(failsIfNone, "%s, the resource is not in AWS%s", when, f.butForRemains())
		default:
			return f.Failf(verdict.Duplicated, "%s, AWS has %d of the resource", when, count)
		}
	}
}

func (f *Field) butForRemains() string {
	if f.remains.Path == "" {
		return ""
	}
	return fmt.Sprintf("; AWS goes on showing the deleted one, with its %s", f.remains.Key())
}

// UnlessNameIsHeld lets the controller settle, and runs steps that expect it to have made the resource again. A deleted one that AWS
// goes on showing, as it does a secret, may keep its name. The controller is then right to give up, if it says why.
func UnlessNameIsHeld(steps ...Func) Func {
	return func(ctx context.Context, f *Field) error {
		if err := f.Settle(ctx); err != nil {
			return err
		}
		gaveUp := f.Seen.Terminal() || verdict.Refusal(f.Kind, f.LastRound) != nil
		if f.remains.Path == "" || !gaveUp || f.Seen.Problem() == "" {
			return f.Run(ctx, steps...)
		}
		f.Trial.Note(report.StepEvent, "AWS keeps the name of the deleted resource, and the controller says so")
		f.SkipJudge()
		return nil
	}
}

// DeleteAndExpectNone deletes the custom resource, and fails if anything stays in AWS.
func DeleteAndExpectNone(fails verdict.Fails) Func {
	return All(Delete, func(ctx context.Context, f *Field) error {
		switch left, err := f.Count(ctx); {
		case err != nil:
			return err
		case left > 0:
			return f.Failf(fails, "the custom resource is gone, and its AWS resource is still there")
		default:
			return f.expectNothingElseLeft(ctx)
		}
	})
}

// DeleteAndExpectKept deletes the custom resource, and fails unless the controller leaves AWS alone.
func DeleteAndExpectKept(how string) Func {
	return func(ctx context.Context, f *Field) error {
		when, before := "after the custom resource was deleted "+how, f.Calls().LastSequence()
		if err := f.Run(ctx, Delete, ExpectOne(verdict.Destroyed, when)); err != nil {
			return err
		}
		return f.expectNoWriteAfter(before, when+", the")
	}
}

// ExpectNotCreated lets the controller find the resource missing, and fails if it writes anything. It takes two
// reconciles, since the first may leave a mark, such as a finalizer, that makes the second create the resource.
func ExpectNotCreated(what string) Func {
	return func(ctx context.Context, f *Field) error {
		f.SkipJudge()
		for range 2 {
			before := f.Calls().LastSequence()
			if err := cmp.Or(f.Reconcile(ctx), f.expectNoWriteAfter(before, what+" is not in AWS, and the")); err != nil {
				return err
			}
		}
		return nil
	}
}

func (f *Field) expectNoWriteAfter(sequence int64, opening string) error {
	if writes := f.Calls().After(sequence).Writes(); len(writes) > 0 {
		return f.Blame(verdict.Failf(verdict.Wrote, "%s controller called %s", opening, writes).Calling(writes.Actions()...))
	}
	return nil
}

// ExpectRecreated follows DeleteInAWS. It fails unless the controller makes the resource again, and takes note of its new ARN.
func ExpectRecreated(ctx context.Context, f *Field) error {
	old, before := f.Seen.ARN(), f.Calls()
	hasOld := func(calls gateway.Calls) bool {
		return slices.ContainsFunc(calls.ByController().Replies(), func(leaf document.Leaf) bool { return strings.Contains(leaf.Text, old) })
	}
	expectNewARN := func(context.Context, *Field) error {
		// An ARN that is made of the name stays the same, and then AWS has given it again.
		if f.Seen.ARN() == old && hasOld(before) && !hasOld(f.Calls().After(before.LastSequence())) {
			return f.Failf(verdict.NotReverted, "the resource was deleted in AWS, and its status still has the old ARN")
		}
		return nil
	}
	return UnlessNameIsHeld(ExpectOne(verdict.NotReverted, "after its deletion in AWS and a reconcile"), expectNewARN, ExpectApplied)(ctx, f)
}
