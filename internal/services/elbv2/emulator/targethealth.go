package emulator

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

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
