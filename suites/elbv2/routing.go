package elbv2

import (
	"context"
	"fmt"
	"strconv"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var allBlue, halves, allGreen = split{"blue": 1}, split{"blue": 1, "green": 1}, split{"green": 1}

// shift is a pair of weights, and how requests should then split.
type shift struct {
	blue, green int
	want        split
}

var shifts = []shift{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

func (s shift) String() string { return fmt.Sprintf("shifted to %d/%d", s.blue, s.green) }

// apply does what a blue/green tool would.
func (s shift) apply(ctx context.Context, listener *step.Field) error {
	arns, err := vars(listener, "live-blue.arn", "live-green.arn")
	if err != nil {
		return err
	}
	groups := []any{
		document.Object{"TargetGroupArn": arns[0], "Weight": int64(s.blue)},
		document.Object{"TargetGroupArn": arns[1], "Weight": int64(s.green)},
	}
	action := document.Object{"Type": "forward", "ForwardConfig": document.Object{"TargetGroups": groups}}
	_, err = listener.Call(ctx, "ModifyListener", document.Object{"ListenerArn": listener.Seen.ARN(), "DefaultActions": []any{action}})
	return err
}

func blueGreen(c *client) step.Func {
	steps := []step.Func{step.GivenAnnotated, c.startOnListener}
	for _, to := range shifts {
		steps = append(steps, step.DriftBy(to.apply), c.expect(to.String(), to.want, step.Reconcile))
	}
	return step.All(append(steps, step.ExpectIgnored)...)
}

func blueGreenReverted(c *client) step.Func {
	steps := []step.Func{step.Create, c.startOnListener}
	for _, to := range shifts {
		steps = append(steps, step.DriftBy(to.apply), c.expect(to.String(), to.want), step.Reconcile, c.expect("reconciled", allBlue))
	}
	return step.All(steps...)
}

func handOver(c *client) step.Func {
	return step.All(
		step.Create,
		c.startOnListener,
		step.Ignore,
		c.expect("annotated", allBlue, step.Reconcile),
		step.Drift,
		c.expect("shifted to 50/50", halves, step.Reconcile),
		step.ExpectIgnored,
		step.Resume,
		c.expect("annotation removed", allBlue, step.Reconcile),
	)
}

func neverHandedOver(c *client) step.Func {
	return step.All(
		step.Create,
		c.startOnListener,
		step.Drift,
		c.expect("shifted to 50/50", halves),
		step.Reconcile,
		c.expect("reconciled", allBlue, step.Reconcile),
	)
}

func (c *client) startOnListener(ctx context.Context, listener *step.Field) error {
	if err := c.start(listener, listener.Seen.ARN(), "/"); err != nil {
		return err
	}
	return c.expect("100/0, as declared", allBlue, step.Reconcile)(ctx, listener)
}

func ruleKeepsDrift(c *client) step.Func {
	return step.All(
		createNextRule,
		step.GivenAnnotated,
		c.startOnRule,
		step.Drift,
		c.expect("drifted", allGreen, step.Reconcile),
		step.ExpectIgnored,
		step.Resume,
		c.expect("annotation removed", allBlue, step.Reconcile),
	)
}

func ruleReverted(c *client) step.Func {
	return step.All(
		createNextRule,
		step.Create,
		c.startOnRule,
		step.Drift,
		c.expect("drifted", allGreen),
		step.Reconcile,
		c.expect("reconciled", allBlue, step.Reconcile),
	)
}

// createNextRule makes a rule that leads to green. It gets the requests of the rule under test, which leads to blue, once that has drifted.
func createNextRule(ctx context.Context, rule *step.Field) error {
	declared, err := rule.Var(scenario.Priority)
	if err != nil {
		return err
	}
	priority, _ := strconv.Atoi(declared) // The variable is a number.
	_, err = create(ctx, rule, `
kind: Rule
spec:
  listenerRef: {from: {name: %q}}
  priority: `+strconv.Itoa(priority+1)+`
  conditions: [{field: path-pattern, pathPatternConfig: {values: ["/%s"]}}]
  actions: [{type: forward, targetGroupRef: {from: {name: %q}}}]
`, "live-listener.name", scenario.Name, "live-green.name")
	return err
}

func (c *client) startOnRule(ctx context.Context, rule *step.Field) error {
	listener, err := rule.Var("live-listener.arn")
	if err != nil {
		return err
	}
	if err := c.start(rule, listener, "/"+rule.Name); err != nil {
		return err
	}
	return c.expect("as declared", allBlue, step.Reconcile)(ctx, rule)
}
