package emulator

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func healthCheck(g types.TargetGroup) string {
	var matcher types.Matcher
	if g.Matcher != nil {
		matcher = *g.Matcher
	}
	return strings.Join(strings.Fields(fmt.Sprintln(
		*g.HealthCheckEnabled, *g.HealthCheckIntervalSeconds, *g.HealthCheckTimeoutSeconds, *g.HealthyThresholdCount, *g.UnhealthyThresholdCount,
		g.HealthCheckProtocol, aws.ToString(g.HealthCheckPort), aws.ToString(g.HealthCheckPath),
		aws.ToString(matcher.HttpCode), aws.ToString(matcher.GrpcCode), aws.ToString(g.ProtocolVersion),
	)), " ")
}

func TestHealthCheckDefaults(t *testing.T) {
	f := newFixture(t)
	grpc, overHTTP := f.groupInput("HTTP"), f.groupInput("TCP")
	grpc.ProtocolVersion, overHTTP.HealthCheckProtocol = new("GRPC"), "HTTP"
	geneve, alb, tight := f.groupInput("GENEVE"), f.groupInput("TCP"), f.groupInput("TCP")
	geneve.Port, tight.HealthCheckIntervalSeconds = aws.Int32(6081), aws.Int32(10)
	alb.TargetType, alb.HealthCheckPath = "alb", new("/alb")
	for want, in := range map[string]*elb.CreateTargetGroupInput{
		"true 30 5 5 2 HTTP traffic-port / 200 HTTP1":                  f.groupInput("HTTP"),
		"true 30 5 5 2 HTTP traffic-port /AWS.ALB/healthcheck 12 GRPC": grpc,
		"true 30 10 5 2 TCP traffic-port":                              f.groupInput("TCP"),
		"true 30 6 5 2 HTTP traffic-port / 200-399":                    overHTTP,
		"true 10 5 5 2 TCP 80":                                         geneve,
		"true 30 6 5 2 HTTP traffic-port /alb 200-399":                 alb,
		"true 10 10 5 2 TCP traffic-port":                              tight,
		"false 35 30 5 2 / 200":                                        {Name: f.name(), TargetType: "lambda"},
	} {
		must(f, f.CreateTargetGroup, in)
		equal(t, healthCheck(must(f, f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{Names: []string{*in.Name}}).TargetGroups[0]), want)
	}
}

func TestGroupRefusals(t *testing.T) {
	f := newFixture(t)
	type input = elb.CreateTargetGroupInput
	refusals[input]{
		{"ValidationError: name", func(in *input) { in.Name = new("-a") }},
		{"ValidationError: vpc-1", func(in *input) { in.VpcId = new("vpc-1") }},
		{"ValidationError: port", func(in *input) { in.Port = nil }},
		{"ValidationError: lambda", func(in *input) { in.TargetType = "lambda" }},
		{"ValidationError: greater than the timeout", func(in *input) { in.HealthCheckTimeoutSeconds = aws.Int32(30) }},
		{"ValidationError: HealthyThresholdCount", func(in *input) { in.HealthyThresholdCount = aws.Int32(11) }},
		{"ValidationError: must be true", func(in *input) { in.HealthCheckEnabled = new(false) }},
		{"ValidationError: 'TCP'", func(in *input) { in.HealthCheckProtocol = "TCP" }},
		{"ValidationError: TCP health checks", func(in *input) { in.Protocol, in.HealthCheckPath = "TCP", new("/") }},
		{"ValidationError: must begin", func(in *input) { in.HealthCheckPath = new("health") }},
		{"ValidationError: port 'any'", func(in *input) { in.HealthCheckPort = new("any") }},
		{"ValidationError: 200-499", func(in *input) { in.Matcher = &types.Matcher{HttpCode: new("200,500")} }},
		{"ValidationError: 200-499", func(in *input) { in.Matcher = &types.Matcher{HttpCode: new("299-200")} }},
		{"ValidationError: HttpCode", func(in *input) { in.Matcher = &types.Matcher{GrpcCode: new("0")} }},
		{"ValidationError: or equal to the timeout", func(in *input) { in.Protocol, in.HealthCheckIntervalSeconds = "TCP", aws.Int32(9) }},
		{"ValidationError: 6081", func(in *input) { in.Protocol = "GENEVE" }},
		{"ValidationError: must be TCP", func(in *input) { in.TargetType = "alb" }},
		{"ValidationError: type 'alb'", func(in *input) { in.TargetType, in.Protocol, in.HealthCheckProtocol = "alb", "TCP", "TCP" }},
		{"ValidationError: 'ipv6'", func(in *input) { in.TargetType, in.Protocol, in.IpAddressType = "alb", "TCP", "ipv6" }},
		{"NotImplemented: TargetControlPort", func(in *input) { in.TargetControlPort = aws.Int32(1) }},
	}.check(f, func() *input { return f.groupInput("HTTP") }, func(in *input) error { return try(f.CreateTargetGroup, in) })
}

func TestGroupCreateAndModify(t *testing.T) {
	f := newFixture(t)
	in := f.groupInput("HTTP")
	arn := must(f, f.CreateTargetGroup, in).TargetGroups[0].TargetGroupArn
	equal(t, must(f, f.CreateTargetGroup, in).TargetGroups[0].TargetGroupArn, arn)

	must(f, f.ModifyTargetGroup, &elb.ModifyTargetGroupInput{TargetGroupArn: arn, HealthCheckPath: new("/up")})
	must(f, f.ModifyTargetGroup, &elb.ModifyTargetGroupInput{TargetGroupArn: arn, Matcher: &types.Matcher{HttpCode: new("200,300-399")}})
	f.refused(try(f.ModifyTargetGroup, &elb.ModifyTargetGroupInput{TargetGroupArn: arn, HealthCheckIntervalSeconds: aws.Int32(5)}), "ValidationError")
	equal(t, healthCheck(must(f, f.DescribeTargetGroups, nil).TargetGroups[0]), "true 30 5 5 2 HTTP traffic-port /up 200,300-399 HTTP1")
	f.refused(try(f.CreateTargetGroup, in), "DuplicateTargetGroupName")
}

func TestGroupBelongsToOneBalancer(t *testing.T) {
	f := newFixture(t)
	group, other := f.group("HTTP"), f.balancer("application")
	listener := f.listener(forward(group))
	rule := f.rule(listener, 1, forward(group), onPath("/"))
	owner := f.readListener(listener).LoadBalancerArn
	equal(t, must(f, f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{LoadBalancerArn: owner}).TargetGroups[0].LoadBalancerArns, []string{*owner})

	must(f, f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listener, DefaultActions: ordered(fixed(""))})
	f.refused(try(f.CreateListener, listenerInput(other, 80, forward(group))), "TargetGroupAssociationLimit")
	must(f, f.DeleteRule, &elb.DeleteRuleInput{RuleArn: rule})
	must(f, f.CreateListener, listenerInput(other, 80, forward(group)))
}

func TestTargetLifeCycle(t *testing.T) {
	f := newFixture(t)
	const a, inThirdZone = "10.0.0.10", "10.0.32.10"
	group := f.group("HTTP")
	f.register(group, a, a, inThirdZone)
	must(f, f.RegisterTargets, &elb.RegisterTargetsInput{TargetGroupArn: group, Targets: []types.TargetDescription{{Id: new(a), Port: aws.Int32(81)}}})
	f.states(group, a+":80 unused", inThirdZone+":80 unused", a+":81 unused")
	f.listener(forward(group))
	f.states(group, a+":80 healthy", inThirdZone+":80 unused", a+":81 healthy")

	f.deregister(group, a, inThirdZone, "10.0.0.99")
	f.elapsed.Add(int64(299 * time.Second))
	f.states(group, a+":80 draining", inThirdZone+":80 draining", a+":81 healthy")
	f.deregister(group, inThirdZone) // again, which must not restart the delay
	f.register(group, a)
	f.elapsed.Add(int64(time.Second))
	f.states(group, a+":80 healthy", a+":81 healthy")

	asked := must(f, f.DescribeTargetHealth, &elb.DescribeTargetHealthInput{TargetGroupArn: group, Targets: targets(a, inThirdZone)})
	equal(t, *asked.TargetHealthDescriptions[0].Target.AvailabilityZone, "eu-west-1a")
	equal(t, asked.TargetHealthDescriptions[1].TargetHealth.Reason, "Target.NotRegistered")
}

func TestTargetRefusals(t *testing.T) {
	f := newFixture(t)
	group, byInstance := f.group("HTTP"), f.groupInput("HTTP")
	for address, want := range map[string]string{
		"i-0123":      "ValidationError: not a valid IPv4",
		"203.0.113.1": "ValidationError: RFC 1918",
		"192.168.0.1": "ValidationError: Zone is required",
	} {
		f.refused(try(f.RegisterTargets, &elb.RegisterTargetsInput{TargetGroupArn: group, Targets: targets(f.Addresses[0], address)}), want)
	}
	f.states(group)
	byInstance.TargetType = ""
	group = must(f, f.CreateTargetGroup, byInstance).TargetGroups[0].TargetGroupArn
	f.refused(try(f.RegisterTargets, &elb.RegisterTargetsInput{TargetGroupArn: group, Targets: targets("i-0123")}), "InvalidTarget")
}
