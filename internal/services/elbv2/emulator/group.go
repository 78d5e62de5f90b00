package emulator

import (
	"cmp"
	"maps"
	"net/netip"
	"reflect"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

type group struct {
	resource
	types.TargetGroup
	attributes attributes
	balancer   *balancer // the one whose rules forward here, if any
	targets    []*target // oldest first; read through listed
	turn       int       // requests served, for the round robin
}

func (g *group) describe() types.TargetGroup {
	view := g.TargetGroup
	view.LoadBalancerArns = []string{}
	if g.balancer != nil {
		view.LoadBalancerArns = []string{g.balancer.arn}
	}
	return view
}

func (e *Emulator) createTargetGroup(in *elb.CreateTargetGroupInput) (*elb.CreateTargetGroupOutput, error) {
	settings, err := groupSettings(in)
	tags, tagsErr := withTags(nil, in.Tags)
	if err := cmp.Or(err, tagsErr); err != nil {
		return nil, err
	}
	g := e.groups.byName[*in.Name]
	switch {
	case g != nil:
		settings.TargetGroupArn = g.TargetGroupArn
		if !reflect.DeepEqual(settings, g.TargetGroup) {
			return nil, wire.Errorf("DuplicateTargetGroupName", "A target group with the same name '%s' exists, but with different settings", g.name)
		}
	case len(e.groups.all) >= maxGroups:
		return nil, wire.Errorf("TooManyTargetGroups", "The quota of %d target groups has been reached", maxGroups)
	default:
		g = &group{resource: resource{name: *in.Name, tags: tags}, TargetGroup: settings, attributes: groupAttributes(&settings)}
		g.TargetGroupArn = e.groups.add(g, g.name)
	}
	return &elb.CreateTargetGroupOutput{TargetGroups: []types.TargetGroup{g.TargetGroup}}, nil
}

func groupSettings(in *elb.CreateTargetGroupInput) (types.TargetGroup, error) {
	g := types.TargetGroup{
		IpAddressType:   cmp.Or(in.IpAddressType, types.TargetGroupIpAddressTypeEnumIpv4),
		Port:            in.Port,
		Protocol:        in.Protocol,
		ProtocolVersion: in.ProtocolVersion,
		TargetGroupName: in.Name,
		TargetType:      cmp.Or(in.TargetType, types.TargetTypeEnumInstance),
		VpcId:           in.VpcId,
	}
	if err := cmp.Or(
		checkName("target group", aws.ToString(in.Name)),
		oneOf("TargetType", g.TargetType, g.TargetType.Values()...),
		oneOf("IpAddressType", g.IpAddressType, g.IpAddressType.Values()...),
		refuseIf(g.IpAddressType == types.TargetGroupIpAddressTypeEnumIpv6 && !targetTypes[g.TargetType].ipv6,
			"The IP address type 'ipv6' is not supported for the target type '%s'", g.TargetType),
		unimplementedIf(in.TargetControlPort != nil, "TargetControlPort"),
		checkDestination(&g),
	); err != nil {
		return g, err
	}
	if isHTTP(g.Protocol) {
		g.ProtocolVersion = cmp.Or(g.ProtocolVersion, new("HTTP1"))
	}
	return withHealthCheck(withDefaultHealthCheck(g, in.HealthCheckProtocol), &elb.ModifyTargetGroupInput{
		HealthCheckEnabled:         in.HealthCheckEnabled,
		HealthCheckIntervalSeconds: in.HealthCheckIntervalSeconds,
		HealthCheckPath:            in.HealthCheckPath,
		HealthCheckPort:            in.HealthCheckPort,
		HealthCheckProtocol:        in.HealthCheckProtocol,
		HealthCheckTimeoutSeconds:  in.HealthCheckTimeoutSeconds,
		HealthyThresholdCount:      in.HealthyThresholdCount,
		Matcher:                    in.Matcher,
		UnhealthyThresholdCount:    in.UnhealthyThresholdCount,
	})
}

// checkDestination checks where and how a group's targets are reached.
func checkDestination(g *types.TargetGroup) error {
	if g.TargetType == types.TargetTypeEnumLambda {
		return refuseIf(g.Port != nil || g.Protocol != "" || g.ProtocolVersion != nil || g.VpcId != nil,
			"Port, Protocol, ProtocolVersion and VpcId cannot be specified for target groups with target type 'lambda'")
	}
	return cmp.Or(
		checkProtocol(g.Protocol),
		checkPort(g.Port),
		checkGenevePort(g, g.Port),
		refuseIf(g.TargetType == types.TargetTypeEnumAlb && g.Protocol != types.ProtocolEnumTcp, "The protocol must be TCP for the target type 'alb'"),
		required("A VPC ID", g.VpcId != nil),
		refuseIf(aws.ToString(g.VpcId) != vpcID, "The VPC ID '%s' is not found", aws.ToString(g.VpcId)),
		refuseIf(g.ProtocolVersion != nil && !isHTTP(g.Protocol), "ProtocolVersion cannot be specified for the protocol '%s'", g.Protocol),
		oneOf("ProtocolVersion", aws.ToString(g.ProtocolVersion), "HTTP1", "HTTP2", "GRPC"),
	)
}

func checkGenevePort(g *types.TargetGroup, port *int32) error {
	return refuseIf(g.Protocol == types.ProtocolEnumGeneve && port != nil && *port != genevePort, "The port must be %d for the protocol GENEVE", genevePort)
}

func (e *Emulator) describeTargetGroups(in *elb.DescribeTargetGroupsInput) (*elb.DescribeTargetGroupsOutput, error) {
	found, err := e.groups.selected(in.Names, in.TargetGroupArns)
	switch {
	case count(in.LoadBalancerArn != nil, len(in.Names) > 0, len(in.TargetGroupArns) > 0) > 1:
		err = invalid("Only one of a load balancer ARN, target group names and target group ARNs can be specified")
	case in.LoadBalancerArn != nil:
		var b *balancer
		b, err = e.balancers.get(in.LoadBalancerArn)
		if err == nil {
			found = slices.Collect(maps.Keys(b.uses))
		}
	}
	if err != nil {
		return nil, err
	}
	views, next, err := page(found, in.Marker, in.PageSize, (*group).describe)
	return &elb.DescribeTargetGroupsOutput{TargetGroups: views, NextMarker: next}, err
}

func (e *Emulator) modifyTargetGroup(g *group, in *elb.ModifyTargetGroupInput) (*elb.ModifyTargetGroupOutput, error) {
	settings, err := withHealthCheck(g.TargetGroup, in)
	if err != nil {
		return nil, err
	}
	g.TargetGroup = settings
	return &elb.ModifyTargetGroupOutput{TargetGroups: []types.TargetGroup{g.describe()}}, nil
}

func (e *Emulator) deleteTargetGroup(in *elb.DeleteTargetGroupInput) (*elb.DeleteTargetGroupOutput, error) {
	arn := aws.ToString(in.TargetGroupArn)
	g := e.groups.byARN[arn]
	if g == nil {
		return &elb.DeleteTargetGroupOutput{}, e.groups.checkARN(arn)
	}
	if g.balancer != nil {
		return nil, wire.Errorf("ResourceInUse", "Target group '%s' is currently in use by a listener or a rule", arn)
	}
	e.groups.remove(g)
	return &elb.DeleteTargetGroupOutput{}, nil
}

// targetRule is what follows from a group's target type.
type targetRule struct {
	// maxTargets counts those that are registered, and not those that drain.
	maxTargets int
	ipv6       bool
	// checkID checks the form of a target's id, in any call.
	checkID func(g *group, id string) error
	// locate checks a target that is to be registered, and returns the zone to report, if any.
	locate func(e *Emulator, g *group, key backendKey, askedZone string) (string, error)
}

var targetTypes = map[types.TargetTypeEnum]targetRule{
	"ip":       {maxTargets: maxGroupTargets, ipv6: true, checkID: checkAddress, locate: (*Emulator).locateAddress},
	"instance": {maxTargets: maxGroupTargets, ipv6: true, checkID: hasForm(instanceID), locate: (*Emulator).locateInstance},
	"lambda":   {maxTargets: 1, checkID: hasForm(functionARN), locate: (*Emulator).locateFunction},
	"alb":      {maxTargets: 1, checkID: hasForm(applicationARN), locate: (*Emulator).locateBalancer},
}

const allZones = "all"

var (
	applicationARN     = newIdentifier("application load balancer ARN", "InvalidTarget", arnForm("elasticloadbalancing", `loadbalancer/app/\S+`))
	serverIDPattern    = regexp.MustCompile(`^0x[0-9a-f]{16}$`)
	sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")
)

func hasForm(form identifier) func(*group, string) error {
	return func(_ *group, id string) error { return form.check(id) }
}

func checkAddress(g *group, id string) error {
	address, _ := netip.ParseAddr(id) // a failure gives the zero address, which is of neither family
	if g.IpAddressType == types.TargetGroupIpAddressTypeEnumIpv6 {
		return refuseIf(!address.Is6(), "The IP address '%s' is not a valid IPv6 address", id)
	}
	return refuseIf(!address.Is4(), "The IP address '%s' is not a valid IPv4 address", id)
}

func (e *Emulator) locateAddress(_ *group, key backendKey, asked string) (string, error) {
	address := netip.MustParseAddr(key.address) // checkAddress has passed it
	if address.Is4() && !address.IsPrivate() && !sharedAddressSpace.Contains(address) {
		return "", invalid("The IP address '%s' is not in the VPC, or in an RFC 1918 or RFC 6598 range", address)
	}
	zones := []string{allZones}
	for _, s := range subnets {
		zone := e.zone(s)
		if s.ipv4.Contains(address) || s.ipv6.Contains(address) {
			return zone, oneOf("The Availability Zone", asked, zone, allZones)
		}
		zones = append(zones, zone)
	}
	// AWS chooses a VPC's IPv6 range, so an address from a real account is never in the emulator's.
	if address.Is6() {
		asked = cmp.Or(asked, e.zone(subnets[0]))
	}
	return asked, cmp.Or(
		refuseIf(asked == "", "The Availability Zone is required for IP address '%s' because it is not in the VPC", address),
		oneOf("The Availability Zone", asked, zones...),
	)
}

func (*Emulator) locateInstance(g *group, _ backendKey, asked string) (string, error) {
	return "", checkNoZone(g, asked)
}

func (*Emulator) locateFunction(_ *group, _ backendKey, asked string) (string, error) {
	return allZones, oneOf("The Availability Zone of a Lambda function", asked, allZones)
}

func (e *Emulator) locateBalancer(g *group, key backendKey, asked string) (string, error) {
	b := e.balancers.byARN[key.address]
	if b == nil {
		return "", wire.Errorf("InvalidTarget", "The load balancer '%s' does not exist", key.address)
	}
	return "", cmp.Or(
		checkNoZone(g, asked),
		e.checkActive(b),
		refuseIf(b.listenerOn(key.port) == nil, "The load balancer '%s' must have a listener on the target's port %d", b.arn, key.port),
	)
}

func checkNoZone(g *group, asked string) error {
	return refuseIf(asked != "", "An Availability Zone cannot be specified for targets of the type '%s'", g.TargetType)
}

func checkServerID(g *group, id *string) error {
	if !protocols[g.Protocol].serverIDs {
		return refuseIf(id != nil, "QuicServerId cannot be specified for the protocol '%s'", g.Protocol)
	}
	return refuseIf(!serverIDPattern.MatchString(aws.ToString(id)), "A %s target must have a QuicServerId of 0x and 16 hexadecimal digits", g.Protocol)
}
