package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// refusal is an edit that did not go through.
type refusal struct {
	value any
	err   error
}

func (p *probe) allRefusalsAre(fails verdict.Fails) bool {
	return !slices.ContainsFunc(p.refusals, func(r refusal) bool { return !failsAs(r.err, fails) })
}

// causeOf says why an edit did not go through, or returns nil if it did.
func causeOf(refused *verdict.Failure, dropped error) error {
	if refused == nil {
		return dropped
	}
	// A controller that waits for AWS to show a value reports an error, as one that declines the value does.
	if refused.Fails == verdict.Terminal && dropped != nil {
		return dropped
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

func (p *probe) refusedProposal(value any) *proposal {
	prop := p.proposal(p.states[0], &state{value: value})
	prop.wasRefused = true
	return prop
}

// maxCreations bounds the refused values with which a resource is created.
const maxCreations = 3

// explainRefusals says why the edits gave no proposal. A refusal may only be the value's fault, so
// it counts against the controller only if that does create a resource with the value.
func (p *probe) explainRefusals(ctx context.Context) ([]*proposal, error) {
	if len(p.refusals) == 0 {
		return nil, errors.New("too few values for it could be found")
	}
	for _, value := range firstOf(p.refusedValues(), maxCreations) {
		err := p.experiment(ctx, "learn "+p.field.kind, func(ctx context.Context, t *engine.Trial) error {
			_, err := p.createAtRest(ctx, t, p.with(value))
			return err
		})
		if err == nil {
			// The field may not suit this base, with creation dropping it, so another base gets its turn.
			prop := p.refusedProposal(value)
			prop.isConclusive = p.allRefusalsAre(verdict.Terminal)
			return []*proposal{prop}, nil
		}
	}
	first := p.refusals[0].err
	if failure, classified := errors.AsType[*verdict.Failure](first); classified && failure.Fails != verdict.NotEmulated {
		// The party that the failure names is left out, since the value may be at fault.
		return nil, errors.New("too few of its values were accepted: " + failure.Text())
	}
	return nil, first
}

// keepRefusedEdit gives one field a proposal if every update of a kind was refused. So many values cannot all be at fault.
func keepRefusedEdit(tasks []*task) {
	if slices.ContainsFunc(tasks, func(t *task) bool { return len(t.proposals) > 0 }) {
		return
	}
	if i := slices.IndexFunc(tasks, func(t *task) bool { return t.refused != nil }); i >= 0 {
		tasks[i].proposals = []*proposal{tasks[i].refused}
	}
}
