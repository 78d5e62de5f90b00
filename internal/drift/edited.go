package drift

import (
	"context"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// soleSpec is the one spec of a scenario that has no drift. Its values may be made up, so a panic
// over them fails the spec, where in any other it ends the run.
func soleSpec(s *scenario.Scenario, check string, run func(*Trial, context.Context, *scenario.Scenario) error) Spec {
	id := s.Name + "/" + check
	script := &Script{ID: id, Uses: s.Uses, Run: func(ctx context.Context, t *Trial) error {
		return t.CatchPanic(ctx, func(ctx context.Context) error { return run(t, ctx, s) })
	}}
	return Spec{
		ID: id, Scenario: s.Name, Check: check, Kind: s.Resource.Kind, Scripts: []*Script{script},
		Labels: append(slices.Clone(s.Labels), s.Resource.Kind, check),
	}
}

// checkCreation fails unless the controller creates a scenario's resource, and then leaves it alone.
func (t *Trial) checkCreation(ctx context.Context, s *scenario.Scenario) (err error) {
	if t.field, err = t.Field(ctx, s); err != nil {
		return err
	}
	return t.field.run(ctx, (*Field).givenPlain, (*Field).Judge)
}

// CheckEdit makes a scenario's EditOnly. It fails unless the controller then sends the new value, reads it back, leaves
// no second resource behind, and settles. The scenario knows no call of AWS's, so this goes by the controller's own.
func (t *Trial) CheckEdit(ctx context.Context, s *scenario.Scenario) (err error) {
	if t.field, err = t.Field(ctx, s); err != nil {
		return err
	}
	f := t.field
	if err := f.Create(ctx); err != nil {
		return err
	}
	spec, err := s.EditOnly.Document(f.variable)
	if err != nil {
		return badScenario(err)
	}
	edit := editEffect{kind: f.kind, field: s.Field, from: f.seen.at(s.Field), creation: f.Calls(), roundBefore: f.lastRound, onStandIn: f.engine.Lag == 0}
	before := f.seen
	f.edited = true
	if err := f.Edit(ctx, spec); err != nil {
		return err
	}
	edit.to = f.seen.at(s.Field)
	if edit.to.Equal(edit.from) {
		return failf(BadScenario, "%s: the edit changes nothing: %s is %s before it", s.Position, s.Field, edit.from)
	}
	edit.change = changeOf(s.Field, before.raw(s.Field), f.seen.raw(s.Field), f.aliases())
	if err := f.Settle(ctx); err != nil {
		return err
	}
	edit.since = f.subject.Calls(lastSequence(edit.creation))
	edit.roundAfter = f.lastRound
	edit.seen = f.seen

	// A refusal or a Terminal condition says more than its effects do, and Judge reports those.
	if lastRefusal(f.kind, edit.since) != nil || f.terminal != nil {
		return f.Judge(ctx)
	}
	if failure := edit.failure(); failure != nil {
		return f.blame(failure.about(s.Field))
	}
	return f.Judge(ctx)
}

// editEffect is what was seen of an edit.
type editEffect struct {
	kind, field string
	from, to    document.Value
	change      valueChange
	// creation has the calls before the edit, and since those after it.
	creation, since []*gateway.Call
	// roundBefore is the last round before the edit, and roundAfter the last of all.
	roundBefore, roundAfter []*gateway.Call
	// seen is the custom resource after that round.
	seen      state
	onStandIn bool
}

// failure returns nil if the edit has reached AWS.
func (e editEffect) failure() *Failure {
	called := listDistinctWrites(e.since)
	failed := func(kind FailureKind, format string) *Failure {
		return failf(kind, "%s was edited from %s to %s, and the controller "+format, e.field, e.from, e.to, called).calling(writeActions(e.since)...)
	}
	sent := e.change.isSentIn(e.since)
	readsChanged := !maps.Equal(factsIn(e.roundBefore), factsIn(e.roundAfter))
	atRest := e.seen.synced() && !controllerWrote(e.roundAfter)
	switch {
	case called == "":
		return failf(EditNotPushed, "%s was edited from %s to %s, and the controller made no write; %s", e.field, e.from, e.to, e.seen)
	case Leaks(e.creation, e.since):
		return failf(NotDeleted, "%s was edited, and the controller made a second %s and left the first in AWS: it called %s", e.field, e.kind, called).
			calling(writeActions(e.since)...)
	case sent && e.change.isShownIn(e.roundBefore, e.roundAfter):
		return nil
	case sent && e.onStandIn && e.change.isStillOldIn(e.roundAfter):
		return failf(NotEmulated, "the stand-in for AWS accepted %s with the value %s, and goes on showing %s", called, e.to, e.from).calling(writeActions(e.since)...)
	case readsChanged && !sent:
		return failed(EditNotPushed, "called %s without that value")
	case readsChanged && atRest:
		return failed(NeverRead, "called %s, but nothing that it reads shows the edit")
	case readsChanged:
		return failed(EditNotPushed, "calls %s again and again, but nothing that it reads shows the edit")
	case atRest:
		return failed(NeverRead, "called %s, but nothing that it reads has changed")
	default:
		return failed(EditNotPushed, "calls %s again and again, but nothing that it reads changes")
	}
}

// Leaks reports whether the controller, after an edit, repeated the call that had created the resource, and deleted nothing.
func Leaks(creation, sinceEdit []*gateway.Call) bool {
	before := writeActions(creation)
	if len(before) == 0 || !cloud.IsCreation(before[0]) {
		return false
	}
	since := writeActions(sinceEdit)
	return slices.Contains(since, before[0]) && !slices.Contains(since, deletionOf(before[0]))
}
