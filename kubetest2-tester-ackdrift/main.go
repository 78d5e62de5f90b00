// Command kubetest2-tester-ackdrift proves what an ACK controller does about drift in AWS.
package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/ackdrift/ackdrift/internal/run"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func main() { os.Exit(tester(os.Args[1:])) }

func tester(args []string) int {
	// The libraries log what they also return, or retry.
	klog.SetLogger(logr.Discard())

	opts, err := options.Parse(args)
	switch {
	case err != nil:
		return run.Refuse(fmt.Errorf("%w (--help lists the flags)", err))
	case opts.Help:
		fmt.Print(options.Usage())
		return options.ExitPassed
	case opts.Version:
		fmt.Println(options.Program, version())
		return options.ExitPassed
	}
	return run.Main(context.Background(), opts, version())
}

// release is set by `make dist`, with -ldflags.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}
