package emulator

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/query"
)

const (
	vpcID = "vpc-0a1b2c3d4e5f60001"
	// An application load balancer that names no security group gets the VPC's default one.
	defaultSecurityGroup = "sg-0a1b2c3d4e5f60000"
)

var securityGroups = []string{"sg-0a1b2c3d4e5f60001", "sg-0a1b2c3d4e5f60002"}

type subnet struct {
	id, zoneLetter string
	block          netip.Prefix
}

var subnets = []subnet{
	{"subnet-0a1b2c3d4e5f60001", "a", netip.MustParsePrefix("10.0.0.0/20")},
	{"subnet-0a1b2c3d4e5f60002", "b", netip.MustParsePrefix("10.0.16.0/20")},
	{"subnet-0a1b2c3d4e5f60003", "c", netip.MustParsePrefix("10.0.32.0/20")},
}

// Network returns what exists in the account from the start. The addresses are in the first
// two subnets, because a target in a zone that its load balancer lacks gets no requests.
func (e *Emulator) Network() cloud.Network {
	network := cloud.Network{VPC: vpcID, IPv6: true, SecurityGroups: slices.Clone(securityGroups), Certificates: e.certificates()}
	for _, s := range subnets {
		network.Subnets = append(network.Subnets, s.id)
	}
	for i := range 16 {
		address := subnets[i%2].block.Addr().As4()
		address[3] = byte(10 + i)
		network.Addresses = append(network.Addresses, netip.AddrFrom4(address).String())
	}
	return network
}

func (e *Emulator) certificates() []string {
	prefix := "arn:aws:acm:" + e.region + ":" + account + ":certificate/0a1b2c3d-0000-4000-8000-00000000000"
	return []string{prefix + "1", prefix + "2"}
}

func (e *Emulator) zone(s subnet) string { return e.region + s.zoneLetter }

// zones turns a request's subnets or subnet mappings into a load balancer's zones.
func (e *Emulator) zones(kind types.LoadBalancerTypeEnum, ids []string, mappings []types.SubnetMapping) ([]types.AvailabilityZone, error) {
	if len(ids) > 0 && len(mappings) > 0 {
		return nil, invalid("You can specify either subnets or subnet mappings, not both")
	}
	for _, m := range mappings {
		if err := cmp.Or(
			unimplementedIf(m.AllocationId != nil, "SubnetMappings.AllocationId"),
			unimplementedIf(m.IPv6Address != nil, "SubnetMappings.IPv6Address"),
			unimplementedIf(m.PrivateIPv4Address != nil, "SubnetMappings.PrivateIPv4Address"),
			unimplementedIf(m.SourceNatIpv6Prefix != nil, "SubnetMappings.SourceNatIpv6Prefix"),
		); err != nil {
			return nil, err
		}
		ids = append(ids, aws.ToString(m.SubnetId))
	}
	var zones []types.AvailabilityZone
	for _, id := range slices.Sorted(slices.Values(ids)) {
		i := slices.IndexFunc(subnets, func(s subnet) bool { return s.id == id })
		if i < 0 {
			return nil, query.Errorf("SubnetNotFound", "The subnet ID '%s' is not valid", id)
		}
		if len(zones) > 0 && *zones[len(zones)-1].SubnetId == id {
			return nil, misconfigured("A load balancer cannot be attached to multiple subnets in the same Availability Zone")
		}
		zones = append(zones, types.AvailabilityZone{
			SubnetId: &id, ZoneName: new(e.zone(subnets[i])), LoadBalancerAddresses: []types.LoadBalancerAddress{},
		})
	}
	return zones, cmp.Or(
		refuseIf(kind == application && len(zones) < 2, "At least two subnets in two different Availability Zones must be specified"),
		required("At least one subnet", len(zones) > 0),
	)
}

// securityGroupSet returns ids as a sorted set, since AWS does not keep their order.
func securityGroupSet(ids []string) ([]string, error) {
	for _, id := range ids {
		if id != defaultSecurityGroup && !slices.Contains(securityGroups, id) {
			return nil, query.Errorf("InvalidSecurityGroup", "The security group '%s' does not exist", id)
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

func checkSourceNAT(kind types.LoadBalancerTypeEnum, addresses types.IpAddressType, prefix types.EnablePrefixForIpv6SourceNatEnum) error {
	fits := kind == types.LoadBalancerTypeEnumNetwork && addresses == types.IpAddressTypeDualstack
	return cmp.Or(
		oneOf("EnablePrefixForIpv6SourceNat", prefix, prefix.Values()...),
		refuseIf(prefix == types.EnablePrefixForIpv6SourceNatEnumOn && !fits, "EnablePrefixForIpv6SourceNat can be 'on' only for a dualstack network load balancer"),
	)
}

func (e *Emulator) setSubnets(in *elb.SetSubnetsInput) (*elb.SetSubnetsOutput, error) {
	b, err := e.balancers.get(in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	zones, err := e.zones(b.Type, in.Subnets, in.SubnetMappings)
	addresses, prefix := cmp.Or(in.IpAddressType, b.IpAddressType), cmp.Or(in.EnablePrefixForIpv6SourceNat, b.EnablePrefixForIpv6SourceNat)
	if err := cmp.Or(err, checkAddressType(b.Type, b.Scheme, in.IpAddressType), checkSourceNAT(b.Type, addresses, prefix)); err != nil {
		return nil, err
	}
	b.AvailabilityZones, b.IpAddressType, b.EnablePrefixForIpv6SourceNat = zones, addresses, prefix
	return &elb.SetSubnetsOutput{
		AvailabilityZones: zones, IpAddressType: b.IpAddressType, EnablePrefixForIpv6SourceNat: b.EnablePrefixForIpv6SourceNat,
	}, nil
}

func (e *Emulator) setSecurityGroups(in *elb.SetSecurityGroupsInput) (*elb.SetSecurityGroupsOutput, error) {
	b, err := e.balancers.get(in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	if len(b.SecurityGroups) == 0 {
		return nil, misconfigured("You cannot set security groups on a network load balancer that was created without any")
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

func (e *Emulator) setIPAddressType(in *elb.SetIpAddressTypeInput) (*elb.SetIpAddressTypeOutput, error) {
	b, err := e.balancers.get(in.LoadBalancerArn)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(required("IpAddressType", in.IpAddressType != ""), checkAddressType(b.Type, b.Scheme, in.IpAddressType)); err != nil {
		return nil, err
	}
	b.IpAddressType = in.IpAddressType
	return &elb.SetIpAddressTypeOutput{IpAddressType: b.IpAddressType}, nil
}
