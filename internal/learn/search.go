package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// findProposals probes a field on one base after another, until one settles the matter.
func (l *learner) findProposals(ctx context.Context, t *task) {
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
		if verdict.FailsAs(err, verdict.NotEmulated) {
			firstErr = err
			break
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if t.proposals == nil {
		l.giveUp(t, firstErr)
	}
}

// maxPanics bounds the fresh starts of one field.
const maxPanics = 2

// probeOn probes a field on one base. A panic leaves a resource in no known state, so it then starts afresh without that value.
func (l *learner) probeOn(ctx context.Context, t *task, base document.Object) ([]*proposal, error) {
	for {
		p := &probe{learner: l, field: l.specField(t.Kind, t.Name), base: base, panicked: t.panicked}
		var proposals []*proposal
		err := l.experiment(ctx, "learn "+t.Scenario, func(ctx context.Context, trial *engine.Trial) (err error) {
			proposals, err = p.run(ctx, trial)
			return err
		})
		t.offered = p.offered
		if refused := p.refusedValues(); t.refused == nil && len(refused) > 0 {
			t.refused = p.refusedProposal(refused[0])
		}
		if len(p.offered) == 0 || !verdict.BlamesController(err) {
			return proposals, err
		}

		// The controller has failed in the last edit in a way that ends the probe, as by destroying the resource.
		value := p.offered[len(p.offered)-1]
		edit := p.proposal(p.editedFrom, &state{value: value})
		if !verdict.FailsAs(err, verdict.Panicked) {
			return []*proposal{edit}, nil
		}
		t.firstPanic = cmp.Or(t.firstPanic, edit)
		if len(t.panicked) == maxPanics {
			return nil, err
		}
		t.panicked = append(t.panicked, value)
	}
}

// refusal is an edit that did not go through.
type refusal struct {
	value any
	err   error
}

func (p *probe) allRefusalsAre(fails verdict.Fails) bool {
	return !slices.ContainsFunc(p.refusals, func(r refusal) bool { return !verdict.FailsAs(r.err, fails) })
}

// causeOf says why an edit did not go through, or returns nil if it did.
func causeOf(refused *verdict.Failure, dropped error) error {
	// A controller that waits for AWS to show a value reports an error, as one that declines the value does.
	if refused == nil || refused.Fails == verdict.Terminal && dropped != nil {
		return dropped
	}
	return refused
}

// refusedValues lists those that AWS or the controller refused, and not the API server or the stand-in.
func (p *probe) refusedValues() (values []any) {
	for _, r := range p.refusals {
		if verdict.BlamesController(r.err) {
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
	for _, value := range xslices.First(p.refusedValues(), maxCreations) {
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
