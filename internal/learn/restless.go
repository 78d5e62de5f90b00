package learn

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/drift"
)

// maxRestlessProofs bounds the fields whose edit is tried for a restless kind's scenario.
const maxRestlessProofs = 3

// AtRest ends the name of the scenario of a kind that never comes to rest. It is about no field, although it edits one.
const AtRest = "at-rest"

func restlessScenarioName(kind string) string { return kebab(kind) + "/" + AtRest }

// proveRestless returns one failing scenario if the controller goes on writing even the simplest resource of a kind,
// and otherwise nil. It has any edit that the controller makes.
func (l *learner) proveRestless(ctx context.Context, kind string) *Field {
	samples := l.samplesOf(kind)
	simplest := slices.IndexFunc(samples, func(s *sample) bool { return s.err == nil || s.isRestless() })
	if simplest < 0 || !failsAs(samples[simplest].err, drift.Wrote) {
		return nil
	}
	s := samples[simplest]
	for _, d := range l.anyEdits(s.resource) {
		d.name = restlessScenarioName(kind)
		if err := l.runDraft(ctx, d); failsAs(err, drift.Wrote) {
			return new(l.sampleFault(d, s, samples))
		}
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
