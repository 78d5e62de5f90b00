package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/controller"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/services"
	"github.com/ackdrift/ackdrift/suites"
)

// inputs is all that the flags name, read and checked.
type inputs struct {
	source    controller.Source
	manifests *controller.Manifests
	service   services.Support
	// aws is the value of --aws, with auto resolved.
	aws         string
	corrections moto.Corrections
	// suite is nil with --exec.
	suite *suites.Suite
}

// load creates nothing. It needs the controller's source, since scenarios are checked against its CRDs.
func (in *inputs) load(ctx context.Context, opts *options.Options) (err error) {
	if in.source, err = controller.Parse(opts.Controller); err != nil {
		return usageError{fmt.Errorf("--controller: %w", err)}
	}
	if err := in.source.Fetch(ctx); errors.Is(err, controller.ErrNotController) {
		return usageError{fmt.Errorf("--controller: %w", err)}
	} else if err != nil {
		return err
	}
	if in.manifests, err = in.source.Render(); err != nil {
		return usageError{fmt.Errorf("--controller: %w", err)}
	}
	if err := in.loadService(opts); err != nil {
		return usageError{err}
	}
	if opts.Exec != "" {
		return nil
	}
	in.suite, err = suites.Load(suites.Sources{
		Controller: in.source, Kinds: scenario.KindsOf(in.manifests.CRDs), Scenarios: opts.Scenarios, KnownDefects: opts.KnownDefects,
	})
	if err == nil {
		err = in.suite.Select(opts.FocusRegex, opts.SkipRegex, opts.LabelFilter)
	}
	if err == nil {
		err = in.suite.CheckCollisions(opts.Parallel)
	}
	if err != nil {
		return usageError{err}
	}
	return nil
}

func (in *inputs) loadService(opts *options.Options) error {
	name, err := scenario.ServiceOf(in.manifests.CRDs)
	if err != nil {
		return fmt.Errorf("--controller: %s: %w", in.source, err)
	}
	in.service, err = services.Lookup(name)
	if err != nil {
		return fmt.Errorf("--controller: %w", err)
	}
	in.aws, err = chooseBackend(opts.Flags, in.service)
	if in.aws == options.Moto {
		in.corrections, err = suites.MotoCorrections(name, in.source)
	}
	return err
}

func list(ctx context.Context, opts *options.Options) error {
	var in inputs
	if err := in.load(ctx, opts); err != nil {
		return err
	}
	fmt.Println(strings.Join(in.suite.IDs(), "\n"))
	return nil
}
