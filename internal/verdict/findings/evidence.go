package findings

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// evidence is what a report knows beyond a failure itself.
type evidence struct {
	trials map[string]report.Trial
	// fields has the top-level field of each scenario, and spellings each path of a spec by its lower case, without "spec.".
	fields, spellings map[string]string
}

func evidenceOf(r *report.Report) evidence {
	e := evidence{map[string]report.Trial{}, map[string]string{}, map[string]string{}}
	for _, trial := range r.Trials {
		e.trials[trial.ID] = trial
	}
	for _, field := range r.Coverage {
		paths := []string{field.Field}
		if leaves := field.Leaves; leaves != nil {
			paths = slices.Concat(paths, leaves.Sound, leaves.Faulty, leaves.Unproved)
		}
		for _, path := range paths {
			for ; strings.Contains(path, "."); path = path[:strings.LastIndex(path, ".")] {
				e.spellings[strings.ToLower(strings.TrimSuffix(path, "_"))] = inSpec(path)
			}
		}
		for _, scenario := range field.Scenarios {
			if e.fields[scenario] == "" {
				e.fields[scenario] = inSpec(field.Field)
			}
		}
	}
	return e
}

func inSpec(path string) string { return strings.TrimPrefix(path, "spec.") }

// fieldOf goes by the failure, and else by the scenario.
func (e evidence) fieldOf(s sighting) string {
	if len(s.Cause.Leaves) == 0 {
		return e.fields[s.spec.Scenario]
	}
	field, _, _ := strings.Cut(inSpec(s.Cause.Leaves[0]), ".")
	return field
}

// difference returns the first of those that the controller last logged in a failure's trial, with its path as the CRD spells it.
func (e evidence) difference(s sighting) (found report.Difference) {
	for _, event := range e.trials[s.Scene.Trial].Events {
		if len(event.Differences) > 0 {
			found = event.Differences[0]
		}
	}
	if spelled, known := e.spellings[strings.ToLower(found.Path)]; known {
		found.Path = spelled
	}
	return found
}

// sizeOf says how much there is to read in the manifests and calls that repeat a scene.
func sizeOf(scene report.Scene) (bytes int) {
	for _, step := range scene.Steps {
		if step.Verb != report.ReadAWS && step.Verb != report.Reconcile {
			bytes += len(document.Text(step.Input))
		}
	}
	return bytes / sizeStep
}

// sizeStep keeps the length of a generated name from deciding which of two like sightings comes first.
const sizeStep = 64
