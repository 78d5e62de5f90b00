package compare

import "github.com/ackdrift/ackdrift/internal/report"

// lostCoverage lists the fields of which this run covers less than the baseline did, those that the CRDs have lost included.
func lostCoverage(baseline, now *report.Report) []report.Change {
	lost := []report.Change{}
	if !sameScenarios(baseline.Selection, now.Selection) {
		return lost
	}
	fields := map[string]report.Coverage{}
	for _, field := range now.Coverage {
		fields[fieldID(field)] = field
	}
	for _, was := range baseline.Coverage {
		is, exists := fields[fieldID(was)]
		if is.Unselected || is.State.Depth() >= was.State.Depth() {
			continue
		}
		if !exists {
			is.State = "not in the CRD"
		}
		lost = append(lost, report.Change{ID: fieldID(was), IsField: true, Was: string(was.State), Now: string(is.State), Reason: is.Reason})
	}
	return lost
}

func fieldID(field report.Coverage) string { return field.Kind + "." + field.Field }
