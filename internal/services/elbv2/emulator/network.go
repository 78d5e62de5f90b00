package emulator

import (
	"cmp"
	"slices"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// securityGroupSet returns ids as a sorted set, since AWS does not keep their order.
func securityGroupSet(ids []string) ([]string, error) {
	for _, id := range ids {
		if id != defaultSecurityGroup && !slices.Contains(securityGroups, id) {
			return nil, wire.Errorf("InvalidSecurityGroup", "The security group '%s' does not exist", id)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids))), nil
}

func checkAddressType(kind types.LoadBalancerTypeEnum, scheme types.LoadBalancerSchemeEnum, t types.IpAddressType) error {
	public := kind == application && scheme == types.LoadBalancerSchemeEnumInternetFacing
	return cmp.Or(
		oneOf("IpAddressType", t, t.Values()...),
		refuseIf(t == types.IpAddressTypeDualstackWithoutPublicIpv4 && !public,
			"The IP address type '%s' is only for internet-facing application load balancers", t),
	)
}

func (b *balancer) checkNewAddressType(t types.IpAddressType) error {
	for g := range b.uses {
		if err := checkReachable(g, t); err != nil {
			return err
		}
	}
	return checkAddressType(b.Type, b.Scheme, t)
}

// checkReachable checks that a load balancer with such addresses can reach g's targets.
func checkReachable(g *group, t types.IpAddressType) error {
	if g.IpAddressType == types.TargetGroupIpAddressTypeEnumIpv6 && t == types.IpAddressTypeIpv4 {
		return misconfigured("The IPv6 target group '%s' cannot be used by a load balancer with the IP address type 'ipv4'", g.arn)
	}
	return nil
}

func checkSourceNAT(kind types.LoadBalancerTypeEnum, addresses types.IpAddressType, prefix types.EnablePrefixForIpv6SourceNatEnum) error {
	fits := kind == network && addresses == types.IpAddressTypeDualstack
	return cmp.Or(
		oneOf("EnablePrefixForIpv6SourceNat", prefix, prefix.Values()...),
		refuseIf(prefix == types.EnablePrefixForIpv6SourceNatEnumOn && !fits, "EnablePrefixForIpv6SourceNat can be 'on' only for a dualstack network load balancer"),
	)
}

func (e *Emulator) setSubnets(b *balancer, in *elb.SetSubnetsInput) (*elb.SetSubnetsOutput, error) {
	next := b.LoadBalancer
	next.IpAddressType = cmp.Or(in.IpAddressType, b.IpAddressType)
	next.EnablePrefixForIpv6SourceNat = cmp.Or(in.EnablePrefixForIpv6SourceNat, b.EnablePrefixForIpv6SourceNat)
	var err error
	next.AvailabilityZones, err = e.zones(&next, in.Subnets, in.SubnetMappings)
	if err := cmp.Or(
		err,
		b.checkNewAddressType(next.IpAddressType),
		checkSourceNAT(b.Type, next.IpAddressType, next.EnablePrefixForIpv6SourceNat),
	); err != nil {
		return nil, err
	}
	b.LoadBalancer = next
	return &elb.SetSubnetsOutput{
		AvailabilityZones: b.AvailabilityZones, IpAddressType: b.IpAddressType, EnablePrefixForIpv6SourceNat: b.EnablePrefixForIpv6SourceNat,
	}, nil
}

func (e *Emulator) setSecurityGroups(b *balancer, in *elb.SetSecurityGroupsInput) (*elb.SetSecurityGroupsOutput, error) {
	if len(b.SecurityGroups) == 0 {
		return nil, misconfigured("You cannot set security groups on a %s load balancer that was created without any", b.Type)
	}
	const enforceName = "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic"
	enforce := in.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic
	ids, err := securityGroupSet(in.SecurityGroups)
	if err := cmp.Or(
		err,
		required("At least one security group", len(ids) > 0),
		oneOf(enforceName, enforce, enforce.Values()...),
		refuseIf(enforce != "" && b.Type == application, "%s is only for network load balancers", enforceName),
	); err != nil {
		return nil, err
	}
	b.SecurityGroups = ids
	if enforce != "" {
		b.EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic = new(string(enforce))
	}
	return &elb.SetSecurityGroupsOutput{SecurityGroupIds: ids, EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic: enforce}, nil
}

func (e *Emulator) setIPAddressType(b *balancer, in *elb.SetIpAddressTypeInput) (*elb.SetIpAddressTypeOutput, error) {
	if err := cmp.Or(required("IpAddressType", in.IpAddressType != ""), b.checkNewAddressType(in.IpAddressType)); err != nil {
		return nil, err
	}
	b.IpAddressType = in.IpAddressType
	return &elb.SetIpAddressTypeOutput{IpAddressType: b.IpAddressType}, nil
}
