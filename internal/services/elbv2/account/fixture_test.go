//go:build moto

package account_test

import (
	"context"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/session"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/account"
	"github.com/ackdrift/ackdrift/test/mototest"
)

// run is an Account with a client that, like the controller, has no real keys. It never retries.
type run struct {
	*account.Account
	Gomega
	ctx    context.Context
	client *elb.Client
}

func connect(t *testing.T, s *mototest.Server, options cloud.GuardOptions) *run {
	t.Helper()
	return connectAs(t, s, "", options)
}

func connectAs(t *testing.T, s *mototest.Server, role string, options cloud.GuardOptions) *run {
	t.Helper()
	s.Setenv(t)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	r := &run{Gomega: NewWithT(t), ctx: ctx}
	opened, err := session.Open(ctx, session.Options{Name: "ackdrift-" + options.RunID, RoleARN: role})
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(opened.Account).To(Equal(mototest.AccountID))
	r.Account, err = account.New(ctx, opened, options)
	r.Expect(err).NotTo(HaveOccurred())
	front := httptest.NewServer(r.Account)
	t.Cleanup(front.Close)
	r.client = elb.New(elb.Options{
		Region: r.Region(), BaseEndpoint: &front.URL, Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider("run", "run", ""),
	})
	return r
}

// stack is one resource of each kind.
type stack struct{ balancer, group, listener, rule string }

func (r *run) deploy(name string) stack {
	r.Expect(r.Prepare(r.ctx)).To(Succeed())
	balancer, err := r.createBalancer(name)
	r.Expect(err).NotTo(HaveOccurred())
	group, err := r.createGroup(name)
	r.Expect(err).NotTo(HaveOccurred())
	made := stack{balancer: *balancer.LoadBalancers[0].LoadBalancerArn, group: *group.TargetGroups[0].TargetGroupArn}
	listener, err := r.createListener(made.balancer, made.group)
	r.Expect(err).NotTo(HaveOccurred())
	made.listener = *listener.Listeners[0].ListenerArn
	rule, err := r.createRule(made.listener, made.group)
	r.Expect(err).NotTo(HaveOccurred())
	made.rule = *rule.Rules[0].RuleArn
	return made
}

func (r *run) createBalancer(name string) (*elb.CreateLoadBalancerOutput, error) {
	return r.client.CreateLoadBalancer(r.ctx, &elb.CreateLoadBalancerInput{
		Name: &name, Subnets: r.Network().Subnets, SecurityGroups: r.Network().SecurityGroups, Scheme: types.LoadBalancerSchemeEnumInternetFacing,
	})
}

func (r *run) createGroup(name string) (*elb.CreateTargetGroupOutput, error) {
	return r.client.CreateTargetGroup(r.ctx, &elb.CreateTargetGroupInput{
		Name: &name, VpcId: new(r.Network().VPC), Protocol: types.ProtocolEnumHttp, Port: new(int32(80)), TargetType: types.TargetTypeEnumIp,
	})
}

func (r *run) createListener(balancer, group string) (*elb.CreateListenerOutput, error) {
	return r.client.CreateListener(r.ctx, &elb.CreateListenerInput{
		LoadBalancerArn: &balancer, Protocol: types.ProtocolEnumHttp, Port: new(int32(8080)), DefaultActions: forwardTo(group),
	})
}

func (r *run) createRule(listener, group string) (*elb.CreateRuleOutput, error) {
	return r.client.CreateRule(r.ctx, &elb.CreateRuleInput{
		ListenerArn: &listener, Priority: new(int32(1)), Actions: forwardTo(group),
		Conditions: []types.RuleCondition{{Field: new("path-pattern"), Values: []string{"/a"}}},
	})
}

func forwardTo(group string) []types.Action {
	return []types.Action{{Type: types.ActionTypeEnumForward, TargetGroupArn: &group}}
}

// failures is a Faults.Fail whose behaviour a test changes as it goes.
type failures struct {
	mu   sync.Mutex
	hook func(action string) *wire.Error
}

func (f *failures) set(hook func(action string) *wire.Error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hook = hook
}

// refuse fails the next n calls of action, or all of them if n is negative.
func (f *failures) refuse(action, code string, n int) {
	f.set(func(called string) *wire.Error {
		if called != action || n == 0 {
			return nil
		}
		n--
		return wire.Errorf(code, "injected")
	})
}

func (f *failures) fail(action string) *wire.Error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.hook == nil {
		return nil
	}
	return f.hook(action)
}
