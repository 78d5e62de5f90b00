package emulator

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func TestNetworkListenersSuitTheirGroups(t *testing.T) {
	f := newFixture(t)
	balancer, port := f.balancer("network"), int32(0)
	suits := map[types.ProtocolEnum][]types.ProtocolEnum{"TCP": {"TCP", "TCP_UDP"}, "UDP": {"UDP", "TCP_UDP"}, "TCP_UDP": {"TCP_UDP"}}
	for listener, want := range suits {
		for _, group := range []types.ProtocolEnum{"HTTP", "TCP", "TLS", "UDP", "TCP_UDP"} {
			port++
			in := listenerInput(balancer, port, forward(f.group(group)))
			in.Protocol = listener
			if slices.Contains(want, group) {
				equal(t, must(f, f.CreateListener, in).Listeners[0].Protocol, listener)
			} else {
				f.refused(try(f.CreateListener, in), "IncompatibleProtocols")
			}
		}
	}
	udp := &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: f.group("UDP")}
	hasAttributes(t, must(f, f.DescribeTargetGroupAttributes, udp).Attributes, map[string]string{
		"preserve_client_ip.enabled": "true", "deregistration_delay.connection_termination.enabled": "true", unhealthyTermination: "false",
	})
}

func TestGatewayBalancer(t *testing.T) {
	f := newFixture(t)
	arn := f.balancer("gateway")
	b := f.readBalancer(arn)
	equal(t, []bool{strings.Contains(*arn, ":loadbalancer/gwy/"), b.Scheme == "", b.DNSName == nil}, []bool{true, true, true})
	f.refused(try(f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets[1:]}), "InvalidConfigurationRequest: remove")
	must(f, f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets})

	geneve := func(in *elb.CreateTargetGroupInput) { in.Port = aws.Int32(6081) }
	group := f.groupWith("GENEVE", geneve)
	listenTo := func(group *string) *elb.CreateListenerInput {
		return &elb.CreateListenerInput{LoadBalancerArn: arn, DefaultActions: []types.Action{forward(group)}}
	}
	f.refused(try(f.CreateListener, listenerInput(arn, 80, forward(group))), "ValidationError: gateway listeners")
	f.refused(try(f.CreateListener, listenTo(f.group("TCP"))), "IncompatibleProtocols")
	listener := must(f, f.CreateListener, listenTo(group)).Listeners[0]
	equal(t, listener.DefaultActions[0].ForwardConfig, &types.ForwardActionConfig{TargetGroups: []types.TargetGroupTuple{{TargetGroupArn: group}}})
	f.refused(try(f.CreateListener, listenTo(f.groupWith("GENEVE", geneve))), "DuplicateListener")
	f.refused(try(f.CreateRule, ruleInput(listener.ListenerArn, 1, forward(group), onPath("/"))), "InvalidConfigurationRequest: Rules are for")

	half := []types.TargetGroupAttribute{{Key: new(failoverOnUnhealthy), Value: new("rebalance")}}
	f.refused(try(f.ModifyTargetGroupAttributes, &elb.ModifyTargetGroupAttributesInput{TargetGroupArn: group, Attributes: half}), "InvalidConfigurationRequest: same value")
}

func TestFixedAddresses(t *testing.T) {
	f := newFixture(t)
	type input = elb.CreateLoadBalancerInput
	valid := func() *input {
		return &input{Name: f.name(), Type: "network", Scheme: "internal", IpAddressType: "dualstack", SubnetMappings: []types.SubnetMapping{
			{SubnetId: &f.Subnets[0], PrivateIPv4Address: &f.Addresses[0], IPv6Address: &f.IPv6Addresses[0]},
		}}
	}
	elastic := func(in *input, id string) {
		in.Scheme, in.SubnetMappings[0] = "", types.SubnetMapping{SubnetId: &f.Subnets[0], AllocationId: &id}
	}
	refusals[input]{
		{"ValidationError: is internal", func(in *input) { in.Scheme = "internet-facing" }},
		{"ValidationError: only for a network", func(in *input) { in.Type = "application" }},
		{"ValidationError: is dualstack", func(in *input) { in.IpAddressType = "ipv4" }},
		{"ValidationError: not valid for the subnet", func(in *input) { in.SubnetMappings[0].PrivateIPv4Address = &f.Addresses[1] }},
		{"ValidationError: is internet-facing", func(in *input) { in.SubnetMappings[0].AllocationId = &f.ElasticAddresses[0] }},
		{"ValidationError: SourceNat on", func(in *input) { in.SubnetMappings[0].SourceNatIpv6Prefix = new("auto_assigned") }},
		{"AllocationIdNotFound", func(in *input) { elastic(in, "203.0.113.1") }},
	}.check(f, valid, func(in *input) error { return try(f.CreateLoadBalancer, in) })

	arn := must(f, f.CreateLoadBalancer, valid()).LoadBalancers[0].LoadBalancerArn
	must(f, f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets, EnablePrefixForIpv6SourceNat: "on"})
	zone := f.readBalancer(arn).AvailabilityZones[0]
	equal(t, zone.LoadBalancerAddresses, []types.LoadBalancerAddress{{PrivateIPv4Address: &f.Addresses[0], IPv6Address: &f.IPv6Addresses[0]}})
	equal(t, zone.SourceNatIpv6Prefixes, []string{"2001:db8:0:1::/80"})

	in := valid()
	elastic(in, f.ElasticAddresses[0])
	address := must(f, f.CreateLoadBalancer, in).LoadBalancers[0].AvailabilityZones[0].LoadBalancerAddresses[0]
	equal(t, *address.AllocationId, f.ElasticAddresses[0])
	equal(t, strings.HasPrefix(*address.IpAddress, "203.0.113."), true)
}

func TestBalancerAttributeRefusals(t *testing.T) {
	f := newFixture(t)
	arn := f.balancer("application")
	modify := func(list []types.LoadBalancerAttribute) error {
		return try(f.ModifyLoadBalancerAttributes, &elb.ModifyLoadBalancerAttributesInput{LoadBalancerArn: arn, Attributes: list})
	}
	deny := []types.LoadBalancerAttribute{{Key: new(denyInternetGateway), Value: new("true")}}
	f.refused(modify(deny), "ValidationError: 'ipv4'")
	must(f, f.SetIpAddressType, &elb.SetIpAddressTypeInput{LoadBalancerArn: arn, IpAddressType: "dualstack"})
	equal(t, modify(deny), nil)

	all := must(f, f.DescribeLoadBalancerAttributes, &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: arn}).Attributes
	f.refused(modify(all[:21]), "ValidationError: at most 20")
	equal(t, modify(all[:20]), nil)
}
