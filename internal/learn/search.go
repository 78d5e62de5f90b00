package learn

import (
	"cmp"
	"context"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// findProposals probes a field on one base after another, until one settles the matter.
func (l *learner) findProposals(ctx context.Context, t *task) {
	if t.Reason != "" {
		return
	}
	var firstErr error
	for _, base := range l.basesFor(t.Kind, t.Name) {
		proposals, err := l.probeOn(ctx, t, base)
		if err == nil && (proposals[0].isWhole() || proposals[0].isConclusive) {
			t.proposals = proposals
			return
		}
		// An edit that is written and never shows may only be one that does not suit this base.
		if t.proposals == nil {
			t.proposals = proposals
		}
		if failsAs(err, verdict.NotEmulated) {
			firstErr = err
			break
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if t.proposals == nil {
		t.giveUp(firstErr)
	}
}

// maxPanics bounds the fresh starts of one field.
const maxPanics = 2

// probeOn probes a field on one base. A panic leaves a resource in no known state, so it then starts afresh without that value.
func (l *learner) probeOn(ctx context.Context, t *task, base object) ([]*proposal, error) {
	for {
		p := &probe{learner: l, field: l.specField(t.Kind, t.Name), base: base, panicked: t.panicked}
		var proposals []*proposal
		err := l.experiment(ctx, "learn "+t.Scenario, func(ctx context.Context, trial *engine.Trial) (err error) {
			proposals, err = p.run(ctx, trial)
			return err
		})
		if refused := p.refusedValues(); t.refused == nil && len(refused) > 0 {
			t.refused = p.refusedProposal(refused[0])
		}
		if len(p.offered) == 0 || !isControllers(err) {
			return proposals, err
		}

		// The controller has failed in the last edit in a way that ends the probe, as by destroying the resource.
		value := p.offered[len(p.offered)-1]
		edit := p.proposal(p.editedFrom, &state{value: value})
		if !failsAs(err, verdict.Panicked) {
			return []*proposal{edit}, nil
		}
		t.firstPanic = cmp.Or(t.firstPanic, edit)
		if len(t.panicked) == maxPanics {
			return nil, err
		}
		t.panicked = append(t.panicked, value)
	}
}
