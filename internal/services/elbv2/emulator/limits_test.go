package emulator

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

// fill creates until it is refused, and checks how far it got.
func (f *fixture) fill(quota int32, want string, create func(n int32) error) {
	f.t.Helper()
	for n := range quota {
		if err := create(n + 1); err != nil {
			f.t.Fatalf("number %d of %d: %v", n+1, quota, err)
		}
	}
	f.refused(create(quota+1), want)
}

func TestBalancerQuotaIsForEachType(t *testing.T) {
	f := newFixture(t)
	for _, kind := range []types.LoadBalancerTypeEnum{"application", "network"} {
		f.fill(50, "TooManyLoadBalancers", func(int32) error { return try(f.CreateLoadBalancer, f.balancerInput(kind)) })
	}
}

func TestQuotasOfOneBalancer(t *testing.T) {
	f := newFixture(t)
	balancer := f.balancer("application")
	f.fill(50, "TooManyListeners", func(n int32) error { return try(f.CreateListener, listenerInput(balancer, n, fixed(""))) })
	listeners := must(f, f.DescribeListeners, &elb.DescribeListenersInput{LoadBalancerArn: balancer}).Listeners
	f.fill(100, "TooManyRules", func(n int32) error {
		return try(f.CreateRule, ruleInput(listeners[n%50].ListenerArn, n, fixed(""), onPath("/")))
	})
	forwardToNew := func(n int32) error {
		action := weighted([]*string{f.group("HTTP"), f.group("HTTP"), f.group("HTTP"), f.group("HTTP")}, 1, 1, 1, 1)
		return try(f.ModifyListener, &elb.ModifyListenerInput{ListenerArn: listeners[n].ListenerArn, DefaultActions: ordered(action)})
	}
	f.fill(25, "TooManyUniqueTargetGroupsPerLoadBalancer", forwardToNew)
	equal(t, forwardToNew(1), nil) // the groups that it replaces make room
}

func TestGroupQuotaAndPaging(t *testing.T) {
	f := newFixture(t)
	for range 2999 {
		if _, err := f.emulator.createTargetGroup(f.groupInput("HTTP")); err != nil {
			t.Fatal(err)
		}
	}
	f.fill(1, "TooManyTargetGroups", func(int32) error { return try(f.CreateTargetGroup, f.groupInput("HTTP")) })

	// A sweep deletes as it lists, which must not make it miss anything.
	seen, pages := map[string]bool{}, 0
	for in := (&elb.DescribeTargetGroupsInput{}); pages == 0 || in.Marker != nil; pages++ {
		out := must(f, f.DescribeTargetGroups, in)
		for _, g := range out.TargetGroups {
			seen[*g.TargetGroupName] = true
		}
		must(f, f.DeleteTargetGroup, &elb.DeleteTargetGroupInput{TargetGroupArn: out.TargetGroups[0].TargetGroupArn})
		in.Marker = out.NextMarker
	}
	equal(t, []int{len(seen), pages}, []int{3000, 8})

	equal(t, len(must(f, f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{PageSize: aws.Int32(1)}).TargetGroups), 1)
	f.refused(try(f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{PageSize: aws.Int32(401)}), "ValidationError: PageSize")
	f.refused(try(f.DescribeTargetGroups, &elb.DescribeTargetGroupsInput{Marker: new("x")}), "ValidationError: marker")
}

// BenchmarkFullAccount times calls, from form to XML, with the quota of target groups used up.
func BenchmarkFullAccount(b *testing.B) {
	e := New("eu-west-1")
	for i := range maxGroups {
		if _, err := e.createTargetGroup(&elb.CreateTargetGroupInput{Name: new("g" + strconv.Itoa(i)), TargetType: "lambda"}); err != nil {
			b.Fatal(err)
		}
	}
	for name, form := range map[string]string{
		"ByName": "Action=DescribeTargetGroups&Names.member.1=g2999",
		"Modify": "Action=ModifyTargetGroup&HealthCheckPath=/&TargetGroupArn=" + e.groups.all[0].arn,
		"Page":   "Action=DescribeTargetGroups",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if reply := post(e, "Version=2015-12-01&"+form); reply.Code != http.StatusOK {
					b.Fatal(reply.Body)
				}
			}
		})
	}
}

func TestAccountLimits(t *testing.T) {
	f := newFixture(t)
	limits := map[string]string{}
	for _, limit := range must(f, f.DescribeAccountLimits, nil).Limits {
		limits[*limit.Name] = *limit.Max
	}
	equal(t, []string{limits["application-load-balancers"], limits["gateway-load-balancers"], limits["target-groups"]}, []string{"50", "100", "3000"})
}
