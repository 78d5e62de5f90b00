// Package run is the order of a run, its endings and its reports. Start reading at run.go.
package run

import (
	"context"
	"errors"
	"os"

	"github.com/ackdrift/ackdrift/internal/console"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/redact"
)

// Main does what opts ask for, and returns the exit code. Version is the tester's, for the reports.
func Main(ctx context.Context, opts *options.Options, version string) int {
	ctx, grace, stop := endings(ctx, opts.Timeout)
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
	r := newRun(ctx, opts, out, redactor)
	r.version = version
	return r.do(grace)
}

// Refuse prints a fault in the command line, and returns its exit code.
func Refuse(err error) int { return exit(usageError{err}) }

// usageError is a fault in what the user gave, found before anything was created.
type usageError struct{ error }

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
