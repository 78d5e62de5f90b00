package emulator

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// attributes holds every key that a resource supports, and no other.
type attributes map[string]attribute

type attribute struct {
	value   string
	accepts func(string) bool
}

// pair is any of the SDK's attribute types. They convert to one another.
type pair interface {
	types.LoadBalancerAttribute | types.TargetGroupAttribute | types.ListenerAttribute
}

func listAttributes[P pair](a attributes) []P {
	list := make([]P, 0, len(a))
	for _, key := range slices.Sorted(maps.Keys(a)) {
		list = append(list, P(types.LoadBalancerAttribute{Key: &key, Value: new(a[key].value)}))
	}
	return list
}

// withAttributes returns a copy of old with changes merged in.
func withAttributes[P pair](old attributes, changes []P) (attributes, error) {
	merged, seen := maps.Clone(old), map[string]bool{}
	for _, p := range changes {
		change := types.LoadBalancerAttribute(p)
		key, value := aws.ToString(change.Key), aws.ToString(change.Value)
		a, known := merged[key]
		switch {
		case !known:
			return nil, invalid("The attribute key '%s' is not recognized for this resource", key)
		case seen[key]:
			return nil, invalid("The attribute key '%s' has been specified more than once", key)
		case !a.accepts(value):
			return nil, invalid("The value '%s' is not valid for the attribute '%s'", value, key)
		}
		merged[key], seen[key] = attribute{value, a.accepts}, true
	}
	return merged, cmp.Or(required("At least one attribute", len(changes) > 0), merged.conflict())
}

// conflict checks the values that depend on one another.
func (a attributes) conflict() error {
	for _, log := range []string{"access_logs", "connection_logs", "health_check_logs"} {
		if a[log+".s3.enabled"].value == "true" && a[log+".s3.bucket"].value == "" {
			return invalid("The value of '%s.s3.bucket' cannot be empty", log)
		}
	}
	algorithm := a[balancingAlgorithm].value
	switch {
	case a[stickiness].value == "true" && a[stickinessType].value == "app_cookie" && a[appCookieName].value == "":
		return misconfigured("You must set '%s' to enable stickiness of type 'app_cookie'", appCookieName)
	case a[anomalyMitigation].value == "on" && algorithm != "weighted_random":
		return misconfigured("You cannot enable anomaly mitigation with the algorithm '%s'", algorithm)
	case a[failoverOnDeregistration].value != a[failoverOnUnhealthy].value:
		return misconfigured("'%s' and '%s' must have the same value", failoverOnDeregistration, failoverOnUnhealthy)
	case a.seconds(unhealthyDraining) > 0 && a[unhealthyTermination].value == "true":
		return misconfigured("You can set '%s' only when '%s' is false", unhealthyDraining, unhealthyTermination)
	case a.seconds(slowStart) > 0 && algorithm != "round_robin":
		return misconfigured("You cannot enable slow start with the algorithm '%s'", algorithm)
	}
	return nil
}

func (a attributes) seconds(key string) time.Duration {
	n, _ := strconv.Atoi(a[key].value) // a key that the resource lacks counts as zero
	return time.Duration(n) * time.Second
}

func (e *Emulator) describeLoadBalancerAttributes(b *balancer, _ *elb.DescribeLoadBalancerAttributesInput) (*elb.DescribeLoadBalancerAttributesOutput, error) {
	return &elb.DescribeLoadBalancerAttributesOutput{Attributes: b.listAttributes()}, nil
}

// listAttributes leaves out the key that only a load balancer with IPv6 has. Its value is kept for when it gains IPv6.
func (b *balancer) listAttributes() []types.LoadBalancerAttribute {
	listed := maps.Clone(b.attributes)
	if b.IpAddressType == types.IpAddressTypeIpv4 {
		delete(listed, denyInternetGateway)
	}
	return listAttributes[types.LoadBalancerAttribute](listed)
}

func (e *Emulator) modifyLoadBalancerAttributes(b *balancer, in *elb.ModifyLoadBalancerAttributesInput) (*elb.ModifyLoadBalancerAttributesOutput, error) {
	namesIPv6 := slices.ContainsFunc(in.Attributes, func(a types.LoadBalancerAttribute) bool { return aws.ToString(a.Key) == denyInternetGateway })
	merged, err := withAttributes(b.attributes, in.Attributes)
	if err := cmp.Or(
		refuseIf(len(in.Attributes) > maxBalancerAttributes, "You can specify at most %d attributes in one call", maxBalancerAttributes),
		refuseIf(namesIPv6 && b.IpAddressType == types.IpAddressTypeIpv4,
			"The attribute key '%s' is not supported on load balancers with the IP address type 'ipv4'", denyInternetGateway),
		err,
	); err != nil {
		return nil, err
	}
	// These are single digits, so they compare as text.
	if merged[secondaryIPs].value < b.attributes[secondaryIPs].value {
		return nil, misconfigured("You cannot decrease '%s'", secondaryIPs)
	}
	b.attributes = merged
	return &elb.ModifyLoadBalancerAttributesOutput{Attributes: b.listAttributes()}, nil
}

func (e *Emulator) describeTargetGroupAttributes(g *group, _ *elb.DescribeTargetGroupAttributesInput) (*elb.DescribeTargetGroupAttributesOutput, error) {
	return &elb.DescribeTargetGroupAttributesOutput{Attributes: listAttributes[types.TargetGroupAttribute](g.attributes)}, nil
}

func (e *Emulator) modifyTargetGroupAttributes(g *group, in *elb.ModifyTargetGroupAttributesInput) (*elb.ModifyTargetGroupAttributesOutput, error) {
	merged, err := withAttributes(g.attributes, in.Attributes)
	if err != nil {
		return nil, err
	}
	g.attributes = merged
	return &elb.ModifyTargetGroupAttributesOutput{Attributes: listAttributes[types.TargetGroupAttribute](merged)}, nil
}

func (e *Emulator) describeListenerAttributes(l *listener, _ *elb.DescribeListenerAttributesInput) (*elb.DescribeListenerAttributesOutput, error) {
	return &elb.DescribeListenerAttributesOutput{Attributes: listAttributes[types.ListenerAttribute](l.attributes)}, nil
}

func (e *Emulator) modifyListenerAttributes(l *listener, in *elb.ModifyListenerAttributesInput) (*elb.ModifyListenerAttributesOutput, error) {
	merged, err := withAttributes(l.attributes, in.Attributes)
	if err != nil {
		return nil, err
	}
	l.attributes = merged
	return &elb.ModifyListenerAttributesOutput{Attributes: listAttributes[types.ListenerAttribute](merged)}, nil
}
