package verdict

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Trials is what became of the scripts of one spec.
type Trials struct {
	Own []*Failure
	// Control may be nil. A defect of the control is listed under ControlID.
	Control   *Failure
	ControlID string
	// IsNew means that this run has learned what the spec is made from.
	IsNew bool
}

// judged is one failure of a spec or of its control, with what the list says of it.
type judged struct {
	*Failure
	// listedAs is the spec id under which a list has, or would have, its entry.
	listedAs string
	defect   *Defect
}

// Judge gives a result the verdict that follows from its trials.
func (d *Defects) Judge(result *report.Spec, trials Trials) {
	var all, counted []judged
	for _, failure := range trials.Own {
		all = append(all, judged{failure, result.ID, d.Find(result.ID, failure)})
	}
	if control := trials.Control; control != nil {
		all = append(all, judged{control.inControl(), trials.ControlID, d.Find(trials.ControlID, control)})
	}
	for _, f := range all {
		public := f.public(trials.IsNew)
		// Nobody can mend what no stand-in serves, or has written the scenario that this run has learned.
		if !d.hasGap(f.listedAs, f.Failure) && (!trials.IsNew || f.Party != StandIn && f.Party != ScenarioFile) {
			counted = append(counted, f)
		} else {
			public.IsGap = true
		}
		result.Failures = append(result.Failures, public)
	}
	switch {
	case len(all) == 0:
		result.Outcome = report.Passed
	case len(counted) == 0:
		result.Outcome, result.IsGap, result.Reason, result.Leaves = report.Skipped, true, "no verdict, which is a gap in coverage: "+all[0].Error(), nil
	default:
		fail(result, counted)
	}
}

func fail(result *report.Spec, all []judged) {
	// The first failure that is not listed stands for the spec, so that a known defect hides nothing.
	decisive := all[max(0, slices.IndexFunc(all, func(f judged) bool { return f.defect == nil }))]
	result.Fails, result.Blame, result.Reason = string(decisive.Fails), string(decisive.Party), decisive.Error()
	result.Cause, result.OnlyInSequence = new(decisive.Cause()), decisive.onlyInSequence
	switch defect := decisive.defect; {
	case defect == nil:
		result.Outcome, result.Confidence, result.SecondOpinion = report.Failed, decisive.confidence, decisive.secondOpinion
	case defect.Unconfirmed:
		result.Outcome, result.Reason = report.KnownDefect, result.Reason+" (listed as unconfirmed: "+defect.Title+")"
	default:
		result.Outcome, result.Reason = report.KnownDefect, result.Reason+" (known defect: "+defect.Title+")"
	}
	if decisive.defect != nil && decisive.cause.Control {
		result.Outcome = report.Inconclusive
	}
	for _, f := range all {
		if cause := f.Cause(); !cause.IsAmong(result.Causes()) {
			result.OtherCauses = append(result.OtherCauses, cause)
		}
	}
}

func (f judged) public(isNew bool) report.Failure {
	public := report.Failure{
		ListedAs: f.listedAs, Cause: f.Cause(), Blame: string(f.Party), Text: f.Text(), Scene: f.scene,
		Confidence: f.confidence, SecondOpinion: f.secondOpinion, OnlyInSequence: f.onlyInSequence,
		MayBeGap: f.Fails.mayBeGap() && f.Party != Environment && (isNew || f.Party == StandIn),
	}
	if d := f.defect; d != nil {
		public.Known = &report.Known{Title: d.Title, Explanation: d.Cause, OfRuntime: d.Runtimes != nil, Unconfirmed: d.Unconfirmed}
	}
	return public
}
