package checks

import (
	"cmp"
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// habitChecks have AWS answer as it does, and as no stand-in does by itself.
func (k kindSpecs) habitChecks() []kindCheck {
	transitions := k.kind.Transitions(k.service)
	isSlow := func(*scenario.Scenario) bool {
		return cmp.Or(transitions.Creating, transitions.Updating, transitions.Deleting) != ""
	}
	return []kindCheck{
		{name: "slow", when: "while AWS is busy with it", fits: isSlow, madeUp: true, cases: slowCases(transitions)},
		{name: "paged", fits: k.isFoundInAListing, madeUp: true, steps: []step.Func{
			step.Create,
			step.Judge,
			step.ExpectFoundOnSecondPage,
		}},
		{name: "bad-value", when: "when AWS refuses a value as invalid", labels: []string{"fault"}, fits: hasEdit, madeUp: true, cases: badValueCases},
	}
}

// isFoundInAListing reports whether the kind's read has pages, and no member by which to ask for one resource.
func (k kindSpecs) isFoundInAListing(*scenario.Scenario) bool {
	return slices.ContainsFunc(k.kind.Values(ack.Read), func(action string) bool {
		read := k.service.Operations[action]
		return read.PagedList() != "" && !slices.ContainsFunc(read.Input.Shape.Fields(), k.kind.IsID)
	})
}

var onceAWSIsDone = step.All(step.EndHabit, step.SettleSynced("once AWS has finished"))

// slowCases each take a resource of their own, since a controller that is Synced too early may get the rest right.
func slowCases(transitions ack.Transitions) casesFunc {
	return func(_ context.Context, f *step.Field) (cases []*schedule.Script, _ error) {
		add := func(id string, applies bool, steps ...step.Func) {
			if applies {
				cases = append(cases, &schedule.Script{ID: id, Scenario: f.Scenario, Steps: steps})
			}
		}
		creates, updates, edits := transitions.Creating != "", transitions.Updating != "", hasEdit(f.Scenario)
		add("created", creates, step.ApplySlowly, step.ExpectNotSyncedYet, onceAWSIsDone)
		add("edited meanwhile", creates && edits, step.ApplySlowly, step.EditMeanwhile, step.ExpectEditInSpec, onceAWSIsDone, step.ExpectEditPushed)
		add("deleted meanwhile", creates, step.GivenCleanRun, step.SkipJudge, step.ApplySlowly, step.DeleteMeanwhile, step.DeleteAndExpectNone(verdict.Leaked))
		add("updated", updates && edits, step.Create, step.EditSlowly, step.ExpectEditInSpec, step.ExpectNotSyncedYet, onceAWSIsDone, step.ExpectEditPushed)
		add("deleted", transitions.Deleting != "", created, step.DeleteSlowly, step.DeleteAndExpectNone(verdict.Leaked))
		return cases, nil
	}
}

func badValueCases(_ context.Context, f *step.Field) ([]*schedule.Script, error) {
	corrected := step.SettleSynced("once the spec is corrected")
	return []*schedule.Script{
		{ID: "in a creation", Scenario: f.Scenario, Steps: []step.Func{
			step.StartWithBadValue(step.Creation),
			step.UndoEdit,
			corrected,
			step.ExpectApplied,
			step.ExpectGaveUp,
		}},
		{ID: "in an update", Scenario: f.Scenario, Steps: []step.Func{
			step.Create,
			step.StartWithBadValue(step.Update),
			step.UndoEdit,
			corrected,
			step.ExpectApplied,
			step.ExpectGaveUp,
		}},
	}, nil
}
