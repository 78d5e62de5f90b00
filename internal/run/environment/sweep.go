package environment

import (
	"context"
	"errors"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/host/cache"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services"
)

// Sweep removes what dead runs left. On this machine a lock says which runs are dead.
// In an account only their age can.
func Sweep(ctx context.Context, opts *options.Options, out *console.Console) error {
	verb, count := "removed", 0
	if opts.DryRun {
		verb = "would remove"
	}
	found := func(what string) {
		count++
		out.Printf("%s %s", verb, what)
	}

	dead, err := cache.DeadRuns(ctx)
	for _, run := range dead {
		err = errors.Join(err, sweepRun(ctx, run, opts.DryRun, found))
	}
	err = errors.Join(err, cache.SweepPipes(ctx, opts.DryRun, found))
	if opts.Account() {
		err = errors.Join(err, sweepAccount(ctx, opts, out, found))
	}
	if err == nil && count == 0 {
		out.Printf("nothing to remove")
	}
	return err
}

// sweepRun removes a dead run's kind cluster and then its folder. If the cluster stays, so does the folder,
// by which the next sweep finds it.
func sweepRun(ctx context.Context, run *cache.Run, dryRun bool, found func(string)) error {
	cluster, err := deployer.Sweep(ctx, run.ID, run.Dir, dryRun)
	if err != nil || dryRun {
		run.Leave()
	} else {
		err = run.Remove()
	}
	if err != nil {
		return err
	}
	if cluster != "" {
		found("kind cluster " + cluster)
	}
	found(run.Dir)
	return nil
}

// sweepAccount sweeps for every service that has rules for it, since no controller is named.
func sweepAccount(ctx context.Context, opts *options.Options, out *console.Console, found func(string)) error {
	id := newID()
	s, err := openSession(ctx, opts, id)
	if err != nil {
		return err
	}
	defer s.Close()
	var errs []error
	for _, service := range services.Guarded() {
		out.Printf("sweeping AWS account %s in %s, for runs of %s older than %s", s.Account, s.Config.Region, service.Name, opts.SweepMinAge)
		guard, err := service.NewGuard(ctx, s, cloud.GuardOptions{RunID: id})
		if err == nil {
			err = guard.Sweep(ctx, opts.SweepMinAge, opts.DryRun, found)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
