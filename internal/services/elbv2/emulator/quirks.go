package emulator

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// Quirks are the ways of an account that the emulator leaves out unless it is asked, because they
// slow a run down or refuse scenario files that it has always taken.
type Quirks struct {
	// Provisioning is how long a new load balancer takes to become active. Until then its subnets,
	// security groups and address type cannot be set, and it cannot become a target.
	Provisioning time.Duration
	// MinimumDrain is how long a target drains although its group's deregistration delay is less.
	MinimumDrain time.Duration
	// ReorderGroups lists the groups of a forward action by falling ARN, whatever order they came in.
	ReorderGroups bool
	// RequireSSLPolicy refuses to change a listener to HTTPS or TLS unless the call names a policy.
	RequireSSLPolicy bool
}

func (e *Emulator) isProvisioning(b *balancer) bool {
	return e.now().Before(b.CreatedTime.Add(e.quirks.Provisioning))
}

func (e *Emulator) checkActive(b *balancer) error {
	if e.isProvisioning(b) {
		return wire.Errorf("InvalidConfigurationRequest", "The load balancer '%s' is still provisioning", b.arn)
	}
	return nil
}

// activeBalancer finds a load balancer whose network is to change.
func (e *Emulator) activeBalancer(arn string) (*balancer, error) {
	b, err := e.balancers.withARN(arn)
	if err != nil {
		return nil, err
	}
	return b, e.checkActive(b)
}

// drainTime is zero for a Lambda function, whose group has no deregistration delay.
func (e *Emulator) drainTime(g *group) time.Duration {
	if g.TargetType == types.TargetTypeEnumLambda {
		return 0
	}
	return max(g.attributes.seconds(deregistrationDelay), e.quirks.MinimumDrain)
}

// reorderGroups sorts by falling ARN, because people tend to declare their groups in rising order.
func (e *Emulator) reorderGroups(tuples []types.TargetGroupTuple) {
	if e.quirks.ReorderGroups {
		slices.SortFunc(tuples, func(a, b types.TargetGroupTuple) int { return cmp.Compare(*b.TargetGroupArn, *a.TargetGroupArn) })
	}
}
