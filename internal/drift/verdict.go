package drift

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// finding is one failure of a spec or of its control, with the known defect that excuses it, if any.
type finding struct {
	failure *Failure
	// listedAs is the spec id under which a list has, or would have, its entry.
	listedAs string
	defect   *Defect
}

// judge gives a result the verdict that follows from the failures of the spec's own trials, and of its control, which may be nil.
func (d *Defects) judge(result *report.Spec, s Spec, own []*Failure, control *Failure) {
	var findings []finding
	for _, failure := range own {
		findings = append(findings, finding{failure, s.ID, d.find(s.ID, failure)})
	}
	if control != nil {
		findings = append(findings, finding{control.inControl(), s.controlID(), d.find(s.controlID(), control)})
	}
	if len(findings) == 0 {
		result.Outcome = report.Passed
		return
	}

	// The first failure that is not listed stands for the spec, so that a known defect hides nothing.
	decisive := findings[max(0, slices.IndexFunc(findings, func(f finding) bool { return f.defect == nil }))]
	failure := decisive.failure
	result.Fails, result.Blame, result.Reason = string(failure.Kind), string(failure.Party), failure.Error()
	result.Cause = new(failure.Cause())
	result.OnlyInSequence = failure.onlyInSequence
	switch {
	case decisive.defect == nil:
		result.Outcome = report.Failed
	case failure.cause.Control:
		result.Outcome = report.Inconclusive
	default:
		result.Outcome = report.KnownDefect
	}
	if decisive.defect != nil {
		result.Reason += " (known defect: " + decisive.defect.Title + ")"
	}

	for _, f := range findings {
		cause := f.failure.Cause()
		if !cause.IsAmong(result.Causes()) {
			result.OtherCauses = append(result.OtherCauses, cause)
		}
		if f.defect == nil && f.failure.Kind.IsVerdict() {
			result.Unlisted = append(result.Unlisted, report.Unlisted{ID: f.listedAs, Cause: cause, Text: f.failure.Text(), OnlyInSequence: f.failure.onlyInSequence})
		}
	}
}

// unplanned is the result of a spec that the run has only because it failed.
func (e *Engine) unplanned(spec Spec, trial string, failure *Failure) report.Spec {
	result := spec.Unstarted("")
	result.Trials, result.OnlyIfFailed = []string{trial}, true
	e.Defects.judge(&result, spec, []*Failure{failure}, nil)
	return result
}
