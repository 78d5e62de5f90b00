package gospecs

import (
	"context"
	"fmt"
	"strconv"

	"github.com/ackdrift/ackdrift/harness"
)

func ruleKeepsDrift(ctx context.Context, env *harness.Env, rule *harness.Field) {
	c := startRule(ctx, env, rule, rule.Paths()...)
	check(rule.Drift(ctx))
	c.expectAcrossReconcile(ctx, "drifted", allGreen)
	check(rule.ExpectIgnored(ctx))
	check(rule.Resume(ctx))
	c.expectAcrossReconcile(ctx, "annotation removed", allBlue)
}

func ruleSnapsBack(ctx context.Context, env *harness.Env, rule *harness.Field) {
	c := startRule(ctx, env, rule)
	check(rule.Drift(ctx))
	c.expect("drifted", allGreen)
	must(rule.Reconcile(ctx))
	c.expectAcrossReconcile(ctx, "reconciled", allBlue)
}

const rivalRule = `
kind: Rule
spec:
  listenerRef: {from: {name: %q}}
  priority: %d
  conditions: [{field: path-pattern, pathPatternConfig: {values: [%q]}}]
  actions: [{type: forward, targetGroupRef: {from: {name: %q}}}]
`

// startRule creates a rule that leads to blue. A rival just behind it leads to green, and gets its requests once it has drifted.
func startRule(ctx context.Context, env *harness.Env, rule *harness.Field, ignored ...string) *client {
	path, priority := "/"+rule.Name(), must(strconv.Atoi(must(rule.Var("priority"))))
	must(env.Create(ctx, fmt.Sprintf(rivalRule, must(rule.Var("live-listener.name")), priority+1, path, must(rule.Var("live-green.name")))))
	check(rule.Create(ctx, ignored...))
	c := startClient(env, rule, must(rule.Var("live-listener.arn")), path)
	c.expectAcrossReconcile(ctx, "as declared", allBlue)
	return c
}
