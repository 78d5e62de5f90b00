package emulator

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

const application = types.LoadBalancerTypeEnumApplication

type balancer struct {
	resource
	types.LoadBalancer
	attributes attributes
	listeners  []*listener
	uses       map[*group]int // how many of its rules forward to each group
}

func (b *balancer) describe() types.LoadBalancer { return b.LoadBalancer }

func (e *Emulator) createLoadBalancer(in *elb.CreateLoadBalancerInput) (*elb.CreateLoadBalancerOutput, error) {
	b, err := e.newBalancer(in)
	if err != nil {
		return nil, err
	}
	if old := e.balancers.byName[b.name]; old != nil {
		if !old.sameSettings(b) {
			return nil, query.Errorf("DuplicateLoadBalancerName", "A load balancer with the same name '%s' exists, but with different settings", b.name)
		}
		return &elb.CreateLoadBalancerOutput{LoadBalancers: []types.LoadBalancer{old.describe()}}, nil
	}
	peers := 0
	for _, other := range e.balancers.all {
		peers += count(other.Type == b.Type)
	}
	if peers >= maxBalancers {
		return nil, query.Errorf("TooManyLoadBalancers", "The quota of %d %s load balancers has been reached", maxBalancers, b.Type)
	}

	b.LoadBalancerArn = e.balancers.add(b, string(b.Type[:3])+"/"+b.name) // app or net
	b.DNSName = new(e.dnsName(b))
	created := b.describe()
	created.State = &types.LoadBalancerState{Code: types.LoadBalancerStateEnumProvisioning}
	return &elb.CreateLoadBalancerOutput{LoadBalancers: []types.LoadBalancer{created}}, nil
}

func (e *Emulator) newBalancer(in *elb.CreateLoadBalancerInput) (*balancer, error) {
	name, kind := aws.ToString(in.Name), cmp.Or(in.Type, application)
	scheme := cmp.Or(in.Scheme, types.LoadBalancerSchemeEnumInternetFacing)
	if kind == application && len(in.SecurityGroups) == 0 {
		in.SecurityGroups = []string{defaultSecurityGroup}
	}
	zones, zonesErr := e.zones(kind, in.Subnets, in.SubnetMappings)
	groups, groupsErr := securityGroupSet(in.SecurityGroups)
	tags, tagsErr := withTags(nil, in.Tags)
	if err := cmp.Or(
		checkName("load balancer", name),
		refuseIf(strings.HasPrefix(name, "internal-"), "The load balancer name '%s' cannot begin with 'internal-'", name),
		oneOf("Type", kind, kind.Values()...),
		oneOf("Scheme", scheme, scheme.Values()...),
		unimplementedIf(kind == types.LoadBalancerTypeEnumGateway, "the load balancer Type 'gateway'"),
		unimplementedIf(in.CustomerOwnedIpv4Pool != nil, "CustomerOwnedIpv4Pool"),
		unimplementedIf(in.IpamPools != nil, "IpamPools"),
		checkAddressType(kind, scheme, in.IpAddressType),
		checkSourceNAT(in.Type, in.IpAddressType, in.EnablePrefixForIpv6SourceNat),
		zonesErr, groupsErr, tagsErr,
	); err != nil {
		return nil, err
	}
	return &balancer{
		resource: resource{name: name, tags: tags},
		LoadBalancer: types.LoadBalancer{
			AvailabilityZones:            zones,
			CanonicalHostedZoneId:        new("Z0EMULATOR0000"),
			CreatedTime:                  new(e.now().UTC()),
			EnablePrefixForIpv6SourceNat: cmp.Or(in.EnablePrefixForIpv6SourceNat, types.EnablePrefixForIpv6SourceNatEnumOff),
			IpAddressType:                cmp.Or(in.IpAddressType, types.IpAddressTypeIpv4),
			LoadBalancerName:             &name,
			Scheme:                       scheme,
			SecurityGroups:               groups,
			State:                        &types.LoadBalancerState{Code: types.LoadBalancerStateEnumActive},
			Type:                         kind,
			VpcId:                        new(vpcID),
		},
		attributes: balancerAttributes(kind, scheme),
		uses:       map[*group]int{},
	}, nil
}

func (b *balancer) sameSettings(other *balancer) bool {
	return b.Type == other.Type && b.Scheme == other.Scheme && b.IpAddressType == other.IpAddressType &&
		slices.Equal(b.SecurityGroups, other.SecurityGroups) && reflect.DeepEqual(b.AvailabilityZones, other.AvailabilityZones)
}

// dnsName is under a reserved domain, so a client that follows it reaches nobody.
func (e *Emulator) dnsName(b *balancer) string {
	name := fmt.Sprintf("%s-%d.%s.elb.invalid", b.name, b.serial, e.region)
	if b.Type == application && b.Scheme == types.LoadBalancerSchemeEnumInternal {
		return "internal-" + name
	}
	return name
}

func (e *Emulator) describeLoadBalancers(in *elb.DescribeLoadBalancersInput) (*elb.DescribeLoadBalancersOutput, error) {
	found, err := e.balancers.all, error(nil)
	switch {
	case len(in.Names) > 0 && len(in.LoadBalancerArns) > 0:
		err = invalid("Load balancer names and load balancer ARNs cannot be specified at the same time")
	case len(in.LoadBalancerArns) > 20:
		err = invalid("You can specify up to 20 load balancer ARNs")
	case len(in.Names) > 0:
		found, err = lookUp(in.Names, e.balancers.withName)
	case len(in.LoadBalancerArns) > 0:
		found, err = lookUp(in.LoadBalancerArns, e.balancers.withARN)
	}
	if err != nil {
		return nil, err
	}
	views, next, err := page(found, in.Marker, in.PageSize, (*balancer).describe)
	return &elb.DescribeLoadBalancersOutput{LoadBalancers: views, NextMarker: next}, err
}

func (e *Emulator) deleteLoadBalancer(in *elb.DeleteLoadBalancerInput) (*elb.DeleteLoadBalancerOutput, error) {
	arn := aws.ToString(in.LoadBalancerArn)
	b := e.balancers.byARN[arn]
	if b == nil {
		return &elb.DeleteLoadBalancerOutput{}, e.balancers.checkARN(arn)
	}
	if b.attributes[deletionProtection].value == "true" {
		return nil, query.Errorf("OperationNotPermitted", "Load balancer '%s' cannot be deleted because deletion protection is enabled", arn)
	}
	for _, l := range slices.Clone(b.listeners) {
		e.removeListener(l)
	}
	e.balancers.remove(b)
	return &elb.DeleteLoadBalancerOutput{}, nil
}
