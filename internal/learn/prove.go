package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// chooseScenario gives a task the file of the first of its proposals that holds.
func (l *learner) chooseScenario(ctx context.Context, t *task, ofKind []*task) {
	if len(t.probed.Proposals) > 0 {
		if err := l.checkDeclared(ctx, t.probed.Proposals[0]); err != nil {
			l.giveUp(t, fmt.Errorf("on a fresh resource: %w", err))
			l.proveUncreatable(ctx, t, err)
			return
		}
	}
	for _, prop := range attemptsOf(t, ofKind) {
		fault, err := l.prove(ctx, prop)
		if err == nil {
			t.File, t.Reason, t.Remedy = l.lab.Writer.StandaloneFile(prop), fault, ""
			return
		}
		l.giveUp(t, fmt.Errorf("on a fresh resource: %w", err))
		if verdict.FailsAs(err, verdict.NotEmulated) && !prop.IsWhole() {
			return
		}
	}
}

// attemptsOf lists what to prove. A whole proposal is tried with an unrelated edit from another field, and then without.
func attemptsOf(t *task, ofKind []*task) []*proposal.Proposal {
	if len(t.probed.Proposals) == 0 || !t.probed.Proposals[0].IsWhole() {
		return t.probed.Proposals
	}
	// Other tasks read the proposal meanwhile, so each attempt is a copy.
	alone := *t.probed.Proposals[0]
	var independent []*proposal.Proposal
	for _, sibling := range ofKind {
		if sibling == t || len(sibling.probed.Proposals) == 0 || !sibling.probed.Proposals[0].IsWhole() {
			continue
		}
		other := sibling.probed.Proposals[0]
		if alone.Disturbs(other) {
			alone.AlsoIgnore = append(alone.AlsoIgnore, other.Field)
		} else if !other.Disturbs(&alone) {
			independent = append(independent, other)
		}
	}
	if len(independent) == 0 {
		return []*proposal.Proposal{&alone}
	}
	paired := alone
	paired.Unrelated = simplestEdit(independent)
	return []*proposal.Proposal{&paired, &alone}
}

// simplestEdit prefers tags, which suit any base, and then the values that need the fewest fixtures and the least text.
func simplestEdit(proposals []*proposal.Proposal) *proposal.Proposal {
	if tags, _ := xslices.Partition(proposals, func(prop *proposal.Proposal) bool { return model.MentionsTags(prop.Field) }); len(tags) > 0 {
		proposals = tags
	}
	return slices.MinFunc(proposals, func(a, b *proposal.Proposal) int {
		textA, textB := document.JSON(a.Values), document.JSON(b.Values)
		return cmp.Or(len(proposal.FixturesIn(textA))-len(proposal.FixturesIn(textB)), len(textA)-len(textB))
	})
}

// prove fails unless a proposal is worth offering. For one with only an edit, it returns the fault that this shows.
func (l *learner) prove(ctx context.Context, prop *proposal.Proposal) (fault string, err error) {
	err = l.runProposal(ctx, prop)
	// A refused value may be at fault, unless something has shown that a creation takes it.
	if prop.IsWhole() || !verdict.BlamesController(err) || verdict.FailsAs(err, verdict.Refused) && !prop.WasRefused {
		return "", err
	}
	return err.Error(), nil
}

// checkDeclared fails if the controller creates a resource with a whole proposal's declared value, and the query does not give
// what it gave after an edit to that value. If the controller leaves the value out, that is for the scenario to report.
func (l *learner) checkDeclared(ctx context.Context, prop *proposal.Proposal) error {
	if !prop.IsWhole() || prop.WasCreated {
		return nil
	}
	return l.lab.OnFresh(ctx, prop, func(ctx context.Context, field *step.Field) error {
		err := field.Run(ctx, step.Create, step.ExpectApplied)
		if !verdict.FailsAs(err, verdict.NotApplied) {
			return err
		}
		if lab.WasSent(document.Object{prop.Field: ack.Object{Unstructured: field.Manifest}.Spec()[prop.Field]}, field.Calls()) {
			return fmt.Errorf("the controller sent the value, yet %w", errors.Unwrap(err))
		}
		return nil
	})
}

// runProposal runs a proposal on a fresh resource.
func (l *learner) runProposal(ctx context.Context, prop *proposal.Proposal) error {
	return l.lab.OnFresh(ctx, prop, func(ctx context.Context, field *step.Field) error {
		switch {
		case !prop.IsWhole():
			return checkEdit(ctx, field)
		// These fail if the scenario would, whatever the controller did about drift.
		case field.Scenario.UnrelatedEdit == nil:
			return field.Run(ctx, step.Create, step.Drift, showsDrift)
		default:
			return field.Run(ctx, step.Create, step.EditUnrelated, step.ExpectUnrelatedEditPushed, step.Drift, showsDrift)
		}
	})
}

// showsDrift fails if the controller asks for the field, and is never shown the drift. What it makes of that is for the specs to say.
func showsDrift(ctx context.Context, field *step.Field) error {
	if err := field.Reconcile(ctx); !verdict.BlamesController(err) {
		return err
	}
	return nil
}

// checkEdit returns nil only if the edit is all that a scenario of the field can have, and the controller handles it well.
// It only quotes a failure from before the edit, which says nothing of the field: its first value may be made up.
func checkEdit(ctx context.Context, field *step.Field) error {
	if err := step.Create(ctx, field); verdict.BlamesController(err) {
		return errors.New("before the edit: " + err.Error())
	} else if err != nil {
		return err
	}
	switch effect, err := field.EditOnly(ctx); {
	case err != nil || effect == verdict.Rejected || effect == verdict.Sent:
		return err
	case effect == verdict.Needless:
		return errors.New(string(effect))
	default:
		return errors.New("the controller's reads change with an edit, but no part of them follows the value")
	}
}
