package suites

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/harness"
	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/suites/gospecs"
)

// goSpecs makes the specs that are written in Go into ones that the engine can run: the service's own, and those of each kind.
func (s *Suite) goSpecs(own []gospecs.Spec) []drift.Spec {
	var specs []drift.Spec
	all := slices.Concat(own, s.kindSpecs())
	scripts := map[string]*drift.Script{}
	for _, written := range all {
		scripts[written.ID] = s.scriptOf(written)
	}
	for _, written := range all {
		group, _, _ := strings.Cut(written.ID, "/")
		example := s.named[written.Scenario]
		spec := drift.Spec{
			ID: written.ID, Kind: example.Resource.Kind, Labels: slices.Concat([]string{group, example.Resource.Kind}, written.Labels), Gates: written.Gates, DataPlane: written.DataPlane,
			Scripts: []*drift.Script{scripts[written.ID]}, Control: scripts[written.ControlID], ControlListedAs: written.ControlID,
		}
		if written.Control != nil {
			spec.Control = script(written.ID+", control", example, written.Control)
		}
		specs = append(specs, spec)
	}
	return specs
}

// kindSpecs returns the specs about the life of each kind that has a scenario or a fixture.
func (s *Suite) kindSpecs() (specs []gospecs.Spec) {
	byKind := scenario.Examples(slices.Collect(maps.Values(s.named)), s.kinds)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		var examples []gospecs.Example
		for _, each := range byKind[kind] {
			s.named[each.Name] = each // An example that is made from a fixture is not yet among the scenarios.
			examples = append(examples, gospecs.Example{
				Scenario: each.Name, Field: each.Field != "", Edit: each.Edit != nil, References: len(each.References()) > 0, StandsAlone: each.StandsAlone(),
			})
		}
		specs = append(specs, gospecs.ForKind(kind, examples)...)
	}
	return specs
}

// simplestExamples returns a resource of each kind, starting with the one that needs the fewest fixtures.
func (s *Suite) simplestExamples() (examples []*scenario.Scenario) {
	for _, ofKind := range scenario.Examples(s.scenarios, s.kinds) {
		examples = append(examples, ofKind[0])
	}
	slices.SortFunc(examples, func(a, b *scenario.Scenario) int {
		return cmp.Or(len(a.Fixtures)-len(b.Fixtures), strings.Compare(a.Name, b.Name))
	})
	return examples
}

func (s *Suite) scriptOf(written gospecs.Spec) *drift.Script {
	example := s.named[written.Scenario]
	if written.Cases == nil {
		return script(written.ID, example, written.Script)
	}
	return &drift.Script{ID: written.ID, Uses: example.Uses, Run: func(ctx context.Context, t *drift.Trial) error {
		cases, err := written.Cases.List(ctx, (*harness.Trial)(t), example.Name)
		if err != nil {
			return err
		}
		var scripts []*drift.Script
		for _, each := range cases {
			scripts = append(scripts, script(each.Name, example, each.Script))
		}
		return t.RunCases(ctx, scripts)
	}}
}

func script(id string, example *scenario.Scenario, written gospecs.Script) *drift.Script {
	return &drift.Script{ID: id, Uses: example.Uses, Run: func(ctx context.Context, t *drift.Trial) error {
		return written.Run(ctx, (*harness.Trial)(t), example.Name)
	}}
}
