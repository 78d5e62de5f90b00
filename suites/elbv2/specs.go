// Package elbv2 has the specs that only the ELBv2 controller has, beside its scenarios and known defects.
package elbv2

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jmespath/go-jmespath"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Specs takes the scenarios by name, with those in parts/.
func Specs(named map[string]*scenario.Scenario) []schedule.Spec {
	specs := checks.OfAnnotation(checks.Fields{First: named["listener/weights"], Second: named["listener/port"]})
	add := func(id, name string, script, control step.Func) *schedule.Spec {
		s := named[name]
		group, _, _ := strings.Cut(id, "/")
		spec := schedule.Spec{ID: id, Kind: s.Resource.Kind, Labels: []string{group, s.Resource.Kind}}
		spec.Scripts = []*schedule.Script{{ID: id, Scenario: s, Steps: []step.Func{script}}}
		if control != nil {
			spec.Control = &schedule.Script{ID: id + ", control", Scenario: s, Steps: []step.Func{control}}
		}
		specs = append(specs, spec)
		return &specs[len(specs)-1]
	}
	// Its last reconcile must not deregister again a target that is on its way out.
	add("feature/draining-target", "parts/slow-draining-group", checks.IsReverted, nil)
	// The order of a forward action's groups is no drift. AWS lists them in an order of its own.
	add("feature/reordered-listener", "listener/weights", redeclared(true), redeclared(false))
	add("feature/reordered-rule", "rule/actions", redeclared(true), redeclared(false))

	// These prove drift on what a client sees. Each control shows the damage that the annotation prevents.
	b := &backends{}
	for _, traffic := range []struct {
		name, scenario  string
		script, control func(*client) step.Func
	}{
		{"blue-green", "parts/blue-green", blueGreen, blueGreenReverted},
		{"hand-over", "parts/blue-green", handOver, neverHandedOver},
		{"scaling", "parts/scaled-group", scaling, scalingUndone},
		{"rolling-replacement", "parts/rolled-group", b.rollingReplacement, b.replacementUndone},
		{"rule-condition", "parts/rule-condition", ruleKeepsDrift, ruleReverted},
		{"rule-priority", "parts/rule-priority", ruleKeepsDrift, ruleReverted},
	} {
		spec := add("traffic/"+traffic.name, traffic.scenario, step.All(b.serve, traffic.script(&client{})), step.All(b.serve, traffic.control(&client{})))
		spec.Gates, spec.DataPlane = gates.Gates{gates.IgnoreFieldDrift: true}, true
	}
	return specs
}

// vars returns the values of some of a scenario's variables.
func vars(f *step.Field, names ...string) (values []any, err error) {
	for _, name := range names {
		value, err := f.Var(name)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, nil
}

// create makes another resource in the trial. Its manifest has a verb for each of the variables.
func create(ctx context.Context, f *step.Field, manifest string, variables ...string) (*engine.Resource, error) {
	values, err := vars(f, variables...)
	if err != nil {
		return nil, err
	}
	var object unstructured.Unstructured
	if err := yaml.Unmarshal(fmt.Appendf(nil, manifest, values...), &object.Object); err != nil {
		return nil, err
	}
	return f.Trial.Create(ctx, &object)
}

// redeclared declares the very action that AWS has, but perhaps for the order of its groups.
func redeclared(reversed bool) step.Func {
	const query = "(Rules[0].Actions || Listeners[0].DefaultActions)[0].ForwardConfig.TargetGroups[].{targetGroupARN: TargetGroupArn, weight: Weight}"
	redeclare := func(ctx context.Context, f *step.Field) error {
		reply, err := f.Call(ctx, "Describe"+f.Kind.Name+"s", document.Object{f.Kind.Name + "Arns": []any{f.Seen.ARN()}})
		if err != nil {
			return err
		}
		found, _ := jmespath.Search(query, reply) // The query is valid.
		groups, _ := found.([]any)
		if len(groups) < 2 {
			return f.Failf(verdict.NotApplied, "two target groups are declared, and AWS has %v", groups)
		}
		if reversed {
			slices.Reverse(groups)
		}
		forward := document.Object{"targetGroups": groups, "targetGroupStickinessConfig": document.Object{"enabled": false}}
		return f.Edit(ctx, document.Object{strings.TrimPrefix(f.Scenario.Field, "spec."): []any{document.Object{"type": "forward", "forwardConfig": forward}}})
	}
	return step.All(step.Create, redeclare, step.Settle, step.ExpectNoWrite)
}
