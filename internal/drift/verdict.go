package drift

import "github.com/ackdrift/ackdrift/internal/report"

// verdict is the outcome of a spec, with the failure and the known defect that led to it, if any.
type verdict struct {
	outcome report.Outcome
	failure *Failure
	defect  *Defect
	// unlisted is what the list would need to excuse a failed spec.
	unlisted []report.Unlisted
}

// verdictOn turns the failures of a spec's own trials and of its control into a verdict. Either may be nil.
func (d *Defects) verdictOn(s Spec, own, control *Failure) verdict {
	ownDefect := d.find(s.ID, own)
	controlDefect := d.find(s.controlID(), control)
	switch {
	case own != nil && ownDefect == nil:
		return verdict{outcome: report.Failed, failure: own, unlisted: d.unlisted(s, own, control)}
	case control != nil && controlDefect == nil:
		return verdict{outcome: report.Failed, failure: control.inControl(), unlisted: d.unlisted(s, own, control)}
	case own != nil:
		return verdict{outcome: report.KnownDefect, failure: own, defect: ownDefect}
	case control != nil:
		return verdict{outcome: report.Inconclusive, failure: control.inControl(), defect: controlDefect}
	default:
		return verdict{outcome: report.Passed}
	}
}

// decisive returns the task whose failure stands for a spec, or nil if all have passed.
// That is the first that is not listed, so that a known defect hides nothing, or else the first of all.
func (d *Defects) decisive(id string, tasks []*task) *task {
	var firstListed *task
	for _, t := range tasks {
		if t.failure == nil {
			continue
		}
		if d.find(id, t.failure) == nil {
			return t
		}
		if firstListed == nil {
			firstListed = t
		}
	}
	return firstListed
}

func (v verdict) fillIn(result *report.Spec) {
	result.Outcome = v.outcome
	result.Unlisted = v.unlisted
	if v.failure != nil {
		result.Fails = string(v.failure.Kind)
		result.Blame = string(v.failure.Party)
		result.Reason = v.failure.Error()
	}
	if v.defect != nil {
		result.Reason += " (known defect: " + v.defect.Title + ")"
	}
}
