package emulator

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/smithy-go"
	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is an emulator behind the real SDK client, with a clock that only the test moves.
type fixture struct {
	*elb.Client
	cloud.Network
	t        *testing.T
	emulator *Emulator
	config   aws.Config
	elapsed  atomic.Int64
	names    int
}

func newFixture(t *testing.T) *fixture { return newFixtureWith(t, Quirks{}) }

func newFixtureWith(t *testing.T, quirks Quirks) *fixture {
	f := &fixture{t: t, emulator: NewWithQuirks("eu-west-1", quirks)}
	f.emulator.now = func() time.Time { return time.Unix(1_700_000_000, f.elapsed.Load()) }
	server := httptest.NewServer(f.emulator)
	t.Cleanup(server.Close)
	t.Cleanup(f.emulator.Close)
	f.config = aws.Config{
		Region:           "eu-west-1",
		Credentials:      credentials.NewStaticCredentialsProvider("key", "secret", ""),
		BaseEndpoint:     &server.URL,
		HTTPClient:       server.Client(),
		RetryMaxAttempts: 1,
	}
	f.Client, f.Network = elb.NewFromConfig(f.config), f.emulator.Network()
	return f
}

type sdkCall[In, Out any] = func(context.Context, *In, ...func(*elb.Options)) (*Out, error)

// try makes a call and returns only its error.
func try[In, Out any](call sdkCall[In, Out], in *In) error {
	_, err := call(context.Background(), in)
	return err
}

// must makes a call that has to succeed.
func must[In, Out any](f *fixture, call sdkCall[In, Out], in *In) *Out {
	f.t.Helper()
	out, err := call(f.t.Context(), in)
	if err != nil {
		f.t.Fatal(err)
	}
	return out
}

// refused checks an error against "Code" or "Code: part of the message".
func (f *fixture) refused(err error, want string) {
	f.t.Helper()
	code, part, _ := strings.Cut(want, ": ")
	refusal, ok := errors.AsType[smithy.APIError](err)
	if !ok || refusal.ErrorCode() != code || !strings.Contains(refusal.ErrorMessage(), part) {
		f.t.Errorf("got %v, want %s", err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func (f *fixture) name() *string {
	f.names++
	return new("name-" + strconv.Itoa(f.names))
}

func (f *fixture) balancerInput(kind types.LoadBalancerTypeEnum) *elb.CreateLoadBalancerInput {
	return &elb.CreateLoadBalancerInput{Name: f.name(), Type: kind, Subnets: f.Subnets[:2]}
}

func (f *fixture) balancer(kind types.LoadBalancerTypeEnum) *string {
	f.t.Helper()
	return must(f, f.CreateLoadBalancer, f.balancerInput(kind)).LoadBalancers[0].LoadBalancerArn
}

func (f *fixture) groupInput(protocol types.ProtocolEnum) *elb.CreateTargetGroupInput {
	return &elb.CreateTargetGroupInput{Name: f.name(), Protocol: protocol, Port: aws.Int32(80), VpcId: &f.VPC, TargetType: "ip"}
}

func (f *fixture) group(protocol types.ProtocolEnum) *string {
	f.t.Helper()
	return must(f, f.CreateTargetGroup, f.groupInput(protocol)).TargetGroups[0].TargetGroupArn
}

func listenerInput(balancer *string, port int32, acts ...types.Action) *elb.CreateListenerInput {
	return &elb.CreateListenerInput{LoadBalancerArn: balancer, Protocol: "HTTP", Port: &port, DefaultActions: acts}
}

func (f *fixture) secure(in *elb.CreateListenerInput, protocol types.ProtocolEnum) *elb.CreateListenerInput {
	in.Protocol, in.Certificates = protocol, []types.Certificate{{CertificateArn: &f.Certificates[0]}}
	return in
}

// listener is on a load balancer of its own.
func (f *fixture) listener(action types.Action) *string {
	f.t.Helper()
	return must(f, f.CreateListener, listenerInput(f.balancer("application"), 80, action)).Listeners[0].ListenerArn
}

func (f *fixture) readListener(arn *string) types.Listener {
	f.t.Helper()
	return must(f, f.DescribeListeners, &elb.DescribeListenersInput{ListenerArns: []string{*arn}}).Listeners[0]
}

func ruleInput(listener *string, priority int32, action types.Action, conds ...types.RuleCondition) *elb.CreateRuleInput {
	return &elb.CreateRuleInput{ListenerArn: listener, Priority: &priority, Actions: []types.Action{action}, Conditions: conds}
}

func (f *fixture) rule(listener *string, priority int32, action types.Action, conds ...types.RuleCondition) *string {
	f.t.Helper()
	return must(f, f.CreateRule, ruleInput(listener, priority, action, conds...)).Rules[0].RuleArn
}

func (f *fixture) readRule(arn *string) types.Rule {
	f.t.Helper()
	return must(f, f.DescribeRules, &elb.DescribeRulesInput{RuleArns: []string{*arn}}).Rules[0]
}

func targets(addresses ...string) []types.TargetDescription {
	var list []types.TargetDescription
	for _, address := range addresses {
		list = append(list, types.TargetDescription{Id: &address})
	}
	return list
}

func (f *fixture) register(group *string, addresses ...string) {
	f.t.Helper()
	must(f, f.RegisterTargets, &elb.RegisterTargetsInput{TargetGroupArn: group, Targets: targets(addresses...)})
}

func (f *fixture) deregister(group *string, addresses ...string) {
	f.t.Helper()
	must(f, f.DeregisterTargets, &elb.DeregisterTargetsInput{TargetGroupArn: group, Targets: targets(addresses...)})
}

// states checks the group's targets, each as "address:port state".
func (f *fixture) states(group *string, want ...string) {
	f.t.Helper()
	var got []string
	for _, d := range must(f, f.DescribeTargetHealth, &elb.DescribeTargetHealthInput{TargetGroupArn: group}).TargetHealthDescriptions {
		got = append(got, fmt.Sprintf("%s:%d %s", *d.Target.Id, aws.ToInt32(d.Target.Port), d.TargetHealth.State))
	}
	equal(f.t, got, want)
}

func forward(group *string) types.Action { return types.Action{Type: "forward", TargetGroupArn: group} }

func weighted(groups []*string, weights ...int32) types.Action {
	config := &types.ForwardActionConfig{}
	for i, weight := range weights {
		config.TargetGroups = append(config.TargetGroups, types.TargetGroupTuple{TargetGroupArn: groups[i], Weight: &weight})
	}
	return types.Action{Type: "forward", ForwardConfig: config}
}

func fixed(body string) types.Action {
	return types.Action{Type: "fixed-response", FixedResponseConfig: &types.FixedResponseActionConfig{StatusCode: new("200"), MessageBody: &body}}
}

func redirecting(config types.RedirectActionConfig) types.Action {
	config.StatusCode = "HTTP_301"
	return types.Action{Type: "redirect", RedirectConfig: &config}
}

func ordered(list ...types.Action) []types.Action {
	for i := range list {
		list[i].Order = new(int32(i + 1))
	}
	return list
}

func oidc(secret *string, reuse bool) types.Action {
	idp := new("https://idp.invalid/")
	return types.Action{Type: "authenticate-oidc", AuthenticateOidcConfig: &types.AuthenticateOidcActionConfig{
		ClientId: new("client"), ClientSecret: secret, UseExistingClientSecret: &reuse,
		Issuer: idp, AuthorizationEndpoint: idp, TokenEndpoint: idp, UserInfoEndpoint: idp,
	}}
}

func cognito(pool string) types.Action {
	config := &types.AuthenticateCognitoActionConfig{UserPoolArn: &pool, UserPoolClientId: new("client"), UserPoolDomain: new("staff")}
	return types.Action{Type: "authenticate-cognito", AuthenticateCognitoConfig: config}
}

func jwt(claim string) types.Action {
	return types.Action{Type: "jwt-validation", JwtValidationConfig: &types.JwtValidationActionConfig{
		Issuer: new("issuer"), JwksEndpoint: new("https://idp.invalid/keys"),
		AdditionalClaims: []types.JwtValidationActionAdditionalClaim{{Name: &claim, Format: "single-string", Values: []string{"shop"}}},
	}}
}

func onPath(patterns ...string) types.RuleCondition {
	return types.RuleCondition{Field: new("path-pattern"), PathPatternConfig: &types.PathPatternConditionConfig{Values: patterns}}
}

func onHost(patterns ...string) types.RuleCondition {
	return types.RuleCondition{Field: new("host-header"), HostHeaderConfig: &types.HostHeaderConditionConfig{Values: patterns}}
}

func rewriteURL(regex, replace string) types.RuleTransform {
	return types.RuleTransform{Type: "url-rewrite", UrlRewriteConfig: &types.UrlRewriteConfig{Rewrites: []types.RewriteConfig{{Regex: &regex, Replace: &replace}}}}
}

func tag(key, value string) types.Tag { return types.Tag{Key: &key, Value: &value} }

// refusals lists ways to spoil a valid input, with the error that each must give.
type refusals[In any] []struct {
	want  string
	spoil func(*In)
}

func (list refusals[In]) check(f *fixture, valid func() *In, call func(*In) error) {
	f.t.Helper()
	for _, c := range list {
		in := valid()
		c.spoil(in)
		f.refused(call(in), c.want)
	}
	if err := call(valid()); err != nil {
		f.t.Errorf("the valid input was refused: %v", err)
	}
}
