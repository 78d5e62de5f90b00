package mototest

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/google/go-cmp/cmp"
)

// BystanderName is the name of both the bystanders' load balancer and their target group.
const BystanderName = "bystander"

// Bystanders are somebody else's resources, with no tags, in the default VPC.
type Bystanders struct {
	// LoadBalancer, Listener and TargetGroup are ARNs.
	LoadBalancer, Listener, TargetGroup string

	server *Server
	before []string
}

// Bystanders creates them. Call it once for a Server.
func (s *Server) Bystanders(t testing.TB) *Bystanders {
	t.Helper()
	vpc, subnets := s.DefaultSubnets(t)
	client := elb.NewFromConfig(s.Config())
	balancer, err := client.CreateLoadBalancer(t.Context(), &elb.CreateLoadBalancerInput{Name: new(BystanderName), Subnets: subnets[:2]})
	must(t, err)
	group, err := client.CreateTargetGroup(t.Context(), &elb.CreateTargetGroupInput{
		Name: new(BystanderName), VpcId: &vpc, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), TargetType: types.TargetTypeEnumIp,
	})
	must(t, err)
	b := &Bystanders{LoadBalancer: *balancer.LoadBalancers[0].LoadBalancerArn, TargetGroup: *group.TargetGroups[0].TargetGroupArn, server: s}
	listener, err := client.CreateListener(t.Context(), &elb.CreateListenerInput{
		LoadBalancerArn: &b.LoadBalancer, Protocol: types.ProtocolEnumHttp, Port: new(int32(80)),
		DefaultActions: []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: &b.TargetGroup}},
	})
	must(t, err)
	b.Listener = *listener.Listeners[0].ListenerArn
	b.before = b.describe(t)
	return b
}

// Inventory returns what the bystanders add to the Server's.
func (b *Bystanders) Inventory() []string { return []string{b.LoadBalancer, b.TargetGroup} }

// AssertUnchanged fails the test if anything that ELBv2 can say about the bystanders has changed.
func (b *Bystanders) AssertUnchanged(t testing.TB) {
	t.Helper()
	if diff := cmp.Diff(b.before, b.describe(t)); diff != "" {
		t.Errorf("the bystanders changed (-before +after):\n%s", diff)
	}
}

var requestID = regexp.MustCompile(`(?i)<RequestId>[^<]*</RequestId>`)

func (b *Bystanders) describe(t testing.TB) []string {
	t.Helper()
	var lines []string
	for _, read := range []struct{ action, parameter, arn string }{
		{"DescribeLoadBalancers", "LoadBalancerArns.member.1", b.LoadBalancer},
		{"DescribeLoadBalancerAttributes", "LoadBalancerArn", b.LoadBalancer},
		{"DescribeListeners", "LoadBalancerArn", b.LoadBalancer},
		{"DescribeListenerAttributes", "ListenerArn", b.Listener},
		{"DescribeListenerCertificates", "ListenerArn", b.Listener},
		{"DescribeRules", "ListenerArn", b.Listener},
		{"DescribeTargetGroups", "TargetGroupArns.member.1", b.TargetGroup},
		{"DescribeTargetGroupAttributes", "TargetGroupArn", b.TargetGroup},
		{"DescribeTargetHealth", "TargetGroupArn", b.TargetGroup},
		{"DescribeTags", "ResourceArns.member.1", b.LoadBalancer},
		{"DescribeTags", "ResourceArns.member.1", b.Listener},
		{"DescribeTags", "ResourceArns.member.1", b.TargetGroup},
	} {
		form := url.Values{"Action": {read.action}, "Version": {"2015-12-01"}, read.parameter: {read.arn}}
		got, err := b.server.moto.direct(call{service: "elasticloadbalancing", body: form.Encode()})
		must(t, err)
		lines = append(lines, strings.Split(requestID.ReplaceAllString(string(got.Body), ""), "><")...)
	}
	return lines
}
