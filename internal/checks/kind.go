package checks

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// kindCheck is a spec that is written once, for any kind. Its id is feature/NAME-KIND.
type kindCheck struct {
	name string
	// labels are "lifecycle" unless they are set.
	labels []string
	gates  gates.Gates
	// fits, if set, says which scenarios have what the check needs.
	fits  func(*scenario.Scenario) bool
	steps []step.Func
	cases func(context.Context, *step.Field) ([]*schedule.Script, error)
	// control names the check in which the thing that this one rules out does happen.
	control string
}

func hasField(s *scenario.Scenario) bool      { return s.Field != "" }
func hasEdit(s *scenario.Scenario) bool       { return s.Edit != nil }
func hasReferences(s *scenario.Scenario) bool { return len(s.References()) > 0 }

// OfKind returns the specs about the life of one kind. Each takes the first of the examples that fits it, and is left out if none does.
func OfKind(kind string, examples []*scenario.Scenario) (specs []schedule.Spec) {
	id := func(name string) string { return "feature/" + name + "-" + ack.Kebab(kind) }
	scripts := map[string]*schedule.Script{}
	for _, c := range slices.Concat(lifecycleChecks, adoptionChecks, faultChecks()) {
		i := slices.IndexFunc(examples, func(s *scenario.Scenario) bool { return c.fits == nil || c.fits(s) })
		if i < 0 {
			continue
		}
		if c.labels == nil {
			c.labels = []string{"lifecycle"}
		}
		script := &schedule.Script{ID: id(c.name), Scenario: examples[i], Steps: c.steps, Cases: c.cases}
		spec := schedule.Spec{ID: script.ID, Kind: kind, Labels: append([]string{"feature", kind}, c.labels...), Gates: c.gates, Scripts: []*schedule.Script{script}}
		if c.control != "" {
			spec.ControlListedAs = id(c.control)
		}
		scripts[script.ID], specs = script, append(specs, spec)
	}
	for i := range specs {
		specs[i].Control = scripts[specs[i].ControlListedAs]
	}
	return specs
}
