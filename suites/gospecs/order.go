package gospecs

import (
	"context"
	"slices"
	"strings"

	"github.com/jmespath/go-jmespath"

	"github.com/ackdrift/ackdrift/harness"
)

// orderSpecs test that the order of a forward action's groups is no drift. AWS lists them in an order of its own.
func orderSpecs() []Spec {
	return []Spec{
		{ID: "feature/reordered-listener", Scenario: "listener/weights", Script: redeclared(slices.Reverse), Control: redeclared(keepOrder)},
		{ID: "feature/reordered-rule", Scenario: "rule/actions", Script: redeclared(slices.Reverse), Control: redeclared(keepOrder)},
	}
}

func keepOrder([]any) {}

// redeclared declares the very action that AWS has, but for the order of its groups.
func redeclared(reorder func([]any)) Script {
	return func(ctx context.Context, trial *harness.Trial, f *harness.Field) {
		check(f.Create(ctx))
		groups := groupsInAWS(ctx, trial, f)
		reorder(groups)
		forward := harness.Document{"targetGroups": groups, "targetGroupStickinessConfig": harness.Document{"enabled": false}}
		field := strings.TrimPrefix(f.Paths()[0], "spec.")
		check(f.Edit(ctx, harness.Document{field: []any{harness.Document{"type": "forward", "forwardConfig": forward}}}))
		must(f.Settle(ctx))
		check(f.ExpectNoWrite(ctx))
	}
}

// groupsInAWS returns the resource's weighted groups in AWS's order, as a spec has them.
func groupsInAWS(ctx context.Context, trial *harness.Trial, f *harness.Field) []any {
	kind := f.Object().GetKind()
	reply := must(trial.Call(ctx, "Describe"+kind+"s", harness.Document{kind + "Arns": []string{must(f.Var("self.arn"))}}))
	const query = "(Rules[0].Actions || Listeners[0].DefaultActions)[0].ForwardConfig.TargetGroups[].{targetGroupARN: TargetGroupArn, weight: Weight}"
	groups, _ := must(jmespath.Search(query, reply)).([]any)
	if len(groups) < 2 {
		check(f.Failf("not-applied", "two target groups are declared, and AWS has %v", groups))
	}
	return groups
}
