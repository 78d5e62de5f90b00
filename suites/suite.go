// Package suites holds the specs: each service's scenarios and known defects, and the specs written in Go.
package suites

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// builtIn has a folder for each service, under ACK's name for it. Any of its files may be absent.
//
//go:embed */*.yaml */*/*.yaml
var builtIn embed.FS

//go:embed runtime-defects.yaml
var ofRuntime embed.FS

// BuiltIn returns the built-in files, in a folder for each service.
func BuiltIn() fs.FS { return builtIn }

// Sources says where a suite's files are.
type Sources struct {
	Controller controller.Source
	Kinds      ack.Kinds
	// Scenarios, if any, are the files and folders to run instead of the default specs.
	Scenarios []string
	// Learned are files that count as if the controller's source had them.
	Learned []string
	// Lifecycle adds the lifecycle and fault specs to those of Scenarios.
	Lifecycle bool
	// KnownDefects, if set, is the list to use.
	KnownDefects string
	// OwnScenarios, if set, is the folder to read in place of the scenarios in the controller's source.
	OwnScenarios string
}

// Suite is the specs of a run.
type Suite struct {
	sources   Sources
	service   string
	model     *model.Service
	kinds     ack.Kinds
	scenarios []*scenario.Scenario
	// specs are the selected ones among all.
	all, specs []schedule.Spec
	defects    *verdict.Defects
	// gateOff says that the specs ran without IgnoreFieldDrift, and isolated that each had a fresh resource.
	gateOff, isolated bool
	// hasOwn means that some of the scenarios are from the controller's source.
	hasOwn bool
	// named are all the scenarios that the specs written in Go can name, those in parts/ included.
	named map[string]*scenario.Scenario
}

// Load reads and checks every file.
func Load(sources Sources) (*Suite, error) {
	service, err := serviceOf(sources)
	if err != nil {
		return nil, err
	}
	s := &Suite{sources: sources, service: service.Name, model: service}
	library := scenario.NewLibrary(service, sources.Kinds)
	fixtures, err := s.builtInFiles(func(name string) bool { return name == fixturesName })
	if err != nil {
		return nil, err
	}
	if _, err := library.Load(fixtures); err != nil {
		return nil, fmt.Errorf("the built-in fixtures do not fit %s: %w", sources.Controller, err)
	}
	var features []schedule.Spec
	if len(sources.Scenarios) > 0 {
		s.scenarios, err = loadPaths(library, sources.Scenarios)
		s.kinds, s.named = library.Kinds(), byName(s.scenarios)
		if sources.Lifecycle {
			features = s.features(nil)
		}
	} else {
		features, err = s.loadDefault(library)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(s.scenarios, func(a, b *scenario.Scenario) int { return strings.Compare(a.Name, b.Name) })
	variations, err := variation.Of(s.scenarios, s.kinds, service)
	if err != nil {
		return nil, err
	}
	for _, each := range s.scenarios {
		s.all = append(s.all, checks.OfScenario(each, variations[each])...)
	}
	s.all = append(s.all, features...)
	if len(s.all) > 0 {
		s.all = append(s.all, checks.OfResync(s.simplestExamples()))
	}
	s.markNewSpecs()
	s.specs = s.all
	if s.defects, err = s.loadDefects(); err != nil {
		return nil, err
	}
	runtimes, err := verdict.ReadDefects(ofRuntime, "runtime-defects.yaml", "built-in runtime-defects.yaml")
	if err != nil {
		return nil, err
	}
	s.defects.AddRuntimes(runtimes)
	return s, nil
}

// Kinds returns the controller's kinds, with what the suite's files say of them.
func (s *Suite) Kinds() ack.Kinds { return s.kinds }

// serviceOf asks any one kind, since a controller's kinds all belong to one service.
func serviceOf(sources Sources) (*model.Service, error) {
	for _, kind := range sources.Kinds {
		return model.Load(kind.Service())
	}
	return nil, fmt.Errorf("%s has no CRD of an AWS service", sources.Controller)
}

// fixturesName names the file of a service's shared fixtures, which every run reads.
const fixturesName = "fixtures"

// builtInFiles lists the service's files whose name satisfies keep. A scenario's file has the scenario's name.
func (s *Suite) builtInFiles(keep func(name string) bool) ([]scenario.File, error) {
	files, err := scenario.FindIn(builtIn, "built-in")
	return slices.DeleteFunc(files, func(f scenario.File) bool {
		name, ofService := strings.CutPrefix(strings.TrimSuffix(f.Path, ".yaml"), s.service+"/")
		return !ofService || !keep(name)
	}), err
}

func loadPaths(library *scenario.Library, paths []string) ([]*scenario.Scenario, error) {
	files, err := scenario.FindAll(paths)
	if err != nil {
		return nil, fmt.Errorf("--scenarios: %w", err)
	}
	scenarios, err := library.Load(files)
	if err == nil && len(scenarios) == 0 {
		err = errors.New("--scenarios: the files hold only fixtures")
	}
	return scenarios, err
}

// loadDefault lets a scenario in the controller's source replace the built-in one of the same name.
// Its fixtures are its own: they change no built-in scenario.
func (s *Suite) loadDefault(library *scenario.Library) ([]schedule.Spec, error) {
	own, err := scenario.Find(cmp.Or(s.sources.OwnScenarios, filepath.Join(s.sources.Controller.Dir, controller.TestDir)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, where := range s.sources.Learned {
		learned, err := scenario.Find(where)
		if err != nil {
			return nil, err
		}
		own = append(own, learned...)
	}
	fork := *library // Loading into a copy keeps the controller's fixtures from the built-in scenarios.
	s.scenarios, err = fork.Load(own)
	if err != nil {
		return nil, err
	}
	s.kinds, s.hasOwn = fork.Kinds(), len(s.scenarios) > 0

	files, err := s.builtInFiles(func(name string) bool {
		replaced := slices.ContainsFunc(s.scenarios, func(own *scenario.Scenario) bool { return own.Name == name })
		return name != fixturesName && !replaced
	})
	if err != nil {
		return nil, err
	}
	loaded, err := library.Load(files)
	if err != nil {
		return nil, fmt.Errorf("a built-in scenario does not fit %s; replace it with one of the same name in %s/: %w", s.sources.Controller, controller.TestDir, err)
	}
	for _, each := range loaded {
		each.BuiltIn = true
	}
	s.named = byName(slices.Concat(s.scenarios, loaded))
	// The files in parts/ are resources for the specs written in Go, and not in the matrix.
	isPart := func(each *scenario.Scenario) bool { return strings.HasPrefix(each.Name, "parts/") }
	s.scenarios = append(s.scenarios, slices.DeleteFunc(loaded, isPart)...)
	return s.features(ownSpecs[s.service]), nil
}

// markNewSpecs marks those that are made from a scenario which this run has learned. Any other has had a verdict, and must not lose it.
func (s *Suite) markNewSpecs() {
	isLearned := func(each *scenario.Scenario) bool {
		return slices.ContainsFunc(s.sources.Learned, func(path string) bool { return strings.HasPrefix(each.Position, path) })
	}
	// A spec that chooses among all the scenarios is new if most of them are.
	stored := slices.DeleteFunc(slices.Clone(s.scenarios), isLearned)
	isMostlyNew := 2*len(stored) < len(s.scenarios)
	for i, spec := range s.all {
		if len(spec.Scripts) > 0 && spec.Scripts[0].Scenario != nil {
			s.all[i].IsNew = isLearned(spec.Scripts[0].Scenario)
		} else {
			s.all[i].IsNew = isMostlyNew
		}
	}
}

func byName(scenarios []*scenario.Scenario) map[string]*scenario.Scenario {
	named := map[string]*scenario.Scenario{}
	for _, each := range scenarios {
		named[each.Name] = each
	}
	return named
}

// loadDefects reads the list in force: the user's, else the checkout's, else the built-in one.
func (s *Suite) loadDefects() (*verdict.Defects, error) {
	own, err := verdict.ReadDefects(builtIn, path.Join(s.service, scenario.DefectsFile), "built-in "+scenario.DefectsFile)
	if errors.Is(err, fs.ErrNotExist) {
		own = &verdict.Defects{}
	} else if err != nil {
		return nil, err
	}
	own.MarkBuiltIn()
	list := s.sources.KnownDefects
	if list == "" {
		list = filepath.Join(s.sources.Controller.Dir, controller.TestDir, scenario.DefectsFile)
		if _, err := os.Lstat(list); errors.Is(err, fs.ErrNotExist) {
			return own, nil
		}
	}
	stored, err := verdict.ReadDefects(os.DirFS(filepath.Dir(list)), filepath.Base(list), list)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(stored.List, func(defect verdict.Defect) bool { return defect.Runtimes != nil }) {
		return nil, fmt.Errorf("%s: only the tester's own list of the runtime's defects can have `runtimes`; remove that key, and name each spec", list)
	}
	stored.Inherit(own)
	return stored, nil
}
