package emulator

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

func invalid(format string, args ...any) error {
	return wire.Errorf("ValidationError", format, args...)
}

func misconfigured(format string, args ...any) error {
	return wire.Errorf("InvalidConfigurationRequest", format, args...)
}

// unimplemented has a code that AWS never gives, and a status that no client retries.
func unimplemented(what string) error {
	return wire.Errorf(cloud.NotImplemented, "The emulator does not implement %s", what)
}

// The checks below return nil or a refusal, so that cmp.Or picks the first refusal of several.

func refuseIf(wrong bool, format string, args ...any) error {
	if wrong {
		return invalid(format, args...)
	}
	return nil
}

func unimplementedIf(used bool, what string) error {
	if used {
		return unimplemented(what)
	}
	return nil
}

func required(name string, present bool) error {
	return refuseIf(!present, "%s must be specified", name)
}

// between passes an omitted value.
func between[T int32 | int64](name string, value *T, low, high T) error {
	if value != nil && (*value < low || *value > high) {
		return invalid("%s '%d' must be between '%d' and '%d' inclusive", name, *value, low, high)
	}
	return nil
}

// oneOf passes an omitted value.
func oneOf[T ~string](name string, value T, allowed ...T) error {
	return refuseIf(value != "" && !slices.Contains(allowed, value), "%s '%s' must be one of %v", name, value, allowed)
}

// sized counts characters. An omitted value has none.
func sized(name string, value *string, low, high int) error {
	n := len([]rune(aws.ToString(value)))
	return refuseIf(n < low || n > high, "%s must have between %d and %d characters", name, low, high)
}

// count returns how many of the conditions hold.
func count(conditions ...bool) int {
	n := 0
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}

func isNumber(text string, low, high int) bool {
	n, err := strconv.Atoi(text)
	return err == nil && low <= n && n <= high
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9-]{0,30}[A-Za-z0-9])?$`)

func checkName(noun, name string) error {
	return refuseIf(!namePattern.MatchString(name),
		"The %s name '%s' must have 1 to 32 letters, digits and hyphens, and cannot begin or end with a hyphen", noun, name)
}

// AWS's default quotas. Those that differ by the type of load balancer are in balancerTypes.
const (
	maxGroups             = 3000
	maxRules              = 100 // on a load balancer, default rules aside
	maxBalancerGroups     = 100
	maxActionGroups       = 5
	maxGroupTargets       = 1000
	maxConditionValues    = 5  // in a rule
	maxCertificates       = 25 // on a load balancer, default certificates aside
	maxTrustStores        = 20
	maxTags               = 50
	maxBalancerAttributes = 20 // in one call
)

// accountLimits are the quotas that the emulator enforces, under AWS's names.
var accountLimits = []types.Limit{
	limit("application-load-balancers", balancerTypes[application].quota),
	limit("certificates-per-application-load-balancer", maxCertificates),
	limit("certificates-per-network-load-balancer", maxCertificates),
	limit("condition-values-per-alb-rule", maxConditionValues),
	limit("gateway-load-balancers", balancerTypes[gateway].quota),
	limit("listeners-per-application-load-balancer", balancerTypes[application].maxListeners),
	limit("listeners-per-network-load-balancer", balancerTypes[network].maxListeners),
	limit("network-load-balancers", balancerTypes[network].quota),
	limit("rules-per-application-load-balancer", maxRules),
	limit("target-groups", maxGroups),
	limit("target-groups-per-action-on-application-load-balancer", maxActionGroups),
	limit("target-groups-per-action-on-network-load-balancer", maxActionGroups),
	limit("target-groups-per-application-load-balancer", maxBalancerGroups),
	limit("targets-per-target-group", maxGroupTargets),
}

func limit(name string, quota int) types.Limit {
	return types.Limit{Name: &name, Max: new(strconv.Itoa(quota))}
}

func (e *Emulator) describeAccountLimits(in *elb.DescribeAccountLimitsInput) (*elb.DescribeAccountLimitsOutput, error) {
	limits, next, err := pageOfList(accountLimits, in.Marker, in.PageSize)
	return &elb.DescribeAccountLimitsOutput{Limits: limits, NextMarker: next}, err
}
