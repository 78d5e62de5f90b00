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
	runs := []struct {
		spec         Spec
		own, control *Failure
		want         report.Outcome
	}{
		{Spec{ID: "a/quiet"}, nil, nil, report.Passed},
		{Spec{ID: "a/applied"}, failf(NotApplied, "with the annotation, no"), nil, report.KnownDefect},
		{Spec{ID: "a/ignored", ControlListedAs: "a/reverted"}, nil, failf(NeverRead, "no"), report.Inconclusive},
		// The spec's own failure hides that of its control.
		{Spec{ID: "a/edit-retained"}, failf(Wrote, "no"), failf(EditNotPushed, "no"), report.KnownDefect},
		{Spec{ID: "a/resumed"}, failf(BadScenario, "no"), nil, report.Failed},
	}
	var results []report.Spec
	for _, run := range runs {
		result := report.Spec{ID: run.spec.ID, Scenario: "a"}
		inForce.verdictOn(run.spec, run.own, run.control).fillIn(&result)
		results = append(results, result)
	}
	text := inForce.Amended(results).YAML()
	draft, err := ReadDefects(fstest.MapFS{"draft": {Data: text}}, "draft", "draft")
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, run := range runs {
		if got := draft.verdictOn(run.spec, run.own, run.control).outcome; got != run.want {
			t.Errorf("%s is %s, want %s, with\n%s", run.spec.ID, got, run.want, text)
		}
	}
	if draft.find("a/applied", failf(NotApplied, "even without it")) != nil {
		t.Error("the draft excuses a field that is never applied at all")
	}
	if len(draft.List) != 2 || draft.List[0].Specs[0].Match != "a: [b]" || draft.Edition != 3 {
		t.Errorf("want the inherited defect and one new one, in edition 3:\n%s", text)
	}
}
