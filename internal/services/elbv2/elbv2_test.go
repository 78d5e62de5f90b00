package elbv2

import (
	"net/url"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const (
	prefix   = "arn:aws:elasticloadbalancing:us-west-2:123456789012:"
	balancer = prefix + "loadbalancer/app/web/1"
	group    = prefix + "targetgroup/web/2"
	listener = prefix + "listener/app/web/1/3"
	rule     = prefix + "listener-rule/app/web/1/3/4"
)

func TestSubjects(t *testing.T) {
	const forward = "&Actions.member.1.TargetGroupArn=" + group
	for _, tc := range []struct {
		action, form string
		reply        cloud.Document
		want         []string
	}{
		{"CreateLoadBalancer", "Name=web", nil, []string{"loadbalancer/web"}},
		{"DescribeLoadBalancers", "Names.member.1=web", nil, []string{"loadbalancer/web"}},
		{"SetSubnets", "LoadBalancerArn=" + balancer, nil, []string{"loadbalancer/web"}},
		{"CreateTargetGroup", "Name=web", nil, []string{"targetgroup/web"}},
		{"DescribeTargetGroups", "Names.member.1=web&Names.member.2=api", nil, []string{"targetgroup/api", "targetgroup/web"}},
		{"RegisterTargets", "TargetGroupArn=" + group + "&Targets.member.1.Id=" + balancer, nil, []string{"targetgroup/web"}},
		{"CreateListener", "LoadBalancerArn=" + balancer, nil, nil},
		{"CreateListener", "LoadBalancerArn=" + balancer, cloud.Document{"Listeners": []any{cloud.Document{"ListenerArn": listener}}}, []string{listener}},
		{"DescribeListeners", "LoadBalancerArn=" + balancer + "&ListenerArns.member.1=" + listener, nil, []string{listener}},
		{"CreateRule", "ListenerArn=" + listener + forward, cloud.Document{"Rules": []any{cloud.Document{"RuleArn": rule}}}, []string{rule}},
		{"DescribeRules", "ListenerArn=" + listener + "&RuleArns.member.1=" + rule, nil, []string{rule}},
		{"ModifyRule", "RuleArn=" + rule + forward, nil, []string{rule}},
		{"SetRulePriorities", "RulePriorities.member.1.RuleArn=" + rule, nil, []string{rule}},
		{"DescribeTags", "ResourceArns.member.1=" + group + "&ResourceArns.member.2=" + group + "&ResourceArns.member.3=" + rule, nil, []string{rule, "targetgroup/web"}},
		{"DescribeLoadBalancers", "", nil, nil},
	} {
		form, err := url.ParseQuery(tc.form)
		if got := Service.Subjects(tc.action, form, tc.reply); err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s %s is about %q, %v; want %q", tc.action, tc.form, got, err, tc.want)
		}
	}
}

func TestOperationsAreTheSDKs(t *testing.T) {
	operations := Service.NewClient(aws.Config{}).Operations()
	if _, found := operations["ModifyListener"]; !found {
		t.Error("ModifyListener is missing")
	}
	for name, operation := range operations {
		if operation.Input.Name() != name+"Input" || operation.Output.Name() != name+"Output" {
			t.Errorf("%s takes %s and gives %s", name, operation.Input, operation.Output)
		}
	}
}
