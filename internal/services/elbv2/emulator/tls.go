package emulator

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

const sslPolicyPrefix = "ELBSecurityPolicy-"

// sslPolicies are the predefined policies without their prefix. The first is the API's default.
var sslPolicies = strings.Fields(`
	2016-08 2015-05 TLS-1-0-2015-04 TLS-1-1-2017-01 TLS-1-2-2017-01 TLS-1-2-Ext-2018-06
	FS-2018-06 FS-1-1-2019-08 FS-1-2-2019-08 FS-1-2-Res-2019-08 FS-1-2-Res-2020-10
	TLS13-1-0-2021-06 TLS13-1-1-2021-06 TLS13-1-2-2021-06 TLS13-1-3-2021-06
	TLS13-1-2-Res-2021-06 TLS13-1-2-Ext1-2021-06 TLS13-1-2-Ext2-2021-06
	TLS13-1-0-FIPS-2023-04 TLS13-1-1-FIPS-2023-04 TLS13-1-2-FIPS-2023-04 TLS13-1-3-FIPS-2023-04
	TLS13-1-2-Res-FIPS-2023-04 TLS13-1-2-Ext0-FIPS-2023-04 TLS13-1-2-Ext1-FIPS-2023-04 TLS13-1-2-Ext2-FIPS-2023-04
	TLS13-1-0-PQ-2025-09 TLS13-1-2-PQ-2025-09 TLS13-1-3-PQ-2025-09
	TLS13-1-2-Res-PQ-2025-09 TLS13-1-2-Ext1-PQ-2025-09 TLS13-1-2-Ext2-PQ-2025-09`)

var alpnPolicies = []string{"HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", "None"}

// withTLS returns l with the TLS settings that in gives. A plain protocol drops those that l had.
func (e *Emulator) withTLS(l types.Listener, in *elb.ModifyListenerInput) (types.Listener, error) {
	if err := cmp.Or(checkALPN(in.AlpnPolicy, l.Protocol), checkMutualAuthentication(in.MutualAuthentication, l.Protocol)); err != nil {
		return l, err
	}
	if !isSecure(l.Protocol) {
		l.Certificates, l.SslPolicy, l.AlpnPolicy, l.MutualAuthentication = nil, nil, nil, nil
		return l, cmp.Or(
			refuseIf(len(in.Certificates) > 0, "A certificate cannot be specified for %s listeners", l.Protocol),
			refuseIf(in.SslPolicy != nil, "An SSL policy cannot be specified for %s listeners", l.Protocol),
		)
	}
	if len(in.Certificates) > 0 {
		l.Certificates = []types.Certificate{{CertificateArn: in.Certificates[0].CertificateArn}}
	}
	if len(in.AlpnPolicy) > 0 {
		l.AlpnPolicy = in.AlpnPolicy
	}
	l.SslPolicy = cmp.Or(in.SslPolicy, l.SslPolicy, new(sslPolicyPrefix+sslPolicies[0]))
	if l.Protocol == types.ProtocolEnumHttps {
		mutual := cmp.Or(in.MutualAuthentication, l.MutualAuthentication, &types.MutualAuthenticationAttributes{})
		l.MutualAuthentication = &types.MutualAuthenticationAttributes{Mode: cmp.Or(mutual.Mode, new("off"))}
	}

	if len(l.Certificates) == 0 {
		return l, invalid("A certificate must be specified for %s listeners", l.Protocol)
	}
	if len(in.Certificates) > 1 {
		return l, query.Errorf("TooManyCertificates", "Up to '1' certificate ARNs can be specified, but '%d' were specified", len(in.Certificates))
	}
	if arn := aws.ToString(l.Certificates[0].CertificateArn); !slices.Contains(e.certificates(), arn) {
		return l, query.Errorf("CertificateNotFound", "Certificate '%s' not found", arn)
	}
	if name, ok := strings.CutPrefix(*l.SslPolicy, sslPolicyPrefix); !ok || !slices.Contains(sslPolicies, name) {
		return l, query.Errorf("SSLPolicyNotFound", "SSL policy '%s' not found", *l.SslPolicy)
	}
	return l, nil
}

func checkALPN(policies []string, protocol types.ProtocolEnum) error {
	switch {
	case len(policies) == 0:
		return nil
	case protocol != types.ProtocolEnumTls:
		return invalid("An ALPN policy cannot be specified for %s listeners", protocol)
	case len(policies) > 1:
		return invalid("Only one ALPN policy can be specified")
	case !slices.Contains(alpnPolicies, policies[0]):
		return query.Errorf("ALPNPolicyNotFound", "ALPN policy '%s' not found", policies[0])
	}
	return nil
}

func checkMutualAuthentication(m *types.MutualAuthenticationAttributes, protocol types.ProtocolEnum) error {
	if m == nil {
		return nil
	}
	mode := aws.ToString(cmp.Or(m.Mode, new("off")))
	verifies := m.TrustStoreArn != nil || aws.ToBool(m.IgnoreClientCertificateExpiry) || m.AdvertiseTrustStoreCaNames != "" ||
		m.TrustStoreAssociationStatus != "" || len(m.ClientCertificateIdentityFilters) > 0
	return cmp.Or(
		required("MutualAuthentication.Mode", mode != ""),
		oneOf("MutualAuthentication.Mode", mode, "off", "passthrough", "verify"),
		unimplementedIf(mode == "verify", "MutualAuthentication.Mode 'verify'"),
		refuseIf(mode != "off" && protocol != types.ProtocolEnumHttps, "The mutual authentication mode '%s' is not supported for %s listeners", mode, protocol),
		refuseIf(verifies, "Trust store settings cannot be specified with the mutual authentication mode '%s'", mode),
	)
}
