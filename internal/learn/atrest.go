package learn

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// maxAtRestProofs bounds the fields whose edit is tried for the scenario of a kind that never comes to rest.
const maxAtRestProofs = 3

// AtRest ends the name of the scenario of a kind that never comes to rest. It is about no field, although it edits one.
const AtRest = "at-rest"

func atRestScenarioName(kind string) string { return ack.Kebab(kind) + "/" + AtRest }

// proveNeverAtRest returns one failing scenario if the controller goes on writing even the simplest resource of a kind,
// and otherwise nil. It has any edit that the controller makes.
func (l *learner) proveNeverAtRest(ctx context.Context, kind string) *Field {
	samples := l.samplesOf(kind)
	simplest := slices.IndexFunc(samples, func(s *sample) bool { return s.err == nil || s.keepsWriting() })
	if simplest < 0 || !failsAs(samples[simplest].err, verdict.Wrote) {
		return nil
	}
	s := samples[simplest]
	for _, prop := range l.anyEdits(s.resource) {
		prop.name = atRestScenarioName(kind)
		if err := l.runProposal(ctx, prop); failsAs(err, verdict.Wrote) {
			return new(l.sampleFault(prop, s, samples))
		}
	}
	return nil
}

// anyEdits returns a few proposals that each edit one field of a resource. Tags come first, since they suit any resource.
func (l *learner) anyEdits(r resource) []*proposal {
	tags, others := partition(l.mutableFields(r.kind), isTags)
	var proposals []*proposal
	for _, field := range slices.Concat(tags, others) {
		current := r.spec[field]
		values := slices.Concat(l.values(l.specField(r.kind, field), current)...)
		other := slices.IndexFunc(values, func(value any) bool { return !same(value, current) })
		if other >= 0 && len(proposals) < maxAtRestProofs {
			proposals = append(proposals, &proposal{resource: r, field: field, values: []any{current, values[other]}})
		}
	}
	return proposals
}

func isTags(field string) bool { return hasWord(field, "tag", "tags", "tagging") }
