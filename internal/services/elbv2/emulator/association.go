package emulator

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// suit checks the actions against the listener that they are to be on.
func (acts actions) suit(l *types.Listener) error {
	protocol := protocolOf(l)
	for _, a := range acts.list {
		allowed := actionTypes[a.Type].listeners
		if allowed != nil && !slices.Contains(allowed, protocol) {
			return badAction("The action type '%s' is not valid with %s listeners", a.Type, protocol)
		}
	}
	for _, s := range acts.shares {
		g := s.group
		needsTCP := g.TargetType == types.TargetTypeEnumAlb
		if !slices.Contains(protocols[protocol].forwardsTo, g.Protocol) || needsTCP && protocol != types.ProtocolEnumTcp {
			return wire.Errorf("IncompatibleProtocols", "The %s listener and the target group '%s' have incompatible protocols", protocol, g.arn)
		}
		if version := aws.ToString(g.ProtocolVersion); l.Protocol == types.ProtocolEnumHttp && (version == "HTTP2" || version == "GRPC") {
			return badAction("The listener protocol 'HTTP' is not supported with a target group with the protocol version '%s'", version)
		}
	}
	c := acts.last.RedirectConfig
	if c == nil {
		return nil
	}
	if *c.Protocol == "HTTP" && l.Protocol == types.ProtocolEnumHttps {
		return badAction("You cannot redirect HTTPS to HTTP")
	}
	keepsProtocol := *c.Protocol == sameProtocol || *c.Protocol == string(l.Protocol)
	keepsPort := *c.Port == samePort || *c.Port == strconv.Itoa(int(*l.Port))
	if keepsProtocol && keepsPort && *c.Host == sameHost && *c.Path == samePath {
		return badAction("The redirect configuration is not valid because it creates a loop")
	}
	return nil
}

// admit checks that one of b's rules may forward to the groups of acts in place of those of old.
func (b *balancer) admit(acts, old actions) error {
	uses := maps.Clone(b.uses)
	for _, s := range old.shares {
		if uses[s.group]--; uses[s.group] == 0 {
			delete(uses, s.group)
		}
	}
	for _, s := range acts.shares {
		if owner := s.group.balancer; owner != nil && owner != b {
			return wire.Errorf("TargetGroupAssociationLimit", "The following target groups cannot be associated with more than one load balancer: %s", s.group.arn)
		}
		if err := checkReachable(s.group, b.IpAddressType); err != nil {
			return err
		}
		uses[s.group]++
	}
	if len(uses) > maxBalancerGroups {
		return wire.Errorf("TooManyUniqueTargetGroupsPerLoadBalancer", "A load balancer can have at most %d target groups", maxBalancerGroups)
	}
	return nil
}

// changedActions returns the actions that r is to have on l: list, or its own if list is empty.
func (e *Emulator) changedActions(r *rule, list []types.Action, l *types.Listener) (actions, error) {
	if len(list) == 0 {
		return r.actions, r.actions.suit(l)
	}
	acts, err := e.newActions(list, r.actions)
	if err != nil {
		return acts, err
	}
	return acts, cmp.Or(acts.suit(l), r.listener.balancer.admit(acts, r.actions))
}

// setActions is the one place where groups join and leave a load balancer.
func (r *rule) setActions(acts actions) {
	b := r.listener.balancer
	for _, s := range acts.shares {
		b.uses[s.group]++
		s.group.balancer = b
	}
	for _, s := range r.actions.shares {
		if b.uses[s.group]--; b.uses[s.group] == 0 {
			delete(b.uses, s.group)
			s.group.balancer = nil
		}
	}
	// Writing the same weights again must not disturb the split.
	if !slices.Equal(acts.shares, r.actions.shares) {
		r.credit = make([]int32, len(acts.shares))
	}
	r.actions = acts
}
