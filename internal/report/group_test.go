package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFailuresAreGroupedByCause(t *testing.T) {
	stays := Cause{Fails: "not-reverted", Leaves: []string{"spec.port"}}
	inControl := stays
	inControl.Control = true
	refused := Cause{Fails: "refused", Refusals: []Refusal{{"ModifyRule", "ValidationError"}}}
	unfit := Cause{Fails: "bad-scenario"}
	uncreated := Cause{Fails: "not-synced", CleanRun: "a"}
	failed := func(id, kind string, cause Cause) Spec {
		scenario, _, _ := strings.Cut(id, "/")
		return Spec{ID: id, Scenario: scenario, Kind: kind, Outcome: Failed, Fails: cause.Fails, Cause: &cause, Reason: "the words of " + id}
	}
	r := Report{Specs: []Spec{
		failed("a/ignored", "Rule", inControl), failed("a/reverted", "Rule", stays), failed("other-kind/reverted", "Listener", stays),
		failed("b/quiet", "Rule", refused), failed("c/quiet", "Rule", refused),
		failed("d/quiet", "Rule", unfit), failed("d/resumed", "Rule", unfit), failed("e/quiet", "Rule", unfit),
		failed("adopt", "Rule", uncreated), failed("restored", "Rule", uncreated),
		{ID: "as before", Outcome: Failed, Trend: Same, Cause: &stays},
		{ID: "listed", Outcome: KnownDefect, Cause: &stays},
		{ID: "listed, and worse", Outcome: KnownDefect, Trend: Regressed, Cause: &Cause{Fails: "wrote"}, Reason: "it wrote"},
		{ID: "cut short", Outcome: Failed, Fails: "stopped"},
	}}
	want := []Group{
		{"it wrote", []string{"listed, and worse"}},
		{"the words of a/reverted", []string{"a/reverted", "a/ignored"}},
		{"the words of other-kind/reverted", []string{"other-kind/reverted"}},
		{"the words of b/quiet", []string{"b/quiet", "c/quiet"}},
		{"the words of d/quiet", []string{"d/quiet", "d/resumed"}},
		{"the words of e/quiet", []string{"e/quiet"}},
		{"the words of adopt", []string{"adopt", "restored"}},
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
