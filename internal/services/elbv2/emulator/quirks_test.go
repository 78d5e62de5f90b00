package emulator

import (
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

func TestProvisioning(t *testing.T) {
	f := newFixtureWith(t, Quirks{Provisioning: time.Minute})
	arn := f.balancer("application")
	must(f, f.CreateListener, listenerInput(arn, 80, fixed("")))
	in := f.groupInput("TCP")
	in.TargetType = "alb"
	group := must(f, f.CreateTargetGroup, in).TargetGroups[0].TargetGroupArn
	writes := func() []error {
		return []error{
			try(f.SetSubnets, &elb.SetSubnetsInput{LoadBalancerArn: arn, Subnets: f.Subnets}),
			try(f.SetSecurityGroups, &elb.SetSecurityGroupsInput{LoadBalancerArn: arn, SecurityGroups: f.SecurityGroups}),
			try(f.SetIpAddressType, &elb.SetIpAddressTypeInput{LoadBalancerArn: arn, IpAddressType: "dualstack"}),
			f.tryRegister(group, types.TargetDescription{Id: arn}),
		}
	}
	f.elapsed.Add(int64(59 * time.Second))
	equal(t, f.readBalancer(arn).State.Code, "provisioning")
	for _, err := range writes() {
		f.refused(err, "InvalidConfigurationRequest: provisioning")
	}
	f.elapsed.Add(int64(time.Second))
	equal(t, f.readBalancer(arn).State.Code, "active")
	equal(t, writes(), make([]error, 4))
}

func TestMinimumDrain(t *testing.T) {
	f := newFixtureWith(t, Quirks{MinimumDrain: time.Second})
	group := f.group("HTTP")
	noDelay := []types.TargetGroupAttribute{{Key: new(deregistrationDelay), Value: new("0")}}
	must(f, f.ModifyTargetGroupAttributes, &elb.ModifyTargetGroupAttributesInput{TargetGroupArn: group, Attributes: noDelay})
	f.register(group, f.Addresses[0])
	f.deregister(group, f.Addresses[0])
	f.states(group, f.Addresses[0]+":80 draining")
	f.elapsed.Add(int64(time.Second))
	f.states(group)
}

func TestReorderedGroupsKeepTheirWeights(t *testing.T) {
	f := newFixtureWith(t, Quirks{ReorderGroups: true})
	a, b, c := f.group("HTTP"), f.group("HTTP"), f.group("HTTP")
	got := f.readListener(f.listener(weighted([]*string{b, a, c}, 2, 1, 3))).DefaultActions[0].ForwardConfig.TargetGroups
	equal(t, got, weighted([]*string{c, b, a}, 3, 2, 1).ForwardConfig.TargetGroups)
}

func TestSSLPolicyIsRequiredOnlyForAChangeOfProtocol(t *testing.T) {
	f := newFixtureWith(t, Quirks{RequireSSLPolicy: true})
	equal(t, *f.readListener(f.httpsListener(fixed(""))).SslPolicy, defaultSSLPolicy)
	in := &elb.ModifyListenerInput{ListenerArn: f.listener(fixed("")), Protocol: "HTTPS", Certificates: []types.Certificate{{CertificateArn: &f.Certificates[0]}}}
	f.refused(try(f.ModifyListener, in), "ValidationError: SSL policy must")
	in.SslPolicy = new(defaultSSLPolicy)
	must(f, f.ModifyListener, in)
	in.SslPolicy = nil
	must(f, f.ModifyListener, in)
}
