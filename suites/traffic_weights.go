package suites

import (
	"context"
	"fmt"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/drift/scenario"
)

var shifts = []struct {
	blue, green int32
	want        split
}{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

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
