package environment

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Each step of teardown has its own deadline, so that one that hangs does not cost the next.
const (
	dumpTimeout    = 2 * time.Second
	releaseTimeout = 30 * time.Second
	// logsTimeout is long enough for a replacement pod to start. After a signal, somebody is waiting for the run to end.
	logsTimeout            = 20 * time.Second
	interruptedLogsTimeout = 2 * time.Second
	// A deleted load balancer's network interfaces linger for minutes.
	awsTimeout     = 10 * time.Minute
	clusterTimeout = 2 * time.Minute
	// abandonAfter is how long a step has, after its deadline, to say how far it got.
	abandonAfter = 2 * time.Second
)

// runState is what decides how a run is torn down.
type runState struct {
	deployed, account, preexistingCluster bool
	// unguarded says that only the controller can remove from the account what the run created.
	unguarded bool
	// controllerWorks says that the controller and its cluster are up, whatever else has failed.
	controllerWorks bool
	// interrupted says that a signal or the time-out ended the run.
	interrupted bool
}

// teardownPlan holds the choices of a teardown. Its other steps are taken whenever their set-up was.
type teardownPlan struct {
	// deleteResources is needed only where the custom resources, or what they stand for, outlive the run.
	deleteResources bool
	// awaitController lets the controller delete them from AWS before their finalizers are dropped.
	awaitController bool
	logsTimeout     time.Duration
}

func planTeardown(s runState) teardownPlan {
	// After a signal nobody wants to wait for the controller, unless nothing else can clean up.
	worthWaiting := s.controllerWorks && (s.unguarded || !s.interrupted)
	plan := teardownPlan{
		deleteResources: s.deployed && (s.account || s.preexistingCluster),
		awaitController: s.deployed && s.account && worthWaiting,
		logsTimeout:     logsTimeout,
	}
	if s.interrupted {
		plan.logsTimeout = interruptedLogsTimeout
	}
	return plan
}

// deletionTimeout is how long the controller gets for its deletions when nothing else can make them.
// It is zero, for the deployer's own short wait, when the back end cleans up afterwards.
func (e *Environment) deletionTimeout() time.Duration {
	if e.unguarded() {
		return e.opts.WaitTimeout
	}
	return 0
}

// Down undoes as much as Open and Up did, in reverse order. It goes on until grace ends.
func (e *Environment) Down(grace context.Context) {
	start := time.Now()
	plan := planTeardown(runState{
		deployed: e.controller != nil, account: e.opts.Account(), preexistingCluster: e.cluster != nil && e.cluster.Preexisting(),
		interrupted: e.parent.Err() != nil, unguarded: e.unguarded(),
		controllerWorks: e.controller != nil && e.opts.Account() && e.controller.Works(grace),
	})
	var errs []error
	undo := func(what string, timeout time.Duration, step func(context.Context) error) (succeeded bool) {
		e.out.Progress("teardown", what)
		err := runWithTimeout(grace, timeout, step)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", what, err))
		}
		return err == nil
	}

	if plan.deleteResources {
		undo("deleting the custom resources", releaseTimeout+e.deletionTimeout(), func(ctx context.Context) error {
			return e.deleteResources(ctx, plan.awaitController)
		})
	}
	if e.controller != nil {
		undo("saving the controller's logs", plan.logsTimeout, e.controller.Close)
	}
	if len(e.snapshot().Diagnoses) > 0 {
		e.DumpCluster(grace) // The cluster may have changed since the first dump.
	}
	if e.gateway != nil {
		undo("closing the gateway", time.Minute, func(context.Context) error { return e.gateway.Close() })
	}
	if e.proxy != nil {
		e.proxy.Close()
	}
	if e.journal != nil {
		undo("closing the journal", time.Minute, func(context.Context) error { return e.journal.Close() })
	}
	for _, b := range e.backends {
		if b.cleanUp != nil {
			undo("cleaning up in AWS", awsTimeout, b.cleanUp)
		}
	}
	clusterRemoved := true
	if e.cluster != nil {
		clusterRemoved = undo("removing the cluster", clusterTimeout, e.cluster.Down)
	}
	if !clusterRemoved {
		e.runDir.Leave() // The run's folder is how --sweep finds the cluster.
	} else if e.runDir != nil {
		undo("removing the run's folder", time.Minute, func(context.Context) error { return e.runDir.Remove() })
	}

	for _, err := range errs {
		e.Fail(err)
	}
	e.NoteEnding()
	e.Record("teardown", start, "", e.unreportedDiagnoses())
}

// deleteResources takes the namespaces side by side, so that a resource which is stuck in one does not use up the time of the other.
func (e *Environment) deleteResources(ctx context.Context, awaitController bool) error {
	namespaces := e.watchedNamespaces()
	errs := make([]error, len(namespaces))
	var releases sync.WaitGroup
	for i, namespace := range namespaces {
		releases.Go(func() { errs[i] = e.cluster.Release(ctx, e.Target.Manifests, namespace, awaitController) })
	}
	releases.Wait()
	return errors.Join(errs...)
}

// runWithTimeout runs one step of teardown. It abandons a step that ignores its context, such as one that
// is stuck in a system call, since the process is about to end anyway.
func runWithTimeout(ctx context.Context, timeout time.Duration, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("not done within %s", timeout))
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- step(ctx) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return err
	case <-time.After(abandonAfter):
		return context.Cause(ctx)
	}
}

// unreportedDiagnoses returns the diagnoses that no phase has failed with: teardown's own, what the health
// watch saw only now, and what happened between phases. Each must be a failure in JUnit.
func (e *Environment) unreportedDiagnoses() error {
	var errs []error
	known := e.snapshot()
	for _, diagnosis := range known.Diagnoses {
		if !slices.ContainsFunc(known.Phases, func(p report.Phase) bool { return strings.Contains(p.Error, diagnosis.Summary) }) {
			errs = append(errs, &diagnosis)
		}
	}
	return errors.Join(errs...)
}

// DumpCluster saves the state of the controller's Deployment and pods, and the cluster's events.
func (e *Environment) DumpCluster(grace context.Context) {
	// Until the run has deployed its controller, a Deployment of that name is somebody else's.
	if e.controller == nil {
		return
	}
	ctx, cancel := context.WithTimeout(grace, dumpTimeout)
	defer cancel()
	ctx, stop := e.cluster.WhileUp(ctx)
	defer stop()
	d := e.Target.Manifests.Deployment
	if err := e.folder.DumpCluster(ctx, e.cluster.API, d.Namespace, d.Name, e.cluster.Namespace()); err != nil {
		e.Fail(err)
	}
}
