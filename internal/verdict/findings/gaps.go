package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Gaps returns what a run has left without a verdict, the largest first. What its filters have left out is none.
func Gaps(r *report.Report) []report.Gap {
	gaps := ofSpecs(r.Specs)
	if r.Selection.Filters == "" && len(r.Diagnoses) == 0 && len(r.Trials) > 0 {
		gaps = append(ofFields(r), gaps...)
	}
	slices.SortStableFunc(gaps, func(a, b report.Gap) int { return b.Leaves + len(b.Specs) - a.Leaves - len(a.Specs) })
	return gaps
}

// ofFields joins the fields of a kind that have one reason, as all do if the kind never came to rest.
func ofFields(r *report.Report) (gaps []report.Gap) {
	open := slices.DeleteFunc(slices.Clone(r.Coverage), func(field report.Coverage) bool { return field.Leaves == nil || len(field.Leaves.Unproved) == 0 })
	for _, same := range report.GroupBy(open, func(field report.Coverage) string {
		if len(field.Scenarios) > 0 {
			return field.ID()
		}
		return field.Kind + "\n" + field.Reason
	}) {
		gap := ofField(same[0], r.Specs)
		for _, field := range same {
			gap.Leaves += len(field.Leaves.Unproved)
		}
		if len(same) > 1 {
			gap.Subject = same[0].Kind
		}
		gaps = append(gaps, gap)
	}
	return gaps
}

func ofField(field report.Coverage, specs []report.Spec) report.Gap {
	gap := report.Gap{Subject: field.Kind + "." + inSpec(field.Field)}
	if len(field.Scenarios) == 0 {
		gap.Reason = cmp.Or(strings.TrimSuffix(field.Reason, "; "+field.Remedy), "it has no scenario")
		gap.Remedy = cmp.Or(field.Remedy, "write a scenario, or have one learned (docs/learning.md)")
		return gap
	}
	leaf := field.Leaves.Unproved[0]
	ofScenario := func(s report.Spec) bool { return slices.Contains(field.Scenarios, s.Scenario) }
	if slices.ContainsFunc(specs, func(s report.Spec) bool { return ofScenario(s) && s.Check == "edited" && s.Cause != nil }) {
		gap.Reason, gap.Remedy = "the controller mishandles the first edit of the field, so no other is tried", "fix that, and delete the field's scenario, so that it is learned again"
		return gap
	}
	gap.Reason = "no edit of " + inSpec(leaf) + " has a verdict"
	gap.Remedy = fmt.Sprintf("give the scenario %s values that AWS takes, as in edits: {%s: [A, B]}", field.Scenarios[0], leaf)
	return gap
}

// ofSpecs has a gap for each kind and party.
func ofSpecs(specs []report.Spec) (gaps []report.Gap) {
	open := slices.DeleteFunc(slices.Clone(specs), func(s report.Spec) bool { return !s.IsGap })
	for _, same := range report.GroupBy(open, func(s report.Spec) string { return s.Kind + "\n" + s.Failures[0].Blame }) {
		failure := same[0].Failures[0]
		gap := report.Gap{Subject: cmp.Or(same[0].Kind, same[0].ID), Reason: failure.Text, Remedy: "correct the scenario (docs/scenarios.md)"}
		if failure.Blame == string(verdict.StandIn) {
			gap.Remedy = "correct moto, or give the store a rule (docs/stand-ins.md)"
		}
		for _, s := range same {
			gap.Specs = append(gap.Specs, s.ID)
		}
		gaps = append(gaps, gap)
	}
	return gaps
}
