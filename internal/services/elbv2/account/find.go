package account

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// tagBatch is the most ARNs that DescribeTags takes.
const tagBatch = 20

// tagged maps resources to their value for tagKey.
type tagged map[resource]string

// findTagged lists what any run has in the region. A listing that fails does not stop the others.
func (a *Account) findTagged(ctx context.Context) (tagged, []error) {
	found := tagged{}
	var failures []error
	for _, k := range deletionOrder {
		if err := a.findKind(ctx, k, found); err != nil {
			failures = append(failures, fmt.Errorf("listing each %s: %w", k, err))
		}
	}
	return found, failures
}

func (a *Account) findKind(ctx context.Context, k kind, found tagged) error {
	filters := []types.Filter{{Name: new("tag-key"), Values: []string{tagKey}}}
	note := func(id *string, tags []types.Tag) {
		for _, tag := range tags {
			if aws.ToString(tag.Key) == tagKey {
				found[a.ec2Resource(k, aws.ToString(id))] = aws.ToString(tag.Value)
			}
		}
	}
	switch k {
	case securityGroup:
		pages := ec2.NewDescribeSecurityGroupsPaginator(a.ec2, &ec2.DescribeSecurityGroupsInput{Filters: filters})
		return eachPage(ctx, pages, func(page *ec2.DescribeSecurityGroupsOutput) {
			for _, group := range page.SecurityGroups {
				note(group.GroupId, group.Tags)
			}
		})
	case subnet:
		pages := ec2.NewDescribeSubnetsPaginator(a.ec2, &ec2.DescribeSubnetsInput{Filters: filters})
		return eachPage(ctx, pages, func(page *ec2.DescribeSubnetsOutput) {
			for _, s := range page.Subnets {
				note(s.SubnetId, s.Tags)
			}
		})
	case vpc:
		pages := ec2.NewDescribeVpcsPaginator(a.ec2, &ec2.DescribeVpcsInput{Filters: filters})
		return eachPage(ctx, pages, func(page *ec2.DescribeVpcsOutput) {
			for _, v := range page.Vpcs {
				note(v.VpcId, v.Tags)
			}
		})
	}
	list := a.targetGroups
	if k == loadBalancer {
		list = a.loadBalancers
	}
	all, listErr := list(ctx)
	tags, err := a.elbTags(ctx, a.ledger.withoutDeleted(all))
	maps.Copy(found, tags)
	return errors.Join(listErr, err)
}

// loadBalancers lists those with the given names, or all.
func (a *Account) loadBalancers(ctx context.Context, names ...string) (all []resource, err error) {
	pages := elb.NewDescribeLoadBalancersPaginator(a.elb, &elb.DescribeLoadBalancersInput{Names: names})
	err = eachPage(ctx, pages, func(page *elb.DescribeLoadBalancersOutput) {
		for _, balancer := range page.LoadBalancers {
			all = append(all, resource(aws.ToString(balancer.LoadBalancerArn)))
		}
	})
	return all, err
}

// targetGroups lists those with the given names, or all.
func (a *Account) targetGroups(ctx context.Context, names ...string) (all []resource, err error) {
	pages := elb.NewDescribeTargetGroupsPaginator(a.elb, &elb.DescribeTargetGroupsInput{Names: names})
	err = eachPage(ctx, pages, func(page *elb.DescribeTargetGroupsOutput) {
		for _, group := range page.TargetGroups {
			all = append(all, resource(aws.ToString(group.TargetGroupArn)))
		}
	})
	return all, err
}

// elbTags leaves out resources that have no run's tag or do not exist.
func (a *Account) elbTags(ctx context.Context, resources []resource) (tagged, error) {
	found := tagged{}
	batches := slices.Collect(slices.Chunk(resources, tagBatch))
	for i := 0; i < len(batches); i++ {
		var arns []string
		for _, r := range batches[i] {
			arns = append(arns, string(r))
		}
		out, err := a.elb.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: arns})
		if cloud.IsNotFound(err) {
			if len(arns) > 1 { // one missing resource fails the whole batch
				batches = slices.AppendSeq(batches, slices.Chunk(batches[i], 1))
			}
			continue
		}
		if err != nil {
			return found, err
		}
		for _, description := range out.TagDescriptions {
			for _, tag := range description.Tags {
				if aws.ToString(tag.Key) == tagKey {
					found[resource(aws.ToString(description.ResourceArn))] = aws.ToString(tag.Value)
				}
			}
		}
	}
	return found, nil
}

type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (*Page, error)
}

func eachPage[Page, Options any](ctx context.Context, pages paginator[Page, Options], visit func(*Page)) error {
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		visit(page)
	}
	return nil
}
