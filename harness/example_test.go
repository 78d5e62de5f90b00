package harness_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/ackdrift/ackdrift/harness"
)

const targetGroup = `
kind: TargetGroup
spec: {name: %q, vpcID: %q, protocol: HTTP, port: 8080, targetType: ip, healthCheckPath: /ready}
`

// This runs the released ELBv2 controller against the emulator. A controller's own repository gives its folder as Options.Controller.
func Example() {
	if err := revertsAHealthCheck(context.Background()); err != nil {
		fmt.Println(err)
	}
	// Output:
	// after the drift: [ModifyTargetGroup]
	// after that: []
}

func revertsAHealthCheck(ctx context.Context) (err error) {
	artifacts := must(os.MkdirTemp("", "artifacts"))
	defer os.RemoveAll(artifacts)
	env, err := harness.Start(ctx, harness.Options{Artifacts: artifacts})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, env.Stop(ctx)) }()

	group := must(env.Create(ctx, fmt.Sprintf(targetGroup, env.NewName(), must(env.Var("network.vpc")))))
	must(env.Call(ctx, "ModifyTargetGroup", harness.Document{"TargetGroupArn": must(group.Var("self.arn")), "HealthCheckPath": "/drifted"}))
	fmt.Println("after the drift:", must(group.Reconcile(ctx)).Writes())
	fmt.Println("after that:", must(group.Reconcile(ctx)).Writes())
	return nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
