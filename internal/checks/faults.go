package checks

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Exhaustive is the label of the specs that run only if --label-filter names it.
const Exhaustive = "exhaustive"

// faultChecks make the calls of a clean run fail, one at a time. A spec's id cannot name the call, which
// only the run finds out, so each has all the calls of one stage as its cases.
func faultChecks() (checks []kindCheck) {
	for _, stage := range []step.Stage{step.Creation, step.Update, step.Deletion} {
		add := func(name string, wanted func(plannedFault) bool, labels ...string) {
			c := kindCheck{name: name + "-" + string(stage), labels: append(labels, "fault"), steps: []step.Func{step.GivenCleanRun}, cases: faultCases(stage, wanted)}
			c.when = "when a call of its " + stage.Noun() + " fails"
			switch {
			case stage == step.Update:
				c.fits = hasEdit
			case name == "lost" && stage == step.Creation:
				c.topic = report.LostID
			case name == "lost":
				c.topic = report.Vanished
			}
			checks = append(checks, c)
		}
		add("refused", func(f plannedFault) bool { return !f.repeat && f.Kind == report.CallRefused })
		add("lost", func(f plannedFault) bool { return !f.repeat && f.Kind == report.ReplyLost })
		add("repeated-calls", func(f plannedFault) bool { return f.repeat }, Exhaustive)
	}
	return checks
}

type plannedFault struct {
	report.Fault
	// repeat means that an earlier fault has the same call in the same situation.
	repeat bool
}

// planFaults lists a refusal for each call, and a lost reply for each write.
func planFaults(stage step.Stage, calls gateway.Calls) (plan []plannedFault) {
	made, tried := map[string]int{}, map[string]bool{}
	exists := stage != step.Creation
	for _, call := range calls {
		fault := plannedFault{report.Fault{Kind: report.CallRefused, Action: call.Action, Skip: made[call.Action]}, tried[call.Action]}
		made[call.Action]++
		tried[call.Action] = true
		plan = append(plan, fault)
		if !call.IsWrite() {
			continue
		}
		fault.Kind = report.ReplyLost
		plan = append(plan, fault)
		// A read that fails just after the creation can lose the new resource, which one before it cannot.
		if !exists {
			exists, tried = true, map[string]bool{call.Action: true}
		}
	}
	return plan
}

func faultCases(stage step.Stage, wanted func(plannedFault) bool) casesFunc {
	return func(ctx context.Context, f *step.Field) (cases []*schedule.Script, err error) {
		calls, err := f.CleanCalls(ctx, stage)
		for _, fault := range planFaults(stage, calls) {
			if wanted(fault) {
				cases = append(cases, &schedule.Script{ID: fault.String(), Scenario: f.Scenario, Steps: recoversFrom(stage, fault.Fault)})
			}
		}
		return cases, err
	}
}

func recoversFrom(stage step.Stage, fault report.Fault) []step.Func {
	start, end := step.StartWithFault(stage, fault), step.DeleteAndExpectNone(verdict.Leaked)
	switch stage {
	case step.Creation:
		return []step.Func{step.GivenCleanRun, start, recovers, end}
	case step.Update:
		return []step.Func{created, start, recovers, end}
	default:
		return []step.Func{created, start, end}
	}
}

const afterwards = "once the fault is gone"

var recovers = step.All(
	expectTrueStatus,
	step.ExpectRetry,
	step.SettleSynced(afterwards),
	finishOwnPatch,
	step.ExpectOne(verdict.NotApplied, afterwards),
	expectAsInCleanRun(verdict.NotApplied, afterwards+","),
)

// finishOwnPatch lets the reconcile through that a controller brings on by patching the spec, since that may complete the status.
func finishOwnPatch(ctx context.Context, f *step.Field) error {
	if !f.PatchedItself {
		return nil
	}
	return f.Settle(ctx)
}

// expectTrueStatus looks at the resource as the reconcile that met the fault has left it.
func expectTrueStatus(ctx context.Context, f *step.Field) error {
	if len(f.Seen.GetFinalizers()) == 0 {
		count, err := f.Count(ctx)
		if err != nil {
			return err
		}
		if count > 0 {
			return f.Failf(verdict.Leaked, "the resource is in AWS, and the custom resource has no finalizer")
		}
	}
	switch {
	case len(f.Seen.Conditions()) == 0:
		return f.Failf(verdict.Unreported, "the call failed, and the resource has no condition that says so")
	case f.Seen.Synced():
		return expectAsInCleanRun(verdict.FalselySynced, "the resource is Synced, and")(ctx, f)
	default:
		return nil
	}
}

func expectAsInCleanRun(fails verdict.Fails, opening string) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		difference, err := f.Difference(ctx)
		if err != nil || difference == "" {
			return err
		}
		return f.Failf(fails, "%s %s", opening, difference)
	}
}

// revertChecks refuse the calls of a reconcile that has a drift to revert. One scenario stands for all whose fields are written by one call.
func (k kindSpecs) revertChecks() []kindCheck {
	cases := func(context.Context, *step.Field) (cases []*schedule.Script, _ error) {
		for _, s := range k.examples {
			if hasField(s) && !slices.ContainsFunc(cases, func(other *schedule.Script) bool { return other.Scenario.IsWrittenLike(s) }) {
				cases = append(cases, &schedule.Script{ID: s.Name, Scenario: s, Steps: []step.Func{step.RefuseEachCallOfRevert}})
			}
		}
		return cases, nil
	}
	return []kindCheck{{name: "refused-revert", when: "when a call fails while it reverts a drift", labels: []string{"fault"}, fits: hasField, madeUp: true, isLong: true, cases: cases}}
}
