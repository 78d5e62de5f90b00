package suites

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/suites/elbv2"
)

// ownSpecs has the specs that only one service has, with those about the annotation on fields of its choice.
var ownSpecs = map[string]func(named map[string]*scenario.Scenario) []schedule.Spec{"elbv2": elbv2.Specs}

// features returns the specs about the annotation, and those about the life of each kind that has a scenario or a fixture.
func (s *Suite) features(own func(map[string]*scenario.Scenario) []schedule.Spec) (specs []schedule.Spec) {
	byKind := scenario.Examples(slices.Collect(maps.Values(s.named)), s.kinds)
	kinds := slices.Sorted(maps.Keys(byKind))
	var drifting []*scenario.Scenario
	for _, kind := range kinds {
		specs = append(specs, checks.OfKind(s.kinds[kind], s.model, byKind[kind])...)
		drifting = append(drifting, slices.DeleteFunc(slices.Clone(byKind[kind]), func(each *scenario.Scenario) bool { return each.Field == "" })...)
	}
	switch {
	case own != nil:
		return append(own(s.named), specs...)
	case len(drifting) > 0:
		return append(checks.OfAnnotation(checks.Fields{Candidates: simplestFirst(drifting)}), specs...)
	default:
		return specs
	}
}

// simplestExamples returns a resource of each kind.
func (s *Suite) simplestExamples() (examples []*scenario.Scenario) {
	for _, ofKind := range scenario.Examples(s.scenarios, s.kinds) {
		examples = append(examples, ofKind[0])
	}
	return simplestFirst(examples)
}

// simplestFirst starts with the scenario that needs the fewest fixtures.
func simplestFirst(scenarios []*scenario.Scenario) []*scenario.Scenario {
	slices.SortFunc(scenarios, func(a, b *scenario.Scenario) int {
		return cmp.Or(len(a.Fixtures)-len(b.Fixtures), strings.Compare(a.Name, b.Name))
	})
	return scenarios
}

// IsOnlyAboutTheRuntime reports whether no selected spec is about any kind.
func (s *Suite) IsOnlyAboutTheRuntime() bool {
	return !slices.ContainsFunc(s.specs, func(spec schedule.Spec) bool { return spec.Kind != "" })
}
