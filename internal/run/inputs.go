package run

import (
	"context"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/console"
	"github.com/ackdrift/ackdrift/internal/environment"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/suites"
)

// load reads and checks all that the flags name, and creates nothing. With --exec there is no suite.
// The target comes first, since scenarios are checked against its CRDs.
func load(ctx context.Context, opts *options.Options, target *environment.Target) (*suites.Suite, error) {
	err := target.Load(ctx, opts, suites.BuiltIn())
	if err != nil || opts.Exec != "" {
		return nil, err
	}
	suite, err := loadSuite(opts, target)
	if err != nil {
		return nil, environment.UsageError{Err: err}
	}
	return suite, nil
}

func loadSuite(opts *options.Options, target *environment.Target) (*suites.Suite, error) {
	suite, err := suites.Load(suites.Sources{Controller: target.Source, Kinds: target.Kinds, Scenarios: opts.Scenarios, KnownDefects: opts.KnownDefects})
	if err != nil {
		return nil, err
	}
	if err := suite.Select(opts.FocusRegex, opts.SkipRegex, opts.LabelFilter); err != nil {
		return nil, err
	}
	return suite, suite.CheckCollisions(opts.Parallel)
}

func list(ctx context.Context, opts *options.Options) error {
	suite, err := load(ctx, opts, &environment.Target{})
	if err != nil {
		return err
	}
	fmt.Println(strings.Join(suite.IDs(), "\n"))
	return nil
}

func prepare(ctx context.Context, opts *options.Options, out *console.Console) error {
	var target environment.Target
	if _, err := load(ctx, opts, &target); err != nil {
		return err
	}
	return environment.Prepare(ctx, opts, target, out)
}
