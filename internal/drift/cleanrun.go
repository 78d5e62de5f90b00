package drift

import (
	"context"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Step is a part of a resource's life.
type Step string

// The steps. The update is the scenario's edit.
const (
	Creation Step = "create"
	Update   Step = "update"
	Deletion Step = "delete"
)

// cleanRun is the life of a scenario's resource with nothing in its way. It is made once, when a trial first needs it.
type cleanRun struct {
	once         sync.Once
	id, scenario string
	failure      *Failure

	kindCalls
	// calls are the controller's in each step that the run got through.
	calls map[Step][]*gateway.Call
	// lastReads are those of the reconcile with no write that ended each step.
	lastReads map[Step][]*gateway.Call
}

// cleanKey names a clean run. A scenario has two. Only the faults need the second, which also has an update.
type cleanKey struct {
	scenario *scenario.Scenario
	second   bool
}

// cleanRun returns the run even if it failed, since its earlier steps may be all that the caller needs.
func (t *Trial) cleanRun(ctx context.Context, key cleanKey) *cleanRun {
	stored, _ := t.engine.cleanRuns.LoadOrStore(key, &cleanRun{calls: map[Step][]*gateway.Call{}, lastReads: map[Step][]*gateway.Call{}})
	run := stored.(*cleanRun)
	run.once.Do(func() {
		run.scenario = key.scenario.Name
		run.id = "clean run of " + key.scenario.Name
		if key.second {
			run.id = "second " + run.id
		}
		own := t.engine.NewTrial(run.id)
		defer own.Close(ctx)
		err := run.record(ctx, own, key)
		run.failure = own.conclude(ctx, err)
	})
	return run
}

// failureOf passes a clean run's failure on to a trial that needs it.
func (t *Trial) failureOf(run *cleanRun) error {
	t.cite(run.id)
	return run.failure.with(func(f *Failure) { f.cause.CleanRun = run.scenario })
}

func (c *cleanRun) record(ctx context.Context, t *Trial, key cleanKey) error {
	field, err := t.Field(ctx, key.scenario)
	if err != nil {
		return err
	}
	l := &Life{Field: field, clean: c}
	l.sweep = l.sweepAWS
	if err := c.recordCreation(ctx, l); err != nil {
		return err
	}
	if key.second && key.scenario.Edit != nil {
		if err := c.recordUpdate(ctx, l); err != nil {
			return err
		}
	}
	if err := c.recordDeletion(ctx, l); err != nil {
		return err
	}
	return l.Judge(ctx)
}

func (c *cleanRun) recordCreation(ctx context.Context, l *Life) error {
	manifest, err := l.Manifest()
	if err != nil {
		return err
	}
	if err := l.create(ctx, manifest); err != nil {
		return err
	}
	if failure := needlessWrite(l.lastRound); failure != nil {
		return l.blame(failure)
	}
	var complete bool
	c.kindCalls, complete = newKindCalls(l.kind, l.name, l.Calls(), l.lastRound)
	if !complete {
		return l.Failf(NotApplied, "%s is Synced, and the controller has not both written it and read it back", l)
	}
	c.deletion = usualDeletion(l.engine.Service.Model(), c.creation)
	c.endStep(l, Creation, 0)
	return nil
}

func (c *cleanRun) recordUpdate(ctx context.Context, l *Life) error {
	if err := l.beginUpdate(ctx); err != nil {
		return err
	}
	start := l.roundsUpTo
	if err := l.run(ctx, (*Field).Settle, (*Field).expectEditPushed, (*Field).ExpectSynced); err != nil {
		return err
	}
	c.endStep(l, Update, start)
	return nil
}

func (c *cleanRun) recordDeletion(ctx context.Context, l *Life) error {
	if err := l.BeginDeletion(ctx); err != nil {
		return err
	}
	start := l.roundsUpTo
	if err := l.delete(ctx); err != nil {
		return err
	}
	calls := byController(l.subject.Calls(start))
	if made := acceptedWrites(calls); len(made) > 0 {
		c.deletion = made
	}
	left, err := l.Count(ctx)
	if err != nil {
		return err
	}
	if left > 0 {
		return l.Failf(NotDeleted, "%s is gone from the cluster, and is still in AWS", l)
	}
	c.calls[Deletion] = calls
	return nil
}

func (c *cleanRun) endStep(l *Life, step Step, start int64) {
	c.calls[step] = byController(l.subject.Calls(start))
	c.lastReads[step] = acceptedCalls(l.lastRound)
}
