package scenario

import (
	"slices"
	"strings"
)

// Beside returns the scenario with the field of another in its resource, as that one declares it, so that the two can drift
// together. It returns nil unless they are about different top-level fields of one kind, and neither ignores the other's.
func (s *Scenario) Beside(other *Scenario) *Scenario {
	field := strings.Split(other.Field, ".")[1]
	isTheField := func(path string) bool { return strings.Split(path, ".")[1] == field }
	if s.Resource.Kind != other.Resource.Kind || slices.ContainsFunc(s.Paths, isTheField) || len(other.Paths) > 1 {
		return nil
	}
	both := *s
	both.Resource.layers, both.Uses = slices.Clone(s.Resource.layers), Uses{}
	for _, each := range other.Resource.layers {
		each.spec.node = each.spec.node.Filter(func(key string) bool { return key == field })
		both.Resource.layers = append(both.Resource.layers, layer{spec: each.spec})
	}
	if both.add(s.Uses) != nil || both.add(other.Uses) != nil {
		return nil
	}
	return &both
}
