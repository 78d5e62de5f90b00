package account

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const addressCount = 16

// useGivenSubnets describes the user's subnets, with target addresses that no host holds.
func (a *Account) useGivenSubnets(ctx context.Context) (cloud.Network, error) {
	ids := a.options.Subnets
	subnets, err := a.describeSubnets(ctx, ids)
	if err != nil {
		return cloud.Network{}, fmt.Errorf("finding the subnets %v in %s: %w", ids, a.Region(), err)
	}
	var taken []netip.Prefix
	pages := ec2.NewDescribeNetworkInterfacesPaginator(a.ec2, &ec2.DescribeNetworkInterfacesInput{
		Filters: []types.Filter{{Name: new("subnet-id"), Values: ids}},
	})
	err = eachPage(ctx, pages, func(page *ec2.DescribeNetworkInterfacesOutput) {
		for _, networkInterface := range page.NetworkInterfaces {
			taken = append(taken, heldBy(networkInterface)...)
		}
	})
	if err != nil {
		return cloud.Network{}, fmt.Errorf("listing the addresses in use in %v: %w", ids, err)
	}
	return networkOf(subnets, taken)
}

func heldBy(networkInterface types.NetworkInterface) []netip.Prefix {
	var held []netip.Prefix
	add := func(cidr string) {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			held = append(held, prefix)
		}
	}
	for _, address := range networkInterface.PrivateIpAddresses {
		add(aws.ToString(address.PrivateIpAddress) + "/32")
	}
	for _, delegated := range networkInterface.Ipv4Prefixes {
		add(aws.ToString(delegated.Ipv4Prefix))
	}
	return held
}

// describeSubnets answers in the order of ids.
func (a *Account) describeSubnets(ctx context.Context, ids []string) ([]types.Subnet, error) {
	out, err := a.ec2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: ids})
	if err != nil {
		return nil, err
	}
	var subnets []types.Subnet
	for _, id := range ids {
		i := slices.IndexFunc(out.Subnets, func(s types.Subnet) bool { return aws.ToString(s.SubnetId) == id })
		if i < 0 {
			return nil, fmt.Errorf("%s: %w", id, errNotYet)
		}
		subnets = append(subnets, out.Subnets[i])
	}
	return subnets, nil
}

// networkOf checks that one load balancer can use all of subnets.
func networkOf(subnets []types.Subnet, taken []netip.Prefix) (cloud.Network, error) {
	if len(subnets) < 2 {
		return cloud.Network{}, errors.New("a load balancer needs two subnets: name more with --aws-subnets")
	}
	network := cloud.Network{VPC: aws.ToString(subnets[0].VpcId), IPv6: true}
	byZone := map[string]string{}
	for _, s := range subnets {
		id, zone := aws.ToString(s.SubnetId), aws.ToString(s.AvailabilityZone)
		if aws.ToString(s.VpcId) != network.VPC {
			return cloud.Network{}, fmt.Errorf("%s and %s are in different VPCs: name subnets of one VPC", network.Subnets[0], id)
		}
		if other, ok := byZone[zone]; ok {
			return cloud.Network{}, fmt.Errorf("%s and %s are both in %s: name one subnet for each zone", other, id, zone)
		}
		block, err := netip.ParsePrefix(aws.ToString(s.CidrBlock))
		if err != nil || !block.Addr().Is4() {
			return cloud.Network{}, fmt.Errorf("%s has no IPv4 range: name another subnet", id)
		}
		byZone[zone] = id
		network.Subnets = append(network.Subnets, id)
		network.IPv6 = network.IPv6 && dualStack(s)
		network.Addresses = append(network.Addresses, freeAddresses(block, taken, addressCount-len(network.Addresses))...)
	}
	return network, nil
}

// pending reports whether a new subnet is still on its way. An IPv6 block that has ended in another
// state than associated is not worth a wait: it only costs the scenarios that need dual-stack.
func pending(s types.Subnet) bool {
	blocks := s.Ipv6CidrBlockAssociationSet
	return s.State != types.SubnetStateAvailable || len(blocks) == 0 || blocks[0].Ipv6CidrBlockState == nil ||
		blocks[0].Ipv6CidrBlockState.State == types.SubnetCidrBlockStateCodeAssociating
}

func dualStack(s types.Subnet) bool {
	return slices.ContainsFunc(s.Ipv6CidrBlockAssociationSet, func(block types.SubnetIpv6CidrBlockAssociation) bool {
		return block.Ipv6CidrBlockState != nil && block.Ipv6CidrBlockState.State == types.SubnetCidrBlockStateCodeAssociated
	})
}

// freeAddresses returns up to n addresses of block. AWS reserves its first four and its last.
func freeAddresses(block netip.Prefix, taken []netip.Prefix, n int) []string {
	first := block.Masked().Addr().As4()
	binary.BigEndian.PutUint32(first[:], binary.BigEndian.Uint32(first[:])+4)
	var free []string
	for address := netip.AddrFrom4(first); len(free) < n && block.Contains(address.Next()); address = address.Next() {
		if !slices.ContainsFunc(taken, func(p netip.Prefix) bool { return p.Contains(address) }) {
			free = append(free, address.String())
		}
	}
	return free
}
