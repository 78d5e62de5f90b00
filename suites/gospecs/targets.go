package gospecs

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/ackdrift/ackdrift/harness"
)

// scaler is the other system that manages the targets of the group under test. A target is the N of ${network.addressN}.
type scaler struct {
	trial *harness.Trial
	group *harness.Field
	// listenerARN leads to the group.
	listenerARN string
}

const groupListener = `
kind: Listener
spec:
  loadBalancerRef: {from: {name: %q}}
  protocol: HTTP
  port: %s
  defaultActions: [{type: forward, targetGroupRef: {from: {name: %q}}}]
`

func newScaler(ctx context.Context, trial *harness.Trial, group *harness.Field, ignored ...string) scaler {
	check(group.Create(ctx, ignored...))
	listener := must(trial.Create(ctx, fmt.Sprintf(groupListener, must(group.Var("balancer.name")), must(group.Var("port")), group.Name())))
	return scaler{trial, group, must(listener.Var("self.arn"))}
}

func (s scaler) startClient() *client { return startClient(s.trial, s.group, s.listenerARN, "/") }

func (s scaler) call(ctx context.Context, action string, first, last int) harness.Document {
	var targets []harness.Document
	for n := first; n <= last; n++ {
		targets = append(targets, harness.Document{"Id": must(backendAddress(s.trial, n)), "Port": backendPort})
	}
	return must(s.trial.Call(ctx, action, harness.Document{"TargetGroupArn": must(s.group.Var("self.arn")), "Targets": targets}))
}

// drift makes a change, which the next reconcile must then be shown.
func (s scaler) drift(ctx context.Context, change func()) {
	check(s.group.DriftBy(ctx, func() error {
		change()
		return nil
	}))
}

func (s scaler) scale(ctx context.Context, from, to int) {
	s.drift(ctx, func() {
		if to > from {
			s.call(ctx, "RegisterTargets", from+1, to)
		} else {
			s.call(ctx, "DeregisterTargets", to+1, from)
		}
	})
}

func (s scaler) stateOf(ctx context.Context, target int) string {
	var reply struct {
		TargetHealthDescriptions []struct{ TargetHealth struct{ State string } }
	}
	check(json.Unmarshal(must(json.Marshal(s.call(ctx, "DescribeTargetHealth", target, target))), &reply))
	if len(reply.TargetHealthDescriptions) == 0 {
		return "missing"
	}
	return reply.TargetHealthDescriptions[0].TargetHealth.State
}

func evenly(first, last int) split {
	want := split{}
	for n := first; n <= last; n++ {
		want[backendName(n)] = 1
	}
	return want
}
