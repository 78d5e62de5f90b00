package emulator

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func post(e *Emulator, form string) *httptest.ResponseRecorder {
	r, reply := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(form)), httptest.NewRecorder()
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	e.ServeHTTP(reply, r)
	return reply
}

func TestCallerIdentity(t *testing.T) {
	out, err := sts.NewFromConfig(newFixture(t).config).GetCallerIdentity(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, *out.Account, "123456789012")
}

func TestNetwork(t *testing.T) {
	f := newFixture(t)
	equal(t, []int{len(f.Subnets), len(f.SecurityGroups), len(f.Addresses), len(f.Certificates)}, []int{3, 2, 16, 2})
	group := f.group("HTTP")
	f.listener(forward(group))
	f.register(group, f.Addresses...)
	var want []string
	for _, address := range f.Addresses {
		want = append(want, address+":80 healthy")
	}
	f.states(group, want...)
}

func TestWhatIsNotUnderstoodIsNamed(t *testing.T) {
	for form, want := range map[string]string{
		"Version=2015-12-01&Action=ModifyIpPools":                 "not implement the operation ModifyIpPools",
		"Version=2012-06-01&Action=DescribeLoadBalancers":         "2012-06-01",
		"Version=2015-12-01&Action=DescribeTargetGroups&Colour=1": "not implement the parameter Colour",
		"Version=2015-12-01":                                      "MissingAction",
		"%":                                                       "MalformedQueryString",
	} {
		if reply := post(New("eu-west-1"), form); reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), want) {
			t.Errorf("%s: got %d %s, want 400 with %q", form, reply.Code, reply.Body, want)
		}
	}
}

// The SDK checks required members itself, but other clients need not. Whichever parameter of a
// valid call is missing or empty, the answer is a reply and not a panic.
func TestIncompleteCalls(t *testing.T) {
	const tags = "&Tags.member.1.Key=k&Tags.member.1.Value=v"
	const oneTarget = "&TargetGroupArn=$group&Targets.member.1.Id=10.0.0.10&Targets.member.1.Port=1"
	members := func(prefix string, names ...string) string { return "&" + prefix + strings.Join(names, "&"+prefix) }
	calls := []string{
		"CreateLoadBalancer&Name=a&Type=network&SubnetMappings.member.1.SubnetId=" + subnets[0].id + tags,
		"CreateTargetGroup&Name=a&Protocol=HTTP&Port=1&ProtocolVersion=GRPC&Matcher.GrpcCode=0&HealthCheckPort=1&VpcId=" + vpcID,
		"CreateListener&LoadBalancerArn=$balancer&Port=1&Protocol=HTTPS&Certificates.member.1.CertificateArn=$certificate&MutualAuthentication.Mode=off" +
			members("DefaultActions.member.1.", "Type=authenticate-oidc", "Order=1") +
			members("DefaultActions.member.1.AuthenticateOidcConfig.", "ClientId=a", "ClientSecret=a", "Issuer=https://a",
				"AuthorizationEndpoint=https://a", "TokenEndpoint=https://a", "UserInfoEndpoint=https://a") +
			members("DefaultActions.member.2.", "Type=redirect", "Order=2", "RedirectConfig.StatusCode=HTTP_301", "RedirectConfig.Port=2"),
		"ModifyListener&ListenerArn=$listener" + members("DefaultActions.member.1.", "Type=fixed-response", "FixedResponseConfig.StatusCode=200", "FixedResponseConfig.MessageBody=a"),
		"CreateRule&ListenerArn=$listener&Priority=2" +
			members("Actions.member.1.", "Type=forward", "ForwardConfig.TargetGroups.member.1.TargetGroupArn=$group", "ForwardConfig.TargetGroups.member.1.Weight=1") +
			members("Conditions.member.1.", "Field=query-string", "QueryStringConfig.Values.member.1.Key=a", "QueryStringConfig.Values.member.1.Value=a") +
			members("Conditions.member.2.", "Field=http-header", "HttpHeaderConfig.HttpHeaderName=a", "HttpHeaderConfig.Values.member.1=a") +
			members("Transforms.member.1.", "Type=url-rewrite", "UrlRewriteConfig.Rewrites.member.1.Regex=a", "UrlRewriteConfig.Rewrites.member.1.Replace=b"),
		"CreateLoadBalancer&Name=b&Type=network&IpAddressType=dualstack&EnablePrefixForIpv6SourceNat=on" + members("SubnetMappings.member.1.",
			"SubnetId="+subnets[0].id, "AllocationId=eipalloc-0a1b2c3d", "IPv6Address=2001:db8::1", "SourceNatIpv6Prefix=auto_assigned"),
		"CreateListener&LoadBalancerArn=$balancer&Port=2&Protocol=HTTPS&Certificates.member.1.CertificateArn=$certificate" +
			members("MutualAuthentication.", "Mode=verify", "TrustStoreArn=$trustStore") +
			members("DefaultActions.member.1.", "Type=jwt-validation", "Order=1", "JwtValidationConfig.Issuer=a", "JwtValidationConfig.JwksEndpoint=https://a") +
			members("DefaultActions.member.1.JwtValidationConfig.AdditionalClaims.member.1.", "Name=a", "Format=single-string", "Values.member.1=a") +
			members("DefaultActions.member.2.", "Type=forward", "Order=2", "TargetGroupArn=$group"),
		"CreateTrustStore&Name=a&CaCertificatesBundleS3Bucket=a&CaCertificatesBundleS3Key=a",
		"SetRulePriorities" + members("RulePriorities.member.1.", "RuleArn=$rule", "Priority=2"),
		"ModifyLoadBalancerAttributes&LoadBalancerArn=$balancer" + members("Attributes.member.1.", "Key=routing.http2.enabled", "Value=false"),
		"AddTags&ResourceArns.member.1=$rule" + tags,
		"RegisterTargets" + oneTarget, "DeregisterTargets" + oneTarget, "DescribeTargetHealth" + oneTarget,
	}
	for _, call := range calls {
		f := newFixture(t)
		listener := f.listener(fixed(""))
		parts := strings.Split(strings.NewReplacer(
			"$balancer", *f.readListener(listener).LoadBalancerArn, "$listener", *listener, "$group", *f.group("HTTP"),
			"$rule", *f.rule(listener, 1, fixed(""), onPath("/")), "$certificate", f.Certificates[0], "$trustStore", f.TrustStores[0],
		).Replace(call), "&")
		send := func(parts ...[]string) *httptest.ResponseRecorder {
			return post(f.emulator, "Version=2015-12-01&Action="+strings.Join(slices.Concat(parts...), "&"))
		}
		if reply := send(parts); reply.Code != http.StatusOK {
			t.Errorf("%s in full: %s", parts[0], reply.Body)
		}
		for i := 1; i < len(parts); i++ {
			name, _, _ := strings.Cut(parts[i], "=")
			send(parts[:i], parts[i+1:])
			send(parts[:i], []string{name + "="}, parts[i+1:])
		}
	}
	for action := range new(Emulator).operationTable()[elbVersion] {
		reply := post(New("eu-west-1"), "Version=2015-12-01&Action="+action)
		listing := slices.Contains([]string{"DescribeLoadBalancers", "DescribeTargetGroups", "DescribeTrustStores", "DescribeSSLPolicies", "DescribeAccountLimits"}, action)
		if strings.Contains(reply.Body.String(), "ValidationError") == listing {
			t.Errorf("%s with no parameters: %s", action, reply.Body)
		}
	}
}
