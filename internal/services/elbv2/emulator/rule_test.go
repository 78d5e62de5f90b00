package emulator

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func TestConditionsAsRead(t *testing.T) {
	f := newFixture(t)
	listener := f.listener(fixed(""))
	host, path := onHost("a.example"), onPath("/a", "/b")
	rule := f.rule(listener, 1, fixed(""), types.RuleCondition{Field: host.Field, Values: []string{"a.example"}}, path)
	host.Values, path.Values = []string{"a.example"}, []string{"/a", "/b"}
	read := f.readRule(rule).Conditions
	equal(t, read, []types.RuleCondition{host, path})
	f.refused(try(f.ModifyRule, &elb.ModifyRuleInput{RuleArn: rule, Conditions: read}), "ValidationError: not both")
}

func TestRuleRefusals(t *testing.T) {
	f := newFixture(t)
	type input = elb.CreateRuleInput
	listener := f.listener(fixed(""))
	f.rule(listener, 1, fixed(""), onPath("/"))
	on := func(list ...types.RuleCondition) func(*input) { return func(in *input) { in.Conditions = list } }
	refusals[input]{
		{"PriorityInUse", func(in *input) { in.Priority = aws.Int32(1) }},
		{"ValidationError: Priority", func(in *input) { in.Priority = aws.Int32(0) }},
		{"ValidationError: Priority", func(in *input) { in.Priority = aws.Int32(50001) }},
		{"ValidationError: one action", func(in *input) { in.Actions = []types.Action{} }},
		{"ValidationError: one condition", func(in *input) { in.Conditions = []types.RuleCondition{} }},
		{"ValidationError: one value", on(onPath([]string{}...))},
		{"ValidationError: only have one", on(onPath("/a"), onPath("/b"))},
		{"ValidationError: '5'", on(onPath("/a", "/b", "/c"), onHost("a.a", "b.b", "c.c"))},
		{"ValidationError: host name", on(onHost("nodot"))},
		{"ValidationError: 128", on(onPath(strings.Repeat("a", 129)))},
		{"ValidationError: 'colour'", on(types.RuleCondition{Field: new("colour"), Values: []string{"red"}})},
		{"ValidationError: regular expression", on(types.RuleCondition{Field: new("path-pattern"), RegexValues: []string{"("}})},
		{"ValidationError: CIDR", on(types.RuleCondition{Field: new("source-ip"), SourceIpConfig: &types.SourceIpConditionConfig{Values: []string{"10.0.0.1"}}})},
		{"ValidationError: regular expression", func(in *input) { in.Transforms = []types.RuleTransform{rewriteURL("(", "/")} }},
		{"ValidationError: appear once", func(in *input) { in.Transforms = []types.RuleTransform{rewriteURL("a", "b"), rewriteURL("b", "c")} }},
	}.check(f, func() *input { return ruleInput(listener, 50000, fixed(""), onPath("/")) }, func(in *input) error { return try(f.CreateRule, in) })
}

func TestModifyRuleKeepsWhatIsOmitted(t *testing.T) {
	f := newFixture(t)
	want := f.readRule(f.rule(f.listener(fixed("")), 1, fixed("old"), onPath("/"), onHost("a.example")))
	modify := func(in elb.ModifyRuleInput) {
		t.Helper()
		in.RuleArn = want.RuleArn
		must(f, f.ModifyRule, &in)
		equal(t, f.readRule(want.RuleArn), want)
	}
	want.Transforms = []types.RuleTransform{rewriteURL("^/a", "/b")}
	modify(elb.ModifyRuleInput{Transforms: want.Transforms})
	want.Actions[0].FixedResponseConfig.MessageBody = new("new")
	modify(elb.ModifyRuleInput{Actions: want.Actions})
	want.Conditions = want.Conditions[:1]
	modify(elb.ModifyRuleInput{Conditions: []types.RuleCondition{onPath("/")}})
	f.refused(try(f.ModifyRule, &elb.ModifyRuleInput{RuleArn: want.RuleArn, Transforms: want.Transforms, ResetTransforms: new(true)}), "ValidationError")
	want.Transforms = []types.RuleTransform{}
	modify(elb.ModifyRuleInput{ResetTransforms: new(true)})
}

func TestPriorities(t *testing.T) {
	f := newFixture(t)
	listener := f.listener(fixed("default"))
	a, b := f.rule(listener, 10, fixed("a"), onPath("/")), f.rule(listener, 9, fixed("b"), onPath("/"))
	listed := func(want ...string) []types.Rule {
		t.Helper()
		var got []string
		rules := must(f, f.DescribeRules, &elb.DescribeRulesInput{ListenerArn: listener}).Rules
		for _, r := range rules {
			got = append(got, *r.Priority+" "+*r.Actions[0].FixedResponseConfig.MessageBody)
		}
		equal(t, got, want)
		return rules
	}
	swap := []types.RulePriorityPair{{RuleArn: a, Priority: aws.Int32(9)}, {RuleArn: b, Priority: aws.Int32(10)}}
	f.refused(try(f.SetRulePriorities, &elb.SetRulePrioritiesInput{RulePriorities: swap[:1]}), "PriorityInUse")
	fallback := listed("9 b", "10 a", "default default")[2].RuleArn
	equal(t, f.get(f.endpoint(listener)), "200 b")
	must(f, f.SetRulePriorities, &elb.SetRulePrioritiesInput{RulePriorities: swap})
	listed("9 a", "10 b", "default default")
	equal(t, f.get(f.endpoint(listener)), "200 a")

	f.refused(try(f.DeleteRule, &elb.DeleteRuleInput{RuleArn: fallback}), "OperationNotPermitted")
	f.refused(try(f.ModifyRule, &elb.ModifyRuleInput{RuleArn: fallback, Actions: ordered(fixed(""))}), "OperationNotPermitted")
}
