package checks

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// kindCheck is a spec that is written once, for any kind. Its id is feature/NAME-KIND.
type kindCheck struct {
	name string
	// when ends the title of a finding, and topic joins the checks that one fault usually fails together.
	when  string
	topic report.Topic
	// labels are "lifecycle" unless they are set.
	labels []string
	gates  gates.Gates
	// fits, if set, says which scenarios have what the check needs.
	fits func(*scenario.Scenario) bool
	// choose, if set, makes another resource of that scenario's.
	choose func(context.Context, *engine.Engine, *scenario.Scenario) *scenario.Scenario
	// madeUp is the script's IsMadeUp.
	madeUp bool
	// isLong means that it makes many trials, one after another.
	isLong bool
	steps  []step.Func
	cases  casesFunc
	// control names the check in which the thing that this one rules out does happen.
	control string
}

type casesFunc = func(context.Context, *step.Field) ([]*schedule.Script, error)

func hasField(s *scenario.Scenario) bool      { return s.Field != "" }
func hasEdit(s *scenario.Scenario) bool       { return s.Edit != nil }
func hasReferences(s *scenario.Scenario) bool { return len(s.References()) > 0 }

// kindSpecs is what the specs of one kind are made from.
type kindSpecs struct {
	kind     *ack.Kind
	service  *model.Service
	examples []*scenario.Scenario
}

// OfKind returns the specs about the life of one kind. Each takes the first of the examples that fits it, and is left out if none does.
func OfKind(kind *ack.Kind, service *model.Service, examples []*scenario.Scenario) (specs []schedule.Spec) {
	k := kindSpecs{kind, service, examples}
	id := func(name string) string { return "feature/" + name + "-" + ack.Kebab(kind.Name) }
	scripts := map[string]*schedule.Script{}
	for _, c := range slices.Concat(lifecycleChecks, adoptionChecks, k.ownershipChecks(), faultChecks(), k.revertChecks(), k.habitChecks(), k.editChecks()) {
		i := slices.IndexFunc(examples, func(s *scenario.Scenario) bool { return c.fits == nil || c.fits(s) })
		if i < 0 {
			continue
		}
		if c.labels == nil {
			c.labels = []string{"lifecycle"}
		}
		script := &schedule.Script{ID: id(c.name), Scenario: examples[i], Steps: c.steps, Cases: c.cases, CatchesPanic: true, IsMadeUp: c.madeUp}
		script.Situation = report.Situation{Words: c.when, Topic: c.topic}
		if c.choose != nil {
			script.Choose = func(ctx context.Context, e *engine.Engine) (*scenario.Scenario, error) {
				return c.choose(ctx, e, examples[i]), nil
			}
		}
		spec := schedule.Spec{ID: script.ID, Kind: kind.Name, Labels: append([]string{"feature", kind.Name}, c.labels...), Gates: c.gates, Early: c.isLong, Scripts: []*schedule.Script{script}}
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
