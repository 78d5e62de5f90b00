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
		written("traffic/rule-condition", p["parts/rule-condition"], gateOn, ruleKeepsDrift, ruleSnapsBack),
		written("traffic/rule-priority", p["parts/rule-priority"], gateOn, ruleKeepsDrift, ruleSnapsBack),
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
	s := newSite(t)
	blue, green := s.blueAndGreen()
	t.Create(t.Paths()...)
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("100/0, as declared", nothing, t.Reconcile, allBlue)
	for _, to := range shifts {
		shift := func() {
			s.setWeights(types.TargetGroupTuple{TargetGroupArn: &blue, Weight: &to.blue}, types.TargetGroupTuple{TargetGroupArn: &green, Weight: &to.green})
		}
		c.step(fmt.Sprintf("shifted to %d/%d", to.blue, to.green), func() { t.DriftBy(shift) }, t.Barrier, to.want)
	}
	t.ExpectIgnored()
}

func blueGreenSnapsBack(t *drift.Trial) {
	newSite(t).blueAndGreen()
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("shifted to 50/50", t.Drift, nothing, halves)
	c.step("reconciled", t.Barrier, nothing, allBlue)
}

func handOver(t *drift.Trial) {
	newSite(t).blueAndGreen()
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("annotated", func() { t.Annotate(drift.IgnoreAnnotation, t.Paths()[0]) }, t.Converge, allBlue)
	c.step("shifted to 50/50", t.Drift, t.Barrier, halves)
	t.ExpectIgnored()
	c.step("annotation removed", t.Resume, nothing, allBlue)
}

func (s *site) setWeights(groups ...types.TargetGroupTuple) {
	s.Do("shift the weights", func(ctx context.Context) error {
		_, err := s.elb.ModifyListener(ctx, &elb.ModifyListenerInput{
			ListenerArn:    new(s.Var(scenario.SelfARN)),
			DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{TargetGroups: groups}}},
		})
		return err
	})
}

func ruleKeepsDrift(t *drift.Trial) {
	c := startRule(t, t.Paths()...)
	c.step("drifted", t.Drift, t.Barrier, allGreen)
	t.ExpectIgnored()
	c.step("annotation removed", t.Resume, nothing, allBlue)
}

func ruleSnapsBack(t *drift.Trial) {
	c := startRule(t)
	c.step("drifted", t.Drift, nothing, allGreen)
	c.step("reconciled", t.Barrier, nothing, allBlue)
}

// startRule creates a rule that leads to blue. A rival just behind it gets its requests once it has drifted.
func startRule(t *drift.Trial, ignored ...string) *client {
	s := newSite(t)
	_, green := s.blueAndGreen()
	listener, path := s.listen(green), "/"+t.Var(scenario.Name)
	t.Do("add a rival rule that leads to green", func(ctx context.Context) error {
		priority, err := strconv.ParseInt(t.Var(scenario.Priority), 10, 32)
		if err != nil {
			return err
		}
		_, err = s.elb.CreateRule(ctx, &elb.CreateRuleInput{
			ListenerArn: &listener, Priority: new(int32(priority) + 1),
			Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{path}}},
			Actions:    forwardTo(green),
		})
		return err
	})
	t.Create(ignored...)
	c := startClient(t, listener, path)
	c.step("as declared", nothing, nothing, allBlue)
	return c
}
