// Package probe edits one field from value to value, and proposes a scenario from the calls that the controller makes meanwhile.
package probe

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Result is what the edits of a field have shown.
type Result struct {
	// Proposals has the best first.
	Proposals []*proposal.Proposal
	// FirstPanic is the first edit over which the controller panicked, and Refused the first that it or AWS refused.
	FirstPanic, Refused *proposal.Proposal
	// Offered are the values that were tried on the last base, and panicked those not to try again.
	Offered, panicked []any
}

// Search probes a field on one base after another, until one settles the matter. The error says why there is no proposal.
func Search(ctx context.Context, l *lab.Lab, field values.Member) (Result, error) {
	var r Result
	var firstErr error
	for _, base := range l.BasesFor(field.Kind, field.Name) {
		proposals, err := r.probeOn(ctx, l, field, base)
		if err == nil && (proposals[0].IsWhole() || proposals[0].IsConclusive) {
			r.Proposals = proposals
			return r, nil
		}
		// An edit that is written and never shows may only be one that does not suit this base.
		if r.Proposals == nil {
			r.Proposals = proposals
		}
		if verdict.FailsAs(err, verdict.NotEmulated) {
			firstErr = err
			break
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if r.Proposals == nil {
		return r, firstErr
	}
	return r, nil
}

// maxPanics bounds the fresh starts of one field.
const maxPanics = 2

// probeOn probes a field on one base. A panic leaves a resource in no known state, so it then starts afresh without that value.
func (r *Result) probeOn(ctx context.Context, l *lab.Lab, field values.Member, base document.Object) ([]*proposal.Proposal, error) {
	for {
		p := &probe{Lab: l, field: field, base: base, panicked: r.panicked}
		var proposals []*proposal.Proposal
		err := l.Experiment(ctx, "learn "+proposal.ScenarioName(field.Kind, field.Name), func(ctx context.Context, trial *engine.Trial) (err error) {
			proposals, err = p.run(ctx, trial)
			return err
		})
		r.Offered = p.offered
		if refused := p.refusedValues(); r.Refused == nil && len(refused) > 0 {
			r.Refused = p.refusedProposal(refused[0])
		}
		if len(p.offered) == 0 || !verdict.BlamesController(err) {
			return proposals, err
		}

		// The controller has failed in the last edit in a way that ends the probe, as by destroying the resource.
		value := p.offered[len(p.offered)-1]
		edit := p.proposal(p.editedFrom, &state{value: value})
		if !verdict.FailsAs(err, verdict.Panicked) {
			return []*proposal.Proposal{edit}, nil
		}
		r.FirstPanic = cmp.Or(r.FirstPanic, edit)
		if len(r.panicked) == maxPanics {
			return nil, err
		}
		r.panicked = append(r.panicked, value)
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

func (p *probe) refusedProposal(value any) *proposal.Proposal {
	prop := p.proposal(p.states[0], &state{value: value})
	prop.WasRefused = true
	return prop
}

// maxCreations bounds the refused values with which a resource is created.
const maxCreations = 3

// explainRefusals says why the edits gave no proposal. A refusal may only be the value's fault, so
// it counts against the controller only if that does create a resource with the value.
func (p *probe) explainRefusals(ctx context.Context) ([]*proposal.Proposal, error) {
	if len(p.refusals) == 0 {
		return nil, errors.New("too few values for it could be found")
	}
	for _, value := range xslices.First(p.refusedValues(), maxCreations) {
		err := p.Experiment(ctx, "learn "+p.field.Kind, func(ctx context.Context, t *engine.Trial) error {
			_, err := p.CreateAtRest(ctx, t, p.with(value))
			return err
		})
		if err == nil {
			// The field may not suit this base, with creation dropping it, so another base gets its turn.
			prop := p.refusedProposal(value)
			prop.IsConclusive = p.allRefusalsAre(verdict.Terminal)
			return []*proposal.Proposal{prop}, nil
		}
	}
	first := p.refusals[0].err
	if failure, classified := errors.AsType[*verdict.Failure](first); classified && failure.Fails != verdict.NotEmulated {
		// The party that the failure names is left out, since the value may be at fault.
		return nil, errors.New("too few of its values were accepted: " + failure.Text())
	}
	return nil, first
}
