package emulator

import (
	"cmp"
	"math"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func isHTTP(p types.ProtocolEnum) bool {
	return p == types.ProtocolEnumHttp || p == types.ProtocolEnumHttps
}

func isSecure(p types.ProtocolEnum) bool {
	return p == types.ProtocolEnumHttps || p == types.ProtocolEnumTls
}

func checkProtocol(p types.ProtocolEnum) error {
	return cmp.Or(
		required("A protocol", p != ""),
		oneOf("Protocol", p, p.Values()...),
		unimplementedIf(!isHTTP(p) && p != types.ProtocolEnumTcp && p != types.ProtocolEnumTls, "the Protocol '"+string(p)+"'"),
	)
}

func checkPort(port *int32) error {
	return cmp.Or(required("A port", port != nil), between("Port", port, 1, math.MaxUint16))
}
