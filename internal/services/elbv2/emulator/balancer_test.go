package emulator

import (
	"fmt"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (f *fixture) readBalancer(arn *string) types.LoadBalancer {
	f.t.Helper()
	return must(f, f.DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{*arn}}).LoadBalancers[0]
}

func TestBalancerDefaults(t *testing.T) {
	f := newFixture(t)
	created := must(f, f.CreateLoadBalancer, f.balancerInput("")).LoadBalancers[0]
	equal(t, created.State.Code, "provisioning")
	b := f.readBalancer(created.LoadBalancerArn)
	equal(t, fmt.Sprint(b.Type, " ", b.Scheme, " ", b.IpAddressType, " ", b.EnablePrefixForIpv6SourceNat, " ", b.State.Code),
		"application internet-facing ipv4 off active")
	equal(t, b.SecurityGroups, []string{defaultSecurityGroup})
	equal(t, *b.AvailabilityZones[1].ZoneName, "eu-west-1b")
	equal(t, strings.HasPrefix(*b.LoadBalancerArn, "arn:aws:elasticloadbalancing:eu-west-1:123456789012:loadbalancer/app/name-1/"), true)
	equal(t, f.readBalancer(f.balancer("network")).SecurityGroups, nil)
}

func TestBalancerRefusals(t *testing.T) {
	f := newFixture(t)
	type input = elb.CreateLoadBalancerInput
	refusals[input]{
		{"ValidationError: name", func(in *input) { in.Name = new(strings.Repeat("a", 33)) }},
		{"ValidationError: name", func(in *input) { in.Name = new("a-") }},
		{"ValidationError: name", func(in *input) { in.Name = new("a_b") }},
		{"ValidationError: internal-", func(in *input) { in.Name = new("internal-a") }},
		{"ValidationError: two subnets", func(in *input) { in.Subnets = f.Subnets[:1] }},
		{"ValidationError: not both", func(in *input) { in.SubnetMappings = []types.SubnetMapping{{SubnetId: &f.Subnets[2]}} }},
		{"ValidationError: Scheme", func(in *input) { in.Scheme = "private" }},
		{"InvalidConfigurationRequest", func(in *input) { in.Subnets = []string{f.Subnets[0], f.Subnets[0]} }},
		{"SubnetNotFound", func(in *input) { in.Subnets = []string{f.Subnets[0], "subnet-1"} }},
		{"InvalidSecurityGroup", func(in *input) { in.SecurityGroups = []string{"sg-1"} }},
		{"DuplicateTagKeys", func(in *input) { in.Tags = []types.Tag{tag("a", "1"), tag("a", "2")} }},
		{"ValidationError: no scheme", func(in *input) { in.Type, in.Scheme = "gateway", "internal" }},
		{"ValidationError: no security group", func(in *input) { in.Type, in.SecurityGroups = "gateway", f.SecurityGroups }},
		{"ValidationError: address pool", func(in *input) { in.CustomerOwnedIpv4Pool = new("pool") }},
		{"NotImplemented: IpamPools", func(in *input) { in.IpamPools = &types.IpamPools{Ipv4IpamPoolId: new("ipam-pool-1")} }},
	}.check(f, func() *input { return f.balancerInput("application") }, func(in *input) error { return try(f.CreateLoadBalancer, in) })
	equal(t, len(must(f, f.DescribeLoadBalancers, nil).LoadBalancers), 1)
}

func TestBalancerCreateIsIdempotent(t *testing.T) {
	f := newFixture(t)
	in := f.balancerInput("application")
	first := must(f, f.CreateLoadBalancer, in).LoadBalancers[0]
	in.Subnets = []string{f.Subnets[1], f.Subnets[0]}
	equal(t, must(f, f.CreateLoadBalancer, in).LoadBalancers[0].LoadBalancerArn, first.LoadBalancerArn)
	in.Scheme = "internal"
	f.refused(try(f.CreateLoadBalancer, in), "DuplicateLoadBalancerName")
}

func TestBalancerNetworkChanges(t *testing.T) {
	f := newFixture(t)
	arn := f.balancer("application")
	must(f, f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets[1:]})
	must(f, f.SetSecurityGroups, &elb.SetSecurityGroupsInput{LoadBalancerArn: arn, SecurityGroups: f.SecurityGroups})
	must(f, f.SetIpAddressType, &elb.SetIpAddressTypeInput{LoadBalancerArn: arn, IpAddressType: "dualstack"})
	f.refused(try(f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets[:1]}), "ValidationError")
	f.refused(try(f.SetSecurityGroups, &elb.SetSecurityGroupsInput{LoadBalancerArn: arn, SecurityGroups: []string{}}), "ValidationError")
	b := f.readBalancer(arn)
	equal(t, []string{*b.AvailabilityZones[0].SubnetId, *b.AvailabilityZones[1].SubnetId}, f.Subnets[1:])
	equal(t, b.SecurityGroups, f.SecurityGroups)
	equal(t, b.IpAddressType, "dualstack")
	equal(t, f.IPv6, true) // or the scenarios of dual-stack would be skipped

	bare := &elb.SetSecurityGroupsInput{LoadBalancerArn: f.balancer("network"), SecurityGroups: f.SecurityGroups}
	f.refused(try(f.SetSecurityGroups, bare), "InvalidConfigurationRequest")
}

func TestBalancerDeletion(t *testing.T) {
	f := newFixture(t)
	group := f.group("HTTP")
	listener := f.listener(forward(group))
	rule := f.rule(listener, 1, forward(group), onPath("/"))
	arn := f.readListener(listener).LoadBalancerArn
	protect := func(value string) {
		must(f, f.ModifyLoadBalancerAttributes, &elb.ModifyLoadBalancerAttributesInput{
			LoadBalancerArn: arn, Attributes: []types.LoadBalancerAttribute{{Key: new("deletion_protection.enabled"), Value: &value}},
		})
	}
	deletion := &elb.DeleteLoadBalancerInput{LoadBalancerArn: arn}
	protect("true")
	f.refused(try(f.DeleteLoadBalancer, deletion), "OperationNotPermitted")
	f.refused(try(f.DeleteTargetGroup, &elb.DeleteTargetGroupInput{TargetGroupArn: group}), "ResourceInUse")
	protect("false")
	must(f, f.DeleteLoadBalancer, deletion)
	must(f, f.DeleteLoadBalancer, deletion)
	must(f, f.DeleteTargetGroup, &elb.DeleteTargetGroupInput{TargetGroupArn: group})

	f.refused(try(f.DescribeLoadBalancers, &elb.DescribeLoadBalancersInput{Names: []string{"name-2"}}), "LoadBalancerNotFound")
	f.refused(try(f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{Names: []string{"name-1"}}), "TargetGroupNotFound")
	f.refused(try(f.DescribeListeners, &elb.DescribeListenersInput{ListenerArns: []string{*listener}}), "ListenerNotFound")
	f.refused(try(f.DescribeRules, &elb.DescribeRulesInput{RuleArns: []string{*rule}}), "RuleNotFound")
	f.refused(try(f.DescribeTags, &elb.DescribeTagsInput{ResourceArns: []string{*rule}}), "RuleNotFound")
	f.refused(try(f.DeleteLoadBalancer, &elb.DeleteLoadBalancerInput{LoadBalancerArn: group}), "ValidationError: not a valid")
}
