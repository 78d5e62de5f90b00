package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Examples returns, by kind, the scenarios that can stand for the kind as a whole, the best first.
// A fixture, or a scenario with no ordinary drift, gives only its resource: a scenario with no Field.
// The order of the arguments does not matter.
func Examples(scenarios []*Scenario, kinds map[string]Kind) map[string][]*Scenario {
	examples := map[string][]*Scenario{}
	for _, s := range scenarios {
		example := s
		if s.EditOnly != nil || s.Adoption != "" || s.DriftDeletes {
			example = &Scenario{Name: "the resource of " + s.Name, Resource: s.Resource, Uses: s.Uses}
		}
		if s.Collision == nil {
			examples[s.Resource.Kind] = append(examples[s.Resource.Kind], example)
		}
		for _, f := range s.allFixtures() {
			kind := f.Resource.Kind
			collides := slices.ContainsFunc(kinds[kind].unique, func(field string) bool { return isShared(f.Resource.field(field)) })
			if !f.Resource.IsSecret() && !collides {
				name := "the fixture " + f.Name + " of " + s.Name
				examples[kind] = append(examples[kind], &Scenario{Name: name, Resource: f.Resource, Uses: f.Uses})
			}
		}
	}
	for kind, candidates := range examples {
		// One that asks less of the run is skipped less often, and is quicker.
		rank := func(s *Scenario) []int {
			return []int{last(s.Name != kinds[kind].example), last(s.Field == ""), last(s.Edit == nil), len(s.Network), len(s.allFixtures())}
		}
		slices.SortFunc(candidates, func(a, b *Scenario) int {
			return cmp.Or(slices.Compare(rank(a), rank(b)), strings.Compare(a.Name, b.Name))
		})
	}
	return examples
}

func last(worse bool) int {
	if worse {
		return 1
	}
	return 0
}

// References lists the fixtures that the scenario's resource names in ACK's references, and in no other way.
func (s *Scenario) References() []*Fixture {
	uses, byMarker := map[*Fixture]int{}, map[string]*Fixture{}
	manifest, err := s.Resource.Manifest(func(v Variable) (string, error) {
		uses[v.Fixture]++
		if v.Fixture == nil || v.Name != Name {
			return placeholder, nil
		}
		marker := "${" + v.Fixture.Name + "}"
		byMarker[marker] = v.Fixture
		return marker, nil
	})
	if err != nil {
		return nil
	}
	var referenced []*Fixture
	counts := map[string]int{}
	for _, from := range referencesIn(manifest.Object) {
		name, _ := from["name"].(string)
		counts[name]++
	}
	for _, marker := range slices.Sorted(maps.Keys(counts)) {
		if fixture := byMarker[marker]; fixture != nil && uses[fixture] == counts[marker] {
			referenced = append(referenced, fixture)
		}
	}
	return referenced
}

// StandsAlone reports whether the scenario's resource names no other object of its namespace, and so would work in any.
func (s *Scenario) StandsAlone() bool {
	spec, err := s.Resource.Spec(func(Variable) (string, error) { return placeholder, nil })
	isSecret := func(f *Fixture) bool { return f.Resource.IsSecret() }
	return err == nil && len(referencesIn(spec)) == 0 && !slices.ContainsFunc(s.Fixtures, isSecret)
}

// referencesIn returns the `from` of each of ACK's references in a manifest, or in a part of one.
func referencesIn(value any) (references []cloud.Document) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			references = append(references, referencesIn(item)...)
		}
	case cloud.Document:
		if from, isReference := value["from"].(cloud.Document); isReference && from["name"] != nil {
			return []cloud.Document{from}
		}
		for _, field := range value {
			references = append(references, referencesIn(field)...)
		}
	}
	return references
}
