package compare

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// lostCoverage lists the fields of which this run covers less than the baseline did, those that the CRDs have lost included.
func lostCoverage(baseline, now *report.Report) []report.Change {
	lost := []report.Change{}
	isCompared := comparedKinds(baseline, now)
	fields := map[string]report.Coverage{}
	for _, field := range now.Coverage {
		fields[fieldID(field)] = field
	}
	for _, was := range baseline.Coverage {
		is, exists := fields[fieldID(was)]
		if !isCompared(was.Kind) || is.Unselected || is.State.Depth() >= was.State.Depth() {
			continue
		}
		if !exists {
			is.State = "not in the CRD"
		}
		lost = append(lost, report.Change{ID: fieldID(was), IsField: true, Was: string(was.State), Now: string(is.State), Reason: is.Reason})
	}
	return lost
}

// comparedKinds returns the test of whether both runs set out to cover a kind. With other files that is
// so only if both learned, and this run had a manifest of the kind.
func comparedKinds(baseline, now *report.Report) func(kind string) bool {
	if sameScenarios(baseline.Selection, now.Selection) {
		return func(string) bool { return true }
	}
	tried := map[string]bool{}
	for _, s := range now.Specs {
		tried[s.Kind] = learned(baseline) && learned(now)
	}
	return func(kind string) bool { return tried[kind] }
}

func learned(r *report.Report) bool {
	return slices.ContainsFunc(r.Phases, func(p report.Phase) bool { return p.Name == "learn" })
}

func fieldID(field report.Coverage) string { return field.Kind + "." + field.Field }
