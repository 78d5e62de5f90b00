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

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const (
	application = types.LoadBalancerTypeEnumApplication
	network     = types.LoadBalancerTypeEnumNetwork
	gateway     = types.LoadBalancerTypeEnumGateway
)

// balancerRule is what follows from a load balancer's type.
type balancerRule struct {
	arnPart             string
	quota, maxListeners int
	// defaultScheme is empty for a type that clients do not address, which has no DNS name or security group either.
	defaultScheme         types.LoadBalancerSchemeEnum
	defaultSecurityGroups []string
}

var balancerTypes = map[types.LoadBalancerTypeEnum]balancerRule{
	application: {arnPart: "app", quota: 50, maxListeners: 50, defaultScheme: "internet-facing", defaultSecurityGroups: []string{defaultSecurityGroup}},
	network:     {arnPart: "net", quota: 50, maxListeners: 50, defaultScheme: "internet-facing"},
	gateway:     {arnPart: "gwy", quota: 100, maxListeners: 1},
}

type balancer struct {
	resource
	types.LoadBalancer
	attributes attributes
	listeners  []*listener
	uses       map[*group]int // how many of its rules forward to each group
}

func (e *Emulator) describeBalancer(b *balancer) types.LoadBalancer {
	view := b.LoadBalancer
	view.State = &types.LoadBalancerState{Code: types.LoadBalancerStateEnumActive}
	if e.isProvisioning(b) {
		view.State.Code = types.LoadBalancerStateEnumProvisioning
	}
	return view
}

func (e *Emulator) createLoadBalancer(in *elb.CreateLoadBalancerInput) (*elb.CreateLoadBalancerOutput, error) {
	b, err := e.newBalancer(in)
	if err != nil {
		return nil, err
	}
	if old := e.balancers.byName[b.name]; old != nil {
		if !old.sameSettings(b) {
			return nil, wire.Errorf("DuplicateLoadBalancerName", "A load balancer with the same name '%s' exists, but with different settings", b.name)
		}
		return &elb.CreateLoadBalancerOutput{LoadBalancers: []types.LoadBalancer{e.describeBalancer(old)}}, nil
	}
	peers := 0
	for _, other := range e.balancers.all {
		peers += count(other.Type == b.Type)
	}
	rule := balancerTypes[b.Type]
	if peers >= rule.quota {
		return nil, wire.Errorf("TooManyLoadBalancers", "The quota of %d %s load balancers has been reached", rule.quota, b.Type)
	}

	b.LoadBalancerArn = e.balancers.add(b, rule.arnPart+"/"+b.name)
	if b.Scheme != "" {
		b.DNSName, b.CanonicalHostedZoneId = new(e.dnsName(b)), new("Z0EMULATOR0000")
	}
	created := b.LoadBalancer
	created.State = &types.LoadBalancerState{Code: types.LoadBalancerStateEnumProvisioning}
	return &elb.CreateLoadBalancerOutput{LoadBalancers: []types.LoadBalancer{created}}, nil
}

func (e *Emulator) newBalancer(in *elb.CreateLoadBalancerInput) (*balancer, error) {
	name, kind := aws.ToString(in.Name), cmp.Or(in.Type, application)
	rule := balancerTypes[kind]
	if len(in.SecurityGroups) == 0 {
		in.SecurityGroups = rule.defaultSecurityGroups
	}
	settings := types.LoadBalancer{
		CreatedTime:                  new(e.now().UTC()),
		CustomerOwnedIpv4Pool:        in.CustomerOwnedIpv4Pool,
		EnablePrefixForIpv6SourceNat: cmp.Or(in.EnablePrefixForIpv6SourceNat, types.EnablePrefixForIpv6SourceNatEnumOff),
		IpAddressType:                cmp.Or(in.IpAddressType, types.IpAddressTypeIpv4),
		LoadBalancerName:             &name,
		Scheme:                       cmp.Or(in.Scheme, rule.defaultScheme),
		Type:                         kind,
		VpcId:                        new(vpcID),
	}
	zones, zonesErr := e.zones(&settings, in.Subnets, in.SubnetMappings)
	groups, groupsErr := securityGroupSet(in.SecurityGroups)
	tags, tagsErr := withTags(nil, in.Tags)
	if err := cmp.Or(
		checkName("load balancer", name),
		refuseIf(strings.HasPrefix(name, "internal-"), "The load balancer name '%s' cannot begin with 'internal-'", name),
		oneOf("Type", kind, kind.Values()...),
		oneOf("Scheme", in.Scheme, in.Scheme.Values()...),
		refuseIf(rule.defaultScheme == "" && (in.Scheme != "" || len(groups) > 0), "A %s load balancer can have no scheme and no security group", kind),
		unimplementedIf(in.IpamPools != nil, "IpamPools"),
		refuseIf(in.CustomerOwnedIpv4Pool != nil && kind != application, "CustomerOwnedIpv4Pool is only for application load balancers"),
		addressPoolID.checkGiven(in.CustomerOwnedIpv4Pool),
		checkAddressType(kind, settings.Scheme, in.IpAddressType),
		checkSourceNAT(kind, in.IpAddressType, in.EnablePrefixForIpv6SourceNat),
		zonesErr, groupsErr, tagsErr,
	); err != nil {
		return nil, err
	}
	settings.AvailabilityZones, settings.SecurityGroups = zones, groups
	return &balancer{
		resource:     resource{name: name, tags: tags},
		LoadBalancer: settings,
		attributes:   balancerAttributes(kind, settings.Scheme),
		uses:         map[*group]int{},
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
	found, err := e.balancers.selected(in.Names, in.LoadBalancerArns)
	if err := cmp.Or(
		refuseIf(len(in.Names) > 0 && len(in.LoadBalancerArns) > 0, "Load balancer names and load balancer ARNs cannot be specified at the same time"),
		refuseIf(len(in.LoadBalancerArns) > 20, "You can specify up to 20 load balancer ARNs"),
		err,
	); err != nil {
		return nil, err
	}
	views, next, err := page(found, in.Marker, in.PageSize, e.describeBalancer)
	return &elb.DescribeLoadBalancersOutput{LoadBalancers: views, NextMarker: next}, err
}

func (e *Emulator) deleteLoadBalancer(in *elb.DeleteLoadBalancerInput) (*elb.DeleteLoadBalancerOutput, error) {
	arn := aws.ToString(in.LoadBalancerArn)
	b := e.balancers.byARN[arn]
	if b == nil {
		return &elb.DeleteLoadBalancerOutput{}, e.balancers.checkARN(arn)
	}
	if b.attributes[deletionProtection].value == "true" {
		return nil, wire.Errorf("OperationNotPermitted", "Load balancer '%s' cannot be deleted because deletion protection is enabled", arn)
	}
	for _, g := range e.groups.all {
		if g.TargetType == types.TargetTypeEnumAlb && g.hasRegistered(arn) {
			return nil, wire.Errorf("ResourceInUse", "Load balancer '%s' is currently a target in '%s'", arn, g.arn)
		}
	}
	for _, l := range slices.Clone(b.listeners) {
		e.removeListener(l)
	}
	e.balancers.remove(b)
	return &elb.DeleteLoadBalancerOutput{}, nil
}
