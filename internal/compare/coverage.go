package compare

import "github.com/ackdrift/ackdrift/internal/report"

// lostCoverage lists the fields that the baseline covered and this run does not, those that the CRDs have lost included.
func lostCoverage(baseline, now *report.Report) []report.Change {
	lost := []report.Change{}
	if !sameScenarios(baseline.Selection, now.Selection) {
		return lost
	}
	states := map[string]report.CoverageState{}
	for _, field := range now.Coverage {
		states[fieldID(field)] = field.State
	}
	for _, field := range baseline.Coverage {
		state, exists := states[fieldID(field)]
		// A run learns only the fields that its filters select.
		unselected := state == report.NotLearned && baseline.Selection.Filters != now.Selection.Filters
		if field.State != report.Covered || state == report.Covered || unselected {
			continue
		}
		if !exists {
			state = "not in the CRD"
		}
		lost = append(lost, report.Change{ID: fieldID(field), IsField: true, Was: string(report.Covered), Now: string(state)})
	}
	return lost
}

func fieldID(field report.Coverage) string { return field.Kind + "." + field.Field }
