package account

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const (
	zoneCount  = 3
	groupCount = 2
	// networkTimeout bounds each wait for a new part of the network to become usable.
	networkTimeout = 2 * time.Minute
)

// Prepare creates the run's network, or adds security groups to the one that the options name.
// Call Cleanup even if it fails.
func (a *Account) Prepare(ctx context.Context) error {
	subnets := a.createSubnets
	if len(a.options.Subnets) > 0 {
		subnets = a.useGivenSubnets
	}
	network, err := subnets(ctx)
	if err != nil {
		return err
	}
	network.SecurityGroups, err = a.createGroups(ctx, network.VPC)
	if err != nil {
		return err
	}
	network.Certificates = a.options.Certificates
	a.network.Store(&network)
	return nil
}

func (a *Account) createSubnets(ctx context.Context) (cloud.Network, error) {
	zones, err := a.zones(ctx)
	if err != nil {
		return cloud.Network{}, err
	}
	vpcID, ipv6, err := a.createVPC(ctx)
	if err != nil {
		return cloud.Network{}, err
	}
	var ids []string
	for i, zone := range zones {
		id, err := a.createEC2(ctx, subnet, func() (*string, error) {
			out, err := a.ec2.CreateSubnet(ctx, &ec2.CreateSubnetInput{
				VpcId:             &vpcID,
				AvailabilityZone:  &zone,
				CidrBlock:         new(fmt.Sprintf("10.0.%d.0/20", 16*i)),
				Ipv6CidrBlock:     new(nthSubnet(ipv6, byte(i)).String()),
				TagSpecifications: a.ec2Tags(subnet, a.name()+"-"+zone),
			})
			if err != nil {
				return nil, err
			}
			return out.Subnet.SubnetId, nil
		})
		if err != nil {
			return cloud.Network{}, fmt.Errorf("creating a subnet in %s: %w", zone, err)
		}
		ids = append(ids, id)
	}
	var subnets []types.Subnet
	err = await(ctx, networkTimeout, func() (err error) {
		subnets, err = a.describeSubnets(ctx, ids)
		if err == nil && slices.ContainsFunc(subnets, pending) {
			return errNotYet
		}
		return err
	})
	if err != nil {
		return cloud.Network{}, fmt.Errorf("waiting for the subnets %v to be available with IPv6: %w", ids, err)
	}
	return networkOf(subnets, nil)
}

// zones leaves out Local and Wavelength Zones, which a load balancer cannot mix with others.
func (a *Account) zones(ctx context.Context) ([]string, error) {
	out, err := a.ec2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{})
	if err != nil {
		return nil, fmt.Errorf("listing the zones of %s: %w", a.Region(), err)
	}
	var names []string
	for _, zone := range out.AvailabilityZones {
		if zone.State == types.AvailabilityZoneStateAvailable && aws.ToString(zone.ZoneType) == "availability-zone" {
			names = append(names, aws.ToString(zone.ZoneName))
		}
	}
	if len(names) < 2 {
		return nil, fmt.Errorf("a load balancer needs two zones, and %s offers %v: choose another region", a.Region(), names)
	}
	slices.Sort(names)
	return names[:min(zoneCount, len(names))], nil
}

func (a *Account) createVPC(ctx context.Context) (id string, ipv6 netip.Prefix, err error) {
	id, err = a.createEC2(ctx, vpc, func() (*string, error) {
		out, err := a.ec2.CreateVpc(ctx, &ec2.CreateVpcInput{
			CidrBlock:                   new("10.0.0.0/16"),
			AmazonProvidedIpv6CidrBlock: new(true),
			TagSpecifications:           a.ec2Tags(vpc, a.name()),
		})
		if err != nil {
			return nil, err
		}
		return out.Vpc.VpcId, nil
	})
	if err != nil {
		return "", ipv6, fmt.Errorf("creating a VPC (--aws-subnets uses an existing one): %w", err)
	}
	err = await(ctx, networkTimeout, func() error {
		out, err := a.ec2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{id}})
		if err != nil {
			return err
		}
		for _, v := range out.Vpcs {
			for _, block := range v.Ipv6CidrBlockAssociationSet {
				state := block.Ipv6CidrBlockState
				if v.State == types.VpcStateAvailable && state != nil && state.State == types.VpcCidrBlockStateCodeAssociated {
					ipv6, err = netip.ParsePrefix(aws.ToString(block.Ipv6CidrBlock))
					return err
				}
			}
		}
		return errNotYet
	})
	if err != nil {
		return "", ipv6, fmt.Errorf("waiting for %s to be available with IPv6: %w", id, err)
	}
	return id, ipv6, nil
}

// nthSubnet returns a /64 of the /56 that AWS gives a VPC.
func nthSubnet(block netip.Prefix, n byte) netip.Prefix {
	address := block.Masked().Addr().As16()
	address[7] = n
	return netip.PrefixFrom(netip.AddrFrom16(address), 64)
}

// createGroups makes groups that admit no traffic.
func (a *Account) createGroups(ctx context.Context, vpcID string) ([]string, error) {
	var ids []string
	for i := range groupCount {
		name := fmt.Sprintf("%s-%d", a.name(), i+1)
		id, err := a.createEC2(ctx, securityGroup, func() (*string, error) {
			out, err := a.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
				VpcId:             &vpcID,
				GroupName:         &name,
				Description:       new("Load balancers of " + a.name()),
				TagSpecifications: a.ec2Tags(securityGroup, name),
			})
			if err != nil {
				return nil, err
			}
			return out.GroupId, nil
		})
		if err != nil {
			return nil, fmt.Errorf("creating the security group %s in %s: %w", name, vpcID, err)
		}
		ids = append(ids, id)
	}
	err := await(ctx, networkTimeout, func() error {
		out, err := a.ec2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: ids})
		if err == nil && len(out.SecurityGroups) < len(ids) {
			return errNotYet
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("waiting for the security groups %v: %w", ids, err)
	}
	return ids, nil
}

// createEC2 records what create makes, and repeats it while EC2 cannot find the new VPC.
func (a *Account) createEC2(ctx context.Context, k kind, create func() (*string, error)) (id string, err error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	err = await(ctx, maxLag, func() error {
		return a.ledger.track(func() (resource, error) {
			made, err := create()
			id = aws.ToString(made)
			return a.ec2Resource(k, id), err
		})
	})
	return id, err
}

func (a *Account) name() string { return namePrefix + a.run.id }

func (a *Account) ec2Tags(k kind, name string) []types.TagSpecification {
	return []types.TagSpecification{{
		ResourceType: types.ResourceType(k),
		Tags:         []types.Tag{{Key: new(tagKey), Value: new(a.run.tag())}, {Key: new("Name"), Value: &name}},
	}}
}
