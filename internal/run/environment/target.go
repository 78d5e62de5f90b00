package environment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/aws/store"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/services"
)

// Target is the controller under test, and the AWS that it gets.
type Target struct {
	Source    controller.Source
	Manifests *controller.Manifests
	Kinds     ack.Kinds
	Service   services.Support
	// Backends are values of --aws: the one that was given, or those that auto comes to, the preferred one first.
	Backends []string
	// NeedsNetwork means that a stand-in must have the things that ${network.…} names.
	NeedsNetwork bool
	Corrections  moto.Corrections
	StoreRules   store.Rules

	// isAuto means that the user has named no back end.
	isAuto bool
}

// Load reads what the flags name, and creates nothing. BuiltIn, if set, has a folder of files for each service.
func (t *Target) Load(ctx context.Context, opts *options.Options, builtIn fs.FS) error {
	if err := t.loadController(ctx, opts.Controller); err != nil {
		return err
	}
	if err := t.loadRuntime(ctx, opts.Runtime); err != nil {
		return err
	}
	name, err := ack.ServiceOf(t.Manifests.CRDs)
	if err != nil {
		return badController(fmt.Errorf("%s: %w", t.Source, err))
	}
	t.Service, err = services.Lookup(name)
	if err != nil {
		return badController(err)
	}
	t.Kinds = ack.KindsOf(t.Manifests.CRDs)
	if err := t.Kinds.Fill(t.Service.Model(), t.Source.Dir); err != nil {
		return badController(err)
	}
	_, motoErr := moto.Find()
	t.isAuto = opts.AWS == options.Auto
	t.Backends, err = chooseBackends(opts.Flags, t.Service, motoErr == nil || moto.IsNamed())
	if err == nil && (t.isAuto || opts.AWS == options.Moto || opts.AWS == options.Store) {
		err = t.readStandInFiles(builtIn)
	}
	if err != nil {
		return UsageError{err}
	}
	return nil
}

func (t *Target) loadController(ctx context.Context, flag string) (err error) {
	t.Source, err = controller.Parse(flag)
	if err != nil {
		return badController(err)
	}
	err = t.Source.Fetch(ctx)
	if errors.Is(err, controller.ErrNotController) {
		return badController(err)
	}
	if err != nil {
		return err
	}
	t.Manifests, err = t.Source.Render()
	if err != nil {
		return badController(err)
	}
	return nil
}

func (t *Target) loadRuntime(ctx context.Context, flag string) (err error) {
	if flag == "" {
		return nil
	}
	t.Source.Runtime, err = controller.FetchRuntime(ctx, flag)
	if errors.Is(err, controller.ErrNotRuntime) {
		return UsageError{fmt.Errorf("--runtime: %w", err)}
	}
	return err
}

func badController(err error) error { return UsageError{fmt.Errorf("--controller: %w", err)} }

// readStandInFiles reads the service's built-in corrections to moto, and then the controller's own and its rules for the store.
func (t *Target) readStandInFiles(builtIn fs.FS) error {
	if builtIn != nil {
		file := path.Join(t.Service.Name, scenario.CorrectionsFile)
		if err := t.Corrections.Read(builtIn, file, "built-in "+file); err != nil {
			return err
		}
	}
	dir := filepath.Join(t.Source.Dir, controller.TestDir)
	return errors.Join(
		t.Corrections.Read(os.DirFS(dir), scenario.CorrectionsFile, filepath.Join(dir, scenario.CorrectionsFile)),
		t.StoreRules.Read(os.DirFS(dir), scenario.StoreRulesFile, filepath.Join(dir, scenario.StoreRulesFile)))
}

// Provide sees to it that the run has what some scenarios need. Under auto, each runs on the same stand-in every time.
func (t *Target) Provide(scenarios []*scenario.Scenario) error {
	for _, s := range scenarios {
		t.NeedsNetwork = t.NeedsNetwork || len(s.Network) > 0
		wanted, why := s.StandIn, "has `standIn: moto`"
		if wanted == "" && !s.BuiltIn && t.Service.NewEmulator == nil {
			wanted, why = options.Moto, "names no standIn, and so runs on moto"
		}
		if !t.isAuto || wanted == "" || slices.Contains(t.Backends, wanted) {
			continue
		}
		if _, err := moto.Find(); err != nil && wanted == options.Moto {
			return fmt.Errorf("%s %s, and %w. To run it on the built-in store instead, give it `standIn: store`, or use --aws=store", s.Name, why, err)
		}
		if err := checkStore(t.Service); err != nil && wanted == options.Store {
			return fmt.Errorf("%s has `standIn: store`, and %w", s.Name, err)
		}
		t.Backends = append(t.Backends, wanted)
	}
	return nil
}

// LoadScenarios reads scenario files and folders, without any built-in fixtures.
func (t *Target) LoadScenarios(paths []string) ([]*scenario.Scenario, error) {
	files, err := scenario.FindAll(paths)
	if err != nil {
		return nil, err
	}
	return scenario.NewLibrary(t.Service.Model(), t.Kinds).Load(files)
}

// CheckInputs fails if the run, with dir as its artifacts folder, would change or remove a file that it reads.
func (e *Environment) CheckInputs(dir string) error {
	uses := e.Uses
	uses.Inputs = slices.Clone(uses.Inputs)
	for _, path := range e.opts.Paths() {
		if path.Flag == "scenarios" {
			uses.Inputs = append(uses.Inputs, ScenarioInputs(path.Flag, path.Path)...)
		} else {
			uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: path.Flag, Path: path.Path})
		}
	}
	if source := e.Target.Source.Dir; source != "" {
		for _, file := range []string{scenario.CorrectionsFile, scenario.StoreRulesFile} {
			uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: "controller", Path: filepath.Join(source, controller.TestDir, file)})
		}
	}
	return uses.Check(dir)
}

// ScenarioInputs lists a path of scenarios, and the files that are found there.
func ScenarioInputs(flag, path string) []artifacts.Input {
	var search scenario.Search
	files, _ := search.Scenarios(path) // Loading them reports the error.
	// The path itself may not exist until the run makes its artifacts folder there.
	inputs := []artifacts.Input{{Flag: flag, Path: path, Searched: append(search.Folders, path)}}
	for _, file := range files {
		inputs = append(inputs, artifacts.Input{Flag: flag, Path: file.Shown})
	}
	return inputs
}
