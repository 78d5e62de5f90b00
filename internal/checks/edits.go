package checks

import (
	"context"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/engine/step/vary"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
)

var editLabels = []string{"edit"}

// editSpecs are a sequence of their own.
func editSpecs(s *scenario.Scenario, variations []*variation.Variation) (specs []schedule.Spec) {
	for place, v := range variations {
		script := &schedule.Script{
			ID: s.Name + "/" + v.Name, Scenario: s, Steps: []step.Func{stepOf(v)}, CatchesPanic: true, IsMadeUp: true,
			Sequence: s.Name + ", edits", Place: place,
			StartsFrom: func(f *step.Field) bool { return v.Sort() != variation.Respelled && vary.CanStartFrom(f, v) },
		}
		specs = append(specs, schedule.Spec{ID: script.ID, Check: v.Sort(), Labels: editLabels, Scripts: []*schedule.Script{script}})
	}
	return specs
}

func stepOf(v *variation.Variation) step.Func {
	if v.IsInAWS() {
		return vary.InAWS(v)
	}
	switch v.Sort() {
	case variation.Reversed, variation.Paged, variation.Respelled:
		return vary.ShowOtherwise(v)
	default:
		return vary.InSpec(v)
	}
}

// editChecks are the edits that are about a whole kind.
func (k kindSpecs) editChecks() []kindCheck {
	return []kindCheck{
		{name: "sparse", labels: editLabels, madeUp: true, isLong: true, cases: k.sparseCases},
		{name: "sparse-created", labels: []string{"edit", Exhaustive}, madeUp: true, fits: k.hasStructure,
			cases: k.sparseIn(step.Creation, func(v variation.Sparse) bool { return !v.IsEmpty })},
		{name: "secret-repointed", when: "when its reference to a Secret points at another key", labels: editLabels, madeUp: true, fits: k.hasSecret, cases: k.secretCases(step.RepointSecret)},
		{name: "secret-rotated", when: "when the value in its Secret changes", labels: editLabels, madeUp: true, fits: k.hasSecret, cases: k.secretCases(step.RotateSecret)},
	}
}

// sparseCases try each sparse value in an update, where most of a controller's own code is, and the empty structures in a creation too.
func (k kindSpecs) sparseCases(ctx context.Context, f *step.Field) ([]*schedule.Script, error) {
	barest := &schedule.Script{ID: "the barest manifest", Scenario: f.Scenario.Without(f.Scenario.Optional(k.kind, k.service)...), Steps: []step.Func{step.NotIfUnguarded, step.Apply, step.ExpectNoPanic}}
	created, _ := k.sparseIn(step.Creation, func(v variation.Sparse) bool { return v.IsEmpty })(ctx, f)
	updated, _ := k.sparseIn(step.Update, func(variation.Sparse) bool { return true })(ctx, f)
	return slices.Concat([]*schedule.Script{barest}, created, updated), nil
}

// sparseIn makes a case of each field that has some of the wanted values.
func (k kindSpecs) sparseIn(stage step.Stage, wanted func(variation.Sparse) bool) casesFunc {
	return func(_ context.Context, f *step.Field) (cases []*schedule.Script, _ error) {
		for _, field := range k.kind.Fields() {
			values := slices.DeleteFunc(variation.SparseValues(k.kind, field), func(v variation.Sparse) bool { return !wanted(v) })
			// An immutable field needs a resource for each value.
			isFixed, size := k.kind.Is(ack.Immutable, field), max(1, len(values))
			if isFixed {
				size = 1
			}
			for some := range slices.Chunk(values, size) {
				if !isFixed || stage == step.Creation {
					cases = append(cases, &schedule.Script{ID: string(stage) + " " + some[0].Path, Scenario: f.Scenario, Steps: []step.Func{step.TrySparseValues(stage, some)}})
				}
			}
		}
		return cases, nil
	}
}

func (k kindSpecs) hasStructure(*scenario.Scenario) bool {
	return slices.ContainsFunc(k.kind.Fields(), func(field string) bool { return len(variation.SparseValues(k.kind, field)) > 0 })
}

// secretPaths lists the references to Secrets that a scenario's resource has.
func (k kindSpecs) secretPaths(s *scenario.Scenario) (paths []string) {
	for _, leaf := range document.Leaves(s.Preview()) {
		if path := k.kind.LeafAt(leaf.Path); k.kind.IsSecretReference(path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (k kindSpecs) hasSecret(s *scenario.Scenario) bool { return len(k.secretPaths(s)) > 0 }

func (k kindSpecs) secretCases(change func(path string) step.Func) casesFunc {
	return func(context.Context, *step.Field) (cases []*schedule.Script, _ error) {
		for _, s := range k.examples {
			for _, path := range k.secretPaths(s) {
				if !slices.ContainsFunc(cases, func(other *schedule.Script) bool { return other.ID == "spec."+path }) {
					cases = append(cases, &schedule.Script{ID: "spec." + path, Scenario: s, Steps: []step.Func{change(path)}})
				}
			}
		}
		return cases, nil
	}
}
