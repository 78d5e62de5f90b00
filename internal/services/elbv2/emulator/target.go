package emulator

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// backendKey is what tells targets apart.
type backendKey struct {
	address string // or the id of a target that is not an address
	port    int32  // zero for a Lambda function
}

type target struct {
	backendKey
	zone     string // empty for the types whose zone AWS does not report
	serverID *string
	goneAt   time.Time // the end of its draining; zero while it is registered
}

// listed drops the targets that have finished draining, which so needs no timer.
func (g *group) listed(now time.Time) []*target {
	g.targets = slices.DeleteFunc(g.targets, func(t *target) bool { return !t.isRegistered() && !now.Before(t.goneAt) })
	return g.targets
}

func (g *group) index(now time.Time) map[backendKey]*target {
	index := map[backendKey]*target{}
	for _, t := range g.listed(now) {
		index[t.backendKey] = t
	}
	return index
}

func (t *target) isRegistered() bool { return t.goneAt.IsZero() }

func (g *group) hasRegistered(id string) bool {
	return slices.ContainsFunc(g.targets, func(t *target) bool { return t.address == id && t.isRegistered() })
}

// keysOf checks some targets, and fills in the group's port for those that name none.
func (g *group) keysOf(targets []types.TargetDescription) ([]backendKey, error) {
	var keys []backendKey
	for _, t := range targets {
		id := aws.ToString(t.Id)
		if err := cmp.Or(
			required("A target ID", id != ""),
			between("Port", t.Port, 1, math.MaxUint16),
			checkGenevePort(&g.TargetGroup, t.Port),
			refuseIf(g.Port == nil && t.Port != nil, "A port cannot be specified for targets of the type '%s'", g.TargetType),
			targetTypes[g.TargetType].checkID(g, id),
		); err != nil {
			return nil, err
		}
		keys = append(keys, backendKey{id, aws.ToInt32(cmp.Or(t.Port, g.Port))})
	}
	return keys, nil
}

func (e *Emulator) registerTargets(g *group, in *elb.RegisterTargetsInput) (*elb.RegisterTargetsOutput, error) {
	keys, err := g.keysOf(in.Targets)
	if err := cmp.Or(err, required("At least one target", len(keys) > 0)); err != nil {
		return nil, err
	}
	rule, index := targetTypes[g.TargetType], g.index(e.now())
	var added []*target
	for i, key := range keys {
		asked := in.Targets[i]
		zone, err := rule.locate(e, g, key, aws.ToString(asked.AvailabilityZone))
		if err := cmp.Or(err, checkServerID(g, asked.QuicServerId)); err != nil {
			return nil, err
		}
		if index[key] == nil {
			index[key] = &target{backendKey: key, zone: zone, serverID: asked.QuicServerId}
			added = append(added, index[key])
		}
	}
	registered := 0
	for key, t := range index {
		registered += count(t.isRegistered() || slices.Contains(keys, key))
	}
	if registered > rule.maxTargets {
		return nil, wire.Errorf("TooManyTargets", "A target group of the type '%s' can have at most %d targets", g.TargetType, rule.maxTargets)
	}
	g.targets = append(g.targets, added...)
	for _, key := range keys {
		index[key].goneAt = time.Time{}
	}
	return &elb.RegisterTargetsOutput{}, nil
}

func (e *Emulator) deregisterTargets(g *group, in *elb.DeregisterTargetsInput) (*elb.DeregisterTargetsOutput, error) {
	keys, err := g.keysOf(in.Targets)
	if err := cmp.Or(err, required("At least one target", len(keys) > 0)); err != nil {
		return nil, err
	}
	now := e.now()
	index := g.index(now)
	for _, key := range keys {
		if t := index[key]; t != nil && t.isRegistered() {
			t.goneAt = now.Add(e.drainTime(g))
		}
	}
	return &elb.DeregisterTargetsOutput{}, nil
}

func (e *Emulator) describeTargetHealth(g *group, in *elb.DescribeTargetHealthInput) (*elb.DescribeTargetHealthOutput, error) {
	keys, err := g.keysOf(in.Targets)
	if err := cmp.Or(err, unimplementedIf(len(in.Include) > 0, "Include")); err != nil {
		return nil, err
	}
	index := g.index(e.now())
	if len(keys) == 0 {
		for _, t := range g.targets {
			keys = append(keys, t.backendKey)
		}
	}
	views := []types.TargetHealthDescription{}
	for _, key := range keys {
		views = append(views, g.describeTarget(key, index[key]))
	}
	return &elb.DescribeTargetHealthOutput{TargetHealthDescriptions: views}, nil
}

// describeTarget takes a nil target for a key that is not registered.
func (g *group) describeTarget(key backendKey, t *target) types.TargetHealthDescription {
	view := types.TargetHealthDescription{Target: &types.TargetDescription{Id: &key.address}, TargetHealth: g.health(t)}
	if key.port != 0 {
		view.Target.Port = &key.port
	}
	if t == nil {
		return view
	}
	if t.zone != "" {
		view.Target.AvailabilityZone = new(t.zone)
	}
	view.Target.QuicServerId, view.HealthCheckPort = t.serverID, g.HealthCheckPort
	if aws.ToString(g.HealthCheckPort) == trafficPort {
		view.HealthCheckPort = new(strconv.Itoa(int(t.port)))
	}
	return view
}

var (
	unchecked = &types.TargetHealth{
		State:       types.TargetHealthStateEnumUnavailable,
		Reason:      types.TargetHealthReasonEnumHealthCheckDisabled,
		Description: new("Health checks are not enabled for this target"),
	}
	healthy       = &types.TargetHealth{State: types.TargetHealthStateEnumHealthy}
	notRegistered = unused(types.TargetHealthReasonEnumNotRegistered, "Target is not registered to the target group")
	groupNotInUse = unused(types.TargetHealthReasonEnumNotInUse, "Target group is not configured to receive traffic from the load balancer")
	zoneNotInUse  = unused(types.TargetHealthReasonEnumNotInUse, "Target is in an Availability Zone that is not enabled for the load balancer")
	draining      = &types.TargetHealth{
		State:       types.TargetHealthStateEnumDraining,
		Reason:      types.TargetHealthReasonEnumDeregistrationInProgress,
		Description: new("Target deregistration is in progress"),
	}
)

func unused(reason types.TargetHealthReasonEnum, description string) *types.TargetHealth {
	return &types.TargetHealth{State: types.TargetHealthStateEnumUnused, Reason: reason, Description: &description}
}

// health returns one of the values above. The data plane uses the targets that are healthy or unchecked.
func (g *group) health(t *target) *types.TargetHealth {
	inZone := func(z types.AvailabilityZone) bool {
		return t.zone == "" || t.zone == allZones || t.zone == *z.ZoneName
	}
	switch {
	case t == nil:
		return notRegistered
	case !t.isRegistered():
		return draining
	case g.balancer == nil:
		return groupNotInUse
	case !slices.ContainsFunc(g.balancer.AvailabilityZones, inZone):
		return zoneNotInUse
	case !*g.HealthCheckEnabled:
		return unchecked
	}
	return healthy
}
