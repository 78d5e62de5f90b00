package emulator

import (
	"cmp"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const (
	sslPolicyPrefix  = "ELBSecurityPolicy-"
	defaultSSLPolicy = sslPolicyPrefix + "2016-08"
)

// cipherSet is a set of the families of ciphers from which AWS makes its policies.
type cipherSet int

const (
	aes13 cipherSet = 1 << iota
	chacha13
	ecdheGCM
	ecdheSHA2
	ecdheSHA1
	rsaSHA2
	rsaSHA1
	tripleDES

	all13    = aes13 | chacha13
	allECDHE = ecdheGCM | ecdheSHA2 | ecdheSHA1
	all12    = allECDHE | rsaSHA2 | rsaSHA1
)

// ciphers is in order of priority.
var ciphers = []struct {
	family cipherSet
	names  string
}{
	{aes13, "TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384"},
	{chacha13, "TLS_CHACHA20_POLY1305_SHA256"},
	{ecdheGCM, "ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-GCM-SHA256"},
	{ecdheSHA2, "ECDHE-ECDSA-AES128-SHA256 ECDHE-RSA-AES128-SHA256"},
	{ecdheSHA1, "ECDHE-ECDSA-AES128-SHA ECDHE-RSA-AES128-SHA"},
	{ecdheGCM, "ECDHE-ECDSA-AES256-GCM-SHA384 ECDHE-RSA-AES256-GCM-SHA384"},
	{ecdheSHA2, "ECDHE-ECDSA-AES256-SHA384 ECDHE-RSA-AES256-SHA384"},
	{ecdheSHA1, "ECDHE-ECDSA-AES256-SHA ECDHE-RSA-AES256-SHA"},
	{rsaSHA2, "AES128-GCM-SHA256 AES128-SHA256"},
	{rsaSHA1, "AES128-SHA"},
	{rsaSHA2, "AES256-GCM-SHA384 AES256-SHA256"},
	{rsaSHA1, "AES256-SHA"},
	{tripleDES, "DES-CBC3-SHA"},
}

// tlsVersions is indexed by the minor version.
var tlsVersions = []string{"TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"}

// sslPolicies are the predefined policies. A row gives the oldest and the newest minor version
// of TLS, the ciphers, and the names that share them. The ciphers of the RFC 9151 policies are not listed.
var sslPolicies = slices.Concat(
	policies(0, 2, all12, "2016-08", "2015-05"),
	policies(0, 2, all12|tripleDES, "TLS-1-0-2015-04"),
	policies(1, 2, all12, "TLS-1-1-2017-01"),
	policies(2, 2, all12, "TLS-1-2-Ext-2018-06"),
	policies(2, 2, ecdheGCM|ecdheSHA2|rsaSHA2, "TLS-1-2-2017-01"),

	policies(0, 2, allECDHE, "FS-2018-06"),
	policies(1, 2, allECDHE, "FS-1-1-2019-08"),
	policies(2, 2, allECDHE, "FS-1-2-2019-08"),
	policies(2, 2, ecdheGCM|ecdheSHA2, "FS-1-2-Res-2019-08"),
	policies(2, 2, ecdheGCM, "FS-1-2-Res-2020-10"),

	policies(0, 3, all13|all12, "TLS13-1-0-2021-06", "TLS13-1-0-PQ-2025-09"),
	policies(1, 3, all13|all12, "TLS13-1-1-2021-06"),
	policies(2, 3, all13|all12, "TLS13-1-2-Ext2-2021-06", "TLS13-1-2-Ext2-PQ-2025-09"),
	policies(2, 3, all13|ecdheGCM|ecdheSHA2|rsaSHA2, "TLS13-1-2-Ext1-2021-06", "TLS13-1-2-Ext1-PQ-2025-09"),
	policies(2, 3, all13|ecdheGCM|ecdheSHA2, "TLS13-1-2-2021-06", "TLS13-1-2-PQ-2025-09"),
	policies(2, 3, all13|ecdheGCM, "TLS13-1-2-Res-2021-06", "TLS13-1-2-Res-PQ-2025-09"),
	policies(3, 3, all13, "TLS13-1-3-2021-06", "TLS13-1-3-PQ-2025-09"),

	policies(0, 3, aes13|all12, "TLS13-1-0-FIPS-2023-04", "TLS13-1-0-FIPS-PQ-2025-09"),
	policies(1, 3, aes13|all12, "TLS13-1-1-FIPS-2023-04"),
	policies(2, 3, aes13|all12, "TLS13-1-2-Ext2-FIPS-2023-04", "TLS13-1-2-Ext2-FIPS-PQ-2025-09"),
	policies(2, 3, aes13|ecdheGCM|ecdheSHA2|rsaSHA2, "TLS13-1-2-Ext1-FIPS-2023-04", "TLS13-1-2-Ext1-FIPS-PQ-2025-09"),
	policies(2, 3, aes13|allECDHE, "TLS13-1-2-Ext0-FIPS-2023-04", "TLS13-1-2-Ext0-FIPS-PQ-2025-09"),
	policies(2, 3, aes13|ecdheGCM|ecdheSHA2, "TLS13-1-2-FIPS-2023-04", "TLS13-1-2-FIPS-PQ-2025-09"),
	policies(2, 3, aes13|ecdheGCM, "TLS13-1-2-Res-FIPS-2023-04", "TLS13-1-2-Res-FIPS-PQ-2025-09"),
	policies(3, 3, aes13, "TLS13-1-3-FIPS-2023-04", "TLS13-1-3-FIPS-PQ-2025-09"),

	policies(2, 3, 0, "TLS13-1-2-RFC9151-FIPS-2023-07", "TLS13-1-2-Ext0-RFC9151-FIPS-2023-07"),
	policies(2, 3, 0, "TLS13-1-2-RFC9151-INTEROP1-FIPS-2023-07", "TLS13-1-2-RFC9151-INTEROP2-FIPS-2023-07"),
	policies(2, 3, 0, "TLS13-1-2-RFC9151-INTEROP3-FIPS-2023-07", "TLS13-1-2-RFC9151-INTEROP4-FIPS-2023-07"),
	policies(3, 3, 0, "TLS13-1-3-RFC9151-FIPS-2023-07"),
)

func policies(oldest, newest int, families cipherSet, names ...string) []types.SslPolicy {
	policy := types.SslPolicy{
		SslProtocols:               tlsVersions[oldest : newest+1],
		SupportedLoadBalancerTypes: []string{string(application), string(network)},
	}
	for _, row := range ciphers {
		if families&row.family == 0 {
			continue
		}
		for name := range strings.FieldsSeq(row.names) {
			policy.Ciphers = append(policy.Ciphers, types.Cipher{Name: &name, Priority: new(int32(len(policy.Ciphers) + 1))})
		}
	}
	var list []types.SslPolicy
	for _, name := range names {
		policy.Name = new(sslPolicyPrefix + name)
		list = append(list, policy)
	}
	return list
}

func findSSLPolicy(name string) (types.SslPolicy, error) {
	i := slices.IndexFunc(sslPolicies, func(p types.SslPolicy) bool { return *p.Name == name })
	if i < 0 {
		return types.SslPolicy{}, wire.Errorf("SSLPolicyNotFound", "SSL policy '%s' not found", name)
	}
	return sslPolicies[i], nil
}

func (e *Emulator) describeSSLPolicies(in *elb.DescribeSSLPoliciesInput) (*elb.DescribeSSLPoliciesOutput, error) {
	var found []types.SslPolicy
	for _, name := range in.Names {
		policy, err := findSSLPolicy(name)
		if err != nil {
			return nil, err
		}
		found = append(found, policy)
	}
	switch {
	case in.LoadBalancerType == gateway:
		found = nil
	case len(in.Names) == 0:
		found = sslPolicies
	}
	list, next, err := pageOfList(found, in.Marker, in.PageSize)
	typeErr := oneOf("LoadBalancerType", in.LoadBalancerType, in.LoadBalancerType.Values()...)
	return &elb.DescribeSSLPoliciesOutput{SslPolicies: list, NextMarker: next}, cmp.Or(typeErr, err)
}
