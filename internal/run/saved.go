package run

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/run/environment"
)

// savedScenarios writes each scenario as soon as it is learned, so that an early end of the run loses none.
type savedScenarios struct {
	env *environment.Environment

	mu sync.Mutex
	// paths are those of this run's files, by scenario.
	paths map[string]string
}

// add takes a field that has ended. Any goroutine may call it.
func (s *savedScenarios) add(field learn.Field) {
	// What became of a field after the run ended says nothing of the field.
	if s.env.Context().Err() != nil {
		return
	}
	var err error
	if field.File != nil {
		err = s.save(field)
	} else {
		err = s.drop(field.Scenario)
	}
	if err != nil {
		s.env.Fail(err)
	}
}

func (s *savedScenarios) save(field learn.Field) error {
	folder := s.env.Folder()
	file, err := folder.SaveScenario(s.env.Target.Service.Name, field.Scenario, field.File)
	if err != nil {
		return err
	}
	if usual := folder.ScenarioPath(field.Scenario); file != usual {
		s.env.Notice(fmt.Sprintf("%s may have your changes, so it is kept as it is, and this run does not test it. "+
			"It tests what it learned, which is in %s. To test your file, give it with --scenarios; to give it up, delete it.", usual, file))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.paths == nil {
		s.paths = map[string]string{}
	}
	s.paths[field.Scenario] = file
	return nil
}

// drop deals with an earlier run's file for a field that was not learned.
func (s *savedScenarios) drop(scenario string) error {
	err := s.retire(func(_, name string) bool { return name == scenario })
	file := s.env.Folder().ScenarioPath(scenario)
	if _, absent := os.Lstat(file); err == nil && absent == nil {
		s.env.Notice(file + " may have your changes, so it is kept as it is. This run did not learn its field, and does not test it.")
	}
	return err
}

// finish follows learning that ran to its end, and returns the paths of this run's files. It retires the
// other files of the kinds that were tried, and those of other services, which would not load beside these.
func (s *savedScenarios) finish(triedKinds []string) ([]string, error) {
	err := s.retire(func(service, name string) bool {
		kind, _, _ := strings.Cut(name, "/")
		return service != s.env.Target.Service.Name || s.paths[name] == "" && slices.Contains(triedKinds, kind)
	})
	return slices.Sorted(maps.Values(s.paths)), err
}

// finishNew is finish for a run that has learned only the new fields. The other files have been stored, and may have been
// edited since, so a copy of the folder must not bring them back.
func (s *savedScenarios) finishNew() ([]string, error) {
	_, err := s.env.Folder().RetireScenarios(func(_, name string) bool { return s.paths[name] == "" })
	return slices.Sorted(maps.Values(s.paths)), err
}

func (s *savedScenarios) retire(isStale func(service, name string) bool) error {
	moved, err := s.env.Folder().RetireScenarios(isStale)
	if len(moved) > 0 {
		s.env.Notice("an earlier run learned what this one did not, which has been moved to " + strings.Join(moved, ", "))
	}
	return err
}

// triedKinds lists the kinds that have a manifest and that the filters select, by the first part of their scenarios' names.
func (r *run) triedKinds() (kinds []string) {
	selects := selector(r.opts)
	for _, name := range slices.Concat(r.manifests.ScenarioNames(), r.manifests.KindScenarioNames()) {
		if selects(name) {
			kind, _, _ := strings.Cut(name, "/")
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (r *run) noteKeptDrafts() {
	for _, kept := range r.env.Folder().KeptDrafts() {
		r.env.Notice(fmt.Sprintf("the earlier %s may have your changes, so it has been moved to %s", artifacts.DraftFile, kept))
	}
}
