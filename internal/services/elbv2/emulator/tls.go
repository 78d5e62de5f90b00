package emulator

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

var alpnPolicies = []string{"HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", "None"}

// withTLS returns l with the TLS settings that in gives. A plain protocol drops those that l had.
func withTLS(l types.Listener, in *elb.ModifyListenerInput) (types.Listener, error) {
	if err := cmp.Or(checkALPN(in.AlpnPolicy, l.Protocol), checkMutualAuthentication(in.MutualAuthentication, l.Protocol)); err != nil {
		return l, err
	}
	if !protocols[l.Protocol].secure {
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
	l.SslPolicy = cmp.Or(in.SslPolicy, l.SslPolicy, new(defaultSSLPolicy))
	l.MutualAuthentication = cmp.Or(in.MutualAuthentication, l.MutualAuthentication)
	if l.Protocol == types.ProtocolEnumHttps || l.MutualAuthentication != nil {
		l.MutualAuthentication = completeMutualAuthentication(l.MutualAuthentication)
	}

	if len(l.Certificates) == 0 {
		return l, invalid("A certificate must be specified for %s listeners", l.Protocol)
	}
	if len(in.Certificates) > 1 {
		return l, wire.Errorf("TooManyCertificates", "Up to '1' certificate ARNs can be specified, but '%d' were specified", len(in.Certificates))
	}
	_, policyErr := findSSLPolicy(*l.SslPolicy)
	return l, cmp.Or(certificateARN.check(aws.ToString(l.Certificates[0].CertificateArn)), policyErr)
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
		return wire.Errorf("ALPNPolicyNotFound", "ALPN policy '%s' not found", policies[0])
	}
	return nil
}

func checkMutualAuthentication(m *types.MutualAuthenticationAttributes, protocol types.ProtocolEnum) error {
	if m == nil {
		return nil
	}
	mode := aws.ToString(cmp.Or(m.Mode, new("off")))
	verifies := m.TrustStoreArn != nil || aws.ToBool(m.IgnoreClientCertificateExpiry) || m.AdvertiseTrustStoreCaNames != "" ||
		m.TrustStoreAssociationStatus != ""
	return cmp.Or(
		required("MutualAuthentication.Mode", mode != ""),
		oneOf("MutualAuthentication.Mode", mode, "off", "passthrough", "verify"),
		refuseIf(mode != "off" && !slices.Contains(protocols[protocol].mutualModes, mode),
			"The mutual authentication mode '%s' is not supported for %s listeners", mode, protocol),
		refuseIf(mode != "verify" && verifies, "Trust store settings cannot be specified with the mutual authentication mode '%s'", mode),
		refuseIf(mode == "verify" && m.TrustStoreArn == nil, "A trust store must be specified with the mutual authentication mode 'verify'"),
		oneOf("AdvertiseTrustStoreCaNames", m.AdvertiseTrustStoreCaNames, m.AdvertiseTrustStoreCaNames.Values()...),
		unimplementedIf(len(m.ClientCertificateIdentityFilters) > 0, "ClientCertificateIdentityFilters"),
		// The store is not looked up, since another account may have shared it.
		trustStoreARN.checkGiven(m.TrustStoreArn),
	)
}

// completeMutualAuthentication returns what AWS reports for m, which may be nil.
func completeMutualAuthentication(m *types.MutualAuthenticationAttributes) *types.MutualAuthenticationAttributes {
	m = cmp.Or(m, &types.MutualAuthenticationAttributes{})
	if m.TrustStoreArn == nil {
		return &types.MutualAuthenticationAttributes{Mode: cmp.Or(m.Mode, new("off"))}
	}
	return &types.MutualAuthenticationAttributes{
		AdvertiseTrustStoreCaNames:    cmp.Or(m.AdvertiseTrustStoreCaNames, types.AdvertiseTrustStoreCaNamesEnumOff),
		IgnoreClientCertificateExpiry: cmp.Or(m.IgnoreClientCertificateExpiry, new(false)),
		Mode:                          m.Mode,
		TrustStoreArn:                 m.TrustStoreArn,
		TrustStoreAssociationStatus:   types.TrustStoreAssociationStatusEnumActive,
	}
}

// checkCertificateChange checks a call that is to change the listener's certificate list.
func (l *listener) checkCertificateChange(changes []types.Certificate) error {
	return cmp.Or(
		refuseIf(!protocols[l.Protocol].secure, "A certificate cannot be specified for %s listeners", protocolOf(&l.Listener)),
		refuseIf(slices.ContainsFunc(changes, func(c types.Certificate) bool { return aws.ToBool(c.IsDefault) }),
			"IsDefault cannot be set; ModifyListener changes the default certificate"),
		required("A certificate", len(changes) > 0),
	)
}

func (e *Emulator) addListenerCertificates(l *listener, in *elb.AddListenerCertificatesInput) (*elb.AddListenerCertificatesOutput, error) {
	if err := l.checkCertificateChange(in.Certificates); err != nil {
		return nil, err
	}
	var out elb.AddListenerCertificatesOutput
	list := slices.Clone(l.sniCertificates)
	for _, c := range in.Certificates {
		arn := aws.ToString(c.CertificateArn)
		if err := certificateARN.check(arn); err != nil {
			return nil, err
		}
		if !slices.Contains(list, arn) {
			list = append(list, arn)
		}
		out.Certificates = append(out.Certificates, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	total := len(list) - len(l.sniCertificates)
	for _, sibling := range l.balancer.listeners {
		total += len(sibling.sniCertificates)
	}
	if total > maxCertificates {
		return nil, wire.Errorf("TooManyCertificates", "A load balancer can have at most %d certificates besides the default ones", maxCertificates)
	}
	l.sniCertificates = list
	return &out, nil
}

func (e *Emulator) removeListenerCertificates(l *listener, in *elb.RemoveListenerCertificatesInput) (*elb.RemoveListenerCertificatesOutput, error) {
	if err := l.checkCertificateChange(in.Certificates); err != nil {
		return nil, err
	}
	list := slices.Clone(l.sniCertificates)
	for _, c := range in.Certificates {
		arn := aws.ToString(c.CertificateArn)
		if arn == *l.Certificates[0].CertificateArn && !slices.Contains(l.sniCertificates, arn) {
			return nil, wire.Errorf("OperationNotPermitted", "The default certificate '%s' cannot be removed", arn)
		}
		list = without(list, arn)
	}
	l.sniCertificates = list
	return &elb.RemoveListenerCertificatesOutput{}, nil
}

func (e *Emulator) describeListenerCertificates(l *listener, in *elb.DescribeListenerCertificatesInput) (*elb.DescribeListenerCertificatesOutput, error) {
	var all []types.Certificate
	for _, c := range l.Certificates {
		all = append(all, types.Certificate{CertificateArn: c.CertificateArn, IsDefault: new(true)})
	}
	for _, arn := range l.sniCertificates {
		all = append(all, types.Certificate{CertificateArn: &arn, IsDefault: new(false)})
	}
	list, next, err := pageOfList(all, in.Marker, in.PageSize)
	return &elb.DescribeListenerCertificatesOutput{Certificates: list, NextMarker: next}, err
}
