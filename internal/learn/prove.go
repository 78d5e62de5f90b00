package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// chooseScenario gives a task the file of the first of its drafts that holds.
func (l *learner) chooseScenario(ctx context.Context, t *task, ofKind []*task) {
	if len(t.drafts) > 0 {
		if err := l.checkDeclared(ctx, t.drafts[0]); err != nil {
			t.giveUp(fmt.Errorf("on a fresh resource: %w", err))
			l.proveUncreatable(ctx, t, err)
			return
		}
	}
	for _, d := range attemptsOf(t, ofKind) {
		fault, err := l.prove(ctx, d)
		if err == nil {
			t.File, t.Reason = l.standaloneFile(d), fault
			return
		}
		t.giveUp(fmt.Errorf("on a fresh resource: %w", err))
		if failsAs(err, drift.NotEmulated) && !d.isWhole() {
			return
		}
	}
}

// attemptsOf lists what to prove. A whole draft is tried with an unrelated edit from another field, and then without.
func attemptsOf(t *task, ofKind []*task) []*draft {
	if len(t.drafts) == 0 || !t.drafts[0].isWhole() {
		return t.drafts
	}
	// Other tasks read the draft meanwhile, so each attempt is a copy.
	alone := *t.drafts[0]
	var independent []*draft
	for _, sibling := range ofKind {
		if sibling == t || len(sibling.drafts) == 0 || !sibling.drafts[0].isWhole() {
			continue
		}
		other := sibling.drafts[0]
		if alone.disturbs(other) {
			alone.alsoIgnore = append(alone.alsoIgnore, other.field)
		} else if !other.disturbs(&alone) {
			independent = append(independent, other)
		}
	}
	if len(independent) == 0 {
		return []*draft{&alone}
	}
	paired := alone
	paired.unrelated = simplestEdit(independent)
	return []*draft{&paired, &alone}
}

// disturbs reports whether a change of one field moves another in AWS, so that the controller then writes that one too.
func (d *draft) disturbs(other *draft) bool {
	return slices.ContainsFunc(d.repairs, func(repair call) bool {
		return slices.ContainsFunc(other.drift, func(write call) bool { return write.action == repair.action })
	})
}

// simplestEdit prefers tags, which suit any base, and then the values that need the fewest fixtures and the least text.
func simplestEdit(drafts []*draft) *draft {
	tags, _ := partition(drafts, func(d *draft) bool { return isTags(d.field) })
	if len(tags) > 0 {
		drafts = tags
	}
	return slices.MinFunc(drafts, func(a, b *draft) int {
		textA, textB := jsonOf(a.values), jsonOf(b.values)
		return cmp.Or(len(fixturesIn(textA))-len(fixturesIn(textB)), len(textA)-len(textB))
	})
}

// prove fails unless a draft is worth offering. For one with only an edit, it returns the fault that this shows.
func (l *learner) prove(ctx context.Context, d *draft) (fault string, err error) {
	err = l.runDraft(ctx, d)
	switch {
	case d.isWhole():
		return "", err
	case err == nil:
		return "", errors.New("the controller's reads change with an edit, but no part of them follows the value")
	case failsAs(err, drift.Refused) && !d.wasRefused:
		return "", err // The value may be at fault, since nothing has shown that a creation takes it.
	case isControllers(err):
		return err.Error(), nil
	default:
		return "", err
	}
}

// checkDeclared fails if the controller creates a resource with a whole draft's declared value, and the query does not give
// what it gave after an edit to that value. If the controller leaves the value out, that is for the scenario to report.
func (l *learner) checkDeclared(ctx context.Context, d *draft) error {
	if !d.isWhole() || d.wasCreated {
		return nil
	}
	s, err := l.load(d)
	if err != nil {
		return err
	}
	return l.experiment(ctx, "prove "+d.name, func(ctx context.Context, t *drift.Trial) error {
		field, err := t.Field(ctx, s)
		if err != nil {
			return err
		}
		declared, err := field.Render(ctx, &scenario.Fixture{Resource: s.Resource, Uses: s.Uses})
		if err != nil {
			return err
		}
		if err := field.Create(ctx); err != nil {
			return err
		}
		err = field.ExpectApplied(ctx)
		if !failsAs(err, drift.NotApplied) {
			return err
		}
		if wasSent(object{d.field: declared[d.field]}, field.Calls()) {
			return fmt.Errorf("the controller sent the value, yet %w", errors.Unwrap(err))
		}
		return nil
	})
}

// load reads a draft's file as anybody's would be read.
func (l *learner) load(d *draft) (*scenario.Scenario, error) {
	library := *l.library
	loaded, err := library.Load(fileOf(d.name, l.file(d)))
	if err != nil {
		return nil, err
	}
	return loaded[0], loaded[0].Collision
}

// runDraft runs a draft on a fresh resource.
func (l *learner) runDraft(ctx context.Context, d *draft) error {
	s, err := l.load(d)
	if err != nil {
		return err
	}
	return l.experiment(ctx, "prove "+d.name, func(ctx context.Context, t *drift.Trial) error {
		if d.isWhole() {
			return t.Prove(ctx, s)
		}
		return checkEdit(ctx, t, s)
	})
}

// checkEdit only quotes a failure from before the edit, which says nothing of the field: its first value may be made up.
func checkEdit(ctx context.Context, t *drift.Trial, s *scenario.Scenario) error {
	err := t.CheckEdit(ctx, s)
	if isControllers(err) && !t.HasEdited() {
		return errors.New("before the edit: " + err.Error())
	}
	return err
}
