package run

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestTheRepeatCommandSelectsWhatTheFailureNeeds(t *testing.T) {
	failed := report.Spec{ID: "a.b/reverted", Scenario: "a.b", Outcome: report.Failed}
	inSequence := failed
	inSequence.OnlyInSequence = true
	for want, spec := range map[string]report.Spec{
		`^(a\.b/reverted)$`: failed,
		`^(a\.b/[^/]+)$`:    inSequence,
		``:                  {ID: "feature/stray-write-AddTags", Outcome: report.Failed},
	} {
		if got := failedSpecs(&report.Report{Specs: []report.Spec{{ID: "c/quiet", Outcome: report.Passed}, spec}}); got != want {
			t.Errorf("the focus for %s is %q; want %q", spec.ID, got, want)
		}
	}
}
