package run

import (
	"context"
	"errors"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/cache"
	"github.com/ackdrift/ackdrift/internal/console"
	"github.com/ackdrift/ackdrift/internal/options"
)

// sweep removes what dead runs left. On this machine a lock says which runs are dead.
// In an account only their age can.
func sweep(ctx context.Context, opts *options.Options, out *console.Console) error {
	verb, count := "removed", 0
	if opts.DryRun {
		verb = "would remove"
	}
	found := func(what string) {
		count++
		out.Printf("%s %s", verb, what)
	}

	dead, err := cache.DeadRuns(ctx)
	errs := []error{err}
	for _, run := range dead {
		cluster, err := deployer.Sweep(ctx, run.ID, run.Dir, opts.DryRun)
		if err != nil || opts.DryRun {
			run.Leave()
		} else {
			err = run.Remove()
		}
		if errs = append(errs, err); err != nil {
			continue
		}
		if cluster != "" {
			found("kind cluster " + cluster)
		}
		found(run.Dir)
	}

	if opts.Account() {
		account, err := connect(ctx, opts, newID())
		if err == nil {
			defer account.session.Close()
			out.Printf("sweeping AWS account %s in %s, for runs older than %s", account.session.Account, account.Region(), opts.SweepMinAge)
			err = account.Sweep(ctx, opts.SweepMinAge, opts.DryRun, found)
		}
		errs = append(errs, err)
	}
	if err = errors.Join(errs...); err == nil && count == 0 {
		out.Printf("nothing to remove")
	}
	return err
}
