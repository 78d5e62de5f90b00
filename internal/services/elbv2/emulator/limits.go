package emulator

import (
	"strconv"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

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
