package report

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestExplain(t *testing.T) {
	at := time.Date(2026, 1, 2, 4, 4, 5, 6e6, time.FixedZone("", 3600))
	event := func(kind EventType, caller, text string) Event {
		return Event{Time: at, Type: kind, Caller: caller, Text: text}
	}
	half := strings.Repeat("é", maxEventText/2)
	var many []Event
	last := []string{"Rule/d (many)", "  (2 earlier events, none of them a write, are in report.html)"}
	for i := range maxEventsExplained + 2 {
		if many = append(many, event(LogEvent, "", fmt.Sprint(i))); i >= 2 {
			last = append(last, fmt.Sprint("  03:04:05.006 log        ", i))
		}
	}
	r := &Report{Trials: []Trial{
		{ID: "sound", Resource: "Rule/a", Declared: "1"},
		{ID: "control", Resource: "Rule/b"},
		{ID: "failed", Resource: "Rule/c", Failure: "it wrote", Declared: "1", Drifted: "2", Observed: "3", Events: []Event{
			event(StepEvent, "", "create"), event(ReadEvent, "tester", "DescribeRules"), event(DriftEvent, "tester", "ModifyRule"),
			event(ReadEvent, "controller", "DescribeRules"), event(LogEvent, "", half+"cut"+half),
			event(StepEvent, "", EndOfTrial), event(WriteEvent, "controller", "DeleteRule"),
		}},
		{ID: "many", Resource: "Rule/d", Events: many},
	}}
	failed := []string{
		"Rule/c (failed)", "  declared  1", "  drifted   2", "  observed  3",
		"  03:04:05.006 tester     ModifyRule", "  03:04:05.006 controller DescribeRules", "  03:04:05.006 log        " + half + " … " + half,
	}
	for _, tc := range []struct {
		name string
		spec Spec
		want []string
	}{
		{"never ran", Spec{Trials: []string{"unknown"}}, nil},
		{"none failed", Spec{Trials: []string{"sound"}, Control: "control"}, []string{"Rule/a (sound)", "  declared  1", "Rule/b (control)"}},
		{"one failed", Spec{Trials: []string{"sound", "failed"}, Control: "control"}, failed},
		// Explaining it a second time also shows that the first left the trial whole.
		{"the control failed", Spec{Trials: []string{"sound"}, Control: "failed"}, failed},
		{"many events", Spec{Trials: []string{"many"}}, last},
	} {
		if diff := cmp.Diff(tc.want, r.Explain(tc.spec)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.name, diff)
		}
	}
}

func TestMapTextReachesAllThatCameFromOutside(t *testing.T) {
	with := func(s string) *Report {
		return &Report{
			RunID: "id", Verdict: s, Repeat: s, Notices: []string{s},
			Diagnoses: []Diagnosis{{Summary: s, Quotes: []string{s, s}, Log: "log"}},
			Phases:    []Phase{{Name: "deploy", Detail: s, Error: s}},
			Specs:     []Spec{{ID: "a/b", Reason: s}},
			Trials:    []Trial{{ID: "a/b", Failure: s, Declared: s, Drifted: s, Observed: s, Events: []Event{{Text: s}}}},
			Instances: []Instance{{Path: "log", Gaps: []string{s}}},
		}
	}
	r := with("text")
	r.MapText(strings.ToUpper)
	if diff := cmp.Diff(with("TEXT"), r); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTally(t *testing.T) {
	got := Tally([]Spec{{Outcome: Skipped}, {Outcome: Passed}, {Outcome: KnownDefect}, {Outcome: Passed}})
	if got != "2 passed, 1 known-defect, 1 skipped" {
		t.Errorf("got %q", got)
	}
}

func TestAbridgingDropsNoWrite(t *testing.T) {
	events := []Event{{Type: ReadEvent}, {Type: WriteEvent, Text: "first"}}
	for range 2 * maxEventsExplained {
		events = append(events, Event{Type: ReadEvent})
	}
	if kept := abridge(events); len(kept) != 1+maxEventsExplained || kept[0].Text != "first" {
		t.Errorf("got %v; want the write, and the last events", kept)
	}
}
