// Package names uses each name of the harness that the manual shows. It has only to compile.
package names

import (
	"context"
	"errors"

	"github.com/ackdrift/ackdrift/harness"
)

// Use is never run.
func Use(ctx context.Context) error {
	var (
		env    *harness.Env
		role   *harness.Resource
		field  *harness.Field
		life   *harness.Life
		reply  harness.Document
		calls  harness.Calls
		errs   [7]error
		name   string
		writes []string
	)
	env, errs[0] = harness.Start(ctx, harness.Options{Controller: "../..", Scenarios: []string{"a.yaml"}, Flags: []string{"--parallel=32"}})
	var trial *harness.Trial = env.Trial
	name = trial.NewName()
	role, errs[1] = env.Create(ctx, "kind: Role")
	reply, errs[2] = env.Call(ctx, "UpdateRole", harness.Document{"RoleName": name})
	calls, errs[3] = role.Reconcile(ctx)
	calls, errs[4] = role.Settle(ctx)
	writes = append(calls.Writes(), role.Journal().Writes()...)
	field, errs[5] = env.Scenario(ctx, "role/description")
	life, errs[6] = field.Life(ctx)
	_, _, _ = reply, writes, life
	return errors.Join(errors.Join(errs[:]...), env.Stop(ctx))
}
