package drift

import (
	"testing"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestDraftExcusesAllThatAListCan(t *testing.T) {
	inForce := &Defects{Edition: 1, List: []Defect{
		{Title: "fixed", Cause: "x", Specs: []Symptom{{ID: "a/quiet", Fails: Wrote}}},
		{Title: "inherited: not run", Cause: "y\nz", Specs: []Symptom{{ID: "b/quiet", Fails: Wrote, Match: "a: [b]", Since: 3}}},
	}}
	annotated := failf(NotApplied, "no").about("spec.port").with(func(f *Failure) { f.cause.Annotated = true })
	after := func(fault report.Fault) *Failure {
		return refusalFailure("Rule", journal(t, "CreateRule PriorityInUse")).with(func(f *Failure) { f.cause.Fault = fault })
	}
	runs := []struct {
		spec    Spec
		own     []*Failure
		control *Failure
		want    report.Outcome
	}{
		{Spec{ID: "a/quiet"}, nil, nil, report.Passed},
		{Spec{ID: "a/applied"}, []*Failure{failf(Wrote, "no").calling("ModifyRule"), annotated}, nil, report.KnownDefect},
		{Spec{ID: "a/ignored", ControlListedAs: "a/reverted"}, nil, failf(NeverRead, "no"), report.Inconclusive},
		// The spec's own failure hides that of its control.
		{Spec{ID: "a/edit-retained"}, []*Failure{failf(Wrote, "no")}, failf(EditNotPushed, "no"), report.KnownDefect},
		{Spec{ID: "a/resumed"}, []*Failure{failf(BadScenario, "no")}, nil, report.Failed},
		{Spec{ID: "cases"}, []*Failure{
			after(report.Fault{Kind: report.ReplyLost, Action: "CreateRule"}), after(report.Fault{Kind: report.CallRefused, Action: "DescribeRules", Skip: 1}),
		}, nil, report.KnownDefect},
	}
	var results []report.Spec
	for _, run := range runs {
		result := report.Spec{ID: run.spec.ID, Scenario: "a"}
		inForce.judge(&result, run.spec, run.own, run.control)
		results = append(results, result)
	}
	text := inForce.Amended(results, func(s Symptom) bool { return s.ID == "a/quiet" }).YAML()
	draft, err := ReadDefects(fstest.MapFS{"draft": {Data: text}}, "draft", "draft")
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, run := range runs {
		var got report.Spec
		if draft.judge(&got, run.spec, run.own, run.control); got.Outcome != run.want {
			t.Errorf("%s is %s, want %s, with\n%s", run.spec.ID, got.Outcome, run.want, text)
		}
	}
	if draft.find("a/applied", failf(NotApplied, "even without it").about("spec.port")) != nil {
		t.Error("the draft excuses a field that is never applied at all")
	}
	if draft.find("a/reverted", blame(failf(NeverRead, "no"), "Rule", journal(t, "ModifyRule ValidationError"))) != nil {
		t.Error("the draft excuses a call that AWS has come to refuse")
	}
	if len(draft.List) != 2 || draft.List[0].Specs[0].Match != "a: [b]" || draft.Edition != 3 {
		t.Errorf("want the inherited defect and one new one, in edition 3:\n%s", text)
	}
}
