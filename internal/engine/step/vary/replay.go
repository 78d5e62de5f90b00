package vary

import (
	"context"
	"maps"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// InAWS makes an edit behind the controller's back, which must revert it. The controller has first shown the calls that this takes.
func InAWS(v *variation.Variation) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		e, err := newEdit(ctx, f, v)
		if err != nil {
			return err
		}
		writes, err := e.thereAndBack(ctx)
		if err != nil {
			return verdict.SkipFor(err, "the edit that would show how to make this drift does not pass", verdict.IsVerdict(err))
		}
		declared := e.reading(e.LastRound)
		if err := e.replay(ctx, writes); err != nil {
			return verdict.SkipFor(err, "AWS does not take the controller's own calls a second time", true)
		}
		driftedAt := e.Calls().LastSequence()
		if err := e.Settle(ctx); err != nil {
			return err
		}
		since := e.Calls().After(driftedAt).Writes()
		if !e.reading(e.LastRound).HasMoved(declared) {
			if len(since) == 0 {
				return e.neverShown()
			}
			return e.pass("the drift is reverted")
		}
		e.Writes = since
		e.TestedLeaves(e.From, e.to)
		failure := verdict.Failf(verdict.NotReverted, "%s is declared as %s, and was changed in AWS to %s. The controller %s, and AWS still shows the change", e.Paths[0], e.In(e.From), e.In(e.to), e.did())
		return e.Blame(failure.About(e.Paths...).Calling(since.Actions()...))
	}
}

// thereAndBack leaves the resource with the first of the two specs, and returns the writes that took it to the second.
func (e *edit) thereAndBack(ctx context.Context) (gateway.Calls, error) {
	if !hasJustHad(e.Field, e.From, e.to) {
		if err := e.run(ctx); err != nil {
			return nil, err
		}
	}
	there, edited := e.LastVaried, e.reading(e.LastRound)
	if len(there.Writes) == 0 || !edited.HasMoved(there.Before) || !e.AtRest() {
		return nil, e.neverShown()
	}
	if err := e.editTo(ctx, e.From); err != nil {
		return nil, err
	}
	if err := e.Settle(ctx); err != nil {
		return nil, err
	}
	if e.Failure(e.Calls()) != nil || e.reading(e.LastRound).HasMoved(there.Before) {
		return nil, verdict.Failf(verdict.NotRun, "the controller does not take %s back to %s, so there is nothing to drift from", e.Paths[0], e.In(e.From))
	}
	return there.Writes, nil
}

func (e *edit) replay(ctx context.Context, writes gateway.Calls) error {
	e.Trial.Note(report.DriftEvent, "change %s in AWS to %s", e.Paths[0], e.In(e.to))
	// The last edit took the spec back, and the drift is its reverse.
	e.LastEdit = report.Edit{Path: e.LastEdit.Path, From: e.LastEdit.To, To: e.LastEdit.From, InAWS: true}
	for _, write := range writes {
		input := maps.Clone(write.Parameters)
		if operation := e.Trial.Engine.Service.Model().Operations[write.Action]; operation != nil {
			// With the same token, AWS would do nothing.
			maps.DeleteFunc(input, func(name string, _ any) bool {
				member := operation.Input.Shape.Members[name]
				return member == nil || member.IdempotencyToken
			})
		}
		if _, err := e.Call(ctx, write.Action, input); err != nil {
			return err
		}
	}
	return nil
}
