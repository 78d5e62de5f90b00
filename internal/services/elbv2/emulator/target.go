package emulator

import (
	"cmp"
	"math"
	"net/netip"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

// backendKey is what tells targets apart.
type backendKey struct {
	address string
	port    int32
}

type target struct {
	backendKey
	zone   string
	goneAt time.Time // the end of its draining; zero while it is registered
}

const allZones = "all"

var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// listed drops the targets that have finished draining, which so needs no timer.
func (g *group) listed(now time.Time) []*target {
	g.targets = slices.DeleteFunc(g.targets, func(t *target) bool { return !t.goneAt.IsZero() && !now.Before(t.goneAt) })
	return g.targets
}

func (g *group) index(now time.Time) map[backendKey]*target {
	index := map[backendKey]*target{}
	for _, t := range g.listed(now) {
		index[t.backendKey] = t
	}
	return index
}

// targetsIn finds a group, and fills in its port for the targets that name none.
func (e *Emulator) targetsIn(groupARN *string, targets []types.TargetDescription) (*group, []backendKey, error) {
	g, err := e.groups.get(groupARN)
	if err != nil {
		return nil, nil, err
	}
	var keys []backendKey
	for _, t := range targets {
		id := aws.ToString(t.Id)
		address, _ := netip.ParseAddr(id) // a failure gives the zero address, which is not IPv4
		if err := cmp.Or(
			required("A target ID", id != ""),
			between("Port", t.Port, 1, math.MaxUint16),
			unimplementedIf(t.QuicServerId != nil, "Targets.QuicServerId"),
			unimplementedIf(g.TargetType == types.TargetTypeEnumLambda, "Targets of the type 'lambda'"),
			refuseIf(g.TargetType == types.TargetTypeEnumIp && !address.Is4(), "The IP address '%s' is not a valid IPv4 address", id),
		); err != nil {
			return nil, nil, err
		}
		keys = append(keys, backendKey{id, *cmp.Or(t.Port, g.Port)})
	}
	return g, keys, nil
}

// locate returns the zone of a target that is to be registered.
func (e *Emulator) locate(g *group, id, asked string) (string, error) {
	if g.TargetType == types.TargetTypeEnumInstance {
		return "", query.Errorf("InvalidTarget", "The following targets are not valid instances: '%s'", id) // the account has none
	}
	address := netip.MustParseAddr(id) // targetsIn has checked it
	if !address.IsPrivate() && !sharedAddressSpace.Contains(address) {
		return "", invalid("The IP address '%s' is not in the VPC, or in an RFC 1918 or RFC 6598 range", id)
	}
	zones := []string{allZones}
	for _, s := range subnets {
		zone := e.zone(s)
		if s.block.Contains(address) {
			return zone, oneOf("The Availability Zone", asked, zone, allZones)
		}
		zones = append(zones, zone)
	}
	return asked, cmp.Or(
		refuseIf(asked == "", "The Availability Zone is required for IP address '%s' because it is not in the VPC", id),
		oneOf("The Availability Zone", asked, zones...),
	)
}

func (e *Emulator) registerTargets(in *elb.RegisterTargetsInput) (*elb.RegisterTargetsOutput, error) {
	g, keys, err := e.targetsIn(in.TargetGroupArn, in.Targets)
	if err := cmp.Or(err, required("At least one target", len(keys) > 0)); err != nil {
		return nil, err
	}
	index := g.index(e.now())
	var added []*target
	for i, key := range keys {
		zone, err := e.locate(g, key.address, aws.ToString(in.Targets[i].AvailabilityZone))
		if err != nil {
			return nil, err
		}
		if index[key] == nil {
			index[key] = &target{backendKey: key, zone: zone}
			added = append(added, index[key])
		}
	}
	if len(index) > maxGroupTargets {
		return nil, query.Errorf("TooManyTargets", "A target group can have at most %d targets", maxGroupTargets)
	}
	g.targets = append(g.targets, added...)
	for _, key := range keys {
		index[key].goneAt = time.Time{}
	}
	return &elb.RegisterTargetsOutput{}, nil
}

func (e *Emulator) deregisterTargets(in *elb.DeregisterTargetsInput) (*elb.DeregisterTargetsOutput, error) {
	g, keys, err := e.targetsIn(in.TargetGroupArn, in.Targets)
	if err := cmp.Or(err, required("At least one target", len(keys) > 0)); err != nil {
		return nil, err
	}
	now := e.now()
	index := g.index(now)
	for _, key := range keys {
		if t := index[key]; t != nil && t.goneAt.IsZero() {
			t.goneAt = now.Add(g.attributes.seconds(deregistrationDelay))
		}
	}
	return &elb.DeregisterTargetsOutput{}, nil
}
