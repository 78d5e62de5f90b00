package verdict

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Trials is what became of the scripts of one spec.
type Trials struct {
	Own, Control []*Failure
	// ControlID is the spec id under which a defect of the control is listed.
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
		all = append(all, d.judged(result.ID, failure))
	}
	for _, control := range trials.Control {
		f := d.judged(trials.ControlID, control)
		f.Failure = control.inControl()
		all = append(all, f)
	}
	for _, f := range all {
		public := f.public(trials.IsNew)
		// Nobody can mend what no stand-in serves, or has written the scenario that this run has learned.
		public.IsGap = (f.Party == StandIn || f.Party == ScenarioFile) && (trials.IsNew || gapFor(d.Gaps, f.listedAs, f.Fails, f.Party) != nil)
		if !public.IsGap {
			counted = append(counted, f)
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

// judged takes a gap for which the controller is to blame as a known defect, so that it stays in sight, and --strict fails it.
func (d *Defects) judged(id string, f *Failure) judged {
	if gap := gapFor(d.Gaps, id, f.Fails, f.Party); gap != nil && f.Party == Controller {
		return judged{f, id, &Defect{Title: gap.Reason, Unconfirmed: true}}
	}
	return judged{f, id, d.Find(id, f)}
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
	if decisive.defect != nil && (decisive.cause.Control || !decisive.Fails.IsVerdict()) {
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
