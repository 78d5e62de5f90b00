package emulator

import (
	"cmp"
	"math"
	"slices"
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
