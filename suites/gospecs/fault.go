package gospecs

import (
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/harness"
)

// Exhaustive is the label of the specs that run only if --label-filter names it.
const Exhaustive = "exhaustive"

// faultChecks spoil the calls of a clean run, one at a time. A spec's id cannot name the call, which
// only the run finds out, so each has all the calls of one step as its cases.
func faultChecks() (checks []kindCheck) {
	for _, step := range []harness.Step{harness.Creation, harness.Update, harness.Deletion} {
		add := func(name string, wanted func(plannedFault) bool, labels ...string) {
			c := kindCheck{name: name + "-" + string(step), labels: append(labels, "fault"), cases: faultCases(step, wanted)}
			if step == harness.Update {
				c.fits = hasEdit
			}
			checks = append(checks, c)
		}
		add("refused", func(f plannedFault) bool { return !f.repeat && !f.LoseReply })
		add("lost", func(f plannedFault) bool { return !f.repeat && f.LoseReply })
		add("repeated-calls", func(f plannedFault) bool { return f.repeat }, Exhaustive)
	}
	return checks
}

type plannedFault struct {
	harness.Fault
	// repeat means that an earlier fault has the same call in the same situation.
	repeat bool
}

// planFaults lists a refusal for each call, and a lost reply for each write.
func planFaults(step harness.Step, calls harness.Calls) (plan []plannedFault) {
	made := map[string]int{}
	tried := map[string]bool{}
	exists := step != harness.Creation
	for _, call := range calls {
		fault := plannedFault{harness.Fault{Action: call.Action, Skip: made[call.Action]}, tried[call.Action]}
		made[call.Action]++
		tried[call.Action] = true
		plan = append(plan, fault)
		if !call.Write {
			continue
		}
		fault.LoseReply = true
		plan = append(plan, fault)
		// A read that fails just after the creation can lose the new resource, which one before it cannot.
		if !exists {
			exists = true
			tried = map[string]bool{call.Action: true}
		}
	}
	return plan
}

func (f plannedFault) String() string {
	name := f.Action
	if f.Skip > 0 {
		name = fmt.Sprintf("call %d of %s", f.Skip+1, name)
	}
	if f.LoseReply {
		return "lost " + name
	}
	return "denied " + name
}

func faultCases(step harness.Step, wanted func(plannedFault) bool) Cases {
	return func(ctx context.Context, l *harness.Life) (cases []Case) {
		for _, fault := range planFaults(step, must(l.CleanCalls(ctx, step))) {
			if wanted(fault) {
				cases = append(cases, Case{fault.String(), onLife(func(ctx context.Context, l *harness.Life) { recoversFrom(ctx, l, step, fault.Fault) })})
			}
		}
		return cases
	}
}

func recoversFrom(ctx context.Context, l *harness.Life, step harness.Step, fault harness.Fault) {
	if step != harness.Creation {
		check(l.Create(ctx))
	}
	check(l.StartWithFault(ctx, step, fault))
	if step == harness.Deletion {
		expectNoneLeft(ctx, l, "leaked")
		return
	}
	expectTrueStatus(ctx, l)
	check(l.ExpectRetry(ctx))
	expectConverges(ctx, l)
	deleteAndExpectNone(ctx, l, "leaked")
}

// expectTrueStatus looks at the resource as the reconcile that met the fault has left it.
func expectTrueStatus(ctx context.Context, l *harness.Life) {
	if len(l.Object().GetFinalizers()) == 0 {
		count := must(l.Count(ctx))
		if count > 0 {
			check(l.Failf("leaked", "the resource is in AWS, and the custom resource has no finalizer"))
		}
	}
	if len(conditions(l.Resource)) == 0 {
		check(l.Failf("unreported", "the call failed, and the resource has no condition that says so"))
	}
	if !isSynced(l.Resource) {
		return
	}
	difference := must(l.Difference(ctx))
	if difference != "" {
		check(l.Failf("falsely-synced", "the resource is Synced, and %s", difference))
	}
}

func expectConverges(ctx context.Context, l *harness.Life) {
	const when = "once the fault is gone"
	settleSynced(ctx, l.Resource, when)
	expectOne(ctx, l, "not-applied", when)
	difference := must(l.Difference(ctx))
	if difference != "" {
		check(l.Failf("not-applied", "%s, %s", when, difference))
	}
}
