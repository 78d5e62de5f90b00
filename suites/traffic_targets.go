package suites

import (
	"context"
	"fmt"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

var scaleSteps = []int{1, 5, 3, 6, 2}

// A rolling replacement swaps a fleet of targets one by one, with a barrier after each batch.
const fleet, batch = 8, 4

// scaler is the system that manages the targets of a trial's target group.
type scaler struct {
	*site
	group, listener string
}

func newScaler(t *drift.Trial) *scaler {
	s := &scaler{site: newSite(t), group: t.Var(scenario.SelfARN)}
	s.listener = s.listen(s.group)
	t.Defer(func(ctx context.Context) { // AWS deletes no group that is in use
		_, _ = s.elb.DeleteListener(ctx, &elb.DeleteListenerInput{ListenerArn: &s.listener})
	})
	return s
}

func evenly(first, last int) split {
	want := split{}
	for n := first; n <= last; n++ {
		want[backendName(n)] = 1
	}
	return want
}

func (s *scaler) deregister(first, last int) {
	s.Do(fmt.Sprintf("deregister targets %d to %d", first, last), func(ctx context.Context) error {
		_, err := s.elb.DeregisterTargets(ctx, &elb.DeregisterTargetsInput{TargetGroupArn: &s.group, Targets: s.targets(first, last)})
		return err
	})
}

func (s *scaler) scale(from, to int) {
	s.DriftBy(func() {
		if to > from {
			s.register(s.group, from+1, to)
		} else {
			s.deregister(to+1, from)
		}
	})
}

func (s *scaler) see(n int) (state types.TargetHealthStateEnum) {
	s.Do(fmt.Sprintf("look at target %d", n), func(ctx context.Context) error {
		out, err := s.elb.DescribeTargetHealth(ctx, &elb.DescribeTargetHealthInput{TargetGroupArn: &s.group, Targets: s.targets(n, n)})
		if err == nil {
			state = out.TargetHealthDescriptions[0].TargetHealth.State
		}
		return err
	})
	return state
}

func scaling(t *drift.Trial) {
	t.Create(t.Paths()...)
	s := newScaler(t)
	s.scale(0, scaleSteps[0])
	c := startClient(t, s.listener, "/")
	for i, size := range scaleSteps {
		c.step(fmt.Sprint("scaled to ", size), func() {
			if i > 0 {
				s.scale(scaleSteps[i-1], size)
			}
		}, t.Barrier, evenly(1, size))
	}
	t.ExpectIgnored()
}

func targetsRemoved(t *drift.Trial) {
	t.Create()
	s := newScaler(t)
	s.scale(0, fleet)
	c := startClient(t, s.listener, "/")
	c.step(fmt.Sprint("scaled to ", fleet), nothing, nothing, evenly(1, fleet))
	c.step("reconciled", t.Barrier, nothing, split{unavailable: 1})
}

func rollingReplacement(b *backends) func(*drift.Trial) {
	return func(t *drift.Trial) {
		t.Create(t.Paths()...)
		s := newScaler(t)
		s.scale(0, fleet)
		c := startClient(t, s.listener, "/")
		c.step("8 old targets", nothing, t.Barrier, evenly(1, fleet))
		for old := 1; old <= fleet; old++ {
			hold := nothing
			if old%batch == 0 {
				hold = t.Barrier
			}
			c.step(fmt.Sprint(old, " replaced"), func() { t.DriftBy(func() { s.replace(old, c, b) }) }, hold, evenly(old+1, old+fleet))
		}
		c.step("old targets gone", nothing, func() { s.reconcileUntilGone(1, fleet) }, evenly(fleet+1, 2*fleet))
		t.ExpectIgnored()
	}
}

// The deregistration delay of parts/scaled-group.
const drainTime = time.Second

// replace swaps a target for a new one while it has a slow request.
func (s *scaler) replace(old int, c *client, b *backends) {
	if state := s.see(old); state != types.TargetHealthStateEnumHealthy {
		s.Failf(drift.WrongTraffic, "target %d is %s before its replacement, not healthy", old, state)
	}
	finish := c.park(b, backendName(old))
	s.register(s.group, old+fleet, old+fleet)
	for !s.Failed() {
		began := time.Now()
		s.deregister(old, old)
		state := s.see(old)
		if state == types.TargetHealthStateEnumDraining {
			break
		}
		if time.Since(began) < drainTime {
			s.Failf(drift.WrongTraffic, "target %d is %s just after its deregistration, not draining", old, state)
		}
		s.register(s.group, old, old) // this machine stalled through the whole drain, so try again
	}
	if answer := finish(); answer != backendName(old) {
		s.Failf(drift.WrongTraffic, "the slow request to draining target %d ended with %s", old, answer)
	}
}

// reconcileUntilGone forces reconciles for as long as the targets drain, and one more after.
func (s *scaler) reconcileUntilGone(first, last int) {
	deadline := time.Now().Add(10 * drainTime)
	for n := first; n <= last; n++ {
		state := s.see(n)
		// Only a look taken after the deadline counts against it, since this machine may stall.
		for overdue := false; state == types.TargetHealthStateEnumDraining && !overdue; state = s.see(n) {
			overdue = time.Now().After(deadline)
			s.Reconcile()
		}
		if state != types.TargetHealthStateEnumUnused {
			s.Failf(drift.WrongTraffic, "target %d is %s after its drain, not gone", n, state)
		}
	}
	s.Reconcile()
}
