package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFailuresAreGroupedByCause(t *testing.T) {
	r := Report{Specs: []Spec{
		{ID: "a/ignored", Outcome: Failed, Reason: "controller: the control failed: the drift stays"},
		{ID: "a/reverted", Outcome: Failed, Reason: "controller: the drift stays"},
		{ID: "b/quiet", Outcome: Failed, Reason: "controller: Rule/ad-0a0a0a0a-7 was refused (call 12)"},
		{ID: "c/quiet", Outcome: Failed, Reason: "controller: Rule/ad-0a0a0a0a-19 was refused (call 80)"},
		{ID: "as before", Outcome: Failed, Trend: Same, Reason: "controller: the drift stays"},
		{ID: "listed", Outcome: KnownDefect, Reason: "controller: it wrote"},
		{ID: "listed, and worse", Outcome: KnownDefect, Trend: Regressed, Reason: "controller: it wrote"},
		{ID: "cut short", Outcome: Failed, Fails: "stopped"},
	}}
	want := []Group{
		{"controller: it wrote", []string{"listed, and worse"}},
		{"controller: the drift stays", []string{"a/reverted", "a/ignored"}},
		{"controller: Rule/ad-0a0a0a0a-7 was refused (call 12)", []string{"b/quiet", "c/quiet"}},
	}
	if diff := cmp.Diff(want, r.Failures()); diff != "" {
		t.Errorf("groups (-want +got):\n%s", diff)
	}
}

func TestChangesAreGroupedByDifference(t *testing.T) {
	dropped := Change{ID: "a", Diff: []string{"@ a", "  Modify", "-   Enabled: true", "    Port: 80"}}
	droppedTwice := Change{ID: "b", Diff: []string{"@ b", "  Modify", "-   Enabled: true", "    Port: 81", "  Modify", "-   Enabled: true"}}
	inAnotherCall := Change{ID: "c", Diff: []string{"@ c", "  Create", "-   Enabled: true"}}
	added := Change{ID: "d", Diff: []string{"@ d", "  Modify", "+   Enabled: true"}}
	want := [][]Change{{dropped, droppedTwice}, {inAnotherCall}, {added}}
	if diff := cmp.Diff(want, GroupByDifference([]Change{dropped, inAnotherCall, droppedTwice, added})); diff != "" {
		t.Errorf("groups (-want +got):\n%s", diff)
	}
}
