package elbv2

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// In these scripts another system manages the targets of the group under test. A target is the N of ${network.addressN}.

const (
	// targetCount is how many targets a rolling replacement swaps, one by one.
	targetCount = 8
	// drainTime is the deregistration delay of parts/rolled-group.
	drainTime = time.Second
)

func scaling(c *client) step.Func {
	sizes := []int{1, 5, 3, 6, 2}
	steps := []step.Func{step.GivenAnnotated, c.startOnGroup(sizes[0])}
	for i, size := range sizes {
		if i > 0 {
			steps = append(steps, scale(sizes[i-1], size))
		}
		steps = append(steps, c.expect(fmt.Sprint("scaled to ", size), evenly(1, size), step.Reconcile))
	}
	return step.All(append(steps, step.ExpectIgnored)...)
}

func scalingUndone(c *client) step.Func {
	return step.All(
		step.Create,
		c.startOnGroup(5),
		c.expect("scaled to 5", evenly(1, 5)),
		step.Reconcile,
		c.expect("reconciled", split{unavailable: 1}),
	)
}

func (b *backends) rollingReplacement(c *client) step.Func {
	steps := []step.Func{step.GivenAnnotated, c.startOnGroup(targetCount), c.expect("8 old targets", evenly(1, targetCount), step.Reconcile)}
	for old := 1; old <= targetCount; old++ {
		steps = append(steps, step.DriftBy(b.replace(c, old)), c.expect(fmt.Sprint(old, " replaced"), evenly(old+1, old+targetCount), step.Reconcile))
	}
	return step.All(append(steps, c.expect("old targets gone", evenly(targetCount+1, 2*targetCount), reconcileUntilGone(targetCount)), step.ExpectIgnored)...)
}

func (b *backends) replacementUndone(c *client) step.Func {
	return step.All(
		step.Create,
		c.startOnGroup(targetCount),
		c.expect("8 old targets", evenly(1, targetCount)),
		// A controller also deregisters a target that is still draining. Its writes would then
		// depend on the clock, and a comparison of two runs would show a change.
		step.DriftBy(step.All(b.replace(c, 1), awaitGone(1))),
		c.expect("1 replaced", evenly(2, targetCount+1)),
		step.Reconcile,
		c.expect("reconciled", split{unavailable: 1}, reconcileUntilGone(targetCount+1)),
	)
}

// startOnGroup gives the group a listener and some targets, and starts the requests.
func (c *client) startOnGroup(size int) step.Func {
	return func(ctx context.Context, group *step.Field) error {
		listener, err := create(ctx, group, `
kind: Listener
spec:
  loadBalancerRef: {from: {name: %q}}
  protocol: HTTP
  port: %s
  defaultActions: [{type: forward, targetGroupRef: {from: {name: %q}}}]
`, "balancer.name", scenario.Port, scenario.Name)
		if err != nil {
			return err
		}
		if err := scale(0, size)(ctx, group); err != nil {
			return err
		}
		return c.start(group, listener.Seen.ARN(), "/")
	}
}

func scale(from, to int) step.Func {
	if to > from {
		return step.DriftBy(onTargets("RegisterTargets", from+1, to))
	}
	return step.DriftBy(onTargets("DeregisterTargets", to+1, from))
}

func onTargets(action string, first, last int) step.Func {
	return func(ctx context.Context, group *step.Field) error {
		_, err := callOnTargets(ctx, group, action, first, last)
		return err
	}
}

func callOnTargets(ctx context.Context, group *step.Field, action string, first, last int) (document.Object, error) {
	var targets []any
	for n := first; n <= last; n++ {
		address, err := backendAddress(group, n)
		if err != nil {
			return nil, err
		}
		targets = append(targets, document.Object{"Id": address, "Port": int64(backendPort)})
	}
	return group.Call(ctx, action, document.Object{"TargetGroupArn": group.Seen.ARN(), "Targets": targets})
}

func stateOf(ctx context.Context, group *step.Field, target int) (string, error) {
	reply, err := callOnTargets(ctx, group, "DescribeTargetHealth", target, target)
	for _, leaf := range document.Leaves(reply) {
		if leaf.Key() == "State" {
			return leaf.Text, nil
		}
	}
	return "missing", err
}

// replace swaps a target for a new one while it has a slow request.
func (b *backends) replace(c *client, old int) step.Func {
	return func(ctx context.Context, group *step.Field) error {
		if state, err := stateOf(ctx, group, old); state != "healthy" {
			return cmp.Or(err, group.Failf(verdict.WrongTraffic, "target %d is %s before its replacement, not healthy", old, state))
		}
		finish := c.startSlowRequest(b, backendName(old))
		err := group.Run(ctx, onTargets("RegisterTargets", old+targetCount, old+targetCount), startDraining(old))
		if answer := finish(); err == nil && answer != backendName(old) {
			return group.Failf(verdict.WrongTraffic, "the slow request to draining target %d ended with %s", old, answer)
		}
		return err
	}
}

func startDraining(target int) step.Func {
	return func(ctx context.Context, group *step.Field) error {
		began := time.Now()
		if err := onTargets("DeregisterTargets", target, target)(ctx, group); err != nil {
			return err
		}
		switch state, err := stateOf(ctx, group, target); {
		case err != nil || state == "draining":
			return err
		case time.Since(began) < drainTime:
			return group.Failf(verdict.WrongTraffic, "target %d is %s just after its deregistration, not draining", target, state)
		default:
			// This machine stalled through the whole drain, so try again.
			return group.Run(ctx, onTargets("RegisterTargets", target, target), startDraining(target))
		}
	}
}

// reconcileUntilGone forces reconciles for as long as the targets up to the last drain, and one more after.
func reconcileUntilGone(last int) step.Func {
	var steps []step.Func
	for target := 1; target <= last; target++ {
		steps = append(steps, awaitGone(target, step.Reconcile))
	}
	return step.All(append(steps, step.Reconcile)...)
}

// awaitGone runs the steps in meanwhile between its reads of the target's state, for as long as that is draining.
func awaitGone(target int, meanwhile ...step.Func) step.Func {
	return func(ctx context.Context, group *step.Field) error {
		var state string
		_, err := group.Trial.Engine.Poll(ctx, func() (done bool, err error) {
			if state, err = stateOf(ctx, group, target); state != "draining" {
				return true, err
			}
			return false, group.Run(ctx, meanwhile...)
		})
		if err == nil && state != "unused" {
			return group.Failf(verdict.WrongTraffic, "target %d is %s after its drain, not gone", target, state)
		}
		return err
	}
}

func evenly(first, last int) split {
	want := split{}
	for n := first; n <= last; n++ {
		want[backendName(n)] = 1
	}
	return want
}
