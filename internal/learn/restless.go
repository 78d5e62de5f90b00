package learn

import (
	"context"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/drift"
)

// maxRestlessProofs bounds the fields whose edit is tried for a restless kind's scenario.
const maxRestlessProofs = 3

func restlessScenarioName(kind string) string { return scenarioName(kind, "atRest") }

// proveRestless returns one failing scenario if the controller goes on writing even the simplest resource of a kind,
// and otherwise nil. The format wants an edit in every scenario, so this one has any that the controller makes.
func (l *learner) proveRestless(ctx context.Context, kind string) *Field {
	samples := l.samplesOf(kind)
	simplest := slices.IndexFunc(samples, func(s *sample) bool { return s.err == nil || s.isRestless() })
	if simplest < 0 || !failsAs(samples[simplest].err, drift.Wrote) || !l.isWanted(kind) {
		return nil
	}
	s := samples[simplest]
	for _, d := range l.anyEdits(s.resource) {
		d.name = restlessScenarioName(kind)
		err := l.runDraft(ctx, d)
		if !failsAs(err, drift.Wrote) {
			continue
		}
		reason := fmt.Sprintf("%v, before any edit of %s", s.err, s.manifests[0].position)
		fault := &Field{Kind: kind, Scenario: d.name, File: l.standaloneFile(d), Reason: reason}
		l.opts.OnField(*fault)
		return fault
	}
	return nil
}

// anyEdits returns a few drafts that each edit one field of a resource. Tags come first, since they suit any resource.
func (l *learner) anyEdits(r resource) []*draft {
	tags, others := partition(l.mutableFields(r.kind), isTags)
	var drafts []*draft
	for _, field := range slices.Concat(tags, others) {
		current := r.spec[field]
		values := slices.Concat(l.values(l.fieldSlot(r.kind, field), current)...)
		other := slices.IndexFunc(values, func(value any) bool { return !same(value, current) })
		if other >= 0 && len(drafts) < maxRestlessProofs {
			drafts = append(drafts, &draft{resource: r, field: field, values: []any{current, values[other]}})
		}
	}
	return drafts
}

func isTags(field string) bool { return hasWord(field, "tag", "tags", "tagging") }
