// Command kubetest2-tester-ackdrift proves what an ACK controller does about drift in AWS.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/ackdrift/ackdrift/internal/console"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/redact"
)

func main() { os.Exit(tester(os.Args[1:])) }

// usageError is a fault in what the user gave, found before anything was created.
type usageError struct{ error }

func tester(args []string) int {
	// The libraries log what they also return, or retry.
	klog.SetLogger(logr.Discard())
	ctrllog.SetLogger(logr.Discard())

	opts, err := options.Parse(args)
	switch {
	case err != nil:
		return exit(usageError{fmt.Errorf("%w (--help lists the flags)", err)})
	case opts.Help:
		fmt.Print(options.Usage())
		return options.ExitPassed
	case opts.Version:
		fmt.Println(options.Program, version())
		return options.ExitPassed
	}

	ctx, grace, stop := endings(context.Background(), opts.Timeout)
	defer stop()
	redactor := &redact.Redactor{}
	for _, name := range []string{"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		redactor.Add(os.Getenv(name))
	}
	out := console.New(os.Stdout, opts.Verbose, redactor.String)
	switch {
	case opts.List:
		return exit(list(ctx, opts))
	case opts.Prepare:
		return exit(prepare(ctx, opts, out))
	case opts.Sweep:
		return exit(sweep(ctx, opts, out))
	}
	return newRun(ctx, opts, out, redactor).do(grace)
}

// exit reports an error that has no run to be part of.
func exit(err error) int {
	if err == nil {
		return options.ExitPassed
	}
	console.New(os.Stderr, false, new(redact.Redactor).String).Printf("error: %v", err)
	if errors.As(err, new(usageError)) {
		return options.ExitUsage
	}
	return options.ExitEnvironment
}
