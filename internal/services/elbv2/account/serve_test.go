//go:build moto

package account_test

import (
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/test/mototest"
)

func TestWritesStayWithinTheRun(t *testing.T) {
	s := mototest.Start(t, mototest.Faults{})
	them := s.Bystanders(t)
	other := connect(t, s, cloud.GuardOptions{RunID: "00000002"}).deploy("other")
	r := connect(t, s, cloud.GuardOptions{RunID: "00000001", AnyNetwork: true})
	ours := r.deploy("any-name")
	before := s.Inventory(t)
	ctx, c := r.ctx, r.client
	key, value := r.Tag()

	denied := MatchError(And(ContainSubstring("AccessDenied"), ContainSubstring("which this run did not create")))
	r.Expect(c.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: &them.LoadBalancer})).Error().To(denied)
	r.Expect(c.DeleteLoadBalancer(ctx, &elb.DeleteLoadBalancerInput{LoadBalancerArn: &other.balancer})).Error().To(denied)
	r.Expect(c.DeleteRule(ctx, &elb.DeleteRuleInput{RuleArn: &other.rule})).Error().To(denied)
	r.Expect(c.ModifyListener(ctx, &elb.ModifyListenerInput{ListenerArn: &them.Listener, Port: new(int32(81))})).Error().To(denied)
	r.Expect(c.ModifyRule(ctx, &elb.ModifyRuleInput{RuleArn: &ours.rule, Actions: forwardTo(them.TargetGroup)})).Error().To(denied)
	r.Expect(c.AddTags(ctx, &elb.AddTagsInput{
		ResourceArns: []string{ours.group, them.TargetGroup}, Tags: []types.Tag{{Key: &key, Value: &value}},
	})).Error().To(denied)
	r.Expect(r.createListener(them.LoadBalancer, ours.group)).Error().To(denied)
	r.Expect(r.createRule(them.Listener, ours.group)).Error().To(denied)
	r.Expect(r.createBalancer(mototest.BystanderName)).Error().To(denied)
	r.Expect(r.createGroup(mototest.BystanderName)).Error().To(denied)
	r.Expect(c.RemoveTags(ctx, &elb.RemoveTagsInput{ResourceArns: []string{ours.group}, TagKeys: []string{key}})).
		Error().To(MatchError(ContainSubstring("cannot be removed")))
	them.AssertUnchanged(t)
	r.Expect(s.Inventory(t)).To(Equal(before))

	r.Expect(c.ModifyListener(ctx, &elb.ModifyListenerInput{ListenerArn: &ours.listener, Port: new(int32(81))})).Error().NotTo(HaveOccurred())
	r.Expect(c.DescribeListeners(ctx, &elb.DescribeListenersInput{LoadBalancerArn: &them.LoadBalancer})).To(HaveField("Listeners", HaveLen(1)))
	r.Expect(c.DescribeLoadBalancers(ctx, &elb.DescribeLoadBalancersInput{LoadBalancerArns: []string{ours.balancer}})).
		To(HaveField("LoadBalancers", ConsistOf(HaveField("Scheme", types.LoadBalancerSchemeEnumInternal))))
	r.Expect(c.DescribeTags(ctx, &elb.DescribeTagsInput{ResourceArns: []string{ours.balancer, ours.group}})).
		To(HaveField("TagDescriptions", HaveEach(HaveField("Tags", ConsistOf(types.Tag{Key: &key, Value: &value})))))
}

func TestNotFoundIsRetriedOnlyForWhatIsNew(t *testing.T) {
	var f failures
	r := connect(t, mototest.Start(t, mototest.Faults{Fail: f.fail}), cloud.GuardOptions{RunID: "00000001"})
	ours := r.deploy("a")
	modify := func() (*elb.ModifyRuleOutput, error) {
		return r.client.ModifyRule(r.ctx, &elb.ModifyRuleInput{RuleArn: &ours.rule, Actions: forwardTo(ours.group)})
	}
	f.refuse("ModifyRule", "RuleNotFound", 2)
	r.Expect(modify()).Error().NotTo(HaveOccurred())

	r.Expect(r.client.DeleteRule(r.ctx, &elb.DeleteRuleInput{RuleArn: &ours.rule})).Error().NotTo(HaveOccurred())
	f.refuse("ModifyRule", "RuleNotFound", 1)
	r.Expect(modify()).Error().To(MatchError(ContainSubstring("injected")))
}

func TestCredentialsAreRefreshed(t *testing.T) {
	s := mototest.Start(t, mototest.Faults{CredentialTTL: 500 * time.Millisecond})
	for _, role := range []string{"", mototest.RoleARN} {
		r := connectAs(t, s, role, cloud.GuardOptions{RunID: "00000001"})
		r.deploy("a")
		issued := len(s.Secrets())
		r.Consistently(func() error {
			_, err := r.client.DescribeTargetGroups(r.ctx, nil)
			return err
		}, 2*time.Second, 50*time.Millisecond).Should(Succeed())
		r.Expect(len(s.Secrets())).To(BeNumerically(">", issued))
		// The package's own calls take another path than those that it forwards.
		r.Consistently(func() error { return r.Sweep(r.ctx, time.Hour, true, nil) }, time.Second).Should(Succeed())
		r.Expect(r.Cleanup(r.ctx)).To(Succeed())
		r.Expect(s.Inventory(t)).To(BeEmpty())
	}
	NewWithT(t).Expect(s.Counts().Expired).To(BeNumerically(">", 0))
}
