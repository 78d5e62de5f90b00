package suites

import (
	"context"
	"strings"

	"github.com/ackdrift/ackdrift/harness"
	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/suites/gospecs"
)

// goSpecs makes the service's specs that are written in Go into ones that the engine can run.
func (s *Suite) goSpecs(service string) []drift.Spec {
	var specs []drift.Spec
	for _, written := range gospecs.For(service) {
		scenario := s.named[written.Scenario]
		script := func(id string, script gospecs.Script) *drift.Script {
			return &drift.Script{ID: id, Uses: scenario.Uses, Run: func(ctx context.Context, t *drift.Trial) error {
				return script.Run(ctx, (*harness.Env)(t), scenario.Name)
			}}
		}
		label, _, _ := strings.Cut(written.ID, "/")
		spec := drift.Spec{
			ID: written.ID, Labels: []string{label, scenario.Resource.Kind}, Gates: written.Gates, DataPlane: written.DataPlane,
			Scripts: []*drift.Script{script(written.ID, written.Script)},
		}
		if written.Control != nil {
			spec.Control = script(written.ID+", control", written.Control)
		}
		specs = append(specs, spec)
	}
	return specs
}
