package gospecs

import (
	"context"
	"fmt"
	"time"

	"github.com/ackdrift/ackdrift/harness"
)

var scaleSteps = []int{1, 5, 3, 6, 2}

func scaling(ctx context.Context, trial *harness.Trial, group *harness.Field) {
	s := newScaler(ctx, trial, group, group.Paths()...)
	s.scale(ctx, 0, scaleSteps[0])
	c := s.startClient()
	for i, size := range scaleSteps {
		if i > 0 {
			s.scale(ctx, scaleSteps[i-1], size)
		}
		c.expectAcrossReconcile(ctx, fmt.Sprint("scaled to ", size), evenly(1, size))
	}
	check(group.ExpectIgnored(ctx))
}

func scalingUndone(ctx context.Context, trial *harness.Trial, group *harness.Field) {
	const size = 5
	s := newScaler(ctx, trial, group)
	s.scale(ctx, 0, size)
	c := s.startClient()
	c.expect(fmt.Sprint("scaled to ", size), evenly(1, size))
	must(group.Reconcile(ctx))
	c.expect("reconciled", split{unavailable: 1})
}

const (
	// targetCount is how many targets a rolling replacement swaps, one by one.
	targetCount = 8
	// drainTime is the deregistration delay of parts/rolled-group.
	drainTime = time.Second
	// drainPollInterval spaces the reads of a target's state, since nothing announces the end of a drain.
	drainPollInterval = 50 * time.Millisecond
)

func rollingReplacement(b *backends) Script {
	return func(ctx context.Context, trial *harness.Trial, group *harness.Field) {
		s := newScaler(ctx, trial, group, group.Paths()...)
		s.scale(ctx, 0, targetCount)
		c := s.startClient()
		c.expectAcrossReconcile(ctx, "8 old targets", evenly(1, targetCount))
		for old := 1; old <= targetCount; old++ {
			s.drift(ctx, func() { s.replace(ctx, old, c, b) })
			c.expectAcrossReconcile(ctx, fmt.Sprint(old, " replaced"), evenly(old+1, old+targetCount))
		}
		c.expectWhile("old targets gone", evenly(targetCount+1, 2*targetCount), func() { s.reconcileUntilGone(ctx, 1, targetCount) })
		check(group.ExpectIgnored(ctx))
	}
}

func replacementUndone(b *backends) Script {
	return func(ctx context.Context, trial *harness.Trial, group *harness.Field) {
		s := newScaler(ctx, trial, group)
		s.scale(ctx, 0, targetCount)
		c := s.startClient()
		c.expect("8 old targets", evenly(1, targetCount))
		s.drift(ctx, func() {
			s.replace(ctx, 1, c, b)
			// A controller also deregisters a target that is still draining. Its writes would then
			// depend on the clock, and a comparison of two runs would show a change.
			s.awaitGone(ctx, 1, func() { time.Sleep(drainPollInterval) })
		})
		c.expect("1 replaced", evenly(2, targetCount+1))
		must(group.Reconcile(ctx))
		c.expectWhile("reconciled", split{unavailable: 1}, func() { s.reconcileUntilGone(ctx, 1, targetCount+1) })
	}
}

// replace swaps a target for a new one while it has a slow request.
func (s scaler) replace(ctx context.Context, old int, c *client, b *backends) {
	if state := s.stateOf(ctx, old); state != "healthy" {
		check(s.group.Failf(wrongTraffic, "target %d is %s before its replacement, not healthy", old, state))
	}
	finish := c.startSlowRequest(b, backendName(old))
	s.call(ctx, "RegisterTargets", old+targetCount, old+targetCount)
	s.startDraining(ctx, old)
	if answer := finish(); answer != backendName(old) {
		check(s.group.Failf(wrongTraffic, "the slow request to draining target %d ended with %s", old, answer))
	}
}

func (s scaler) startDraining(ctx context.Context, target int) {
	for {
		began := time.Now()
		s.call(ctx, "DeregisterTargets", target, target)
		state := s.stateOf(ctx, target)
		if state == "draining" {
			return
		}
		if time.Since(began) < drainTime {
			check(s.group.Failf(wrongTraffic, "target %d is %s just after its deregistration, not draining", target, state))
		}
		// This machine stalled through the whole drain, so try again.
		s.call(ctx, "RegisterTargets", target, target)
	}
}

// reconcileUntilGone forces reconciles for as long as the targets drain, and one more after.
func (s scaler) reconcileUntilGone(ctx context.Context, first, last int) {
	reconcile := func() { must(s.group.Reconcile(ctx)) }
	for target := first; target <= last; target++ {
		s.awaitGone(ctx, target, reconcile)
	}
	reconcile()
}

// awaitGone calls meanwhile between its reads of the target's state, for as long as that is draining.
func (s scaler) awaitGone(ctx context.Context, target int, meanwhile func()) {
	deadline := time.Now().Add(10 * drainTime)
	state := s.stateOf(ctx, target)
	// Only a state that is read after the deadline counts against the target, since this machine may stall.
	overdue := false
	for state == "draining" && !overdue {
		overdue = time.Now().After(deadline)
		meanwhile()
		state = s.stateOf(ctx, target)
	}
	if state != "unused" {
		check(s.group.Failf(wrongTraffic, "target %d is %s after its drain, not gone", target, state))
	}
}
