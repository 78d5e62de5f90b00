package drift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// editedSpec is the one spec of a scenario that has only an edit. It knows no call of AWS's,
// so it goes by the controller's own.
func editedSpec(s *scenario.Scenario) Spec {
	id := s.Name + "/edited"
	script := &Script{ID: id, Uses: s.Uses, Run: func(ctx context.Context, t *Trial) error { return t.CheckEdit(ctx, s) }}
	return Spec{
		ID: id, Scenario: s.Name, Check: "edited", Scripts: []*Script{script},
		Labels: append(slices.Clone(s.Labels), s.Resource.Kind, "edited"),
	}
}

// CheckEdit makes a scenario's EditOnly. It fails unless the controller then writes, leaves no
// second resource behind, reads something other than before, and settles.
func (t *Trial) CheckEdit(ctx context.Context, s *scenario.Scenario) error {
	f, err := t.Field(ctx, s)
	if err != nil {
		return err
	}
	if err := f.Create(ctx); err != nil {
		return err
	}
	spec, err := s.EditOnly.Document(f.variable)
	if err != nil {
		return badScenario(err)
	}
	edit := editEffect{kind: f.kind, field: s.Field, from: f.seen.at(s.Field), creation: f.Calls(), roundBefore: f.lastRound, onStandIn: f.engine.Lag == 0}
	if err := f.Edit(ctx, spec); err != nil {
		return err
	}
	edit.to = f.seen.at(s.Field)
	if edit.to.Equal(edit.from) {
		return failf(BadScenario, "%s: the edit changes nothing: %s is %s before it", s.Position, s.Field, edit.from)
	}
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
		return f.blame(failure)
	}
	return f.Judge(ctx)
}

// editEffect is what was seen of an edit.
type editEffect struct {
	kind, field string
	from, to    scenario.Value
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
	switch {
	case called == "":
		return failf(EditNotPushed, "%s was edited from %s to %s, and the controller made no write; %s", e.field, e.from, e.to, e.seen)
	case Leaks(e.creation, e.since):
		return failf(NotDeleted, "%s was edited, and the controller made a second %s and left the first in AWS: it called %s", e.field, e.kind, called)
	case !maps.Equal(factsIn(e.roundBefore), factsIn(e.roundAfter)):
		return nil
	case e.onStandIn && e.wroteNewAndReadOld():
		return failf(NotEmulated, "the stand-in for AWS accepted %s with the value %s, and goes on showing %s", called, e.to, e.from)
	case e.seen.synced() && !controllerWrote(e.roundAfter):
		return failf(NeverRead, "%s was edited from %s to %s, and the controller called %s, but nothing that it reads has changed", e.field, e.from, e.to, called)
	default:
		return failf(EditNotPushed, "%s was edited from %s to %s, and the controller calls %s again and again, but nothing that it reads changes", e.field, e.from, e.to, called)
	}
}

// wroteNewAndReadOld reports whether the controller wrote the new value of the field, and reads the old one all the same.
func (e editEffect) wroteNewAndReadOld() bool {
	// A boolean that is written may be any field's.
	if text := strings.Join(e.to.Scalars(), ""); text == "true" || text == "false" {
		return false
	}
	var written, read []string
	for _, call := range byController(e.since) {
		if call.IsWrite() {
			written = append(written, scenario.ValueOf(call.Parameters).Scalars()...)
		} else {
			read = append(read, scenario.ValueOf(call.Reply).Scalars()...)
		}
	}
	return hasScalarOf(written, e.to, e.from) && hasScalarOf(read, e.from, e.to)
}

// hasScalarOf reports whether scalars has one that is in value and not in other.
func hasScalarOf(scalars []string, value, other scenario.Value) bool {
	return slices.ContainsFunc(value.Scalars(), func(text string) bool {
		return slices.Contains(scalars, text) && !slices.Contains(other.Scalars(), text)
	})
}

// Leaks reports whether the controller, after an edit, repeated the call that had created the resource, and deleted nothing.
func Leaks(creation, sinceEdit []*gateway.Call) bool {
	before := writeActions(creation)
	if len(before) == 0 || !gateway.IsCreate(before[0]) {
		return false
	}
	since := writeActions(sinceEdit)
	return slices.Contains(since, before[0]) && !slices.Contains(since, deletionOf(before[0]))
}
