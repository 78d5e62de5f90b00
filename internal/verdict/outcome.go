package verdict

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// listed is one failure of a spec or of its control, with the known defect that excuses it, if any.
type listed struct {
	failure *Failure
	// listedAs is the spec id under which a list has, or would have, its entry.
	listedAs string
	defect   *Defect
}

// Judge gives a result the verdict that follows from the failures of the spec's own trials, and of its control, which may be nil.
// A defect of the control is listed under controlID.
func (d *Defects) Judge(result *report.Spec, controlID string, own []*Failure, control *Failure) {
	var all []listed
	for _, failure := range own {
		all = append(all, listed{failure, result.ID, d.Find(result.ID, failure)})
	}
	if control != nil {
		all = append(all, listed{control.inControl(), controlID, d.Find(controlID, control)})
	}
	if len(all) == 0 {
		result.Outcome = report.Passed
		return
	}

	// The first failure that is not listed stands for the spec, so that a known defect hides nothing.
	decisive := all[max(0, slices.IndexFunc(all, func(f listed) bool { return f.defect == nil }))]
	failure := decisive.failure
	result.Fails, result.Blame, result.Reason = string(failure.Fails), string(failure.Party), failure.Error()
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

	for _, f := range all {
		cause := f.failure.Cause()
		if !cause.IsAmong(result.Causes()) {
			result.OtherCauses = append(result.OtherCauses, cause)
		}
		if f.defect == nil && f.failure.Fails.IsVerdict() {
			result.Unlisted = append(result.Unlisted, report.Unlisted{ID: f.listedAs, Cause: cause, Text: f.failure.Text(), OnlyInSequence: f.failure.onlyInSequence})
		}
	}
}
