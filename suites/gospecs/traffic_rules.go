package gospecs

import (
	"context"
	"fmt"
	"strconv"

	"github.com/ackdrift/ackdrift/harness"
)

func ruleKeepsDrift(ctx context.Context, trial *harness.Trial, rule *harness.Field) {
	c := startRule(ctx, trial, rule, rule.Paths()...)
	check(rule.Drift(ctx))
	c.expectAcrossReconcile(ctx, "drifted", allGreen)
	check(rule.ExpectIgnored(ctx))
	check(rule.Resume(ctx))
	c.expectAcrossReconcile(ctx, "annotation removed", allBlue)
}

func ruleReverted(ctx context.Context, trial *harness.Trial, rule *harness.Field) {
	c := startRule(ctx, trial, rule)
	check(rule.Drift(ctx))
	c.expect("drifted", allGreen)
	must(rule.Reconcile(ctx))
	c.expectAcrossReconcile(ctx, "reconciled", allBlue)
}

const nextRule = `
kind: Rule
spec:
  listenerRef: {from: {name: %q}}
  priority: %d
  conditions: [{field: path-pattern, pathPatternConfig: {values: [%q]}}]
  actions: [{type: forward, targetGroupRef: {from: {name: %q}}}]
`

// startRule creates a rule that leads to blue. The next rule leads to green, and gets its requests once it has drifted.
func startRule(ctx context.Context, trial *harness.Trial, rule *harness.Field, ignored ...string) *client {
	path, priority := "/"+rule.Name(), must(strconv.Atoi(must(rule.Var("priority"))))
	must(trial.Create(ctx, fmt.Sprintf(nextRule, must(rule.Var("live-listener.name")), priority+1, path, must(rule.Var("live-green.name")))))
	check(rule.Create(ctx, ignored...))
	c := startClient(trial, rule, must(rule.Var("live-listener.arn")), path)
	c.expectAcrossReconcile(ctx, "as declared", allBlue)
	return c
}
