package drift

import (
	"context"
	"maps"
	"regexp"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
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
	once    sync.Once
	id      string
	failure *Failure

	footprint
	calls map[Step][]*gateway.Call
	// lastReads are those of the quiet reconcile that ended each step.
	lastReads map[Step][]*gateway.Call
}

// cleanKey names a clean run. The one that is updated is the second of its scenario, and only faults need it.
type cleanKey struct {
	scenario *scenario.Scenario
	updated  bool
}

// cleanRun returns the run even if it failed, since its earlier steps may be all that the caller needs.
func (t *Trial) cleanRun(ctx context.Context, key cleanKey) *cleanRun {
	stored, _ := t.engine.cleanRuns.LoadOrStore(key, &cleanRun{calls: map[Step][]*gateway.Call{}, lastReads: map[Step][]*gateway.Call{}})
	run := stored.(*cleanRun)
	run.once.Do(func() {
		run.id = "clean run of " + key.scenario.Name
		if key.updated {
			run.id = "second " + run.id
		}
		own := t.engine.NewTrial(run.id)
		defer own.Close(ctx)
		run.failure = own.conclude(ctx, run.record(ctx, own, key))
	})
	return run
}

// failureOf passes a clean run's failure on to a trial that needs it.
func (t *Trial) failureOf(run *cleanRun) error {
	t.cite(run.id)
	return run.failure.reworded("%w (in the %s)", run.failure.cause, run.id)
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
	if key.updated && key.scenario.Edit != nil {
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
	if err := l.expectNoWriteIn(l.lastRound); err != nil {
		return err
	}
	var complete bool
	c.footprint, complete = newFootprint(l.kind, l.name, l.Calls(), l.lastRound)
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
	start := l.position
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
	start := l.position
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
	c.calls[step], c.lastReads[step] = byController(l.subject.Calls(start)), acceptedCalls(l.lastRound)
}

func (c *cleanRun) factsAfter(step Step, prefix string) facts {
	found := facts{}
	for _, call := range c.lastReads[step] {
		found.add(call.Action, call.Reply, prefix)
	}
	return found
}

// facts is a set of statements about a resource, each of the form ACTION.PATH=VALUE.
type facts map[string]bool

var timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\dT`)

// add leaves out what two resources could share by chance: a time, or the name of a third one that a list had.
func (f facts) add(action string, reply cloud.Document, prefix string) {
	for path, text := range leaves(reply) {
		if !timestamp.MatchString(text) && !strings.Contains(text, prefix) {
			f[action+path+"="+text] = true
		}
	}
}

// common returns the facts that are also in other.
func (f facts) common(other facts) facts {
	both := maps.Clone(f)
	maps.DeleteFunc(both, func(fact string, _ bool) bool { return !other[fact] })
	return both
}
