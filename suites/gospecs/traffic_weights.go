package gospecs

import (
	"context"
	"fmt"

	"github.com/ackdrift/ackdrift/harness"
)

// shift is a pair of weights, and how requests should then split.
type shift struct {
	blue, green int
	want        split
}

var shifts = []shift{{90, 10, split{"blue": 9, "green": 1}}, {50, 50, halves}, {0, 100, allGreen}}

func (s shift) String() string { return fmt.Sprintf("shifted to %d/%d", s.blue, s.green) }

func blueGreen(ctx context.Context, trial *harness.Trial, listener *harness.Field) {
	c := startListener(ctx, trial, listener, listener.Paths()...)
	for _, to := range shifts {
		setWeights(ctx, trial, listener, to)
		c.expectAcrossReconcile(ctx, to.String(), to.want)
	}
	check(listener.ExpectIgnored(ctx))
}

func blueGreenReverted(ctx context.Context, trial *harness.Trial, listener *harness.Field) {
	c := startListener(ctx, trial, listener)
	for _, to := range shifts {
		setWeights(ctx, trial, listener, to)
		c.expect(to.String(), to.want)
		must(listener.Reconcile(ctx))
		c.expect("reconciled", allBlue)
	}
}

func handOver(ctx context.Context, trial *harness.Trial, listener *harness.Field) {
	c := startListener(ctx, trial, listener)
	check(listener.Annotate(ctx, harness.IgnoreAnnotation, listener.Paths()[0]))
	c.expectAcrossReconcile(ctx, "annotated", allBlue)
	check(listener.Drift(ctx))
	c.expectAcrossReconcile(ctx, "shifted to 50/50", halves)
	check(listener.ExpectIgnored(ctx))
	check(listener.Resume(ctx))
	c.expectAcrossReconcile(ctx, "annotation removed", allBlue)
}

func neverHandedOver(ctx context.Context, trial *harness.Trial, listener *harness.Field) {
	c := startListener(ctx, trial, listener)
	check(listener.Drift(ctx))
	c.expect("shifted to 50/50", halves)
	must(listener.Reconcile(ctx))
	c.expectAcrossReconcile(ctx, "reconciled", allBlue)
}

func startListener(ctx context.Context, trial *harness.Trial, listener *harness.Field, ignored ...string) *client {
	check(listener.Create(ctx, ignored...))
	c := startClient(trial, listener, must(listener.Var("self.arn")), "/")
	c.expectAcrossReconcile(ctx, "100/0, as declared", allBlue)
	return c
}

// setWeights does what a blue/green tool would.
func setWeights(ctx context.Context, trial *harness.Trial, listener *harness.Field, to shift) {
	groups := []harness.Document{
		{"TargetGroupArn": must(listener.Var("live-blue.arn")), "Weight": to.blue},
		{"TargetGroupArn": must(listener.Var("live-green.arn")), "Weight": to.green},
	}
	input := harness.Document{
		"ListenerArn":    must(listener.Var("self.arn")),
		"DefaultActions": []harness.Document{{"Type": "forward", "ForwardConfig": harness.Document{"TargetGroups": groups}}},
	}
	check(listener.DriftBy(ctx, func() error {
		_, err := trial.Call(ctx, "ModifyListener", input)
		return err
	}))
}
