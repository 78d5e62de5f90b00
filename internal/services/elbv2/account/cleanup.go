package account

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
)

// Cleanup deletes whatever the run has left, and refuses creates from then on. It keeps trying
// until ctx ends or IAM forbids all that remains; the error then lists that by ARN.
func (a *Account) Cleanup(ctx context.Context) error {
	a.ledger.close()
	return a.removeAll(ctx, func(resource) {}, func() listing {
		// Asked first: a create that ends during the listing may be in neither it nor the ledger.
		settled := a.ledger.settled()
		found := a.list(ctx, func(tag string) bool { return tag == a.run.tag() })
		found.resources = append(found.resources, a.ledger.roots()...)
		if !settled {
			found.gaps = append(found.gaps, errors.New("a create went unanswered, and AWS may not list its resource yet"))
		}
		return found
	})
}

// Sweep deletes what other runs left, if they started at least minAge ago. It calls report for
// each resource that it has deleted or, in a dry run, would delete. It gives up as Cleanup does.
func (a *Account) Sweep(ctx context.Context, minAge time.Duration, dryRun bool, report func(arn string)) error {
	limit := time.Now().Add(-minAge)
	find := func() listing {
		return a.list(ctx, func(tag string) bool { return tag != a.run.tag() && startedBefore(tag, limit) })
	}
	if !dryRun {
		return a.removeAll(ctx, func(r resource) { report(string(r)) }, find)
	}
	found := find()
	for _, r := range inDeletionOrder(found.resources) {
		report(string(r))
	}
	return errors.Join(found.gaps...)
}

// listing is what is to be deleted, and any reasons to think that there is more.
type listing struct {
	resources []resource
	gaps      []error
}

func (a *Account) list(ctx context.Context, wanted func(tag string) bool) listing {
	found, failures := a.findTagged(ctx)
	maps.DeleteFunc(found, func(_ resource, tag string) bool { return !wanted(tag) })
	return listing{slices.Collect(maps.Keys(found)), failures}
}

// removeAll works in rounds until one finds nothing. A deleted load balancer keeps hold of its
// target groups, security groups and subnets for a while.
func (a *Account) removeAll(ctx context.Context, removed func(resource), find func() listing) error {
	left := map[resource]error{}
	var gaps []error
	for round := 1; ; round++ {
		found := find()
		// Once ctx has ended every call fails, which says less than the reason seen before.
		if ctx.Err() == nil || len(left)+len(gaps) == 0 {
			gaps = found.gaps
		}
		due := a.ledger.withoutDeleted(inDeletionOrder(slices.AppendSeq(found.resources, maps.Keys(left))))
		next := map[resource]error{}
		for _, r := range due {
			switch err := a.remove(ctx, r); {
			case err == nil:
				a.ledger.markDeleted(r)
				removed(r)
			case ctx.Err() != nil && left[r] != nil:
				next[r] = left[r]
			default:
				next[r] = fmt.Errorf("%s: %w", r, err)
			}
		}
		left = next

		var problems []error
		for _, r := range inDeletionOrder(slices.Collect(maps.Keys(left))) {
			problems = append(problems, left[r])
		}
		problems = append(problems, gaps...)
		switch {
		case len(problems) == 0 && len(due) == 0:
			return nil
		case len(problems) == 0:
			continue
		}
		notClean := fmt.Errorf("account %s is not clean in %s; --sweep removes what is left:\n%w", a.session.Account, a.Region(), errors.Join(problems...))
		worthRetrying := slices.ContainsFunc(problems, func(err error) bool { return !forbidden(err) })
		if !worthRetrying {
			return notClean
		}
		if err := session.Pause(ctx, round); err != nil {
			return notClean
		}
	}
}

// remove returns nil once r is gone.
func (a *Account) remove(ctx context.Context, r resource) (err error) {
	switch _, k, id := r.split(); k {
	case loadBalancer:
		err = a.removeLoadBalancer(ctx, string(r))
	case targetGroup:
		_, err = a.elb.DeleteTargetGroup(ctx, &elb.DeleteTargetGroupInput{TargetGroupArn: new(string(r))})
	case securityGroup:
		_, err = a.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &id})
	case subnet:
		_, err = a.ec2.DeleteSubnet(ctx, &ec2.DeleteSubnetInput{SubnetId: &id})
	case vpc:
		_, err = a.ec2.DeleteVpc(ctx, &ec2.DeleteVpcInput{VpcId: &id})
	default:
		err = fmt.Errorf("no call deletes a %s", k)
	}
	if cloud.IsNotFound(err) && !a.ledger.mayLag(r) {
		return nil
	}
	return err
}

func (a *Account) removeLoadBalancer(ctx context.Context, arn string) error {
	input := &elb.DeleteLoadBalancerInput{LoadBalancerArn: &arn}
	_, err := a.elb.DeleteLoadBalancer(ctx, input)
	if cloud.Code(err) != "OperationNotPermitted" {
		return err
	}
	_, err = a.elb.ModifyLoadBalancerAttributes(ctx, &elb.ModifyLoadBalancerAttributesInput{
		LoadBalancerArn: &arn,
		Attributes:      []types.LoadBalancerAttribute{{Key: new("deletion_protection.enabled"), Value: new("false")}},
	})
	if err != nil {
		return fmt.Errorf("turning off deletion protection: %w", err)
	}
	_, err = a.elb.DeleteLoadBalancer(ctx, input)
	return err
}
