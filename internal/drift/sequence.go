package drift

import (
	"context"
	"slices"
	"time"
)

// runJob runs tasks in order. Each goes on with the resource of the one before, where that one has left it in
// a state from which it can start. After a failure that nobody expected, the rest each get a fresh resource.
func (e *Engine) runJob(ctx context.Context, job []*task) {
	isolate := e.Isolate
	var trial *Trial
	closeTrial := func() {
		if trial != nil {
			trial.Close(ctx)
		}
		trial = nil
	}
	defer closeTrial()
	for _, t := range job {
		if ctx.Err() != nil {
			t.failure = e.Explain(ctx, ctx.Err())
			close(t.done)
			continue
		}
		continued := trial != nil && !isolate && t.canContinue(trial)
		if continued {
			trial.continueAs(t.ID)
		} else {
			closeTrial()
			trial = e.NewTrial(t.ID)
		}
		t.runIn(ctx, trial)
		surprise := t.failure != nil && !e.isListed(t)
		if surprise && continued && t.failure.Party != Environment {
			trial.record.ID += ", in sequence"
			inSequence := trial.record.ID
			closeTrial()
			e.runAgainAlone(ctx, t, inSequence)
		}
		close(t.done)
		if t.failure != nil {
			closeTrial()
		}
		isolate = isolate || surprise
	}
}

func (t *task) canContinue(trial *Trial) bool {
	return t.sequence != "" && t.sequence == trial.sequence && t.startsFrom(trial.field)
}

func (t *task) runIn(ctx context.Context, trial *Trial) {
	start := time.Now()
	trial.sequence, trial.spec = t.sequence, t.spec
	for _, r := range trial.resources {
		r.subject.SetSpec(t.spec)
	}
	t.failure = trial.conclude(ctx, trial.run(ctx, t.Script))
	t.started, t.took = true, t.took+time.Since(start)
	t.trials = append([]string{t.ID}, trial.cited...)
}

func (e *Engine) isListed(t *task) bool {
	return slices.ContainsFunc(t.listedAs, func(id string) bool { return e.Defects.explain(id, t.failure) != nil })
}

// runAgainAlone gives a task that has failed in a sequence a fresh resource, so that its verdict is its own.
// If nothing unexpected happens there, the first failure stands, provided that it was the controller's:
// a scenario's calls need not work twice on one resource.
func (e *Engine) runAgainAlone(ctx context.Context, t *task, inSequence string) {
	first := t.failure
	trial := e.NewTrial(t.ID)
	defer trial.Close(ctx)
	t.runIn(ctx, trial)
	if first.Party == Controller && (t.failure == nil || e.isListed(t)) {
		t.failure = first.reworded("%w; this happens only after earlier checks on the same resource, and not with --isolate", first.cause)
		t.trials, t.onlyInSequence = []string{inSequence, t.ID}, true
	}
}
