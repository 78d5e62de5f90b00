package suites

import (
	"context"
	"fmt"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/drift/scenario"
)

// shift is a pair of weights, and how requests should then split.
type shift struct {
	blue, green int32
	want        split
}

var shifts = []shift{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

func (s shift) String() string { return fmt.Sprintf("shifted to %d/%d", s.blue, s.green) }

func blueGreen(t *drift.Trial) {
	blue, green := newSite(t).blueAndGreen()
	t.Create(t.Paths()...)
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	c.step("100/0, as declared", nothing, t.Reconcile, allBlue)
	for _, s := range shifts {
		c.step(s.String(), func() { s.apply(t, blue, green) }, t.Barrier, s.want)
	}
	t.ExpectIgnored()
}

func blueGreenSnapsBack(t *drift.Trial) {
	blue, green := newSite(t).blueAndGreen()
	t.Create()
	c := startClient(t, t.Var(scenario.SelfARN), "/")
	for _, s := range shifts {
		c.step(s.String(), func() { s.apply(t, blue, green) }, nothing, s.want)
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

func (s shift) apply(t *drift.Trial, blue, green string) {
	groups := []types.TargetGroupTuple{{TargetGroupArn: &blue, Weight: &s.blue}, {TargetGroupArn: &green, Weight: &s.green}}
	t.DriftBy(func() {
		t.Do("shift the weights", func(ctx context.Context) error {
			_, err := elb.NewFromConfig(t.AWS()).ModifyListener(ctx, &elb.ModifyListenerInput{
				ListenerArn:    new(t.Var(scenario.SelfARN)),
				DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, ForwardConfig: &types.ForwardActionConfig{TargetGroups: groups}}},
			})
			return err
		})
	})
}
