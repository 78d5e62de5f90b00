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
)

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
