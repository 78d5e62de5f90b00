package emulator

import (
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func TestActionsAsRead(t *testing.T) {
	f := newFixture(t)
	groups := []*string{f.group("HTTP"), f.group("HTTP")}
	listener := f.listener(fixed(""))
	asRead := func(a types.Action, arn *string) types.Action {
		a.TargetGroupArn, a.ForwardConfig.TargetGroupStickinessConfig = arn, &types.TargetGroupStickinessConfig{Enabled: new(false)}
		return a
	}
	sticky := weighted(groups, 0, 999)
	sticky.ForwardConfig.TargetGroupStickinessConfig = &types.TargetGroupStickinessConfig{Enabled: new(true), DurationSeconds: aws.Int32(60)}
	for _, c := range []struct{ sent, read types.Action }{
		{forward(groups[0]), asRead(weighted(groups, 1), groups[0])},
		{weighted(groups, 7), asRead(weighted(groups, 7), groups[0])},
		{weighted(groups, 90, 10), asRead(weighted(groups, 90, 10), nil)},
		{sticky, sticky},
		{redirecting(types.RedirectActionConfig{Protocol: new("HTTPS")}), redirecting(types.RedirectActionConfig{
			Protocol: new("HTTPS"), Host: new("#{host}"), Port: new("#{port}"), Path: new("/#{path}"), Query: new("#{query}"),
		})},
	} {
		must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: []types.Action{c.sent}})
		equal(t, f.readListener(listener).DefaultActions, []types.Action{c.read})
	}
}

func TestListenerRefusals(t *testing.T) {
	f := newFixture(t)
	type input = elb.CreateListenerInput
	alb, nlb, tcp := f.balancer("application"), f.balancer("network"), f.group("TCP")
	var groups []*string
	for range 6 {
		groups = append(groups, f.group("HTTP"))
	}
	with := func(list ...types.Action) func(*input) { return func(in *input) { in.DefaultActions = list } }
	unweighted, mixed, disagreeing := weighted(groups, 1, 1), fixed(""), weighted(groups, 1)
	unweighted.ForwardConfig.TargetGroups[1].Weight, mixed.TargetGroupArn, disagreeing.TargetGroupArn = nil, groups[0], groups[1]
	refusals[input]{
		{"ValidationError: Port", func(in *input) { in.Port = aws.Int32(65536) }},
		{"UnsupportedProtocol", func(in *input) { in.Protocol = "TLS" }},
		{"ValidationError: certificate must", func(in *input) { in.Certificates = nil }},
		{"ValidationError: certificate cannot", func(in *input) { in.Protocol = "HTTP" }},
		{"CertificateNotFound", func(in *input) { in.Certificates[0].CertificateArn = new(f.Certificates[0] + "0") }},
		{"TooManyCertificates", func(in *input) { in.Certificates = slices.Repeat(in.Certificates, 2) }},
		{"SSLPolicyNotFound", func(in *input) { in.SslPolicy = new("2016-08") }},
		{"ValidationError: ALPN", func(in *input) { in.AlpnPolicy = []string{"None"} }},
		{"ALPNPolicyNotFound", func(in *input) { in.LoadBalancerArn, in.Protocol, in.AlpnPolicy = nlb, "TLS", []string{"h2"} }},
		{"ValidationError: trust store must", func(in *input) { in.MutualAuthentication = &types.MutualAuthenticationAttributes{Mode: new("verify")} }},
		{"InvalidLoadBalancerAction: TLS", func(in *input) { in.LoadBalancerArn, in.Protocol = nlb, "TLS" }},
		{"ValidationError: Weight '1000'", with(weighted(groups, 1000, 1))},
		{"ValidationError: weight must", with(unweighted)},
		{"ValidationError: 5 target groups", with(weighted(groups, 1, 1, 1, 1, 1, 1))},
		{"ValidationError: more than once", with(weighted([]*string{groups[0], groups[0]}, 1, 1))},
		{"ValidationError: no other", with(mixed)},
		{"ValidationError: same target group", with(disagreeing)},
		{"ValidationError: order", with(oidc(new("s"), false), fixed(""))},
		{"TargetGroupNotFound", with(forward(new(*tcp + "0")))},
		{"IncompatibleProtocols", with(forward(tcp))},
		{"InvalidLoadBalancerAction: loop", with(redirecting(types.RedirectActionConfig{Port: new("443")}))},
		{"InvalidLoadBalancerAction: HTTPS to HTTP", with(redirecting(types.RedirectActionConfig{Protocol: new("HTTP")}))},
		{"InvalidLoadBalancerAction: must end", with(ordered(fixed(""), fixed(""))...)},
		{"InvalidLoadBalancerAction: must end", with(ordered(fixed(""), oidc(new("s"), false))...)},
		{"InvalidLoadBalancerAction: secret", with(ordered(oidc(nil, true), fixed(""))...)},
		{"ValidationError: user pool ARN", with(ordered(cognito("pool"), fixed(""))...)},
		{"InvalidLoadBalancerAction: must end", with(cognito(f.UserPool))},
		{"InvalidLoadBalancerAction: must end", with(ordered(cognito(f.UserPool), jwt("aud"), fixed(""))...)},
		{"ValidationError: always validated", with(ordered(jwt("exp"), fixed(""))...)},
	}.check(f, func() *input { return f.secure(listenerInput(alb, 443, fixed("")), "HTTPS") }, func(in *input) error { return try(f.CreateListener, in) })
	equal(t, len(must(f, f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{LoadBalancerArn: alb}).TargetGroups), 0)
}

func TestListenerPortsAreUnique(t *testing.T) {
	f := newFixture(t)
	balancer, group := f.balancer("application"), f.group("HTTP")
	first := must(f, f.CreateListener, listenerInput(balancer, 80, forward(group))).Listeners
	equal(t, must(f, f.CreateListener, listenerInput(balancer, 80, forward(group))).Listeners, first)
	f.refused(try(f.CreateListener, listenerInput(balancer, 80, fixed(""))), "DuplicateListener")
	second := must(f, f.CreateListener, listenerInput(balancer, 81, fixed(""))).Listeners[0]
	f.refused(try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: second.ListenerArn, Port: aws.Int32(80)}), "DuplicateListener")
	equal(t, f.readListener(second.ListenerArn), second)
}

func TestModifyListenerKeepsWhatIsOmitted(t *testing.T) {
	f := newFixture(t)
	want := must(f, f.CreateListener, f.secure(listenerInput(f.balancer("application"), 443, fixed("")), "HTTPS")).Listeners[0]
	equal(t, []string{*want.SslPolicy, *want.MutualAuthentication.Mode}, []string{"ELBSecurityPolicy-2016-08", "off"})
	modify := func(in elb.ModifyListenerInput) {
		t.Helper()
		in.ListenerArn = want.ListenerArn
		must(f, f.ModifyListener, &in)
		equal(t, f.readListener(want.ListenerArn), want)
	}
	want.SslPolicy = new("ELBSecurityPolicy-TLS13-1-2-2021-06")
	modify(elb.ModifyListenerInput{SslPolicy: want.SslPolicy})
	want.MutualAuthentication.Mode = new("passthrough")
	modify(elb.ModifyListenerInput{MutualAuthentication: want.MutualAuthentication})
	want.Certificates[0].CertificateArn = &f.Certificates[1]
	modify(elb.ModifyListenerInput{Certificates: want.Certificates})
	want.Port = aws.Int32(8443)
	modify(elb.ModifyListenerInput{Port: want.Port})
	want.Protocol, want.Certificates, want.SslPolicy, want.MutualAuthentication = "HTTP", nil, nil, nil
	modify(elb.ModifyListenerInput{Protocol: "HTTP"})

	in := f.secure(listenerInput(f.balancer("network"), 443, forward(f.group("TCP"))), "TLS")
	in.AlpnPolicy = []string{"HTTP2Only"}
	want = must(f, f.CreateListener, in).Listeners[0]
	want.AlpnPolicy = []string{"None"}
	modify(elb.ModifyListenerInput{AlpnPolicy: want.AlpnPolicy})
	want.Protocol, want.Certificates, want.SslPolicy, want.AlpnPolicy = "TCP", nil, nil, nil
	modify(elb.ModifyListenerInput{Protocol: "TCP"})
}

func TestClientSecretIsNeverReturned(t *testing.T) {
	f := newFixture(t)
	in := f.secure(listenerInput(f.balancer("application"), 443, ordered(oidc(new("hush"), false), fixed(""))...), "HTTPS")
	created := must(f, f.CreateListener, in).Listeners[0]
	want := oidc(nil, false).AuthenticateOidcConfig
	want.UseExistingClientSecret, want.OnUnauthenticatedRequest, want.Scope = nil, "authenticate", new("openid")
	want.SessionCookieName, want.SessionTimeout = new("AWSELBAuthSessionCookie"), aws.Int64(604800)
	equal(t, created.DefaultActions[0].AuthenticateOidcConfig, want)

	arn := created.ListenerArn
	f.refused(try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: arn, DefaultActions: created.DefaultActions}), "InvalidLoadBalancerAction: secret")
	f.refused(try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: arn, Protocol: "HTTP"}), "InvalidLoadBalancerAction: HTTP listeners")
	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: arn, DefaultActions: ordered(oidc(nil, true), fixed(""))})
	equal(t, f.readListener(arn), created)
}
