package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/suites"
)

// inputs are what a run tests with. With --exec there are none.
type inputs struct {
	suite *suites.Suite
	// manifests is set for as long as the run has yet to learn its scenarios. Until then, no spec of the suite counts.
	manifests *learn.Input
}

// load reads and checks all that the flags name, and creates nothing.
// The target comes first, since scenarios are checked against its CRDs.
func load(ctx context.Context, opts *options.Options, target *environment.Target) (inputs, error) {
	err := target.Load(ctx, opts, suites.BuiltIn())
	if err != nil || opts.Exec != "" {
		return inputs{}, err
	}
	in, err := loadInputs(opts, target)
	if err != nil {
		return inputs{}, environment.UsageError{Err: err}
	}
	return in, nil
}

func loadInputs(opts *options.Options, target *environment.Target) (in inputs, err error) {
	in.suite, err = suites.Load(sourcesOf(opts, target))
	if err != nil {
		return in, err
	}
	in.manifests, err = manifestsToLearn(opts, in.suite)
	if target.NeedsNetwork = in.manifests != nil; err == nil && in.manifests != nil && !opts.PrintKnownDefects && !opts.Prepare {
		err = target.Provide(in.manifests.Stored)
	}
	if err != nil || in.manifests != nil {
		return in, err
	}
	if err := selectSpecs(opts, in.suite); err != nil || opts.List || opts.PrintKnownDefects || opts.Prepare {
		return in, err
	}
	return in, target.Provide(in.suite.Scenarios())
}

func sourcesOf(opts *options.Options, target *environment.Target) suites.Sources {
	return suites.Sources{Controller: target.Source, Kinds: target.Kinds, Scenarios: opts.Scenarios, KnownDefects: opts.KnownDefects, OwnScenarios: os.Getenv(scenariosVariable)}
}

func selectSpecs(opts *options.Options, suite *suites.Suite) error {
	if err := suite.Select(opts.FocusRegex, opts.SkipRegex, opts.LabelFilter); err != nil {
		return err
	}
	return suite.CheckCollisions(opts.Parallel)
}

func list(ctx context.Context, opts *options.Options) error {
	in, err := load(ctx, opts, &environment.Target{})
	if err != nil {
		return err
	}
	fmt.Println(strings.Join(in.suite.IDs(), "\n"))
	return nil
}

func printKnownDefects(ctx context.Context, opts *options.Options) error {
	in, err := load(ctx, opts, &environment.Target{})
	if err != nil {
		return err
	}
	_, err = os.Stdout.Write(in.suite.KnownDefects())
	return err
}

func prepare(ctx context.Context, opts *options.Options, out *console.Console) error {
	var target environment.Target
	if _, err := load(ctx, opts, &target); err != nil {
		return err
	}
	return environment.Prepare(ctx, opts, target, out)
}

// noteUses tells the environment of the files that the run reads beyond those that its flags name, and of the optional ones that it writes.
func (r *run) noteUses() {
	uses := artifacts.Uses{Inputs: r.pipes.originals, Learns: r.manifests != nil}
	uses.Inputs = append(uses.Inputs, r.checkoutInputs("controller", r.env.Target.Source.Dir)...)
	if r.manifests != nil {
		for _, path := range r.manifests.Used {
			uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: "learn", Path: path})
		}
	}
	if source := r.baseline.controller; source != nil {
		// The baseline may lack scenarios where the controller under test has them.
		uses.Baseline = &artifacts.BaselineUses{Learns: len(r.opts.Scenarios) == 0 && !r.opts.Account()}
		uses.Inputs = append(uses.Inputs, r.checkoutInputs("baseline", source.Dir)...)
	}
	r.env.Uses = uses
}

// checkoutInputs lists the files of a controller's source for which no flag gives a replacement.
func (r *run) checkoutInputs(flag, dir string) (inputs []artifacts.Input) {
	if dir == "" || r.opts.Exec != "" {
		return nil
	}
	dir = filepath.Join(dir, controller.TestDir)
	if len(r.opts.Scenarios) == 0 {
		inputs = environment.ScenarioInputs(flag, dir)
	}
	if r.opts.KnownDefects == "" {
		inputs = append(inputs, artifacts.Input{Flag: flag, Path: filepath.Join(dir, scenario.DefectsFile)})
	}
	return inputs
}
