package account

import (
	"net/netip"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"
)

func TestNetworkOf(t *testing.T) {
	g := NewWithT(t)
	in := func(vpc, zone, block string) types.Subnet {
		return types.Subnet{SubnetId: new("subnet-" + zone), VpcId: &vpc, AvailabilityZone: &zone, CidrBlock: &block}
	}
	first := in("vpc-1", "a", "10.0.0.0/28")

	network, err := networkOf([]types.Subnet{first, in("vpc-1", "b", "10.0.1.0/24")}, heldBy(types.NetworkInterface{
		PrivateIpAddresses: []types.NetworkInterfacePrivateIpAddress{{PrivateIpAddress: new("10.0.0.4")}},
		Ipv4Prefixes:       []types.Ipv4PrefixSpecification{{Ipv4Prefix: new("10.0.1.0/28")}},
	}))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(network.IPv6).To(BeFalse())
	g.Expect(network.Addresses).To(HaveLen(addressCount))
	g.Expect(network.Addresses[0]).To(Equal("10.0.0.5"))
	g.Expect(network.Addresses[9:11]).To(Equal([]string{"10.0.0.14", "10.0.1.16"}))

	for want, subnets := range map[string][]types.Subnet{
		"needs two subnets": {first},
		"different VPCs":    {first, in("vpc-2", "b", "10.0.1.0/24")},
		"both in a":         {first, in("vpc-1", "a", "10.0.1.0/24")},
		"no IPv4 range":     {first, in("vpc-1", "b", "")},
	} {
		g.Expect(networkOf(subnets, nil)).Error().To(MatchError(ContainSubstring(want)))
	}
}

func TestNthSubnet(t *testing.T) {
	got := nthSubnet(netip.MustParsePrefix("2001:db8:1:ab00::/56"), 2)
	NewWithT(t).Expect(got.String()).To(Equal("2001:db8:1:ab02::/64"))
}

func TestANewSubnetIsAwaitedOnlyWhileItCanChange(t *testing.T) {
	for state, want := range map[types.SubnetCidrBlockStateCode]bool{"associating": true, "associated": false, "failed": false} {
		s := types.Subnet{State: types.SubnetStateAvailable, Ipv6CidrBlockAssociationSet: []types.SubnetIpv6CidrBlockAssociation{
			{Ipv6CidrBlockState: &types.SubnetCidrBlockState{State: state}},
		}}
		if got := pending(s); got != want {
			t.Errorf("with an IPv6 block that is %s, pending is %t", state, got)
		}
	}
}
