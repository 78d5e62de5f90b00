package variation

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
)

const pairPrefix = "with-"

// addPairs edits two fields at once, for each two calls by which a kind's fields are written.
// A scenario's drift shows which calls those are, and the simplest scenario stands for each.
func addPairs(planners []*planner) {
	planners = slices.DeleteFunc(slices.Clone(planners), func(p *planner) bool { return document.Equal(p.declared.preview, p.edited.preview) })
	slices.SortFunc(planners, func(a, b *planner) int {
		return cmp.Or(slices.Compare(a.scenario.Rank(a.kind), b.scenario.Rank(b.kind)), strings.Compare(a.scenario.Name, b.scenario.Name))
	})
	var chosen []*planner
	for _, p := range planners {
		siblings := slices.DeleteFunc(slices.Clone(chosen), func(other *planner) bool {
			return other.kind != p.kind || other.scenario.StandIn != p.scenario.StandIn
		})
		if slices.ContainsFunc(siblings, func(other *planner) bool { return other.scenario.IsWrittenLike(p.scenario) }) {
			continue
		}
		for _, sibling := range siblings {
			sibling.addPair(p)
		}
		chosen = append(chosen, p)
	}
}

func (p *planner) addPair(other *planner) {
	field := other.scenario.Field
	at := placeOf(p.kind, field)
	second := other.edited.then(at.in)
	alone := p.declared.and(second, at.with)
	if document.Equal(alone.preview, p.declared.preview) {
		return
	}
	name := path.Join(pairPrefix+ack.Kebab(strings.TrimPrefix(field, "spec.")), Edited)
	if pair := p.add(name, p.declared, p.edited.and(second, at.with), p.scenario.Field, field); pair != nil {
		pair.Parts = []*Variation{p.newVariation(Edited, p.declared, p.edited, p.scenario.Field), p.newVariation(Edited, p.declared, alone, field)}
	}
}

// isPair reports whether a name could be that of a pair. Whether the scenario has that one depends on the run's other scenarios.
func (p *planner) isPair(name string) bool {
	name = strings.TrimSuffix(name, "/"+Edited)
	return slices.ContainsFunc(p.kind.Paths(), func(field string) bool { return name == pairPrefix+ack.Kebab(field) })
}
