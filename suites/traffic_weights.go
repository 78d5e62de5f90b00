package suites

import (
	"context"
	"fmt"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// shift is a pair of weights, and how requests should then split.
type shift struct {
	blue, green int32
	want        split
}

var shifts = []shift{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

func (s shift) String() string { return fmt.Sprintf("shifted to %d/%d", s.blue, s.green) }

func blueGreen(t *drift.Trial) {
	s := newSite(t)
	blue, green := s.blueAndGreen()
	t.Create(t.Paths()...)
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("100/0, as declared", nothing, t.Reconcile, allBlue)
	for _, to := range shifts {
		c.step(to.String(), func() { s.setWeights(blue, green, to) }, t.Barrier, to.want)
	}
	t.ExpectIgnored()
}

func blueGreenSnapsBack(t *drift.Trial) {
	s := newSite(t)
	blue, green := s.blueAndGreen()
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	for _, to := range shifts {
		c.step(to.String(), func() { s.setWeights(blue, green, to) }, nothing, to.want)
		c.step("reconciled", t.Barrier, nothing, allBlue)
	}
}

func handOver(t *drift.Trial) {
	newSite(t).blueAndGreen()
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("annotated", func() { t.Annotate(drift.IgnoreAnnotation, t.Paths()[0]) }, t.Converge, allBlue)
	c.step("shifted to 50/50", t.Drift, t.Barrier, halves)
	t.ExpectIgnored()
	c.step("annotation removed", t.Resume, t.Reconcile, allBlue)
}

func (s *site) setWeights(blue, green string, to shift) {
	groups := []types.TargetGroupTuple{{TargetGroupArn: &blue, Weight: &to.blue}, {TargetGroupArn: &green, Weight: &to.green}}
	s.DriftBy(func() {
		s.Do("shift the weights", func(ctx context.Context) error {
			_, err := s.elb.ModifyListener(ctx, &elb.ModifyListenerInput{
				ListenerArn:    new(s.Var(scenario.SelfARN)),
				DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{TargetGroups: groups}}},
			})
			return err
		})
	})
}
