package drift

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// CleanCalls returns the controller's calls in one step of a clean run.
func (l *Life) CleanCalls(ctx context.Context, step Step) ([]*gateway.Call, error) {
	run := l.clean
	if step == Update {
		run = l.trial.cleanRun(ctx, cleanKey{scenario: l.scenario, second: true})
	}
	if run.calls[step] == nil && run.failure != nil {
		return nil, l.trial.failureOf(run)
	}
	return run.calls[step], nil
}

// StartWithFault starts a step with a fault in its way. It returns at the end of the reconcile that met the
// fault or, for a deletion, once the custom resource has gone.
func (l *Life) StartWithFault(ctx context.Context, step Step, fault gateway.Fault) error {
	l.trial.mu.Lock()
	l.trial.fault = report.Fault{Kind: string(fault.Kind), Action: fault.Action, Skip: fault.Skip}
	l.trial.mu.Unlock()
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
		return badScenario(err)
	}
	l.edited, l.editedAt = true, l.LastSequence()
	return l.changeDuringReconcile(ctx, func(ctx context.Context) error { return l.Edit(ctx, spec) })
}
