package emulator

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func (f *fixture) httpsListener(acts ...types.Action) *string {
	f.t.Helper()
	return must(f, f.CreateListener, f.secure(listenerInput(f.balancer("application"), 443, acts...), "HTTPS")).Listeners[0].ListenerArn
}

func TestSNICertificates(t *testing.T) {
	f := newFixture(t)
	listener, first, second := f.httpsListener(fixed("")), f.Certificates[0], f.Certificates[1]
	add := func(arn string) error {
		return try(f.AddListenerCertificates, &elb.AddListenerCertificatesInput{ListenerArn: listener, Certificates: []types.Certificate{{CertificateArn: &arn}}})
	}
	remove := func(arn string) error {
		return try(f.RemoveListenerCertificates, &elb.RemoveListenerCertificatesInput{ListenerArn: listener, Certificates: []types.Certificate{{CertificateArn: &arn}}})
	}
	has := func(want ...string) {
		t.Helper()
		var got []string
		for _, c := range must(f, f.DescribeListenerCertificates, &elb.DescribeListenerCertificatesInput{ListenerArn: listener}).Certificates {
			got = append(got, fmt.Sprint(*c.CertificateArn, *c.IsDefault))
		}
		equal(t, got, want)
	}
	f.refused(add("www"), "CertificateNotFound")
	f.refused(remove(first), "OperationNotPermitted")
	equal(t, []error{add(second), add(second), add(first)}, make([]error, 3))
	has(first+"true", second+"false", first+"false")
	equal(t, len(f.readListener(listener).Certificates), 1)
	equal(t, []error{remove(second), remove(first)}, make([]error, 2))
	has(first + "true")

	f.fill(25, "TooManyCertificates", func(n int32) error { return add(fmt.Sprint("arn:aws:iam::123456789012:server-certificate/", n)) })
	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, Protocol: "HTTP"})
	has()
	f.refused(add(second), "ValidationError: HTTP listeners")
}

func TestMutualTLS(t *testing.T) {
	f := newFixture(t)
	creation := &elb.CreateTrustStoreInput{Name: new("staff"), CaCertificatesBundleS3Bucket: new("b"), CaCertificatesBundleS3Key: new("k")}
	store := must(f, f.CreateTrustStore, creation).TrustStores[0].TrustStoreArn
	f.refused(try(f.CreateTrustStore, creation), "DuplicateTrustStoreName")
	equal(t, len(must(f, f.DescribeTrustStores, &elb.DescribeTrustStoresInput{TrustStoreArns: append(f.TrustStores, *store)}).TrustStores), 3)

	listener := f.httpsListener(fixed(""))
	set := func(mode string, store *string) error {
		mutual := &types.MutualAuthenticationAttributes{Mode: &mode, TrustStoreArn: store}
		return try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, MutualAuthentication: mutual})
	}
	f.refused(set("verify", new("staff")), "TrustStoreNotFound")
	f.refused(set("passthrough", store), "ValidationError: Trust store settings")
	equal(t, set("verify", store), nil)
	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, Port: aws.Int32(8443)})
	equal(t, f.readListener(listener).MutualAuthentication, &types.MutualAuthenticationAttributes{
		Mode: new("verify"), TrustStoreArn: store, IgnoreClientCertificateExpiry: new(false), AdvertiseTrustStoreCaNames: "off", TrustStoreAssociationStatus: "active",
	})
	associations := must(f, f.DescribeTrustStoreAssociations, &elb.DescribeTrustStoreAssociationsInput{TrustStoreArn: store})
	equal(t, associations.TrustStoreAssociations, []types.TrustStoreAssociation{{ResourceArn: listener}})

	revocations := &elb.DescribeTrustStoreRevocationsInput{TrustStoreArn: store}
	equal(t, len(must(f, f.DescribeTrustStoreRevocations, revocations).TrustStoreRevocations), 0)

	deletion := &elb.DeleteTrustStoreInput{TrustStoreArn: store}
	f.refused(try(f.DeleteTrustStore, deletion), "TrustStoreInUse")
	equal(t, set("off", nil), nil)
	must(f, f.DeleteTrustStore, deletion)
	f.refused(try(f.DescribeTrustStores, &elb.DescribeTrustStoresInput{Names: []string{"staff"}}), "TrustStoreNotFound")
}

func TestMutualTLSOnANetworkBalancer(t *testing.T) {
	f := newFixture(t)
	in := f.secure(listenerInput(f.balancer("network"), 443, forward(f.group("TCP"))), "TLS")
	in.MutualAuthentication = &types.MutualAuthenticationAttributes{Mode: new("passthrough")}
	f.refused(try(f.CreateListener, in), "ValidationError: not supported for TLS")
	in.MutualAuthentication = &types.MutualAuthenticationAttributes{Mode: new("verify"), TrustStoreArn: &f.TrustStores[0]}
	listener := must(f, f.CreateListener, in).Listeners[0].ListenerArn
	equal(t, *f.readListener(listener).MutualAuthentication.TrustStoreArn, f.TrustStores[0])
}

func TestCognitoAndJWTActions(t *testing.T) {
	f := newFixture(t)
	listener := f.httpsListener(ordered(cognito(f.UserPool), fixed(""))...)
	want := cognito(f.UserPool).AuthenticateCognitoConfig
	want.OnUnauthenticatedRequest, want.Scope = "authenticate", new("openid")
	want.SessionCookieName, want.SessionTimeout = new("AWSELBAuthSessionCookie"), aws.Int64(604800)
	equal(t, f.readListener(listener).DefaultActions[0].AuthenticateCognitoConfig, want)

	// A Cognito action has no client secret for an OIDC action to take over.
	reuse := &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: ordered(oidc(nil, true), fixed(""))}
	f.refused(try(f.ModifyListener, reuse), "InvalidLoadBalancerAction: secret")
	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: ordered(jwt("aud"), fixed(""))})
	equal(t, f.readListener(listener).DefaultActions[0].JwtValidationConfig, jwt("aud").JwtValidationConfig)
	f.refused(try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, Protocol: "HTTP"}), "InvalidLoadBalancerAction: jwt-validation")
}

func TestListenerAttributesFollowTheProtocol(t *testing.T) {
	f := newFixture(t)
	const server, version = "routing.http.response.server.enabled", "routing.http.request.x_amzn_tls_version.header_name"
	listener := f.httpsListener(fixed(""))
	has := func(want map[string]string) {
		t.Helper()
		hasAttributes(t, must(f, f.DescribeListenerAttributes, &elb.DescribeListenerAttributesInput{ListenerArn: listener}).Attributes, want)
	}
	has(map[string]string{server: "true", version: "", "tcp.idle_timeout.seconds": "absent"})
	must(f, f.ModifyListenerAttributes, &elb.ModifyListenerAttributesInput{ListenerArn: listener, Attributes: []types.ListenerAttribute{{Key: new(server), Value: new("false")}}})
	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, Protocol: "HTTP"})
	has(map[string]string{server: "false", version: "absent"})
}

func TestSSLPolicies(t *testing.T) {
	f := newFixture(t)
	policy := must(f, f.DescribeSSLPolicies, &elb.DescribeSSLPoliciesInput{Names: []string{"ELBSecurityPolicy-TLS13-1-2-Res-2021-06"}}).SslPolicies[0]
	equal(t, policy.SslProtocols, []string{"TLSv1.2", "TLSv1.3"})
	equal(t, policy.Ciphers[6:], []types.Cipher{{Name: new("ECDHE-RSA-AES256-GCM-SHA384"), Priority: aws.Int32(7)}})
	f.refused(try(f.DescribeSSLPolicies, &elb.DescribeSSLPoliciesInput{Names: []string{"2016-08"}}), "SSLPolicyNotFound")

	var paged []types.SslPolicy
	for in := (&elb.DescribeSSLPoliciesInput{PageSize: aws.Int32(7)}); paged == nil || in.Marker != nil; {
		out := must(f, f.DescribeSSLPolicies, in)
		paged, in.Marker = append(paged, out.SslPolicies...), out.NextMarker
	}
	equal(t, paged, sslPolicies)
}
