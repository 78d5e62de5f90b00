package emulator

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (f *fixture) groupWith(protocol types.ProtocolEnum, change func(*elb.CreateTargetGroupInput)) *string {
	f.t.Helper()
	in := f.groupInput(protocol)
	change(in)
	return must(f, f.CreateTargetGroup, in).TargetGroups[0].TargetGroupArn
}

func (f *fixture) tryRegister(group *string, list ...types.TargetDescription) error {
	return try(f.RegisterTargets, &elb.RegisterTargetsInput{TargetGroupArn: group, Targets: list})
}

func (f *fixture) firstTarget(group *string) types.TargetDescription {
	f.t.Helper()
	return *must(f, f.DescribeTargetHealth, &elb.DescribeTargetHealthInput{TargetGroupArn: group}).TargetHealthDescriptions[0].Target
}

func TestLambdaTargets(t *testing.T) {
	f := newFixture(t)
	group := must(f, f.CreateTargetGroup, &elb.CreateTargetGroupInput{Name: f.name(), TargetType: "lambda"}).TargetGroups[0].TargetGroupArn
	const alias = "arn:aws:lambda:us-west-2:111122223333:function:thumbnails:live"
	f.refused(f.tryRegister(group, targets("thumbnails")...), "ValidationError: Lambda function ARN")
	f.refused(f.tryRegister(group, types.TargetDescription{Id: new(alias), Port: aws.Int32(80)}), "ValidationError: port")
	f.register(group, alias)
	equal(t, f.firstTarget(group), types.TargetDescription{Id: new(alias), AvailabilityZone: new("all")})
	f.refused(f.tryRegister(group, targets(f.Functions[0])...), "TooManyTargets")

	f.listener(forward(group))
	f.deregister(group, alias)
	f.register(group, f.Functions[0])
	f.states(group, f.Functions[0]+":0 unavailable")
	must(f, f.ModifyTargetGroup, &elb.ModifyTargetGroupInput{TargetGroupArn: group, HealthCheckEnabled: new(true)})
	f.states(group, f.Functions[0]+":0 healthy")
}

func TestInstanceTargets(t *testing.T) {
	f := newFixture(t)
	group := f.groupWith("HTTP", func(in *elb.CreateTargetGroupInput) { in.TargetType = "instance" })
	f.listener(forward(group))
	f.refused(f.tryRegister(group, types.TargetDescription{Id: &f.Instances[0], AvailabilityZone: new("all")}), "ValidationError: Zone")
	f.register(group, f.Instances[0], "i-0f76fade")
	equal(t, f.firstTarget(group), types.TargetDescription{Id: &f.Instances[0], Port: aws.Int32(80)})
	f.deregister(group, f.Instances[0])
	f.states(group, f.Instances[0]+":80 draining", "i-0f76fade:80 healthy")
}

func TestBalancerAsTarget(t *testing.T) {
	f := newFixture(t)
	group := f.groupWith("TCP", func(in *elb.CreateTargetGroupInput) { in.TargetType = "alb" })
	alb, nlb := f.balancer("application"), f.balancer("network")
	f.refused(f.tryRegister(group, targets(*nlb)...), "InvalidTarget")
	f.refused(f.tryRegister(group, targets(*alb+"0")...), "InvalidTarget: does not exist")
	f.refused(f.tryRegister(group, targets(*alb)...), "ValidationError: listener")
	must(f, f.CreateListener, listenerInput(alb, 80, fixed("")))
	f.register(group, *alb)
	f.refused(try(f.CreateListener, f.secure(listenerInput(nlb, 443, forward(group)), "TLS")), "IncompatibleProtocols")

	deletion := &elb.DeleteLoadBalancerInput{LoadBalancerArn: alb}
	f.refused(try(f.DeleteLoadBalancer, deletion), "ResourceInUse")
	f.deregister(group, *alb)
	must(f, f.DeleteLoadBalancer, deletion)
}

func TestIPv6Group(t *testing.T) {
	f := newFixture(t)
	group := f.groupWith("HTTP", func(in *elb.CreateTargetGroupInput) { in.IpAddressType = "ipv6" })
	f.refused(f.tryRegister(group, targets(f.Addresses[0])...), "ValidationError: IPv6")
	f.register(group, f.IPv6Addresses[1], "2600:1f14::1")
	equal(t, *f.firstTarget(group).AvailabilityZone, "eu-west-1b")

	balancer := f.balancer("application")
	f.refused(try(f.CreateListener, listenerInput(balancer, 80, forward(group))), "InvalidConfigurationRequest: IPv6")
	must(f, f.SetIpAddressType, &elb.SetIpAddressTypeInput{LoadBalancerArn: balancer, IpAddressType: "dualstack"})
	must(f, f.CreateListener, listenerInput(balancer, 80, forward(group)))
	f.states(group, f.IPv6Addresses[1]+":80 healthy", "2600:1f14::1:80 healthy")
	f.refused(try(f.SetIpAddressType, &elb.SetIpAddressTypeInput{LoadBalancerArn: balancer, IpAddressType: "ipv4"}), "InvalidConfigurationRequest: IPv6")
}

func TestQUICTargetsHaveServerIDs(t *testing.T) {
	f := newFixture(t)
	group, target := f.group("QUIC"), types.TargetDescription{Id: &f.Addresses[0], QuicServerId: new("0x0123456789abcdef")}
	f.refused(f.tryRegister(group, targets(f.Addresses[0])...), "ValidationError: QuicServerId")
	f.refused(f.tryRegister(f.group("UDP"), target), "ValidationError: QuicServerId")
	equal(t, f.tryRegister(group, target), nil)
	equal(t, f.firstTarget(group).QuicServerId, target.QuicServerId)
}
