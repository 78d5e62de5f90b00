package account

import (
	"net/url"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

const elbPrefix = "arn:aws:elasticloadbalancing:us-west-2:123456789012:"

func parse(t *testing.T, form string) request {
	t.Helper()
	values, err := url.ParseQuery(strings.NewReplacer("$LB", elbPrefix+"loadbalancer/app/a/1", "$TG", elbPrefix+"targetgroup/a/1").Replace(form))
	if err != nil {
		t.Fatal(err)
	}
	return request{values}
}

func TestScope(t *testing.T) {
	const (
		allowed = iota
		outsideNetwork
		refusedAlways
	)
	for form, want := range map[string]int{
		"CreateLoadBalancer&Name=a&Subnets.member.1=subnet-1&SecurityGroups.member.1=sg-1":       allowed,
		"CreateLoadBalancer&Name=a&Subnets.member.1=subnet-1&Subnets.member.2=subnet-2":          outsideNetwork,
		"CreateLoadBalancer&Name=a&SubnetMappings.member.1.SubnetId=subnet-2":                    outsideNetwork,
		"CreateLoadBalancer&Name=a&SubnetMappings.member.1.AllocationId=eipalloc-1":              outsideNetwork,
		"CreateLoadBalancer&Name=a&Tags.member.1.Key=ackdrift.run&Tags.member.1.Value=ours":      allowed,
		"CreateLoadBalancer&Name=a&Tags.member.1.Key=ackdrift.run&Tags.member.1.Value=theirs":    refusedAlways,
		"CreateTargetGroup&Name=a&VpcId=vpc-1&AParameterOfANewerSDK=1":                           allowed,
		"CreateTargetGroup&Name=a&VpcId=vpc-2":                                                   outsideNetwork,
		"SetSecurityGroups&LoadBalancerArn=$LB&SecurityGroups=":                                  allowed,
		"SetSecurityGroups&LoadBalancerArn=$LB&SecurityGroups.member.1=sg-2":                     outsideNetwork,
		"CreateListener&LoadBalancerArn=$LB&Certificates.member.1.CertificateArn=arn:cert-1":     allowed,
		"CreateListener&LoadBalancerArn=$LB&Certificates.member.1.CertificateArn=arn:cert-2":     outsideNetwork,
		"RegisterTargets&TargetGroupArn=$TG&Targets.member.1.Id=10.0.0.4":                        allowed,
		"RegisterTargets&TargetGroupArn=$TG&Targets.member.1.Id=10.0.0.5":                        outsideNetwork,
		"RegisterTargets&TargetGroupArn=$TG&Targets.member.1.Id=i-1":                             outsideNetwork,
		"RegisterTargets&TargetGroupArn=$TG&Targets.member.1.Id=arn:aws:lambda:r:1:function:f":   outsideNetwork,
		"AddTags&ResourceArns.member.1=$LB&Tags.member.1.Key=a&Tags.member.1.Value=ackdrift.run": allowed,
		"AddTags&ResourceArns.member.1=$LB&Tags.member.1.Key=ackdrift.run":                       refusedAlways,
		"RemoveTags&ResourceArns.member.1=$LB&TagKeys.member.1=a":                                allowed,
		"RemoveTags&ResourceArns.member.1=$LB&TagKeys.member.1=a&TagKeys.member.2=ackdrift.run":  refusedAlways,
		"DeleteLoadBalancer&LoadBalancerName=a":                                                  refusedAlways,
		"CreateTrustStore&Name=a":                                                                refusedAlways,
		"ModifyCapacityReservation&LoadBalancerArn=$LB":                                          refusedAlways,
		setAttribute + "access_logs.s3.bucket&Attributes.member.1.Value=":                        allowed,
		setAttribute + "access_logs.s3.bucket&Attributes.member.1.Value=theirs":                  outsideNetwork,
	} {
		t.Run(form, func(t *testing.T) {
			s := scope{tag: "ours", sharedVPC: true, network: cloud.Network{
				VPC: "vpc-1", Subnets: []string{"subnet-1"}, SecurityGroups: []string{"sg-1"},
				Addresses: []string{"10.0.0.4"}, Certificates: []string{"arn:cert-1"},
			}}
			call := parse(t, "Action="+form)
			if err := s.check(call); (cloud.Code(err) == "AccessDenied") != (want != allowed) {
				t.Errorf("got %v", err)
			}
			s.anyNetwork = true
			if err := s.check(call); (cloud.Code(err) == "AccessDenied") != (want == refusedAlways) {
				t.Errorf("with any network, got %v", err)
			}
		})
	}
}

const setAttribute = "ModifyLoadBalancerAttributes&LoadBalancerArn=$LB&Attributes.member.1.Key="

func TestResourcesAreFoundAtAnyDepth(t *testing.T) {
	call := parse(t, "Actions.member.1.ForwardConfig.TargetGroups.member.2.TargetGroupArn=$TG&Targets.member.1.Id=$LB&Tags.member.1.Value=$TG")
	NewWithT(t).Expect(call.resources()).To(Equal([]resource{elbPrefix + "targetgroup/a/1", elbPrefix + "loadbalancer/app/a/1"}))
}

func TestRoot(t *testing.T) {
	for child, want := range map[resource]resource{
		"loadbalancer/app/a/1":      "loadbalancer/app/a/1",
		"listener/app/a/1/2":        "loadbalancer/app/a/1",
		"listener-rule/net/a/1/2/3": "loadbalancer/net/a/1",
		"listener/app/a":            "listener/app/a",
		"targetgroup/a/1":           "targetgroup/a/1",
	} {
		NewWithT(t).Expect((elbPrefix + child).root()).To(Equal(elbPrefix + want))
	}
}

func TestRewrites(t *testing.T) {
	const tag = "Tags.member.1.Key=ackdrift.run&Tags.member.1.Value=ours"
	for form, want := range map[string]string{
		"Tags=&Scheme=internet-facing": "Scheme=internal&" + tag,
		"Type=gateway&" + tag:          tag + "&Type=gateway",
		"Tags.member.1.Key=a":          "Scheme=internal&Tags.member.1.Key=a&" + strings.ReplaceAll(tag, ".1.", ".2."),
	} {
		call := parse(t, form)
		call.addTag("ours")
		call.makeInternal()
		NewWithT(t).Expect(call.Encode()).To(Equal(want))
	}
}
