package verdict

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ackdrift/ackdrift/internal/aws/gateway/gatewaytest"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestDraftExcusesAllThatAListCan(t *testing.T) {
	inForce := &Defects{Edition: 1, List: []Defect{
		{Title: "fixed", Cause: "x", Specs: []Entry{{ID: "a/quiet", Fails: Wrote}}},
		{Title: "inherited: not run", Cause: "y\nz", Specs: []Entry{{ID: "b/quiet", Fails: Wrote, Match: "a: [b]", Since: 3}}},
	}}
	annotated := Failf(NotApplied, "no").About("spec.port").with(func(f *Failure) { f.cause.Annotated = true })
	after := func(fault report.Fault) *Failure {
		return Refusal(rule, gatewaytest.Calls(t, "CreateRule PriorityInUse")).with(func(f *Failure) { f.cause.Fault = fault })
	}
	runs := []struct {
		spec    spec
		own     []*Failure
		control *Failure
		want    report.Outcome
	}{
		{spec{"a/quiet", "a/quiet"}, nil, nil, report.Passed},
		{spec{"a/applied", "a/applied"}, []*Failure{Failf(Wrote, "no").Calling("ModifyRule"), annotated}, nil, report.KnownDefect},
		{spec{"a/ignored", "a/reverted"}, nil, Failf(NeverRead, "no"), report.Inconclusive},
		// The spec's own failure hides that of its control.
		{spec{"a/edit-retained", "a/edit-retained"}, []*Failure{Failf(Wrote, "no")}, Failf(EditNotPushed, "no"), report.KnownDefect},
		{spec{"a/resumed", "a/resumed"}, []*Failure{Failf(BadScenario, "no")}, nil, report.Failed},
		{spec{"cases", "cases"}, []*Failure{
			after(report.Fault{Kind: report.ReplyLost, Action: "CreateRule"}), after(report.Fault{Kind: report.CallRefused, Action: "DescribeRules", Skip: 1}),
		}, nil, report.KnownDefect},
	}
	finding := report.Finding{Title: "all of it", Confidence: report.Unconfirmed, SecondOpinion: "it passes on store"}
	for _, run := range runs {
		result := report.Spec{ID: run.spec.id, Scenario: "a"}
		inForce.Judge(&result, Trials{Own: run.own, Control: orNone(run.control), ControlID: run.spec.controlID})
		finding.Failures = append(finding.Failures, result.Failures...)
	}
	text := inForce.Amended(Draft{Findings: []report.Finding{finding}, IsFixed: func(s Entry) bool { return s.ID == "a/quiet" }}).YAML()
	draft, err := ReadDefects(fstest.MapFS{"draft": {Data: text}}, "draft", "draft")
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, run := range runs {
		got := report.Spec{ID: run.spec.id}
		if draft.Judge(&got, Trials{Own: run.own, Control: orNone(run.control), ControlID: run.spec.controlID}); got.Outcome != run.want {
			t.Errorf("%s is %s, want %s, with\n%s", run.spec.id, got.Outcome, run.want, text)
		}
	}
	if draft.Find("a/applied", Failf(NotApplied, "even without it").About("spec.port")) != nil {
		t.Error("the draft excuses a field that is never applied at all")
	}
	if draft.Find("a/reverted", Blame(Failf(NeverRead, "no"), rule, gatewaytest.Calls(t, "ModifyRule ValidationError"))) != nil {
		t.Error("the draft excuses a call that AWS has come to refuse")
	}
	if got := judge(draft, "a/applied", false, annotated).Reason; !strings.HasSuffix(got, "(listed as unconfirmed: all of it)") {
		t.Errorf("an unconfirmed finding is called %q", got)
	}
	if len(draft.List) != 2 || draft.List[0].Specs[0].Match != "a: [b]" || draft.Edition != 3 {
		t.Errorf("want the inherited defect and one new one, in edition 3:\n%s", text)
	}
}
