package step

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step/kindcalls"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Stage is a part of a resource's life.
type Stage string

// The stages. The update is the scenario's edit.
const (
	Creation Stage = "create"
	Update   Stage = "update"
	Deletion Stage = "delete"
)

// Noun gives the stage as a sentence has it.
func (s Stage) Noun() string {
	return map[Stage]string{Creation: "creation", Update: "update", Deletion: "deletion"}[s]
}

// cleanRun is the life of a scenario's resource with nothing in its way. It is made once, when a trial first needs it.
type cleanRun struct {
	id      string
	failure *verdict.Failure
	kindcalls.Calls
	// calls are the controller's in each stage that the run got through.
	calls map[Stage]gateway.Calls
	// lastReads are those of the reconcile with no write that ended each stage.
	lastReads map[Stage]gateway.Calls
}

// cleanKey names a clean run. A scenario has two. Only the faults need the second, which also has an update.
type cleanKey struct {
	scenario *scenario.Scenario
	second   bool
}

// GivenCleanRun makes the scenario's clean run, unless another trial has. It comes before any step that looks for the
// resource in AWS, since that run shows how. What the trial leaves in AWS is then deleted after it.
func GivenCleanRun(ctx context.Context, f *Field) error {
	run := f.cleanRun(ctx, false)
	if run.failure != nil {
		return f.failureOf(run)
	}
	f.clean = run
	return nil
}

// cleanRun returns the run even if it failed, since its earlier stages may be all that the caller needs.
func (f *Field) cleanRun(ctx context.Context, second bool) *cleanRun {
	return engine.Once(f.Trial.Engine, cleanKey{f.Scenario, second}, func() *cleanRun {
		run := &cleanRun{id: "clean run of " + f.Scenario.Name, calls: map[Stage]gateway.Calls{}, lastReads: map[Stage]gateway.Calls{}}
		steps := []Func{run.recordCreation, run.recordDeletion, Judge}
		if second {
			run.id = "second " + run.id
		}
		if second && f.Scenario.Edit != nil {
			steps = slices.Insert(steps, 1, run.recordUpdate)
		}
		trial := f.Trial.Engine.NewTrial(run.id)
		defer trial.Close(ctx)
		run.id = trial.ID()
		own, err := NewField(ctx, trial, f.Scenario)
		if own.clean = run; err == nil {
			err = CatchingPanic(steps...)(ctx, own)
		}
		run.failure = trial.Conclude(ctx, err)
		return run
	})
}

// failureOf passes a clean run's failure on to a trial that needs it.
func (f *Field) failureOf(run *cleanRun) error {
	f.Trial.Cite(run.id)
	return run.failure.InCleanRun(f.Scenario.Name)
}

func (c *cleanRun) recordCreation(ctx context.Context, f *Field) error {
	if err := createAsDeclared(ctx, f); err != nil {
		return err
	}
	if failure := verdict.NeedlessWrite(f.LastRound); failure != nil {
		return f.Blame(failure)
	}
	var complete bool
	if c.Calls, complete = kindcalls.New(f.Kind, f.Name, f.Calls(), f.LastRound); !complete {
		return f.Failf(verdict.NotApplied, "%s is Synced, and the controller has not both written it and read it back", f)
	}
	f.Kind.Add(ack.Creation, ack.FromCleanRun, c.Creation.Action)
	if f.Kind.Add(ack.Read, ack.FromCleanRun, c.Read.Action); !slices.Contains(f.Kind.Values(ack.Read), c.Read.Action) {
		return verdict.Failf(verdict.BadScenario, "`kinds` gives %s a read that the controller does not make; it calls %s", f.Kind, f.LastRound)
	}
	c.Deletion = kindcalls.UsualDeletion(f.Trial.Engine.Service.Model(), f.Kind, c.Creation)
	c.endStage(f, Creation, 0)
	return nil
}

func (c *cleanRun) recordUpdate(ctx context.Context, f *Field) error {
	if err := f.begin(ctx, Update); err != nil {
		return err
	}
	start := f.Calls().LastSequence()
	if err := f.Run(ctx, Settle, ExpectEditPushed, ExpectSynced); err != nil {
		return err
	}
	c.endStage(f, Update, start)
	return nil
}

func (c *cleanRun) recordDeletion(ctx context.Context, f *Field) error {
	if err := f.begin(ctx, Deletion); err != nil {
		return err
	}
	start := f.Calls().LastSequence()
	if err := f.Delete(ctx); err != nil {
		return err
	}
	calls := f.Calls().After(start).ByController()
	if made := calls.Writes().Accepted(); len(made) > 0 {
		c.Deletion = made
		c.learnWhatGoneIs(ctx, f)
	}
	left, err := f.Count(ctx)
	if err != nil {
		return err
	}
	if left > 0 && len(calls.Writes().Accepted()) > 0 && f.Trial.Engine.Backend.Name == cloud.Store && !hasDeletion(f, c.Creation) {
		return verdict.Failf(verdict.NotEmulated, "AWS has no call that deletes a %s, and the store cannot tell whether %s does", f.Kind, calls.Writes()).Calling(calls.Writes().Actions()...)
	}
	if left > 0 {
		return f.Failf(verdict.NotDeleted, "%s is gone from the cluster, and is still in AWS", f)
	}
	// Among several writes it is not plain which deleted the resource, and which only a part of it.
	if actions := slices.Compact(c.Deletion.Actions()); len(actions) == 1 {
		f.Kind.Add(ack.Deletion, ack.FromCleanRun, actions...)
	}
	c.calls[Deletion] = calls
	return nil
}

// learnWhatGoneIs tells the kind how AWS answers the read once it has accepted the controller's deletion: with some error, or with
// the resource in another state. It learns nothing from a controller that has made other writes, and left out the deletion that is published.
func (c *cleanRun) learnWhatGoneIs(ctx context.Context, f *Field) {
	deleted := slices.ContainsFunc(c.Deletion, func(call *gateway.Call) bool { return f.Kind.Deletes(call.Action, c.Creation.Action) })
	if len(f.Kind.Values(ack.Deletion)) > 0 && !deleted {
		return
	}
	after, listed, err := f.readUntilDone(ctx, kindcalls.Instance{})
	// Only a call that AWS has declined says something of the resource. Throttling and expired keys do not.
	if code := cloud.Code(err); code != "" && verdict.FailsAs(err, verdict.BadScenario) {
		f.Kind.Add(ack.NotFound, ack.FromCleanRun, code)
	}
	// Any write can change a state, as one that disables the resource does.
	if before, _ := c.EntryOf(kindcalls.Instance{}, c.Read.Reply); listed && deleted {
		f.Kind.Add(ack.Gone, ack.FromCleanRun, ack.StatesAfterDeletion(before, after)...)
	}
}

func (c *cleanRun) endStage(f *Field, stage Stage, start int64) {
	c.calls[stage] = f.Calls().After(start).ByController()
	c.lastReads[stage] = verdict.OwnPart(f.LastRound.Reads().Accepted(), f.IDs())
}

// CleanCalls returns the controller's calls in one stage of a clean run.
func (f *Field) CleanCalls(ctx context.Context, stage Stage) (gateway.Calls, error) {
	run := f.cleanRun(ctx, stage == Update)
	if run.calls[stage] == nil && run.failure != nil {
		return nil, f.failureOf(run)
	}
	return run.calls[stage], nil
}

// StartWithFault starts a stage with a fault in its way. It returns at the end of the reconcile that met the
// fault or, for a deletion, once the custom resource has gone.
func StartWithFault(stage Stage, fault report.Fault) Func {
	return func(ctx context.Context, f *Field) error {
		if err := f.begin(ctx, stage); err != nil {
			return err
		}
		return f.Inject(ctx, fault)
	}
}

// begin returns when the next call that is let through will be the stage's first.
func (f *Field) begin(ctx context.Context, stage Stage) error {
	switch {
	case stage == Creation:
		return Apply(ctx, f)
	case stage == Deletion:
		return f.BeginDeletion(ctx)
	case f.Scenario.Edit == nil:
		return verdict.Failf(verdict.BadScenario, "%s has no edit", f.Scenario.Name)
	default:
		return f.Begin(ctx, func(ctx context.Context) error { return f.patchSpec(ctx, f.Scenario.Edit.Spec) })
	}
}

// AwaitCreation follows Apply. It returns while the call that creates the resource is held.
func AwaitCreation(ctx context.Context, f *Field) error {
	return f.AwaitCall(ctx, f.clean.Creation.Action)
}

// Difference says how AWS differs from what the clean runs had for the same spec, or returns "".
func (f *Field) Difference(ctx context.Context) (string, error) {
	live, err := f.live(ctx)
	if err != nil {
		return "", err
	}
	if len(live) != 1 {
		return fmt.Sprintf("AWS has %d of it", len(live)), nil
	}
	if difference, err := f.fieldDifference(ctx); err != nil || difference != "" {
		return difference, err
	}
	return f.missingMember(ctx)
}

func (f *Field) fieldDifference(ctx context.Context) (string, error) {
	s := f.Scenario
	if s.Field == "" {
		return "", nil
	}
	expected := s.Declared
	if f.Edited {
		expected = s.Edit.Expect
	}
	want, err := f.value(expected)
	if err != nil {
		return "", err
	}
	got, err := f.Observe(ctx, s.Observe, want.Equal)
	if err != nil || got.Equal(want) {
		return "", err
	}
	return fmt.Sprintf("AWS has %s for %s, not %s", got, s.Field, want), nil
}

// missingMember makes the controller's reads again. Only what two clean runs agree on can be expected of a third resource.
func (f *Field) missingMember(ctx context.Context) (string, error) {
	stage := Creation
	if f.Edited {
		stage = Update
	}
	second := f.cleanRun(ctx, true)
	if second.lastReads[stage] == nil {
		return "", f.failureOf(second)
	}
	agreed := verdict.ShownIn(f.clean.lastReads[Creation]).Intersection(verdict.ShownIn(second.lastReads[Creation]))
	var reads gateway.Calls
	for _, own := range second.Instances(f.Calls()) {
		for _, read := range second.lastReads[stage] {
			reply, err := f.Call(ctx, read.Action, own.Input(read))
			if err != nil && !f.isNotFound(err) {
				return "", err
			}
			reads = append(reads, &gateway.Call{Action: read.Action, Reply: reply})
			own.Pair(read.Reply, reply) // A later read may name what this one found, such as a VPC's default group.
		}
	}
	for _, member := range sets.List(agreed.Intersection(verdict.ShownIn(second.lastReads[stage])).Difference(verdict.ShownIn(reads))) {
		// The two runs may both have seen a third resource of the run's, which can have gone since.
		if !strings.Contains(member, f.Trial.Engine.Prefix) {
			return "AWS lacks what the clean run had: " + member, nil
		}
	}
	return "", nil
}

// hasDeletion reports whether the service has an operation that by its name undoes a creation.
func hasDeletion(f *Field, creation *gateway.Call) bool {
	actions := slices.Collect(maps.Keys(f.Trial.Engine.Service.Model().Operations))
	return slices.ContainsFunc(actions, func(action string) bool { return cloud.Undoes(action, creation.Action, f.Kind.Name) })
}
