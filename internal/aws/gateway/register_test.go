package gateway

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
)

func TestRegisterWaitsOnlyWhileTwoResourcesLookAlike(t *testing.T) {
	f, g := start(t, Options{}), NewWithT(t)
	expired, cancel := context.WithTimeout(f.ctx, 0)
	defer cancel()
	register := func(name string) (*Subject, error) {
		return f.Register(expired, &ack.Kind{Name: "Listener"}, name, "", document.Object{"port": 80})
	}
	first, err := register("first")
	check(t, err)
	g.Expect(register("second")).Error().To(And(MatchError(context.DeadlineExceeded), MatchError(ContainSubstring("could not be told from those of Listener/first"))))

	t.Log("the controller uses the token of the first, in a call that is then held")
	keys := f.Keys(Controller)
	keys.SessionToken = first.token
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		_, _ = elbv2.Service.NewClient(f.config(keys)).Call(f.ctx, "DescribeLoadBalancers", nil)
	}()
	var turn *Turn
	g.Eventually(f.ctx, first.Waiting()).Should(Receive(&turn))
	g.Expect(register("second")).NotTo(BeNil())
	turn.Admit()
	<-answered
}
