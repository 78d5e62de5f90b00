package schedule

import (
	"context"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// jobRun is the state of a job between two of its tasks.
type jobRun struct {
	run *Run
	// engine leads to the one for each task's scenario.
	engine *engine.Engine
	// trial and field are those of the last task, if it passed. The next may go on with them.
	trial  *engine.Trial
	field  *step.Field
	last   *task
	passed bool
	// omitted are the fields to leave out of the scenario's manifest.
	omitted []string
}

// runJob runs tasks in order. Each goes on with the resource of the one before, where that one has left it in
// a state from which it can start. That does not depend on what is listed, so a run with the drafted list repeats this one.
func (r *Run) runJob(ctx context.Context, job []*task) {
	j := &jobRun{run: r, engine: r.Engine}
	defer j.closeTrial(ctx)
	for _, t := range job {
		j.runTask(ctx, t)
		j.passed = t.failure == nil
		j.run.askOtherStandIn(ctx, t)
		j.run.shrink(ctx, t)
		// The verdict does not wait for the clean-up.
		close(t.done)
		if !j.passed {
			j.closeTrial(ctx)
		}
	}
}

func (j *jobRun) runTask(ctx context.Context, t *task) {
	if ctx.Err() != nil {
		t.failure = j.run.Engine.Explain(ctx, ctx.Err())
		return
	}
	continued := !j.engine.Isolate && j.field != nil && t.Sequence != "" && t.Sequence == j.last.Sequence && t.StartsFrom(j.field)
	if continued {
		j.field.Continue(t.ID)
	} else {
		j.closeTrial(ctx)
	}
	j.runScript(ctx, t)
	if continued && j.failedUnlisted(t) && t.failure.Fails != verdict.NotRun && t.failure.Party != verdict.Environment {
		j.runAgainAlone(ctx, t)
	}
}

func (j *jobRun) failedUnlisted(t *task) bool {
	return t.failure != nil && !j.run.isListed(t, t.failure)
}

// runAgainAlone gives a task that has failed in a sequence a fresh resource, so that its verdict is its own.
// If something else happens there, the first failure stands too, provided that it was the controller's:
// a scenario's calls need not work twice on one resource.
func (j *jobRun) runAgainAlone(ctx context.Context, t *task) {
	first, firstTrial := t.failure, t.ID+", in sequence"
	j.trial.Record(func(record *report.Trial) { record.ID = firstTrial })
	j.closeTrial(ctx)
	j.runScript(ctx, t)
	switch {
	case first.Party != verdict.Controller:
	case !j.failedUnlisted(t) || t.hasNothingToTest(t.failure):
		t.failure, t.trials = first.InSequence(firstTrial), []string{firstTrial, t.ID}
	case !t.failure.Cause().Covers(first.Cause()):
		t.caseFailures, t.trials = append(t.caseFailures, first.InSequence(firstTrial)), append(t.trials, firstTrial)
	}
}

// runScript runs a task in the open trial, or else in a new one, and then judges the whole life of each resource.
func (j *jobRun) runScript(ctx context.Context, t *task) {
	start := time.Now()
	s, err := t.Scenario, error(nil)
	if t.Choose != nil {
		s, err = t.Choose(ctx, j.engine)
	}
	if j.trial == nil {
		j.trial = j.engine.For(s).NewTrial(t.ID)
	}
	j.trial.SetSpec(t.spec)
	j.trial.SetSituation(t.Situation)
	j.last, j.passed, t.started, t.engine = t, false, true, j.trial.Engine
	run := func(ctx context.Context) error {
		if err := j.runSteps(ctx, t, s); err != nil {
			return err
		}
		return j.trial.Judge(ctx)
	}
	switch {
	case err != nil:
	case t.CatchesPanic:
		err = j.trial.CatchPanic(ctx, run)
	default:
		err = run(ctx)
	}
	if t.IsMadeUp && !t.engine.Backend.IsAccount {
		err = verdict.OfMadeUpValue(err)
	}
	t.failure = j.trial.Conclude(ctx, err)
	t.took += time.Since(start)
	t.trials, t.leaves = append([]string{j.trial.ID()}, j.trial.Cited()...), j.trial.Leaves()
}

func (j *jobRun) runSteps(ctx context.Context, t *task, s *scenario.Scenario) (err error) {
	if j.field == nil {
		j.field, err = step.NewField(ctx, j.trial, s)
		j.field.Omitted = j.omitted
	}
	if err != nil {
		return err
	}
	if err := j.field.Run(ctx, t.Steps...); err != nil || t.Cases == nil {
		return err
	}
	return j.runCases(ctx, t)
}

// runCases runs a task's cases one after another. It keeps every failure for the spec's
// verdict, so that one hides no other, and returns only one that ends the run, or says that no case could run.
func (j *jobRun) runCases(ctx context.Context, t *task) error {
	cases, err := t.Cases(ctx, j.field)
	var skipped []*verdict.Failure
	for _, script := range cases {
		script.ID, script.Situation, script.CatchesPanic, script.IsMadeUp = t.ID+", "+script.ID, t.Situation, t.CatchesPanic, t.IsMadeUp
		if t.onlyCases != nil && !slices.Contains(t.onlyCases, script.ID) {
			continue
		}
		own, job := &task{Script: script, spec: t.spec}, &jobRun{run: j.run, engine: j.engine}
		job.runScript(ctx, own)
		job.closeTrial(ctx)
		j.trial.Cite(own.trials[0])
		for _, path := range own.leaves {
			j.trial.Tested(path)
		}
		switch {
		case own.failure == nil:
		case t.hasNothingToTest(own.failure), t.IsMadeUp && own.failure.Party == verdict.ScenarioFile:
			skipped = append(skipped, own.failure)
		case own.failure.Party == verdict.Environment:
			return own.failure
		default:
			t.caseFailures, t.failedCases = append(t.caseFailures, own.failure), append(t.failedCases, script.ID)
			// The other cases would each wait as long, or meet the same obstacle, and no list can excuse this one.
			if !own.failure.Fails.IsVerdict() {
				return nil
			}
		}
	}
	if len(skipped) > 0 && len(skipped) == len(cases) {
		return skipped[0]
	}
	return err
}

func (j *jobRun) closeTrial(ctx context.Context) {
	if j.trial != nil {
		j.trial.Close(ctx)
	}
	if j.field != nil && j.last.JudgesCleanUp && j.engine == j.run.Engine {
		j.run.judgeCleanUp(ctx, j.field, j.passed)
	}
	j.trial, j.field = nil, nil
}
