package emulator

import (
	"cmp"
	"net/netip"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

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
