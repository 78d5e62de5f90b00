package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/drift"
)

// conclude offers the first of a field's drafts that holds.
func (l *learner) conclude(ctx context.Context, t *task, ofKind []*task) {
	var attempts []*draft
	for _, d := range t.drafts {
		// Other fields read the draft meanwhile, so each attempt is a copy.
		others, alone := wholeDrafts(ofKind, d), *d
		for _, other := range others {
			if d.disturbs(other) {
				alone.alsoIgnore = append(alone.alsoIgnore, other.field)
			}
		}
		if other := partner(d, others); other != nil {
			paired := alone
			paired.unrelated = other
			attempts = append(attempts, &paired)
		}
		attempts = append(attempts, &alone)
	}
	for _, d := range attempts {
		fault, err := l.prove(ctx, d)
		if err == nil {
			t.File, t.Reason = l.file(d, true), fault
			return
		}
		t.giveUp(fmt.Errorf("on a fresh resource: %w", err))
		if isUnserved(err) && d.observe == nil {
			return
		}
	}
}

// wholeDrafts returns those of the kind's other fields, if d is whole too.
func wholeDrafts(ofKind []*task, d *draft) []*draft {
	var others []*draft
	for _, t := range ofKind {
		if d.observe != nil && t.Name != d.field && len(t.drafts) > 0 && t.drafts[0].observe != nil {
			others = append(others, t.drafts[0])
		}
	}
	return others
}

// disturbs reports whether a change of one field moves another in AWS, so that the controller then writes that one too.
func (d *draft) disturbs(other *draft) bool {
	return slices.ContainsFunc(d.repairs, func(repair call) bool {
		return slices.ContainsFunc(other.drift, func(write call) bool { return write.action == repair.action })
	})
}

// partner chooses the field whose edit is a draft's unrelated one, or returns nil. Tags suit any model and need no fixture.
func partner(d *draft, others []*draft) *draft {
	others = slices.DeleteFunc(slices.Clone(others), func(other *draft) bool { return d.disturbs(other) || other.disturbs(d) })
	if len(others) == 0 {
		return nil
	}
	rank := func(other *draft) []int {
		return []int{-sharedWords("tags", other.field), len(fixturesIn(jsonOf(other.values))), len(jsonOf(other.values))}
	}
	return slices.MinFunc(others, func(a, b *draft) int { return slices.Compare(rank(a), rank(b)) })
}

// findings are the ways in which a scenario with only an edit shows a fault. A refusal may be the value's.
var findings = []drift.FailureKind{drift.EditNotPushed, drift.NeverRead, drift.NotDeleted, drift.Wrote, drift.Terminal}

// prove runs a draft on a fresh resource. For one with only an edit, it returns the fault that this shows.
func (l *learner) prove(ctx context.Context, d *draft) (fault string, err error) {
	library := *l.library
	name := scenarioName(d.kind, d.field)
	loaded, err := library.Load(fileOf(name, l.file(d, false)))
	if err != nil {
		return "", err
	}
	if loaded[0].Collision != nil {
		return "", loaded[0].Collision
	}
	err = l.experiment(ctx, "prove "+name, func(ctx context.Context, t *drift.Trial) error {
		if d.observe == nil {
			return t.CheckEdit(ctx, loaded[0])
		}
		return t.Prove(ctx, loaded[0])
	})
	if d.observe != nil {
		return "", err
	}
	failure, classified := errors.AsType[*drift.Failure](err)
	switch {
	case err == nil:
		return "", errors.New("the controller's reads change with an edit, but no part of them follows the value")
	case classified && slices.Contains(findings, failure.Kind):
		return failure.Error(), nil
	default:
		return "", err
	}
}
