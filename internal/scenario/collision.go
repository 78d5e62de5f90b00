package scenario

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// collision says why the resources of a scenario's checks cannot exist side by side, or returns nil.
func (l *Library) collision(s *Scenario) error {
	for _, field := range l.kinds[s.Resource.Kind].unique {
		own, spare := Name, Name
		if slices.Contains([]string{Port, Priority}, field) {
			own, spare = field, field+"2"
		}
		if value := s.Resource.field(field); isShared(value) {
			return value.Errorf("spec.%s is %q for every check of %s, and each check needs a %s of its own; write ${%s} in the scenario's resource",
				field, value.Text, s.Name, s.Resource.Kind, own)
		}
		if s.Field != "spec."+field {
			continue
		}
		for _, call := range s.Drift {
			value := call.Input.node.Find(func(key string, _ *yamltree.Node) bool { return strings.EqualFold(key, field) })
			// The input's own member counts before one of the same name further down, such as a redirect's port.
			if own := call.Input.node.Filter(func(key string) bool { return strings.EqualFold(key, field) }); own != nil && len(own.Entries) > 0 {
				value = own.Entries[0].Value
			}
			if isShared(value) {
				return value.Errorf("every check of %s would drift spec.%s to %q, which only one %s can have; use ${%s} in it",
					s.Name, field, value.Text, s.Resource.Kind, spare)
			}
		}
	}
	return nil
}

// checkFixtureNames refuses two fixtures of one scenario that would be the same resource in AWS.
func (l *Library) checkFixtureNames(s *Scenario) error {
	owners := map[[2]string]*Fixture{}
	for _, fixture := range s.allFixtures() {
		kind, name := fixture.Resource.Kind, fixture.Resource.field("name")
		if fixture.Resource.IsSecret() || !isShared(name) || !slices.Contains(l.kinds[kind].unique, "name") {
			continue
		}
		key := [2]string{kind, name.Text}
		if other := owners[key]; other != nil {
			return name.Errorf("%s needs the fixtures %s and %s, which would both be the %s %q; write ${name} as the spec.name of one",
				s.Name, other.Name, fixture.Name, kind, name.Text)
		}
		owners[key] = fixture
	}
	return nil
}

// allFixtures lists those that are named directly, and those that they need in turn.
func (u Uses) allFixtures() []*Fixture {
	var all []*Fixture
	seen := map[*Fixture]bool{}
	for queue := slices.Clone(u.Fixtures); len(queue) > 0; queue = queue[1:] {
		if fixture := queue[0]; !seen[fixture] {
			seen[fixture] = true
			all, queue = append(all, fixture), append(queue, fixture.Fixtures...)
		}
	}
	return all
}

// isShared reports whether n is a scalar that is the same for every resource of a run.
func isShared(n *yamltree.Node) bool {
	if n == nil || n.Kind != yamltree.Scalar {
		return false
	}
	return !slices.ContainsFunc(reference.FindAllString(n.Text, -1), func(match string) bool {
		owner, _, dotted := strings.Cut(match, ".")
		return match != "$${" && (!dotted || owner == "${self")
	})
}
