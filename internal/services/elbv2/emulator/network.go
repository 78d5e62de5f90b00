package emulator

import (
	"cmp"
	"hash/crc32"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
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

// zones turns a request's subnets or subnet mappings into the zones that b is to have.
func (e *Emulator) zones(b *types.LoadBalancer, ids []string, mappings []types.SubnetMapping) ([]types.AvailabilityZone, error) {
	if len(ids) > 0 && len(mappings) > 0 {
		return nil, invalid("You can specify either subnets or subnet mappings, not both")
	}
	for _, id := range ids {
		mappings = append(mappings, types.SubnetMapping{SubnetId: &id})
	}
	var zones []types.AvailabilityZone
	for _, m := range mappings {
		zone, err := e.mappedZone(b, m)
		if err != nil {
			return nil, err
		}
		if zoneOf(zones, *zone.SubnetId) != nil {
			return nil, misconfigured("A load balancer cannot be attached to multiple subnets in the same Availability Zone")
		}
		zones = append(zones, zone)
	}
	slices.SortFunc(zones, func(a, b types.AvailabilityZone) int { return cmp.Compare(*a.SubnetId, *b.SubnetId) })
	for _, old := range b.AvailabilityZones {
		if b.Type == gateway && zoneOf(zones, *old.SubnetId) == nil {
			return nil, misconfigured("You cannot remove the subnet '%s' from a gateway load balancer", *old.SubnetId)
		}
	}
	// An address pool belongs to an Outpost, where a load balancer has one subnet.
	needsTwo := b.Type == application && b.CustomerOwnedIpv4Pool == nil
	return zones, cmp.Or(
		refuseIf(needsTwo && len(zones) < 2, "At least two subnets in two different Availability Zones must be specified"),
		required("At least one subnet", len(zones) > 0),
	)
}

func zoneOf(zones []types.AvailabilityZone, subnetID string) *types.AvailabilityZone {
	for i := range zones {
		if *zones[i].SubnetId == subnetID {
			return &zones[i]
		}
	}
	return nil
}

func (e *Emulator) mappedZone(b *types.LoadBalancer, m types.SubnetMapping) (types.AvailabilityZone, error) {
	id := aws.ToString(m.SubnetId)
	i := slices.IndexFunc(subnets, func(s subnet) bool { return s.id == id })
	if i < 0 {
		return types.AvailabilityZone{}, wire.Errorf("SubnetNotFound", "The subnet ID '%s' is not valid", id)
	}
	s := subnets[i]
	if err := checkMapping(b, s, m); err != nil {
		return types.AvailabilityZone{}, err
	}
	zone := types.AvailabilityZone{SubnetId: &id, ZoneName: new(e.zone(s)), LoadBalancerAddresses: addressesOf(m)}
	if old := zoneOf(b.AvailabilityZones, id); old != nil && len(zone.LoadBalancerAddresses) == 0 {
		zone.LoadBalancerAddresses = old.LoadBalancerAddresses
	}
	if b.EnablePrefixForIpv6SourceNat == types.EnablePrefixForIpv6SourceNatEnumOn {
		prefix := cmp.Or(aws.ToString(m.SourceNatIpv6Prefix), autoAssigned)
		if prefix == autoAssigned {
			prefix = netip.PrefixFrom(s.ipv6.Addr(), sourceNATBits).String()
		}
		zone.SourceNatIpv6Prefixes = []string{prefix}
	}
	return zone, nil
}

const (
	autoAssigned  = "auto_assigned"
	sourceNATBits = 80
)

// checkMapping does not ask whether an address is free, since a resource and its control declare the same one.
func checkMapping(b *types.LoadBalancer, s subnet, m types.SubnetMapping) error {
	// What does not parse gives a zero value, which fails the tests below.
	private, _ := netip.ParseAddr(aws.ToString(m.PrivateIPv4Address))
	ipv6, _ := netip.ParseAddr(aws.ToString(m.IPv6Address))
	prefix, _ := netip.ParsePrefix(aws.ToString(m.SourceNatIpv6Prefix))
	internal := b.Scheme == types.LoadBalancerSchemeEnumInternal
	rules := []struct {
		name           string
		value          *string
		allowed, valid bool
		needs          string
	}{
		{"AllocationId", m.AllocationId, !internal, true, "is internet-facing"},
		{"PrivateIPv4Address", m.PrivateIPv4Address, internal, s.ipv4.Contains(private), "is internal"},
		{"IPv6Address", m.IPv6Address, b.IpAddressType == types.IpAddressTypeDualstack, ipv6.Is6(), "is dualstack"},
		{"SourceNatIpv6Prefix", m.SourceNatIpv6Prefix, b.EnablePrefixForIpv6SourceNat == types.EnablePrefixForIpv6SourceNatEnumOn,
			prefix.Bits() == sourceNATBits || aws.ToString(m.SourceNatIpv6Prefix) == autoAssigned, "has EnablePrefixForIpv6SourceNat on"},
	}
	for _, rule := range rules {
		switch {
		case rule.value == nil:
		case b.Type != network || !rule.allowed:
			return invalid("%s can be specified only for a network load balancer that %s", rule.name, rule.needs)
		case !rule.valid:
			return invalid("The %s '%s' is not valid for the subnet '%s'", rule.name, *rule.value, s.id)
		}
	}
	return allocationID.checkGiven(m.AllocationId)
}

// elasticBlock is reserved for documentation, so a client that follows such an address reaches nobody.
var elasticBlock = netip.MustParsePrefix("203.0.113.0/24")

func addressesOf(m types.SubnetMapping) []types.LoadBalancerAddress {
	if m.AllocationId == nil && m.PrivateIPv4Address == nil && m.IPv6Address == nil {
		return []types.LoadBalancerAddress{}
	}
	address := types.LoadBalancerAddress{AllocationId: m.AllocationId, PrivateIPv4Address: m.PrivateIPv4Address, IPv6Address: m.IPv6Address}
	if m.AllocationId != nil {
		address.IpAddress = new(host(elasticBlock, 1+int(crc32.ChecksumIEEE([]byte(*m.AllocationId))%254)))
	}
	return []types.LoadBalancerAddress{address}
}
