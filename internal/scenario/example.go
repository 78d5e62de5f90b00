package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// Examples returns, by kind, the scenarios that can stand for the kind as a whole, the best first.
// A fixture, or a scenario with no ordinary drift, gives only its resource: a scenario with no Field.
// The order of the arguments does not matter.
func Examples(scenarios []*Scenario, kinds ack.Kinds) map[string][]*Scenario {
	examples := map[string][]*Scenario{}
	for _, s := range scenarios {
		example := s
		if s.EditOnly != nil || s.Adoption != "" || s.DriftDeletes {
			example = &Scenario{Name: "the resource of " + s.Name, Resource: s.Resource, Uses: s.Uses}
		}
		// A scenario that only creates its resource is there because the controller cannot.
		if s.Collision == nil && !s.CreateOnly {
			examples[s.Resource.Kind] = append(examples[s.Resource.Kind], example)
		}
		for _, f := range s.allFixtures() {
			kind := f.Resource.Kind
			collides := !f.Resource.IsSecret() && slices.ContainsFunc(kinds[kind].Values(ack.Unique), func(field string) bool { return isSameForAll(f.Resource.field(field)) })
			if !f.Resource.IsSecret() && !collides {
				name := "the fixture " + f.Name + " of " + s.Name
				examples[kind] = append(examples[kind], &Scenario{Name: name, Resource: f.Resource, Uses: f.Uses})
			}
		}
	}
	for kind, candidates := range examples {
		// The lowest rank comes first. A scenario that asks less of the run is skipped less often, and is quicker.
		rank := func(s *Scenario) []int {
			return []int{oneIf(!slices.Contains(kinds[kind].Values(ack.Example), s.Name)), oneIf(s.Field == ""), oneIf(s.Edit == nil), len(s.Network), len(s.allFixtures())}
		}
		slices.SortFunc(candidates, func(a, b *Scenario) int {
			return cmp.Or(slices.Compare(rank(a), rank(b)), strings.Compare(a.Name, b.Name))
		})
	}
	return examples
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
