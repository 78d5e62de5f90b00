package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Each step of teardown has its own deadline, so that one that hangs does not cost the next.
const (
	dumpTimeout    = 2 * time.Second
	releaseTimeout = 30 * time.Second
	// Long enough for a replacement pod to start, unless somebody is waiting for the run to end.
	logsTimeout, hurriedLogsTimeout = 20 * time.Second, 2 * time.Second
	// A deleted load balancer's network interfaces linger for minutes.
	awsTimeout     = 10 * time.Minute
	clusterTimeout = 2 * time.Minute
)

// tearDown undoes as much as set-up did, in reverse order.
func (r *run) tearDown(grace context.Context) {
	start := time.Now()
	var errs []error
	undo := func(needed bool, what string, timeout time.Duration, do func(context.Context) error) (done bool) {
		if !needed {
			return true
		}
		r.out.Progress("teardown", what)
		ctx, cancel := context.WithTimeoutCause(grace, timeout, fmt.Errorf("not done within %s", timeout))
		defer cancel()
		err := do(ctx)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", what, err))
		}
		return err == nil
	}

	deployed := r.controller != nil
	undo(deployed && (r.opts.Account() || r.cluster.Borrowed()), "deleting the custom resources", releaseTimeout, func(ctx context.Context) error {
		return r.cluster.Release(ctx, r.manifests, r.watched(), r.opts.Account() && r.ctx.Err() == nil)
	})
	patience := logsTimeout
	if r.outside.Err() != nil {
		patience = hurriedLogsTimeout
	}
	undo(deployed, "saving the controller's logs", patience, func(ctx context.Context) error {
		defer func() {
			if len(r.snapshot().Diagnoses) > 0 {
				r.dumpCluster(grace) // it may have changed since
			}
		}()
		return r.controller.Close(ctx)
	})
	undo(r.gateway != nil, "closing the gateway", time.Minute, func(context.Context) error { return r.gateway.Close() })
	undo(r.journal != nil, "closing the journal", time.Minute, func(context.Context) error { return r.journal.Close() })
	undo(r.backend != nil, "cleaning up in AWS", awsTimeout, func(ctx context.Context) error { return r.backend.Cleanup(ctx) })
	if undo(r.cluster != nil, "removing the cluster", clusterTimeout, func(ctx context.Context) error { return r.cluster.Down(ctx) }) {
		undo(r.home != nil, "removing the run's folder", time.Minute, func(context.Context) error { return r.home.Remove() })
	} else {
		r.home.Leave() // for --sweep to find
	}

	for _, err := range errs {
		r.fail(err)
	}
	r.noteEnding()
	r.record("teardown", start, "", r.unreported())
}

// unreported returns the diagnoses that no phase has failed with: teardown's own, what the health
// watch saw only now, and what happened between phases. Each must be a failure in JUnit.
func (r *run) unreported() error {
	var errs []error
	known := r.snapshot()
	for _, diagnosis := range known.Diagnoses {
		if !slices.ContainsFunc(known.Phases, func(p report.Phase) bool { return strings.Contains(p.Error, diagnosis.Summary) }) {
			errs = append(errs, &diagnosis)
		}
	}
	return errors.Join(errs...)
}

func (r *run) dumpCluster(grace context.Context) {
	// Before the run's own, a Deployment of that name is somebody else's.
	if r.controller == nil {
		return
	}
	ctx, cancel := context.WithTimeout(grace, dumpTimeout)
	defer cancel()
	d := r.manifests.Deployment
	if err := r.folder.DumpCluster(ctx, r.cluster.API, d.Namespace, d.Name, r.cluster.Namespace()); err != nil {
		r.fail(err)
	}
}
