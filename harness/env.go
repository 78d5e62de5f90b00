package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report/console"
	"github.com/ackdrift/ackdrift/internal/run/environment"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Env is a running controller, with a cluster and an AWS of its own, and the Trial in which a suite uses them.
type Env struct {
	*Trial
	environment *environment.Environment
}

// Options says what to start.
type Options struct {
	// Controller is the folder of a checkout, or MODULE@VERSION. The default is the tester's.
	Controller string
	// Scenarios are the scenario files and folders that Trial.Scenario can name. They bring their own fixtures.
	Scenarios []string
	// Artifacts is the folder for the logs and the journal. The default is $ARTIFACTS, else ./_artifacts.
	Artifacts string
	// Flags are more of the tester's flags, such as "--feature-gates=A=true" or "--aws=moto".
	// The cluster is a local control plane, unless they name another. Start refuses a flag that would do nothing, such as --strict.
	Flags []string
	// Output, if set, is told how the set-up and the teardown are going.
	Output io.Writer
}

// Start builds the controller, brings up a cluster and an AWS for it, and deploys it.
// The context is for the set-up alone: the environment lasts until Stop, which must be called.
func Start(ctx context.Context, o Options) (*Env, error) {
	opts, err := o.parse()
	if err != nil {
		return nil, err
	}
	lifetime, abort := context.WithCancelCause(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, func() { abort(context.Cause(ctx)) })
	defer detach()
	redactor := environment.NewRedactor()
	env := environment.New(lifetime, opts, console.New(cmp.Or(o.Output, io.Discard), false, redactor.String), redactor)

	var scenarios map[string]*scenario.Scenario
	err = env.Open(func(ctx context.Context) (detail string, err error) {
		scenarios, err = loadScenarios(ctx, opts, &env.Target)
		return "", err
	})
	if err != nil {
		env.Close()
		return nil, err
	}
	env.Up()
	if env.Context().Err() != nil {
		return nil, tearDown(context.WithoutCancel(ctx), env)
	}
	return &Env{&Trial{engine.New(env.EngineConfig()).NewTrial("harness"), scenarios}, env}, nil
}

// environmentFlags are those that have an effect here. The others are about the specs and reports of the tester's own runs.
var environmentFlags = []string{
	"cluster", "node-image", "kind-config", "controller", "runtime", "controller-image", "controller-arg", "controller-log-level", "feature-gates",
	"aws", "aws-unguarded", "aws-role-arn", "aws-subnets", "aws-certificate-arns", "aws-read-lag", "gateway-address",
	"scenarios", "parallel", "wait-timeout", "artifacts",
}

func (o Options) parse() (*options.Options, error) {
	args := []string{"--cluster=local", "--controller=" + cmp.Or(o.Controller, options.DefaultController), "--artifacts=" + o.Artifacts}
	for _, path := range o.Scenarios {
		args = append(args, "--scenarios="+path)
	}
	opts, err := options.Parse(append(args, o.Flags...))
	if err != nil {
		return nil, err
	}
	for _, name := range opts.GivenFlags() {
		if !slices.Contains(environmentFlags, name) {
			return nil, fmt.Errorf("--%s is for the tester alone, and would do nothing in the harness; remove it from Options.Flags", name)
		}
	}
	switch {
	case opts.NodeImage != "" && (opts.Cluster == "local" || opts.Cluster == "existing"):
		return nil, fmt.Errorf("--node-image would do nothing with --cluster=%s; remove it from Options.Flags, or add --cluster=kind", opts.Cluster)
	case o.Controller != "" && o.Controller != opts.Controller:
		return nil, errors.New("--controller in Options.Flags contradicts Options.Controller; remove one of them")
	case o.Artifacts != "" && o.Artifacts != opts.Artifacts:
		return nil, errors.New("--artifacts in Options.Flags contradicts Options.Artifacts; remove one of them")
	}
	return opts, nil
}

// useOneStandIn keeps the stand-in that the scenarios name, or else the preferred one. All of an Env's resources may refer to one another.
func useOneStandIn(target *environment.Target, scenarios []*scenario.Scenario) error {
	if err := target.Provide(scenarios); err != nil {
		return err
	}
	var used []string
	for _, s := range scenarios {
		used = append(used, target.Backends[max(0, slices.Index(target.Backends, s.StandIn))])
	}
	if used = slices.Compact(used); len(used) > 1 {
		return fmt.Errorf("the scenarios run on %s and on %s, and the harness has one stand-in; choose it with --aws in Options.Flags", used[0], used[1])
	}
	target.Backends, target.NeedsNetwork = append(used, target.Backends[0])[:1], true
	return nil
}

func loadScenarios(ctx context.Context, opts *options.Options, target *environment.Target) (map[string]*scenario.Scenario, error) {
	if err := target.Load(ctx, opts, nil); err != nil {
		return nil, err
	}
	loaded, err := target.LoadScenarios(opts.Scenarios)
	if err != nil {
		return nil, environment.UsageError{Err: err}
	}
	if err := useOneStandIn(target, loaded); err != nil {
		return nil, environment.UsageError{Err: err}
	}
	byName := map[string]*scenario.Scenario{}
	for _, each := range loaded {
		byName[each.Name] = each
	}
	return byName, nil
}

// tearDown returns every failure of the environment, from its start on.
func tearDown(ctx context.Context, env *environment.Environment) error {
	defer env.Close()
	env.DumpCluster(ctx)
	env.Down(ctx)
	var errs []error
	for _, diagnosis := range env.Report().Diagnoses {
		errs = append(errs, &diagnosis)
	}
	return errors.Join(errs...)
}

// Stop judges each resource that no spec has, deletes them all, and removes the environment. It fails if Judge
// fails one of them, if the controller wrote to anything else, or if the environment failed at any time.
func (e *Env) Stop(ctx context.Context) error {
	judgement := e.trial.Judge(ctx)
	errs := []error{e.explain(ctx, judgement)}
	e.trial.Close(ctx)
	for _, stray := range e.trial.Engine.Strays() {
		errs = append(errs, stray.Failure)
	}
	// Each step of the teardown has a deadline of its own, and leaving it undone would leave processes behind.
	errs = append(errs, tearDown(context.WithoutCancel(ctx), e.environment))
	return errors.Join(errs...)
}
