package suites

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// LacksScenarios reports whether the controller's source has none, and the built-in ones leave most of its fields out.
func (s *Suite) LacksScenarios() bool {
	count := map[report.CoverageState]int{}
	for _, field := range s.Coverage() {
		count[field.State]++
	}
	return len(s.scenarios) == 0 || !s.hasOwn && count[report.Covered]+count[report.EditOnly] < count[report.NotCovered]
}

// Unseen lists, by kind, the fields that have no scenario and that the known-defect list does not state as gaps. Those have been
// added since the scenarios were stored. A kind with no field that can change is in it if it has no scenario.
func (s *Suite) Unseen() map[string][]string {
	unseen, isKnown := map[string][]string{}, map[string]bool{}
	for _, each := range s.scenarios {
		isKnown[each.Resource.Kind] = true
	}
	for _, field := range s.Coverage() {
		name := strings.TrimPrefix(field.Field, "spec.")
		_, stated := s.defects.GapOf(field.ID())
		isKnown[field.Kind] = isKnown[field.Kind] || stated
		if field.State == report.NotCovered && !stated && s.kinds[field.Kind].Target(name) == "" {
			unseen[field.Kind] = append(unseen[field.Kind], name)
		}
	}
	for kind := range s.kinds {
		if !isKnown[kind] && unseen[kind] == nil {
			unseen[kind] = []string{}
		}
	}
	return unseen
}

// ReadUnseen is ReadManifests for only those fields. The scenarios that the suite has are not learned again.
func (s *Suite) ReadUnseen() (*learn.Input, error) {
	input, err := s.ReadManifests(nil)
	if err == nil {
		input.Only, input.Stored = s.Unseen(), s.scenarios
	}
	return input, err
}

// ReadManifests reads what to learn from, with the hints in the controller's source. Without paths, it reads the controller's own manifests.
func (s *Suite) ReadManifests(paths []string) (*learn.Input, error) {
	hints := filepath.Join(s.sources.Controller.Dir, controller.TestDir, scenario.HintsFile)
	sources := manifest.Sources{Paths: paths, HintsFile: hints, Service: s.model, Kinds: s.kinds}
	own := filepath.Join(s.sources.Controller.Dir, manifest.ResourcesDir)
	if _, err := os.Stat(own); err == nil && len(paths) == 0 {
		sources.Paths = []string{own}
	}
	// Somebody who names other manifests asks for the kinds in those.
	sources.AllKinds = len(paths) == 0 || slices.ContainsFunc(paths, func(path string) bool { return scenario.Resolve(path) == scenario.Resolve(own) })
	set, err := manifest.Read(sources)
	return &learn.Input{Set: set}, err
}

// LearnedCoverage is Coverage with the learner's reasons. A reference shares the fate of the field that it fills in.
func (s *Suite) LearnedCoverage(learned learn.Result) []report.Coverage {
	type fieldOfKind struct{ kind, name string }
	fields := map[fieldOfKind]learn.Field{}
	for _, field := range learned.Fields {
		fields[fieldOfKind{field.Kind, field.Name}] = field
	}
	// A run that learned nothing has kept the default scenarios, and ran none of them.
	learnedNothing := len(learned.Files()) == 0 && !learned.IsPartial
	all := s.Coverage()
	for i := range all {
		c := &all[i]
		kind, name := s.kinds[c.Kind], strings.TrimPrefix(c.Field, "spec.")
		name = cmp.Or(kind.Target(name), name)
		field, wasTried := fields[fieldOfKind{c.Kind, name}]
		if !wasTried && learned.IsPartial {
			continue
		}
		c.Reason, c.Remedy, c.Unselected = field.Reason, field.Remedy, field.Unselected
		if learnedNothing {
			c.Scenarios = nil
		}
		switch {
		case len(c.Scenarios) > 0 || c.State == report.Immutable:
		case kind.Is(ack.Immutable, name):
			c.State = report.Immutable
		default:
			c.State = report.NotLearned
		}
	}
	return all
}

// DraftDefects returns the known-defect list that would have made a run green.
func (s *Suite) DraftDefects(r *report.Report) []byte {
	// A list for a checkout names no version, since it changes with the code.
	draft := *s.defects
	draft.Controller = ""
	if s.sources.Controller.Version != "" {
		draft.Controller = s.sources.Controller.String()
	}
	return draft.Amended(verdict.Draft{Findings: slices.Concat(r.Findings, r.Known), Specs: r.Specs, Coverage: r.Coverage, IsFixed: s.isFixedIn(r.Specs)}).YAML()
}
