package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Examples returns, by kind, the scenarios that can stand for the kind as a whole, the best first.
// A fixture, or a scenario with no ordinary drift, gives only its resource: a scenario with no Field.
// The order of the arguments does not matter.
func Examples(scenarios []*Scenario, kinds ack.Kinds) map[string][]*Scenario {
	examples := map[string][]*Scenario{}
	for _, s := range scenarios {
		example := s
		if s.EditOnly != nil || s.Adoption != "" || s.DriftDeletes {
			example = s.resourceAlone("the resource of ", s.Resource, s.Uses)
		}
		// A scenario that only creates its resource is there because the controller cannot, unless it is named as the example.
		if s.Collision == nil && (!s.CreateOnly || slices.Contains(kinds[s.Resource.Kind].Values(ack.Example), s.Name)) {
			examples[s.Resource.Kind] = append(examples[s.Resource.Kind], example)
		}
		for _, f := range s.allFixtures() {
			kind := f.Resource.Kind
			collides := !f.Resource.IsSecret() && slices.ContainsFunc(kinds[kind].Values(ack.Unique), func(field string) bool { return isSameForAll(f.Resource.field(field)) })
			if !f.Resource.IsSecret() && !collides {
				examples[kind] = append(examples[kind], s.resourceAlone("the fixture "+f.Name+" of ", f.Resource, f.Uses))
			}
		}
	}
	for kind, candidates := range examples {
		slices.SortFunc(candidates, func(a, b *Scenario) int {
			return cmp.Or(slices.Compare(a.Rank(kinds[kind]), b.Rank(kinds[kind])), strings.Compare(a.Name, b.Name))
		})
	}
	return examples
}

// Rank is lowest for the scenario that best stands for its kind. One that asks less of the run is skipped less often, and is quicker.
func (s *Scenario) Rank(kind *ack.Kind) []int {
	isChosen := slices.Contains(kind.Values(ack.Example), s.Name)
	return []int{oneIf(!isChosen), oneIf(s.Field == ""), oneIf(s.StandIn == cloud.Store), oneIf(s.Edit == nil), len(s.Network), len(s.allFixtures())}
}

// IsWrittenLike reports whether two scenarios are about one field, or their drifts have an operation in common.
func (s *Scenario) IsWrittenLike(other *Scenario) bool {
	return s.Field == other.Field || slices.ContainsFunc(s.Drift, func(own Call) bool {
		return slices.ContainsFunc(other.Drift, func(call Call) bool { return call.Action == own.Action })
	})
}

// Preview returns the spec of the scenario's resource, with some value for each variable.
func (s *Scenario) Preview() document.Object {
	spec, _ := s.Resource.Spec(func(Variable) (string, error) { return placeholder, nil }) // It was validated with the same values.
	return spec
}

// Fields lists the top-level fields that the scenario's resource is declared with.
func (s *Scenario) Fields() []string { return slices.Sorted(maps.Keys(s.Preview())) }

// IsUniqueBy reports whether a top-level field has a single value that differs for each resource.
func (s *Scenario) IsUniqueBy(field string) bool {
	value := s.Resource.field(field)
	return value != nil && value.Kind == yamltree.Scalar && !isSameForAll(value)
}

// Without returns only the scenario's resource, without some of its top-level fields.
func (s *Scenario) Without(fields ...string) *Scenario {
	fewer := s.resourceAlone("", s.Resource, s.Uses)
	fewer.Name += " without " + strings.Join(fields, ", ")
	fewer.Resource.layers = s.Resource.only(func(field string) bool { return !slices.Contains(fields, field) })
	return fewer
}

// Plus returns only the scenario's resource, with the fields that it lacks and another has. It returns nil if there are none.
func (s *Scenario) Plus(other *Scenario) *Scenario {
	own := s.Fields()
	added := slices.DeleteFunc(other.Fields(), func(field string) bool { return slices.Contains(own, field) })
	more := s.resourceAlone("", s.Resource, Uses{})
	more.Name += " with " + strings.Join(added, ", ")
	more.Resource.layers = slices.Concat(s.Resource.layers, other.Resource.only(func(field string) bool { return slices.Contains(added, field) }))
	if len(added) == 0 || s.StandIn != other.StandIn || more.add(s.Uses) != nil || more.add(other.Uses) != nil {
		return nil
	}
	return more
}

// only returns the resource's layers with nothing but some fields of the spec.
func (r Resource) only(keep func(field string) bool) (layers []layer) {
	for _, each := range r.layers {
		each.spec.node = each.spec.node.Filter(keep)
		layers = append(layers, layer{spec: each.spec})
	}
	return layers
}

func (s *Scenario) resourceAlone(prefix string, resource Resource, uses Uses) *Scenario {
	return &Scenario{Name: prefix + s.Name, Position: s.Position, StandIn: s.StandIn, BuiltIn: s.BuiltIn, Resource: resource, Uses: uses}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Beside returns the scenario with the field of another in its resource, as that one declares it, so that the two can drift
// together. It returns nil unless they are about different top-level fields of one kind on one stand-in, and neither ignores the other's.
func (s *Scenario) Beside(other *Scenario) *Scenario {
	field := strings.Split(other.Field, ".")[1]
	isTheField := func(path string) bool { return strings.Split(path, ".")[1] == field }
	if s.Resource.Kind != other.Resource.Kind || s.StandIn != other.StandIn || slices.ContainsFunc(s.Paths, isTheField) || len(other.Paths) > 1 {
		return nil
	}
	both := *s
	both.Resource.layers, both.Uses = slices.Concat(s.Resource.layers, other.Resource.only(func(key string) bool { return key == field })), Uses{}
	if both.add(s.Uses) != nil || both.add(other.Uses) != nil {
		return nil
	}
	return &both
}

// References lists the fixtures that the scenario's resource names in ACK's references, and in no other way.
func (s *Scenario) References() []*Fixture {
	// Each ${FIXTURE.name} is rendered as a marker. A fixture counts if all of its uses turn up as markers in references.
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
	isSecret := func(f *Fixture) bool { return f.Resource.IsSecret() }
	return len(referencesIn(s.Preview())) == 0 && !slices.ContainsFunc(s.Fixtures, isSecret)
}

// referencesIn returns the `from` of each of ACK's references in a manifest, or in a part of one.
func referencesIn(part document.Object) (references []document.Object) {
	document.Walk(part, func(path string, value any) bool {
		if from, _ := value.(document.Object); document.LastKey(path) == "from" && from["name"] != nil {
			references = append(references, from)
		}
		return true
	})
	return references
}

// Optional lists the fields of the scenario's resource that nothing published requires, and that do not tell it from others.
func (s *Scenario) Optional(kind *ack.Kind, service *model.Service) []string {
	return slices.DeleteFunc(s.Fields(), func(field string) bool {
		return kind.Needs(field, service) || kind.IsID(field) || kind.Is(ack.Unique, field) || s.IsUniqueBy(field)
	})
}
