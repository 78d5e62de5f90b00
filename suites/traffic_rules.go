package suites

import (
	"context"
	"strconv"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

func ruleKeepsDrift(t *drift.Trial) {
	c := startRule(t, t.Paths()...)
	c.step("drifted", t.Drift, t.Barrier, allGreen)
	t.ExpectIgnored()
	c.step("annotation removed", t.Resume, t.Reconcile, allBlue)
}

func ruleSnapsBack(t *drift.Trial) {
	c := startRule(t)
	c.step("drifted", t.Drift, nothing, allGreen)
	c.step("reconciled", t.Barrier, t.Reconcile, allBlue)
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
	c.step("as declared", nothing, t.Reconcile, allBlue)
	return c
}
