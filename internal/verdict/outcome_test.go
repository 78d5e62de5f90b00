package verdict

import (
	"slices"
	"testing"

	"github.com/ackdrift/ackdrift/internal/report"
)

// spec has the ids under which a spec and its control are listed.
type spec struct{ id, controlID string }

func orNone(f *Failure) []*Failure {
	return slices.DeleteFunc([]*Failure{f}, func(f *Failure) bool { return f == nil })
}

func TestVerdictOn(t *testing.T) {
	defects := &Defects{List: []Defect{
		{Title: "blind", Specs: []Entry{{ID: "a/reverted", Fails: NeverRead}}},
		{Title: "eager", Specs: []Entry{{ID: "a/ignored", Fails: Wrote, Match: "ModifyRule"}}},
		{Title: "deaf", Specs: []Entry{{ID: "a/edit-retained", Fails: EditNotPushed}}},
	}}
	ignored := spec{"a/ignored", "a/reverted"}
	wrote, unread, unpushed := Failf(Wrote, "called ModifyRule"), Failf(NeverRead, "unread"), Failf(EditNotPushed, "unpushed")
	stuck := Failf(NoReconcile, "timed out")
	for _, tc := range []struct {
		name         string
		spec         spec
		own, control *Failure
		outcome      report.Outcome
		kind         Fails
		reason       string
	}{
		{"holds, though listed", ignored, nil, nil, report.Passed, "", ""},
		{"fails as listed", ignored, wrote, nil, report.KnownDefect, Wrote, "called ModifyRule (known defect: eager)"},
		{"fails in another way", ignored, Failf(DriftLost, "called ModifyRule"), nil, report.Failed, DriftLost, "called ModifyRule"},
		{"fails in other words", ignored, Failf(Wrote, "called AddTags"), nil, report.Failed, Wrote, "called AddTags"},
		{"fails as another spec is listed", spec{"b/ignored", "b/ignored"}, wrote, nil, report.Failed, Wrote, "called ModifyRule"},
		{"fails as its control is listed", ignored, unread, nil, report.Failed, NeverRead, "unread"},

		{"control fails as listed", ignored, nil, unread, report.Inconclusive, NeverRead, "the control failed: unread (known defect: blind)"},
		{"control is listed under the spec", spec{"a/edit-retained", "a/edit-retained"}, nil, unpushed, report.Inconclusive, EditNotPushed, "the control failed: unpushed (known defect: deaf)"},
		{"control fails otherwise", ignored, nil, stuck, report.Failed, NoReconcile, "the control failed: timed out"},
		{"control fails as the spec is listed", ignored, nil, wrote, report.Failed, Wrote, "the control failed: called ModifyRule"},

		{"both as listed", ignored, wrote, unread, report.KnownDefect, Wrote, "called ModifyRule (known defect: eager)"},
		{"only the spec as listed", ignored, wrote, stuck, report.Failed, NoReconcile, "the control failed: timed out"},
		{"only the control as listed", ignored, stuck, unread, report.Failed, NoReconcile, "timed out"},
	} {
		got := report.Spec{ID: tc.spec.id}
		defects.Judge(&got, Trials{ControlID: tc.spec.controlID, Own: orNone(tc.own), Control: orNone(tc.control)})
		if tc.reason != "" {
			tc.reason = "controller: " + tc.reason
		}
		if got.Outcome != tc.outcome || got.Fails != string(tc.kind) || got.Reason != tc.reason {
			t.Errorf("%s: got %s, %s, %q; want %s, %s, %q", tc.name, got.Outcome, got.Fails, got.Reason, tc.outcome, tc.kind, tc.reason)
		}
	}
}
