package suites

import (
	"context"
	"fmt"
	"strconv"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/drift/scenario"
)

// trafficSpecs prove drift on what a client sees. Each control shows the damage that the annotation prevents.
func trafficSpecs(p parts, b *backends) []drift.Spec {
	listener, group := p["parts/blue-green"], p["parts/scaled-group"]
	snappedBack := &drift.Script{ID: "traffic/weights, control", Scenario: listener, Play: blueGreenSnapsBack}
	removed := &drift.Script{ID: "traffic/targets, control", Scenario: group, Play: targetsRemoved}
	sharing := func(control *drift.Script, id string, play func(*drift.Trial)) drift.Spec {
		spec := written(id, control.Scenario, gateOn, play, nil)
		spec.Control = control
		return spec
	}
	specs := []drift.Spec{
		sharing(snappedBack, "traffic/blue-green", blueGreen),
		sharing(snappedBack, "traffic/hand-over", handOver),
		sharing(removed, "traffic/scaling", scaling),
		sharing(removed, "traffic/rolling-replacement", rollingReplacement(b)),
		written("traffic/rule-condition", p["parts/rule-condition"], gateOn, driftedRule(true), driftedRule(false)),
		written("traffic/rule-priority", p["parts/rule-priority"], gateOn, driftedRule(true), driftedRule(false)),
	}
	for i := range specs {
		specs[i].DataPlane = true
	}
	return specs
}

var allBlue, halves, allGreen = split{"blue": 1}, split{"blue": 1, "green": 1}, split{"green": 1}

var shifts = []struct {
	blue, green int32
	want        split
}{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

func nothing() {}

func blueGreen(t *drift.Trial) {
	t.Create(t.Paths()...)
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("100/0, as declared", nothing, t.Reconcile, allBlue)
	for _, s := range shifts {
		c.step(fmt.Sprintf("shifted to %d/%d", s.blue, s.green), func() { shift(t, s.blue, s.green) }, t.Barrier, s.want)
	}
	t.ExpectIgnored()
}

func blueGreenSnapsBack(t *drift.Trial) {
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("shifted to 50/50", t.Drift, nothing, halves)
	c.step("reconciled", t.Barrier, nothing, allBlue)
}

func handOver(t *drift.Trial) {
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("annotated", func() { t.Annotate(drift.IgnoreAnnotation, t.Paths()[0]) }, t.Converge, allBlue)
	c.step("shifted to 50/50", t.Drift, t.Barrier, halves)
	t.ExpectIgnored()
	c.step("annotation removed", t.Resume, nothing, allBlue)
}

func shift(t *drift.Trial, blue, green int32) {
	t.DriftBy(func() {
		t.Do("shift the weights", func(ctx context.Context) error {
			_, err := elb.NewFromConfig(t.AWS()).ModifyListener(ctx, &elb.ModifyListenerInput{
				ListenerArn: new(t.Var(scenario.SelfARN)),
				DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{
					TargetGroups: []types.TargetGroupTuple{
						{TargetGroupArn: new(t.FixtureARN("live-blue")), Weight: &blue},
						{TargetGroupArn: new(t.FixtureARN("live-green")), Weight: &green},
					}}}},
			})
			return err
		})
	})
}

// driftedRule drifts a rule that leads to blue, so that a rival just behind it gets its requests.
func driftedRule(annotated bool) func(*drift.Trial) {
	return func(t *drift.Trial) {
		if annotated {
			t.Create(t.Paths()...)
		} else {
			t.Create()
		}
		listener, path := t.FixtureARN("live-listener"), "/"+t.Var(scenario.Name)
		addRival(t, listener, path)
		c := startClient(t, listener, path)
		c.step("as declared", nothing, nothing, allBlue)
		if annotated {
			c.step("drifted", t.Drift, t.Barrier, allGreen)
			t.ExpectIgnored()
			c.step("annotation removed", t.Resume, nothing, allBlue)
		} else {
			c.step("drifted", t.Drift, nothing, allGreen)
			c.step("reconciled", t.Barrier, nothing, allBlue)
		}
	}
}

func addRival(t *drift.Trial, listener, path string) {
	t.Do("add a rival rule that leads to green", func(ctx context.Context) error {
		client := elb.NewFromConfig(t.AWS())
		created, err := client.CreateRule(ctx, &elb.CreateRuleInput{
			ListenerArn: &listener, Priority: new(number(t, scenario.Priority) + 1),
			Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{path}}},
			Actions:    forwardTo(t.FixtureARN("live-green")),
		})
		if err == nil {
			t.Defer(func() {
				_, _ = client.DeleteRule(context.WithoutCancel(ctx), &elb.DeleteRuleInput{RuleArn: created.Rules[0].RuleArn})
			})
		}
		return err
	})
}

func forwardTo(group string) []types.Action {
	return []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: &group}}
}

func number(t *drift.Trial, variable string) int32 {
	n, _ := strconv.ParseInt(t.Var(variable), 10, 32)
	return int32(n)
}
