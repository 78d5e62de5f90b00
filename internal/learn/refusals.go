package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/drift"
)

// refusal is an edit that did not go through.
type refusal struct {
	value any
	err   error
}

func (p *probe) allRefusalsAre(kind drift.FailureKind) bool {
	return !slices.ContainsFunc(p.refusals, func(r refusal) bool { return !failsAs(r.err, kind) })
}

// causeOf says why an edit did not go through, or returns nil if it did.
func causeOf(refused *drift.Failure, unshown error) error {
	if refused == nil {
		return unshown
	}
	// A controller that waits for AWS to show a value reports an error, as one that declines the value does.
	if refused.Kind == drift.Terminal && unshown != nil {
		return unshown
	}
	return refused
}

// refusedValues lists those that AWS or the controller refused, and not the API server or the stand-in.
func (p *probe) refusedValues() (values []any) {
	for _, r := range p.refusals {
		if isControllers(r.err) {
			values = append(values, r.value)
		}
	}
	return values
}

func (p *probe) refusedDraft(value any) *draft {
	d := p.draft(p.states[0], &state{value: value})
	d.wasRefused = true
	return d
}

// maxCreations bounds the refused values with which a resource is created.
const maxCreations = 3

// explainRefusals says why the edits gave no draft. A refusal may only be the value's fault, so
// it counts against the controller only if that does create a resource with the value.
func (p *probe) explainRefusals(ctx context.Context) ([]*draft, error) {
	if len(p.refusals) == 0 {
		return nil, errors.New("too few values for it could be found")
	}
	for _, value := range firstOf(p.refusedValues(), maxCreations) {
		err := p.experiment(ctx, "learn "+p.slot.kind, func(ctx context.Context, t *drift.Trial) error {
			_, err := p.createAtRest(ctx, t, p.with(value))
			return err
		})
		if err == nil {
			// The field may not suit this base, with creation dropping it, so another base gets its turn.
			d := p.refusedDraft(value)
			d.isConclusive = p.allRefusalsAre(drift.Terminal)
			return []*draft{d}, nil
		}
	}
	first := p.refusals[0].err
	if failure, classified := errors.AsType[*drift.Failure](first); classified && failure.Kind != drift.NotEmulated {
		// The party that the failure names is left out, since the value may be at fault.
		return nil, errors.New("too few of its values were accepted: " + failure.Text())
	}
	return nil, first
}

// keepRefusedEdit gives one field a draft if every update of a kind was refused. So many values cannot all be at fault.
func keepRefusedEdit(tasks []*task) {
	if slices.ContainsFunc(tasks, func(t *task) bool { return len(t.drafts) > 0 }) {
		return
	}
	if i := slices.IndexFunc(tasks, func(t *task) bool { return t.refused != nil }); i >= 0 {
		tasks[i].drafts = []*draft{tasks[i].refused}
	}
}
