package suites

import (
	"context"
	"fmt"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// site is a load balancer that another system runs, around the one resource that the controller manages.
// It is left to go with the emulator. A target is the N of ${network.addressN}.
type site struct {
	*drift.Trial
	elb      *elb.Client
	balancer string
}

func newSite(t *drift.Trial) *site {
	s := &site{Trial: t, elb: elb.NewFromConfig(t.AWS())}
	t.Do("create a load balancer", func(ctx context.Context) error {
		created, err := s.elb.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
			Name: new(t.Var(scenario.Name)), Scheme: types.LoadBalancerSchemeEnumInternal,
			Subnets: []string{t.Var("network.subnet1"), t.Var("network.subnet2")},
		})
		if err == nil {
			s.balancer = *created.LoadBalancers[0].LoadBalancerArn
		}
		return err
	})
	t.Substitute("balancer", s.balancer)
	return s
}

// blueAndGreen creates a target group for each of those back ends, in place of the fixture of its name.
func (s *site) blueAndGreen() (blue, green string) { return s.groupOf(1), s.groupOf(2) }

func (s *site) groupOf(target int) (group string) {
	name := backendName(target)
	s.Do("create the target group "+name, func(ctx context.Context) error {
		created, err := s.elb.CreateTargetGroup(ctx, &elb.CreateTargetGroupInput{
			Name: new(s.Var(scenario.Name) + "-" + name), VpcId: new(s.Var("network.vpc")),
			TargetType: types.TargetTypeEnumIp, Protocol: types.ProtocolEnumHttp, Port: new(int32(backendPort)),
		})
		if err == nil {
			group = *created.TargetGroups[0].TargetGroupArn
		}
		return err
	})
	s.register(group, target, target)
	s.Substitute(name, group)
	return group
}

// listen creates a listener that forwards to group, in place of the fixture `listener`.
func (s *site) listen(group string) (listener string) {
	s.Do("create a listener", func(ctx context.Context) error {
		created, err := s.elb.CreateListener(ctx, &elb.CreateListenerInput{
			LoadBalancerArn: &s.balancer, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), DefaultActions: forwardTo(group),
		})
		if err == nil {
			listener = *created.Listeners[0].ListenerArn
		}
		return err
	})
	s.Substitute("listener", listener)
	return listener
}

func (s *site) register(group string, first, last int) {
	s.Do(fmt.Sprintf("register targets %d to %d", first, last), func(ctx context.Context) error {
		_, err := s.elb.RegisterTargets(ctx, &elb.RegisterTargetsInput{TargetGroupArn: &group, Targets: s.targets(first, last)})
		return err
	})
}

func (s *site) targets(first, last int) (targets []types.TargetDescription) {
	for n := first; n <= last; n++ {
		targets = append(targets, types.TargetDescription{Id: new(s.Var(fmt.Sprint("network.address", n))), Port: new(int32(backendPort))})
	}
	return targets
}

func forwardTo(group string) []types.Action {
	return []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: &group}}
}
