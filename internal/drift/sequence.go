package drift

import (
	"context"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// jobRun is the state of a job between two of its tasks.
type jobRun struct {
	engine *Engine
	// trial is that of the last task, if it passed. The next may go on with its resource.
	trial *Trial
	// isolate means that each task gets a fresh resource.
	isolate bool
}

// runJob runs tasks in order. Each goes on with the resource of the one before, where that one has left it in
// a state from which it can start. After a failure that is not listed, the rest each get a fresh resource.
func (e *Engine) runJob(ctx context.Context, job []*task) {
	j := &jobRun{engine: e, isolate: e.Isolate}
	defer j.closeTrial(ctx)
	for _, t := range job {
		j.run(ctx, t)
		// The verdict does not wait for the clean-up.
		close(t.done)
		if t.failure != nil {
			j.closeTrial(ctx)
		}
	}
}

func (j *jobRun) run(ctx context.Context, t *task) {
	if ctx.Err() != nil {
		t.failure = j.engine.Explain(ctx, ctx.Err())
		return
	}
	continued := j.canContinueWith(t)
	if continued {
		j.trial.continueAs(t.ID)
	} else {
		j.newTrial(ctx, t)
	}
	t.runIn(ctx, j.trial)
	if !j.failedUnlisted(t) {
		return
	}
	j.isolate = true
	if continued && t.failure.Party != Environment {
		j.runAgainAlone(ctx, t)
	}
}

func (j *jobRun) canContinueWith(t *task) bool {
	inSequence := !j.isolate && j.trial != nil && t.sequence != "" && t.sequence == j.trial.sequence
	return inSequence && t.startsFrom(j.trial.field)
}

func (j *jobRun) failedUnlisted(t *task) bool {
	listed := slices.ContainsFunc(t.listedAs, func(id string) bool { return j.engine.Defects.find(id, t.failure) != nil })
	return t.failure != nil && !listed
}

// runAgainAlone gives a task that has failed in a sequence a fresh resource, so that its verdict is its own.
// If nothing unlisted happens there, the first failure stands, provided that it was the controller's:
// a scenario's calls need not work twice on one resource.
func (j *jobRun) runAgainAlone(ctx context.Context, t *task) {
	first := t.failure
	firstTrial := t.ID + ", in sequence"
	j.trial.record.ID = firstTrial
	j.newTrial(ctx, t)
	t.runIn(ctx, j.trial)
	if first.Party == Controller && !j.failedUnlisted(t) {
		t.failure = first.with(func(f *Failure) { f.onlyInSequence = true })
		t.trials = []string{firstTrial, t.ID}
	}
}

func (j *jobRun) newTrial(ctx context.Context, t *task) {
	j.closeTrial(ctx)
	j.trial = j.engine.NewTrial(t.ID)
}

func (j *jobRun) closeTrial(ctx context.Context) {
	if j.trial != nil {
		j.trial.Close(ctx)
		j.engine.judgeCleanUp(ctx, j.trial)
	}
	j.trial = nil
}

func (t *task) runIn(ctx context.Context, trial *Trial) {
	start := time.Now()
	t.started = true
	trial.sequence = t.sequence
	trial.spec = t.spec
	for _, r := range trial.resources {
		r.subject.SetSpec(t.spec)
	}
	t.failure = trial.run(ctx, t.Script)
	t.caseFailures = trial.caseFailures
	t.took += time.Since(start)
	t.trials = append([]string{t.ID}, trial.cited...)
}

// continueAs saves the evidence of a script that has passed, and starts that of the next on the same resource.
func (t *Trial) continueAs(id string) {
	t.saveRecord()
	before := t.record
	t.record = report.Trial{ID: id, Resource: before.Resource, Declared: before.Declared}
	t.note(report.StepEvent, report.Continued+"%s, as %s left it", before.Resource, before.ID)
	if t.field.isDrifted {
		t.record.Drifted = before.Drifted
		t.note(report.DriftEvent, "%s has drifted to %s", t.field.scenario.Field, t.field.drifted)
	}
	t.field.judged = false
}
