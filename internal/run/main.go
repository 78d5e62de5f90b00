// Package run is the order of a run, its endings and its reports. Start reading at run.go.
package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// Main does what opts ask for, and returns the exit code. Version is the tester's, for the reports.
func Main(ctx context.Context, opts *options.Options, version string) int {
	ctx, grace, stop := endings(ctx, opts.Timeout)
	defer stop()
	redactor := environment.NewRedactor()
	out := console.New(os.Stdout, opts.Verbose, redactor.String)
	pipes := &pipes{}
	defer pipes.close()
	if err := pipes.read(ctx, opts); err != nil {
		return exit(err)
	}
	switch {
	case opts.List:
		return exit(list(ctx, opts))
	case opts.PrintKnownDefects:
		return exit(printKnownDefects(ctx, opts))
	case opts.Prepare:
		return exit(prepare(ctx, opts, out))
	case opts.Sweep:
		return exit(environment.Sweep(ctx, opts, out))
	}
	r := &run{opts: opts, out: out, version: version, redactor: redactor, pipes: pipes, env: environment.New(ctx, opts, out, redactor)}
	return r.do(grace)
}

// Refuse prints a fault in the command line, and returns its exit code.
func Refuse(err error) int { return exit(environment.UsageError{Err: err}) }

// exit reports an error that has no run to be part of.
func exit(err error) int {
	if err == nil {
		return options.ExitPassed
	}
	console.New(os.Stderr, false, new(redact.Redactor).String).Printf("error: %v", err)
	if errors.As(err, new(environment.UsageError)) {
		return options.ExitUsage
	}
	return options.ExitEnvironment
}

// Prow aborts a job with SIGINT and SIGTERM back to back. Only a later signal is a person's second thought.
const signalEcho = 2 * time.Second

// endings returns the run's context, which a signal, the time-out or the death of kubetest2 ends,
// and teardown's, which only a second signal does.
func endings(parent context.Context, timeout time.Duration) (run, grace context.Context, stop func()) {
	grace, abort := context.WithCancelCause(parent)
	run, end := context.WithCancelCause(grace)

	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A reader of our output that has gone must not cost the teardown.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	// kubetest2 exits on a signal without telling its tester.
	var orphanCheck <-chan time.Time
	if os.Getenv("KUBETEST2_RUN_DIR") != "" {
		orphanCheck = time.Tick(100 * time.Millisecond)
	}
	kubetest2, deadline := os.Getppid(), time.After(timeout)

	var watching sync.WaitGroup
	watching.Go(func() {
		var first time.Time
		for {
			select {
			case <-grace.Done():
				return
			case <-deadline:
				end(fmt.Errorf("the run reached its --timeout of %s", timeout))
			case <-orphanCheck:
				if os.Getppid() != kubetest2 {
					end(errors.New("kubetest2, the tester's parent, has gone"))
				}
			case received := <-signals:
				name := unix.SignalName(received.(syscall.Signal))
				if first.IsZero() {
					first = time.Now()
					end(errors.New("interrupted by " + name))
				} else if time.Since(first) > signalEcho {
					abort(fmt.Errorf("teardown was cut short by %s; --sweep removes what is left", name))
				}
			}
		}
	})
	return run, grace, func() { abort(nil); watching.Wait() }
}
