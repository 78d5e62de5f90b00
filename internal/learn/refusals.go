package learn

import (
	"context"
	"errors"
	"fmt"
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

// explainRefusals says why the edits gave no draft. If the controller itself declined them all, that may be a fault.
// It may only have checked the value, so this counts only if it does create a resource with that value.
func (p *probe) explainRefusals(ctx context.Context) ([]*draft, error) {
	if len(p.refusals) == 0 {
		return nil, errors.New("too few values for it could be found")
	}
	first := p.refusals[0]
	if p.allRefusalsAre(drift.Terminal) {
		err := p.experiment(ctx, "learn "+p.slot.kind, func(ctx context.Context, t *drift.Trial) error {
			_, err := p.create(ctx, t, p.with(first.value))
			return err
		})
		if err == nil {
			return []*draft{p.draft(p.states[0], &state{value: first.value})}, nil
		}
	}
	if isUnshown(first.err) || failsAs(first.err, drift.NotEmulated) {
		return nil, first.err
	}
	// A refusal may be the value's fault, so the party that the failure names is left out.
	return nil, fmt.Errorf("too few of its values were accepted: %w", errors.Unwrap(first.err))
}
