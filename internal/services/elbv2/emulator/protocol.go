package emulator

import (
	"cmp"
	"math"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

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
