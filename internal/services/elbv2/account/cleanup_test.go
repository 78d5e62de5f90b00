//go:build moto

package account_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/test/mototest"
)

func TestCleanupUnderThrottlingAndLag(t *testing.T) {
	s := mototest.Start(t, mototest.Faults{Throttle: 0.2, ReadLag: 2 * time.Second})
	them := s.Bystanders(t)
	r := connect(t, s, cloud.GuardOptions{RunID: "00000001"})
	r.deploy("a")
	r.Expect(r.Network()).To(And(HaveField("IPv6", true), HaveField("Subnets", HaveLen(3)),
		HaveField("SecurityGroups", HaveLen(2)), HaveField("Addresses", HaveLen(16))))
	r.Expect(s.Inventory(t)).To(HaveLen(10))

	r.Expect(r.Cleanup(r.ctx)).To(Succeed())
	r.Expect(r.createGroup("late")).Error().To(MatchError(ContainSubstring("AccessDenied")))
	r.Expect(s.Inventory(t)).To(Equal(them.Inventory()))
	them.AssertUnchanged(t)
	r.Expect(s.Counts().Throttled).To(BeNumerically(">", 0))
}

func TestCleanupAfterHalfAPrepare(t *testing.T) {
	var f failures
	s := mototest.Start(t, mototest.Faults{ReadLag: time.Second, Fail: f.fail})
	// Failing at DescribeVpcs leaves a VPC that no listing shows yet.
	for _, action := range []string{"DescribeVpcs", "CreateSubnet", "CreateSecurityGroup"} {
		r := connect(t, s, cloud.GuardOptions{RunID: "00000001"})
		f.refuse(action, "InvalidParameterValue", 1)
		r.Expect(r.Prepare(r.ctx)).To(MatchError(ContainSubstring("injected")))
		r.Expect(s.Inventory(t)).NotTo(BeEmpty())
		r.Expect(r.Cleanup(r.ctx)).To(Succeed())
		r.Expect(s.Inventory(t)).To(BeEmpty(), "after %s failed", action)
	}
}

func TestCleanupAfterALostReply(t *testing.T) {
	var f failures
	s := mototest.Start(t, mototest.Faults{ReadLag: 2 * time.Second, Fail: f.fail})
	r := connect(t, s, cloud.GuardOptions{RunID: "00000001"})
	ctx, interrupt := context.WithCancel(r.ctx)
	defer interrupt()
	f.set(func(action string) *wire.Error {
		if action == "CreateVpc" {
			interrupt()
		}
		return nil
	})
	r.Expect(r.Prepare(ctx)).To(MatchError(context.Canceled))
	r.Eventually(s.Inventory, time.Minute).WithArguments(t).Should(HaveLen(1))
	r.Expect(r.Cleanup(r.ctx)).To(Succeed())
	r.Expect(s.Inventory(t)).To(BeEmpty())
}

func TestCleanupOfWhatResists(t *testing.T) {
	var f failures
	s := mototest.Start(t, mototest.Faults{Fail: f.fail})
	_, subnets := s.DefaultSubnets(t)
	r := connect(t, s, cloud.GuardOptions{RunID: "00000001", Subnets: subnets})
	ours := r.deploy("a")
	r.Expect(r.Network()).To(And(HaveField("Subnets", subnets), HaveField("IPv6", false)))

	// moto enforces neither deletion protection nor a load balancer's hold on its security groups.
	protected, attempts := true, 0
	ctx, giveUp := context.WithCancel(r.ctx)
	defer giveUp()
	f.set(func(action string) *wire.Error {
		switch {
		case action == "ModifyLoadBalancerAttributes":
			protected = false
		case action == "DeleteLoadBalancer" && protected:
			return wire.Errorf("OperationNotPermitted", "protected")
		case action == "DeleteSecurityGroup":
			if attempts++; attempts == 5 {
				giveUp()
			}
			return wire.Errorf("DependencyViolation", "held")
		}
		return nil
	})
	err := r.Cleanup(ctx)
	left := s.Inventory(t)
	r.Expect(left).To(HaveLen(2))
	r.Expect(err).To(MatchError(And(ContainSubstring(left[0]), ContainSubstring(left[1]),
		ContainSubstring("DependencyViolation"), Not(ContainSubstring(ours.balancer)))))

	f.refuse("DeleteSecurityGroup", "UnauthorizedOperation", -1)
	r.Expect(r.Cleanup(r.ctx)).To(MatchError(ContainSubstring(left[0])))
	r.Expect(r.ctx.Err()).NotTo(HaveOccurred(), "it kept trying what IAM forbids")

	f.refuse("DeleteSecurityGroup", "DependencyViolation", 3)
	r.Expect(r.Cleanup(r.ctx)).To(Succeed())
	r.Expect(s.Inventory(t)).To(BeEmpty())
	_, after := s.DefaultSubnets(t)
	r.Expect(after).To(Equal(subnets))
}

func TestSweep(t *testing.T) {
	s := mototest.Start(t, mototest.Faults{Throttle: 0.2})
	them := s.Bystanders(t)
	r := connect(t, s, cloud.GuardOptions{RunID: "00000001"})
	r.deploy("sweeper")
	key, _ := r.Tag()
	addVPC := func(value string) {
		r.Expect(ec2.NewFromConfig(s.Config()).CreateVpc(r.ctx, &ec2.CreateVpcInput{
			CidrBlock: new("10.1.0.0/16"),
			TagSpecifications: []ec2types.TagSpecification{
				{ResourceType: ec2types.ResourceTypeVpc, Tags: []ec2types.Tag{{Key: &key, Value: &value}}},
			},
		})).Error().NotTo(HaveOccurred())
	}
	beyond := func(known []string) []string {
		return slices.DeleteFunc(s.Inventory(t), func(arn string) bool { return slices.Contains(known, arn) })
	}
	sweep := func(minAge time.Duration, dryRun bool) (reported []string) {
		r.Expect(r.Sweep(r.ctx, minAge, dryRun, func(arn string) { reported = append(reported, arn) })).To(Succeed())
		return reported
	}
	addVPC("not a run's")
	kept := s.Inventory(t)
	addVPC("00000002-20200101T000000Z")
	old := beyond(kept)
	connect(t, s, cloud.GuardOptions{RunID: "00000003"}).deploy("dead")
	recent := beyond(slices.Concat(kept, old))
	r.Expect(recent).To(HaveLen(8))

	r.Expect(sweep(time.Hour, true)).To(Equal(old))
	r.Expect(sweep(0, true)).To(ConsistOf(slices.Concat(old, recent)))
	r.Expect(s.Inventory(t)).To(ConsistOf(slices.Concat(kept, old, recent)))

	r.Expect(sweep(time.Hour, false)).To(Equal(old))
	r.Expect(s.Inventory(t)).To(ConsistOf(slices.Concat(kept, recent)))
	r.Expect(sweep(0, false)).To(ConsistOf(recent))
	r.Expect(s.Inventory(t)).To(Equal(kept))
	them.AssertUnchanged(t)
}
