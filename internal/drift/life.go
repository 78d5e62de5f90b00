package drift

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Life is a scenario's resource as a whole: in AWS, and through any number of custom resources of one name.
// It knows the kind from a clean run. It deletes what its trial leaves in AWS.
type Life struct {
	*Field
	clean *cleanRun
}

// Life makes the scenario's clean run, unless another trial has.
func (f *Field) Life(ctx context.Context) (*Life, error) {
	l := &Life{Field: f, clean: f.trial.cleanRun(ctx, cleanKey{scenario: f.scenario})}
	if l.clean.failure != nil {
		return nil, f.trial.failureOf(l.clean)
	}
	f.sweep = l.sweepAWS
	return l, nil
}

// Manifest renders the scenario's resource.
func (l *Life) Manifest() (*unstructured.Unstructured, error) { return l.render(l.scenario.Resource) }

// Apply makes a custom resource, the first or one after a deletion, and lets no reconcile through.
func (l *Life) Apply(ctx context.Context, manifest *unstructured.Unstructured) error {
	l.deleted = false
	l.gone = false
	l.changed = false
	l.edited = false
	l.wasSynced = false
	l.appliedAt = l.LastSequence()
	l.roundsUpTo = l.appliedAt
	l.allowWritesSoFar()
	return l.applyNew(ctx, manifest)
}

// ApplyRetained is Apply in the namespace whose deletion policy is retain.
func (l *Life) ApplyRetained(ctx context.Context, manifest *unstructured.Unstructured) error {
	l.namespace = l.engine.RetainingNamespace
	return l.Apply(ctx, manifest)
}

// AwaitCreation lets the controller's calls through until the one that creates the resource, which stays held.
func (l *Life) AwaitCreation(ctx context.Context) error {
	ctx, cancel := l.engine.deadline(ctx)
	defer cancel()
	for {
		select {
		case turn := <-l.subject.Waiting():
			if turn.Action == l.clean.creation.Action {
				l.trial.note(report.BarrierEvent, "%s is in flight", turn.Action)
				l.held = turn
				return nil
			}
			turn.Admit()
		case <-ctx.Done():
			return l.noReconcile("did not call " + l.clean.creation.Action + " for")
		}
	}
}

// Count returns how many of the AWS resources that the controller has created for this one still exist.
// It goes by the journal, so it also finds one whose id the controller never learned.
func (l *Life) Count(ctx context.Context) (int, error) {
	live, err := l.live(ctx)
	if err != nil {
		return 0, err
	}
	l.trial.note(report.StepEvent, "AWS has %d of %s", len(live), l)
	return len(live), nil
}

// live returns the AWS resources that Count counts.
func (l *Life) live(ctx context.Context) (live []instance, err error) {
	if l.subject == nil || l.clean.creation == nil {
		return nil, nil
	}
	if err := l.awaitPending(ctx); err != nil {
		return nil, err
	}
	read := l.clean.read
	for _, each := range l.clean.instances(l.Calls()) {
		reply, err := l.engine.Call(l.subject.Context(ctx), read.Action, each.input(read))
		if err != nil && !cloud.IsNotFound(err) {
			return nil, err
		}
		if err == nil && each.isIn(l.clean.kindCalls, reply) {
			live = append(live, each)
		}
	}
	return live, nil
}

// DeleteInAWS deletes the resource behind the controller's back, by the calls with which the controller would.
func (l *Life) DeleteInAWS(ctx context.Context) error {
	l.trial.note(report.DriftEvent, "delete %s in AWS", l)
	l.deletedInAWS = true
	return l.deleteInAWS(ctx)
}

func (l *Life) deleteInAWS(ctx context.Context) error {
	live, err := l.live(ctx)
	if err != nil || len(live) == 0 {
		return err
	}
	// A call that only undoes a part of the resource may find that part missing, so only the outcome counts.
	var refusals error
	for _, each := range live {
		for _, call := range l.clean.deletion {
			_, err := l.engine.Call(l.subject.Context(ctx), call.Action, each.input(call))
			refusals = errors.Join(refusals, err)
		}
	}
	waiting, cancel := l.engine.deadline(ctx)
	defer cancel()
	delay := backoff.DelayFunc()
	for {
		live, err = l.live(ctx)
		switch {
		case err != nil || len(live) == 0:
			return err
		case refusals != nil:
			return refusals
		case len(l.clean.deletion) == 0 || waiting.Err() != nil:
			return failf(BadScenario, "the calls of the clean run's deletion did not delete %s in AWS", l)
		}
		pause(waiting, delay())
	}
}

// sweepAWS deletes what the trial has left, on purpose or by a defect. The verdict stands if it cannot.
func (l *Life) sweepAWS(ctx context.Context) {
	if err := l.deleteInAWS(ctx); err != nil {
		l.trial.note(report.StepEvent, "%v", err)
	}
}
