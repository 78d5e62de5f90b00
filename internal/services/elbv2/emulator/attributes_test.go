package emulator

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// hasAttributes checks some of the attributes. The value "absent" stands for a missing key.
func hasAttributes[P pair](t *testing.T, list []P, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for key := range want {
		got[key] = "absent"
	}
	for _, p := range list {
		if a := types.LoadBalancerAttribute(p); got[*a.Key] != "" {
			got[*a.Key] = *a.Value
		}
	}
	equal(t, got, want)
}

func TestBalancerAttributeDefaults(t *testing.T) {
	f := newFixture(t)
	for kind, want := range map[types.LoadBalancerTypeEnum]map[string]string{
		"application": {"idle_timeout.timeout_seconds": "60", "deletion_protection.enabled": "false", "routing.http2.enabled": "true", "access_logs.s3.bucket": ""},
		"network":     {denyInternetGateway: "absent", "idle_timeout.timeout_seconds": "absent", "load_balancing.cross_zone.enabled": "false"},
	} {
		in := &elb.DescribeLoadBalancerAttributesInput{LoadBalancerArn: f.balancer(kind)}
		hasAttributes(t, must(f, f.DescribeLoadBalancerAttributes, in).Attributes, want)
	}
}

func TestGroupAttributesMergeOrChangeNothing(t *testing.T) {
	f := newFixture(t)
	group := f.group("HTTP")
	modify := func(pairs ...string) error {
		in := &elb.ModifyTargetGroupAttributesInput{TargetGroupArn: group}
		for p := range slices.Chunk(pairs, 2) {
			in.Attributes = append(in.Attributes, types.TargetGroupAttribute{Key: &p[0], Value: &p[1]})
		}
		return try(f.ModifyTargetGroupAttributes, in)
	}
	has := func(delay, sticky string) {
		t.Helper()
		list := must(f, f.DescribeTargetGroupAttributes, &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: group}).Attributes
		hasAttributes(t, list, map[string]string{deregistrationDelay: delay, stickiness: sticky, balancingAlgorithm: "round_robin"})
	}
	f.refused(modify(stickiness, "true", deregistrationDelay, "3601"), "ValidationError: 3601")
	f.refused(modify(stickiness, "true", "proxy_protocol_v2.enabled", "true"), "ValidationError: not recognized")
	f.refused(modify(stickiness, "true", stickiness, "true"), "ValidationError: more than once")
	f.refused(modify(stickiness, "true", stickinessType, "app_cookie"), "InvalidConfigurationRequest: cookie_name")
	f.refused(modify(slowStart, "30", balancingAlgorithm, "weighted_random"), "InvalidConfigurationRequest: slow start")
	has("300", "false")
	equal(t, errors.Join(modify(deregistrationDelay, "0"), modify(stickiness, "true")), nil)
	has("0", "true")
}

func TestTags(t *testing.T) {
	f := newFixture(t)
	first := []types.Tag{tag("a", "1"), tag("b", "2")}
	balancerIn, groupIn := f.balancerInput("application"), f.groupInput("HTTP")
	balancerIn.Tags, groupIn.Tags = first, first
	balancer := must(f, f.CreateLoadBalancer, balancerIn).LoadBalancers[0].LoadBalancerArn
	listenerIn := listenerInput(balancer, 80, fixed(""))
	listenerIn.Tags = first
	listener := must(f, f.CreateListener, listenerIn).Listeners[0].ListenerArn
	ruleIn := ruleInput(listener, 1, fixed(""), onPath("/"))
	ruleIn.Tags = first
	arns := []string{
		*balancer, *listener, *must(f, f.CreateRule, ruleIn).Rules[0].RuleArn,
		*must(f, f.CreateTargetGroup, groupIn).TargetGroups[0].TargetGroupArn,
	}
	allHave := func(tags ...types.Tag) {
		t.Helper()
		var want []types.TagDescription
		for _, arn := range arns {
			want = append(want, types.TagDescription{ResourceArn: &arn, Tags: tags})
		}
		equal(t, must(f, f.DescribeTags, &elb.DescribeTagsInput{ResourceArns: arns}).TagDescriptions, want)
	}
	allHave(first...)
	must(f, f.AddTags, &elb.AddTagsInput{ResourceArns: arns, Tags: []types.Tag{tag("b", "new"), tag("c", "")}})
	must(f, f.RemoveTags, &elb.RemoveTagsInput{ResourceArns: arns, TagKeys: []string{"a", "never"}})

	var many []types.Tag
	for i := range 49 {
		many = append(many, tag(strconv.Itoa(i), ""))
	}
	f.refused(try(f.AddTags, &elb.AddTagsInput{ResourceArns: arns, Tags: many}), "TooManyTags")
	f.refused(try(f.AddTags, &elb.AddTagsInput{ResourceArns: arns, Tags: []types.Tag{tag("aws:a", "")}}), "ValidationError: reserved")
	f.refused(try(f.DescribeTags, &elb.DescribeTagsInput{ResourceArns: slices.Repeat(arns[:1], 21)}), "ValidationError: 20")
	allHave(tag("b", "new"), tag("c", ""))
	must(f, f.AddTags, &elb.AddTagsInput{ResourceArns: arns, Tags: many[:48]})
}
