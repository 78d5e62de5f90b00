package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// CleanCalls returns the controller's calls in one step of a clean run.
func (l *Life) CleanCalls(ctx context.Context, step Step) ([]*gateway.Call, error) {
	run := l.clean
	if step == Update {
		run = l.trial.cleanRun(ctx, cleanKey{l.scenario, true})
	}
	if run.calls[step] == nil && run.failure != nil {
		return nil, l.trial.failureOf(run)
	}
	return run.calls[step], nil
}

// Disturb starts a step with a fault in its way. It returns at the end of the reconcile that met the
// fault or, for a deletion, once the custom resource has gone.
func (l *Life) Disturb(ctx context.Context, step Step, fault gateway.Fault) error {
	if err := l.begin(ctx, step); err != nil {
		return err
	}
	l.trial.note(report.StepEvent, "inject a fault into call %d of %s: %s", fault.Skip+1, fault.Action, fault.Kind)
	start := l.LastSequence()
	l.subject.Inject(fault)
	met := func() bool {
		return slices.ContainsFunc(l.subject.Calls(start), func(call *gateway.Call) bool { return call.Injected != "" })
	}
	proceed := l.round
	if step == Deletion {
		proceed = l.delete
	}
	for rounds := 0; !met() && !l.gone && rounds < 2*maxRounds; rounds++ {
		if err := proceed(ctx); err != nil {
			return err
		}
	}
	if !met() {
		return l.Failf(NoReconcile, "no verdict: the controller made call %d of %s in the clean run, and not in this one", fault.Skip+1, fault.Action)
	}
	return nil
}

// begin returns when the next call that is let through will be the step's first.
func (l *Life) begin(ctx context.Context, step Step) error {
	switch step {
	case Update:
		return l.beginUpdate(ctx)
	case Deletion:
		return l.BeginDeletion(ctx)
	default:
		manifest, err := l.Manifest()
		if err != nil {
			return err
		}
		return l.Apply(ctx, manifest)
	}
}

func (l *Life) beginUpdate(ctx context.Context) error {
	if l.scenario.Edit == nil {
		return failf(BadScenario, "%s has no edit", l.scenario.Name)
	}
	spec, err := l.scenario.Edit.Spec.Document(l.variable)
	if err != nil {
		return failf(BadScenario, "%w", err)
	}
	l.edited = true
	return l.duringReconcile(ctx, func(ctx context.Context) error { return l.Edit(ctx, spec) })
}

// duringReconcile makes a change while a reconcile is held, and lets that one end. So every later call
// comes from a reconcile that knows of the change, which is otherwise uncertain.
func (r *Resource) duringReconcile(ctx context.Context, change func(context.Context) error) error {
	waiting, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(true)
	turn, err := r.awaitOpening(waiting)
	if err != nil {
		return err
	}
	r.held = turn
	if err := change(ctx); err != nil || turn == nil {
		return err
	}
	r.changed = false
	return r.round(ctx)
}

// Difference says how AWS differs from what the clean runs had for the same spec, or returns "".
func (l *Life) Difference(ctx context.Context) (string, error) {
	live, err := l.live(ctx)
	if err != nil || len(live) != 1 {
		return fmt.Sprintf("AWS has %d of it", len(live)), err
	}
	difference, err := l.fieldDifference(ctx)
	if err != nil || difference != "" {
		return difference, err
	}
	return l.missingFact(ctx)
}

func (l *Life) fieldDifference(ctx context.Context) (string, error) {
	s := l.scenario
	if s.Field == "" {
		return "", nil
	}
	expected := s.Declared
	if l.edited {
		expected = s.Edit.Expect
	}
	want, err := l.value(expected)
	if err != nil {
		return "", err
	}
	got, err := l.observe(ctx, s.Observe, want.Equal)
	if err != nil || got.Equal(want) {
		return "", err
	}
	return fmt.Sprintf("AWS has %s for %s, not %s", got, s.Field, want), nil
}

// missingFact makes the controller's reads again. Only what two clean runs agree on can be expected of a third resource.
func (l *Life) missingFact(ctx context.Context) (string, error) {
	step, prefix := Creation, l.engine.Prefix
	if l.edited {
		step = Update
	}
	second := l.trial.cleanRun(ctx, cleanKey{l.scenario, true})
	if second.lastReads[step] == nil {
		return "", l.trial.failureOf(second)
	}
	want := l.clean.factsAfter(Creation, prefix).common(second.factsAfter(Creation, prefix)).common(second.factsAfter(step, prefix))
	got := facts{}
	for _, own := range second.instances(l.Calls()) {
		for _, read := range second.lastReads[step] {
			reply, err := l.engine.Call(l.subject.Context(ctx), read.Action, own.input(read))
			if err != nil && !isNotFound(err) {
				return "", err
			}
			got.add(read.Action, reply, prefix)
			own.pair(read.Reply, reply) // A later read may name what this one found, such as a VPC's default group.
		}
	}
	for _, fact := range slices.Sorted(maps.Keys(want)) {
		if !got[fact] {
			return "AWS lacks what the clean run had: " + fact, nil
		}
	}
	return "", nil
}
