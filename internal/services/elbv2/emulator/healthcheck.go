package emulator

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const trafficPort = "traffic-port"

// healthCheckRule is what follows for a health check from the type of load balancer that a group is for.
type healthCheckRule struct {
	protocol types.ProtocolEnum
	port     string
	interval int32
	// timeout is the default for a TCP or HTTPS check, and httpTimeout for an HTTP one.
	timeout, httpTimeout int32
	// timeoutMayEqualInterval is false where the timeout must be shorter.
	timeoutMayEqualInterval bool
	matcher                 string
	highestCode             int
}

var healthCheckDefaults = map[types.LoadBalancerTypeEnum]healthCheckRule{
	application: {protocol: "HTTP", port: trafficPort, interval: 30, timeout: 5, httpTimeout: 5, matcher: "200", highestCode: 499},
	network:     {protocol: "TCP", port: trafficPort, interval: 30, timeout: 10, httpTimeout: 6, timeoutMayEqualInterval: true, matcher: "200-399", highestCode: 599},
	gateway:     {protocol: "TCP", port: "80", interval: 10, timeout: 5, httpTimeout: 5, timeoutMayEqualInterval: true, matcher: "200-399", highestCode: 399},
}

// withDefaultHealthCheck leaves the path and the matcher to withHealthCheck, since they come and
// go when the health check's protocol changes.
func withDefaultHealthCheck(g types.TargetGroup, asked types.ProtocolEnum) types.TargetGroup {
	g.HealthyThresholdCount, g.UnhealthyThresholdCount = aws.Int32(5), aws.Int32(2)
	if g.TargetType == types.TargetTypeEnumLambda {
		g.HealthCheckEnabled, g.HealthCheckIntervalSeconds, g.HealthCheckTimeoutSeconds = new(false), aws.Int32(35), aws.Int32(30)
		return g
	}
	rule := healthCheckDefaults[balancerTypeOf(&g)]
	if g.TargetType == types.TargetTypeEnumAlb {
		rule.protocol = types.ProtocolEnumHttp
	}
	g.HealthCheckEnabled, g.HealthCheckIntervalSeconds, g.HealthCheckPort = new(true), &rule.interval, &rule.port
	g.HealthCheckProtocol, g.HealthCheckTimeoutSeconds = cmp.Or(asked, rule.protocol), &rule.timeout
	if g.HealthCheckProtocol == types.ProtocolEnumHttp {
		g.HealthCheckTimeoutSeconds = &rule.httpTimeout
	}
	return g
}

// withHealthCheck returns g with the settings that in gives, and keeps those that it omits.
func withHealthCheck(g types.TargetGroup, in *elb.ModifyTargetGroupInput) (types.TargetGroup, error) {
	g.HealthCheckEnabled = cmp.Or(in.HealthCheckEnabled, g.HealthCheckEnabled)
	g.HealthCheckIntervalSeconds = cmp.Or(in.HealthCheckIntervalSeconds, g.HealthCheckIntervalSeconds)
	g.HealthCheckPort = cmp.Or(in.HealthCheckPort, g.HealthCheckPort)
	g.HealthCheckProtocol = cmp.Or(in.HealthCheckProtocol, g.HealthCheckProtocol)
	g.HealthCheckTimeoutSeconds = cmp.Or(in.HealthCheckTimeoutSeconds, g.HealthCheckTimeoutSeconds)
	g.HealthyThresholdCount = cmp.Or(in.HealthyThresholdCount, g.HealthyThresholdCount)
	g.UnhealthyThresholdCount = cmp.Or(in.UnhealthyThresholdCount, g.UnhealthyThresholdCount)
	if g.HealthCheckProtocol == types.ProtocolEnumTcp {
		g.HealthCheckPath, g.Matcher = nil, nil
		return g, cmp.Or(
			checkHealthCheck(&g),
			refuseIf(in.HealthCheckPath != nil || in.Matcher != nil, "Health check paths and matchers are not supported for TCP health checks"),
		)
	}

	path, matcher := "/", types.Matcher{HttpCode: new(healthCheckDefaults[balancerTypeOf(&g)].matcher)}
	if isGRPC(&g) {
		path, matcher = "/AWS.ALB/healthcheck", types.Matcher{GrpcCode: new("12")}
	}
	g.HealthCheckPath = cmp.Or(in.HealthCheckPath, g.HealthCheckPath, &path)
	g.Matcher = cmp.Or(in.Matcher, g.Matcher, &matcher)
	return g, cmp.Or(
		checkHealthCheck(&g),
		sized("HealthCheckPath", g.HealthCheckPath, 1, 1024),
		refuseIf(!strings.HasPrefix(*g.HealthCheckPath, "/") || strings.Contains(*g.HealthCheckPath, " "),
			"Health check path '%s' must begin with a '/' character and cannot contain spaces", *g.HealthCheckPath),
		checkMatcher(&g),
	)
}

func isGRPC(g *types.TargetGroup) bool { return aws.ToString(g.ProtocolVersion) == "GRPC" }

func checkHealthCheck(g *types.TargetGroup) error {
	interval, timeout := *g.HealthCheckIntervalSeconds, *g.HealthCheckTimeoutSeconds
	mayEqual := healthCheckDefaults[balancerTypeOf(g)].timeoutMayEqualInterval
	if err := cmp.Or(
		between("HealthCheckIntervalSeconds", g.HealthCheckIntervalSeconds, 5, 300),
		between("HealthCheckTimeoutSeconds", g.HealthCheckTimeoutSeconds, 2, 120),
		between("HealthyThresholdCount", g.HealthyThresholdCount, 2, 10),
		between("UnhealthyThresholdCount", g.UnhealthyThresholdCount, 2, 10),
		refuseIf(interval <= timeout && !mayEqual, "Health check interval must be greater than the timeout"),
		refuseIf(interval < timeout, "Health check interval must be greater than or equal to the timeout"),
	); err != nil {
		return err
	}
	if g.TargetType == types.TargetTypeEnumLambda {
		return refuseIf(g.HealthCheckPort != nil || g.HealthCheckProtocol != "",
			"A health check port or protocol cannot be specified for target groups with target type 'lambda'")
	}
	port, protocol := *g.HealthCheckPort, g.HealthCheckProtocol
	return cmp.Or(
		refuseIf(!*g.HealthCheckEnabled, "Health check enabled must be true for target groups with target type '%s'", g.TargetType),
		refuseIf(port != trafficPort && !isNumber(port, 1, math.MaxUint16), "Health check port '%s' must be a port number or '%s'", port, trafficPort),
		oneOf("HealthCheckProtocol", protocol, types.ProtocolEnumHttp, types.ProtocolEnumHttps, types.ProtocolEnumTcp),
		refuseIf(isHTTP(g.Protocol) && !isHTTP(protocol), "The health check protocol '%s' is not supported for the protocol '%s'", protocol, g.Protocol),
		refuseIf(g.TargetType == types.TargetTypeEnumAlb && !isHTTP(protocol), "The health check protocol '%s' is not supported for the target type 'alb'", protocol),
	)
}

func checkMatcher(g *types.TargetGroup) error {
	name, codes, other := "HttpCode", g.Matcher.HttpCode, g.Matcher.GrpcCode
	low, high := 200, healthCheckDefaults[balancerTypeOf(g)].highestCode
	if isGRPC(g) {
		name, codes, other, low, high = "GrpcCode", other, codes, 0, 99
	}
	if codes == nil || other != nil {
		return invalid("The matcher of this target group must have %s and nothing else", name)
	}
	for span := range strings.SplitSeq(*codes, ",") {
		floor := low
		for _, code := range strings.SplitN(span, "-", 2) {
			n, err := strconv.Atoi(code)
			if err != nil || n < floor || n > high {
				return invalid("Health check matcher %s '%s' must be within '%d-%d' inclusive", name, *codes, low, high)
			}
			floor = n
		}
	}
	return nil
}
