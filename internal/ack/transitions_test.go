package ack

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

func TestTransitionsComeFromTheModelOfTheRead(t *testing.T) {
	for _, c := range []struct {
		service, read string
		ready         []string
		want          Transitions
	}{
		{"dynamodb", "DescribeTable", nil, Transitions{"TableStatus", "DescribeTable", "CREATING", "UPDATING", "DELETING"}},
		{"dynamodb", "DescribeTable", []string{"TableStatus=UPDATING"}, Transitions{"TableStatus", "DescribeTable", "CREATING", "", "DELETING"}},
		{"elbv2", "DescribeLoadBalancers", nil, Transitions{"State.Code", "DescribeLoadBalancers", "provisioning", "", ""}},
		{"iam", "GetRole", nil, Transitions{}},
	} {
		service, err := model.Load(c.service)
		if err != nil {
			t.Fatal(err)
		}
		kind := &Kind{}
		kind.Add(Read, FromBotocore, c.read)
		kind.Add(Ready, FromGenerator, c.ready...)
		if got := kind.Transitions(service); got != c.want {
			t.Errorf("%s: got %+v; want %+v", c.read, got, c.want)
		}
	}
}
