package emulator

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

const (
	maxPriority     = 50000
	defaultPriority = maxPriority + 1
)

type rule struct {
	resource
	listener   *listener
	priority   int32
	conditions conditions
	transforms transforms
	actions    actions
	credit     []int32 // for each share; see nextGroup
}

func (r *rule) position() int { return int(r.priority) }

func (r *rule) describe() types.Rule {
	view := types.Rule{
		Actions:    r.actions.list,
		Conditions: r.conditions.list,
		IsDefault:  new(r.priority == defaultPriority),
		Priority:   new(strconv.Itoa(int(r.priority))),
		RuleArn:    new(r.arn),
		Transforms: r.transforms.list,
	}
	if *view.IsDefault {
		view.Priority, view.Conditions = new("default"), []types.RuleCondition{}
	}
	return view
}

func (e *Emulator) createRule(l *listener, in *elb.CreateRuleInput) (*elb.CreateRuleOutput, error) {
	if err := cmp.Or(checkTakesRule(l.balancer, in.Conditions), checkPriority(in.Priority)); err != nil {
		return nil, err
	}
	r := &rule{listener: l, priority: *in.Priority}
	var conditionsErr, transformsErr, tagsErr error
	r.conditions, conditionsErr = newConditions(in.Conditions)
	r.transforms, transformsErr = newTransforms(in.Transforms)
	r.tags, tagsErr = withTags(nil, in.Tags)
	if err := cmp.Or(conditionsErr, transformsErr, tagsErr, required("At least one action", len(in.Actions) > 0)); err != nil {
		return nil, err
	}
	acts, err := e.changedActions(r, in.Actions, &l.Listener)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(l.rules, func(other *rule) bool { return other.priority == r.priority }) {
		return nil, priorityInUse(r.priority)
	}
	rules := 0
	for _, sibling := range l.balancer.listeners {
		rules += len(sibling.rules) - 1
	}
	if rules >= maxRules {
		return nil, wire.Errorf("TooManyRules", "A load balancer can have at most %d rules", maxRules)
	}
	e.addRule(r, acts)
	return &elb.CreateRuleOutput{Rules: []types.Rule{r.describe()}}, nil
}

// checkTakesRule knows the one kind of rule that a network load balancer can have: by the client's type of address.
func checkTakesRule(b *balancer, list []types.RuleCondition) error {
	byAddressType := slices.ContainsFunc(list, func(c types.RuleCondition) bool {
		return c.SourceIpConfig != nil && c.SourceIpConfig.IpAddressType != ""
	})
	switch {
	case b.Type == application:
		return nil
	case b.Type == network && byAddressType:
		return unimplemented("CreateRule on a network load balancer")
	}
	return misconfigured("Rules are for application load balancers, and for network load balancers with SourceIpConfig.IpAddressType")
}

func checkPriority(priority *int32) error {
	return cmp.Or(required("A priority", priority != nil), between("Priority", priority, 1, maxPriority))
}

func priorityInUse(priority int32) error {
	return wire.Errorf("PriorityInUse", "Priority '%d' is currently in use", priority)
}

func (e *Emulator) addRule(r *rule, acts actions) {
	l := r.listener
	e.rules.add(r, e.listeners.path(l))
	l.rules = append(l.rules, r)
	slices.SortFunc(l.rules, inOrder)
	r.setActions(acts)
}

func (e *Emulator) removeRule(r *rule) {
	r.setActions(actions{})
	r.listener.rules = without(r.listener.rules, r)
	e.rules.remove(r)
}

// ownRule finds a rule that was created by itself. A default rule changes only with its listener.
func (e *Emulator) ownRule(arn string) (*rule, error) {
	r, err := e.rules.withARN(arn)
	if err == nil && r.priority == defaultPriority {
		return nil, wire.Errorf("OperationNotPermitted", "Default rule '%s' cannot be modified or deleted", r.arn)
	}
	return r, err
}

func (e *Emulator) modifyRule(r *rule, in *elb.ModifyRuleInput) (*elb.ModifyRuleOutput, error) {
	conds, trans, reset := r.conditions, r.transforms, aws.ToBool(in.ResetTransforms)
	var conditionsErr, transformsErr error
	if len(in.Conditions) > 0 {
		conds, conditionsErr = newConditions(in.Conditions)
	}
	if len(in.Transforms) > 0 || reset {
		trans, transformsErr = newTransforms(in.Transforms)
	}
	acts, err := e.changedActions(r, in.Actions, &r.listener.Listener)
	if err := cmp.Or(
		refuseIf(len(in.Transforms) > 0 && reset, "Transforms and ResetTransforms cannot be specified at the same time"),
		conditionsErr, transformsErr, err,
	); err != nil {
		return nil, err
	}
	r.conditions, r.transforms = conds, trans
	r.setActions(acts)
	return &elb.ModifyRuleOutput{Rules: []types.Rule{r.describe()}}, nil
}

// setRulePriorities looks for conflicts only in the new order, so rules can swap places.
func (e *Emulator) setRulePriorities(in *elb.SetRulePrioritiesInput) (*elb.SetRulePrioritiesOutput, error) {
	if len(in.RulePriorities) == 0 {
		return nil, invalid("At least one rule priority must be specified")
	}
	var moved []*rule
	wanted := map[*rule]int32{}
	for _, p := range in.RulePriorities {
		r, err := e.ownRule(aws.ToString(p.RuleArn))
		if err := cmp.Or(err, checkPriority(p.Priority), refuseIf(wanted[r] != 0, "A rule is specified more than once")); err != nil {
			return nil, err
		}
		moved, wanted[r] = append(moved, r), *p.Priority
	}
	for _, r := range moved {
		for _, other := range r.listener.rules {
			if other != r && cmp.Or(wanted[other], other.priority) == wanted[r] {
				return nil, priorityInUse(wanted[r])
			}
		}
	}
	var out elb.SetRulePrioritiesOutput
	for _, r := range moved {
		r.priority = wanted[r]
		slices.SortFunc(r.listener.rules, inOrder)
		out.Rules = append(out.Rules, r.describe())
	}
	return &out, nil
}

func (e *Emulator) describeRules(in *elb.DescribeRulesInput) (*elb.DescribeRulesOutput, error) {
	if (in.ListenerArn != nil) == (len(in.RuleArns) > 0) {
		return nil, invalid("You must specify either rule ARNs or a listener ARN")
	}
	if in.ListenerArn == nil {
		// Rules of different listeners can share a priority, so these go by age.
		found, err := lookUp(in.RuleArns, func(arn string) (*resource, error) { return baseOf(e.rules.withARN(arn)) })
		if err != nil {
			return nil, err
		}
		views, next, err := page(found, in.Marker, in.PageSize, func(r *resource) types.Rule { return e.rules.byARN[r.arn].describe() })
		return &elb.DescribeRulesOutput{Rules: views, NextMarker: next}, err
	}
	l, err := e.listeners.get(in.ListenerArn)
	if err != nil {
		return nil, err
	}
	views, next, err := page(l.rules, in.Marker, in.PageSize, (*rule).describe)
	return &elb.DescribeRulesOutput{Rules: views, NextMarker: next}, err
}

func (e *Emulator) deleteRule(r *rule, _ *elb.DeleteRuleInput) (*elb.DeleteRuleOutput, error) {
	e.removeRule(r)
	return &elb.DeleteRuleOutput{}, nil
}
