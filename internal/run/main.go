// Package run is the order of a run, its endings and its reports. Start reading at run.go.
package run

import (
	"context"
	"errors"
	"os"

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
