package scenario

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// collision says why the resources of a scenario's checks cannot exist side by side, or returns nil.
// They cannot if each would declare, or be drifted to, the same value in a field that must be unique.
func (l *Library) collision(s *Scenario) error {
	for _, field := range l.kinds[s.Resource.Kind].Values(ack.Unique) {
		// These are the variables to suggest.
		declared, drifted := Name, Name
		if field == Port || field == Priority {
			declared, drifted = field, field+"2"
		}
		if value := s.Resource.field(field); isSameForAll(value) {
			return value.Errorf("spec.%s is %q for every check of %s, and each check needs a %s of its own; write ${%s} in the scenario's resource",
				field, value.Text, s.Name, s.Resource.Kind, declared)
		}
		if s.Field != "spec."+field {
			continue
		}
		for _, call := range s.Drift {
			if value := call.member(field); isSameForAll(value) {
				return value.Errorf("every check of %s would drift spec.%s to %q, which only one %s can have; use ${%s} in it",
					s.Name, field, value.Text, s.Resource.Kind, drifted)
			}
		}
	}
	return nil
}

// member returns the member of the call's input that has the name of a spec's field, or nil.
// One at the top counts before one further down, such as a redirect's port.
func (c Call) member(field string) *yamltree.Node {
	atTop := c.Input.node.Filter(func(key string) bool { return strings.EqualFold(key, field) })
	if atTop != nil && len(atTop.Entries) > 0 {
		return atTop.Entries[0].Value
	}
	return c.Input.node.Find(func(key string, _ *yamltree.Node) bool { return strings.EqualFold(key, field) })
}

// checkFixtureNames refuses two fixtures of one scenario that would be the same resource in AWS.
func (l *Library) checkFixtureNames(s *Scenario) error {
	type identity struct{ kind, name string }
	owners := map[identity]*Fixture{}
	for _, fixture := range s.allFixtures() {
		kind, name := fixture.Resource.Kind, fixture.Resource.field("name")
		if fixture.Resource.IsSecret() || !isSameForAll(name) || !l.kinds[kind].Is(ack.Unique, "name") {
			continue
		}
		key := identity{kind, name.Text}
		if other := owners[key]; other != nil {
			return name.Errorf("%s needs the fixtures %s and %s, which would both be the %s %q; write ${name} as the spec.name of one",
				s.Name, other.Name, fixture.Name, kind, name.Text)
		}
		owners[key] = fixture
	}
	return nil
}

// isSameForAll reports whether n is a scalar that is the same for every resource of a run.
func isSameForAll(n *yamltree.Node) bool {
	if n == nil || n.Kind != yamltree.Scalar {
		return false
	}
	// ${name}, ${port} and ${self.…} differ between resources. ${network.…} and a fixture's variables do not.
	differs := func(match string) bool {
		owner, _, dotted := strings.Cut(match, ".")
		return match != "$${" && (!dotted || owner == "${self")
	}
	return !slices.ContainsFunc(variablePattern.FindAllString(n.Text, -1), differs)
}
