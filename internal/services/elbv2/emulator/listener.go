package emulator

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

type listener struct {
	resource
	types.Listener  // without DefaultActions, which fallback holds
	balancer        *balancer
	fallback        *rule   // the default rule
	rules           []*rule // by priority, so fallback is last
	attributes      attributes
	sniCertificates []string
	endpoint        *endpoint
}

func (l *listener) describe() types.Listener {
	view := l.Listener
	view.DefaultActions = l.fallback.actions.list
	return view
}

func (e *Emulator) createListener(b *balancer, in *elb.CreateListenerInput) (*elb.CreateListenerOutput, error) {
	settings, err := e.listenerSettings(b, types.Listener{LoadBalancerArn: b.LoadBalancerArn}, &elb.ModifyListenerInput{
		AlpnPolicy:           in.AlpnPolicy,
		Certificates:         in.Certificates,
		MutualAuthentication: in.MutualAuthentication,
		Port:                 in.Port,
		Protocol:             in.Protocol,
		SslPolicy:            in.SslPolicy,
	})
	if err != nil {
		return nil, err
	}
	acts, err := e.newActions(in.DefaultActions, actions{})
	if err != nil {
		return nil, err
	}
	tags, err := withTags(nil, in.Tags)
	if err := cmp.Or(err, acts.suit(&settings), b.admit(acts, actions{})); err != nil {
		return nil, err
	}
	if old := b.listenerOn(aws.ToInt32(settings.Port)); old != nil {
		settings.ListenerArn, settings.DefaultActions = old.ListenerArn, acts.list
		if !reflect.DeepEqual(settings, old.describe()) {
			return nil, duplicateListener(old)
		}
		return &elb.CreateListenerOutput{Listeners: []types.Listener{settings}}, nil
	}
	if quota := balancerTypes[b.Type].maxListeners; len(b.listeners) >= quota {
		return nil, wire.Errorf("TooManyListeners", "A load balancer can have at most %d listeners", quota)
	}

	l := &listener{resource: resource{tags: tags}, Listener: settings, balancer: b, attributes: listenerAttributes(protocolOf(&settings))}
	l.ListenerArn = e.listeners.add(l, e.balancers.path(b))
	b.listeners = append(b.listeners, l)
	l.fallback = &rule{listener: l, priority: defaultPriority}
	e.addRule(l.fallback, acts)
	return &elb.CreateListenerOutput{Listeners: []types.Listener{l.describe()}}, nil
}

func (e *Emulator) modifyListener(l *listener, in *elb.ModifyListenerInput) (*elb.ModifyListenerOutput, error) {
	settings, err := e.listenerSettings(l.balancer, l.Listener, in)
	if err != nil {
		return nil, err
	}
	if other := l.balancer.listenerOn(aws.ToInt32(settings.Port)); other != nil && other != l {
		return nil, duplicateListener(other)
	}
	acts, err := e.changedActions(l.fallback, in.DefaultActions, &settings)
	// A new protocol or port must suit the other rules too.
	for _, r := range l.rules {
		if r != l.fallback {
			err = cmp.Or(err, r.actions.suit(&settings))
		}
	}
	if err != nil {
		return nil, err
	}
	l.Listener = settings
	l.attributes = listenerAttributes(protocolOf(&settings)).withValuesOf(l.attributes)
	if !protocols[l.Protocol].secure {
		l.sniCertificates = nil
	}
	l.fallback.setActions(acts)
	return &elb.ModifyListenerOutput{Listeners: []types.Listener{l.describe()}}, nil
}

// listenerSettings returns l with what in gives, its actions aside.
func (e *Emulator) listenerSettings(b *balancer, l types.Listener, in *elb.ModifyListenerInput) (types.Listener, error) {
	becomesSecure := l.Protocol != "" && !protocols[l.Protocol].secure && protocols[in.Protocol].secure
	l.Port, l.Protocol = cmp.Or(in.Port, l.Port), cmp.Or(in.Protocol, l.Protocol)
	if err := cmp.Or(
		checkListensOn(b, &l),
		refuseIf(e.quirks.RequireSSLPolicy && becomesSecure && in.SslPolicy == nil, "An SSL policy must be specified for %s listeners", l.Protocol),
	); err != nil {
		return l, err
	}
	return withTLS(l, in)
}

// checkListensOn checks a listener's protocol and port against its load balancer.
func checkListensOn(b *balancer, l *types.Listener) error {
	if b.Type == gateway {
		return refuseIf(l.Protocol != "" || l.Port != nil, "A protocol or port cannot be specified for gateway listeners")
	}
	if err := cmp.Or(checkProtocol(l.Protocol), checkPort(l.Port)); err != nil {
		return err
	}
	if protocols[l.Protocol].balancer != b.Type {
		return wire.Errorf("UnsupportedProtocol", "The protocol '%s' is not supported for %s load balancers", l.Protocol, b.Type)
	}
	return nil
}

// listenerOn takes the port 0 for a gateway load balancer's listener.
func (b *balancer) listenerOn(port int32) *listener {
	for _, l := range b.listeners {
		if aws.ToInt32(l.Port) == port {
			return l
		}
	}
	return nil
}

func duplicateListener(l *listener) error {
	return wire.Errorf("DuplicateListener", "A listener already exists on port %d for the load balancer '%s'", aws.ToInt32(l.Port), l.balancer.arn)
}

func (e *Emulator) describeListeners(in *elb.DescribeListenersInput) (*elb.DescribeListenersOutput, error) {
	if (in.LoadBalancerArn != nil) == (len(in.ListenerArns) > 0) {
		return nil, invalid("You must specify either listener ARNs or a load balancer ARN")
	}
	found, err := lookUp(in.ListenerArns, e.listeners.withARN)
	if err != nil {
		return nil, err
	}
	if in.LoadBalancerArn != nil {
		b, err := e.balancers.get(in.LoadBalancerArn)
		if err != nil {
			return nil, err
		}
		found = b.listeners
	}
	views, next, err := page(found, in.Marker, in.PageSize, (*listener).describe)
	return &elb.DescribeListenersOutput{Listeners: views, NextMarker: next}, err
}

func (e *Emulator) deleteListener(l *listener, _ *elb.DeleteListenerInput) (*elb.DeleteListenerOutput, error) {
	e.removeListener(l)
	return &elb.DeleteListenerOutput{}, nil
}

func (e *Emulator) removeListener(l *listener) {
	l.closeEndpoint()
	for _, r := range slices.Clone(l.rules) {
		e.removeRule(r)
	}
	l.balancer.listeners = without(l.balancer.listeners, l)
	e.listeners.remove(l)
}

// protocolRule is what follows from the protocol of a listener or a target group.
type protocolRule struct {
	balancer types.LoadBalancerTypeEnum
	// secure listeners end TLS, so they have a certificate and a policy.
	secure bool
	// mutualModes are those of mutual authentication, besides off.
	mutualModes []string
	datagrams   bool
	// serverIDs says that each target has a QuicServerId.
	serverIDs bool
	// forwardsTo lists the protocols of the groups that such a listener can use.
	forwardsTo []types.ProtocolEnum
}

// noProtocol is the protocol of a Lambda function's target group.
const noProtocol types.ProtocolEnum = ""

var protocols = map[types.ProtocolEnum]protocolRule{
	noProtocol: {balancer: application},
	"HTTP":     {balancer: application, forwardsTo: []types.ProtocolEnum{"HTTP", "HTTPS", noProtocol}},
	"HTTPS":    {balancer: application, secure: true, mutualModes: []string{"passthrough", "verify"}, forwardsTo: []types.ProtocolEnum{"HTTP", "HTTPS", noProtocol}},
	"TCP":      {balancer: network, forwardsTo: []types.ProtocolEnum{"TCP", "TCP_UDP", "TCP_QUIC"}},
	"TLS":      {balancer: network, secure: true, mutualModes: []string{"verify"}, forwardsTo: []types.ProtocolEnum{"TCP", "TLS"}},
	"UDP":      {balancer: network, datagrams: true, forwardsTo: []types.ProtocolEnum{"UDP", "TCP_UDP"}},
	"TCP_UDP":  {balancer: network, datagrams: true, forwardsTo: []types.ProtocolEnum{"TCP_UDP"}},
	"QUIC":     {balancer: network, datagrams: true, serverIDs: true, forwardsTo: []types.ProtocolEnum{"QUIC", "TCP_QUIC"}},
	"TCP_QUIC": {balancer: network, datagrams: true, serverIDs: true, forwardsTo: []types.ProtocolEnum{"TCP_QUIC"}},
	"GENEVE":   {balancer: gateway, forwardsTo: []types.ProtocolEnum{"GENEVE"}},
}

const genevePort = 6081

// protocolOf gives GENEVE for a gateway load balancer's listener, which names no protocol.
func protocolOf(l *types.Listener) types.ProtocolEnum {
	return cmp.Or(l.Protocol, types.ProtocolEnumGeneve)
}

// balancerTypeOf returns the type of load balancer that can use g.
func balancerTypeOf(g *types.TargetGroup) types.LoadBalancerTypeEnum {
	return protocols[g.Protocol].balancer
}

func isHTTP(p types.ProtocolEnum) bool {
	return p == types.ProtocolEnumHttp || p == types.ProtocolEnumHttps
}

func checkProtocol(p types.ProtocolEnum) error {
	return cmp.Or(required("A protocol", p != ""), oneOf("Protocol", p, p.Values()...))
}

func checkPort(port *int32) error {
	return cmp.Or(required("A port", port != nil), between("Port", port, 1, math.MaxUint16))
}
