package drift

import (
	"context"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// bareEngine runs scripts that make no resources. Its list expects each of the ids to fail as Wrote.
func bareEngine(t *testing.T, listed ...string) *Engine {
	var defect Defect
	for _, id := range listed {
		defect.Specs = append(defect.Specs, Symptom{ID: id, Fails: Wrote})
	}
	config := Config{
		Parallel: 1, Defects: &Defects{List: []Defect{defect}}, Healthy: t.Context(),
		Diagnose: func(context.Context) error { return nil }, Fail: func(error) {}, OnResult: func(report.Spec) {},
	}
	return &Engine{Config: config, results: map[string]*specResult{}}
}

func TestSequence(t *testing.T) {
	for name, tc := range map[string]struct {
		// The script b fails in one way after a on the same resource, and in another on a fresh one.
		afterA, fresh   FailureKind
		listed, isolate bool
		// runs has a space before each script that got a fresh resource.
		runs, verdict string
	}{
		"all pass":                    {runs: " abcd", verdict: "passed"},
		"isolated":                    {afterA: Wrote, isolate: true, runs: " a b c d", verdict: "passed"},
		"a listed failure":            {afterA: Wrote, fresh: Wrote, listed: true, runs: " ab cd", verdict: "known-defect wrote"},
		"the fresh verdict counts":    {afterA: Wrote, fresh: DriftLost, runs: " ab b c d", verdict: "failed drift-lost"},
		"only in sequence":            {afterA: Wrote, runs: " ab b c d", verdict: "failed wrote in sequence"},
		"no list hides that":          {afterA: DriftLost, fresh: Wrote, listed: true, runs: " ab b c d", verdict: "failed drift-lost in sequence"},
		"a drift that works but once": {afterA: BadScenario, runs: " ab b c d", verdict: "passed"},
		"the environment failed":      {afterA: Broken, runs: " ab c d", verdict: "failed error"},
	} {
		e := bareEngine(t)
		if tc.listed {
			e = bareEngine(t, "b")
		}
		e.Isolate = tc.isolate
		runs := ""
		var specs []Spec
		for place, id := range []string{"a", "b", "c", "d"} {
			script := &Script{ID: id, sequence: "all", place: place, startsFrom: anyState}
			script.Run = func(_ context.Context, trial *Trial) error {
				kind := tc.afterA
				if trial.field == nil {
					trial.field = &Field{Resource: &Resource{}}
					kind = tc.fresh
					runs += " "
				}
				runs += id
				if id != "b" || kind == "" {
					return nil
				}
				return failf(kind, "no")
			}
			specs = append(specs, Spec{ID: id, Scripts: []*Script{script}})
		}
		e.start(t.Context(), specs)
		e.running.Wait()
		b := e.Await("b")
		verdict := strings.TrimSpace(fmt.Sprint(b.Outcome, " ", b.Fails))
		if b.OnlyInSequence {
			verdict += " in sequence"
		}
		// With --isolate the order is the seed's.
		if tc.isolate {
			NewWithT(t).Expect(strings.Fields(runs)).To(ConsistOf(strings.Fields(tc.runs)), name)
			runs = tc.runs
		}
		if runs != tc.runs || verdict != tc.verdict {
			t.Errorf("%s: ran %q, and b %s; want %q, and %s", name, runs, verdict, tc.runs, tc.verdict)
		}
	}
}

func scriptThat(id string, fails FailureKind) *Script {
	return &Script{ID: id, Run: func(context.Context, *Trial) error {
		if fails == "" {
			return nil
		}
		return failf(fails, "in %s", id)
	}}
}

func TestAListedFailureHidesNoOther(t *testing.T) {
	for _, tc := range []struct {
		first, second FailureKind
		want          string
	}{
		{"", "", ""},
		{"", Wrote, "in second"},
		{Wrote, Wrote, "in first"},
		{Wrote, Leaked, "in second"},
		{Leaked, Destroyed, "in first"},
	} {
		scripts := []*Script{scriptThat("first", tc.first), scriptThat("second", tc.second)}
		asCases := &Script{ID: "cases", Run: func(ctx context.Context, t *Trial) error { return t.RunCases(ctx, scripts) }}
		e := bareEngine(t, "scripts", "cases")
		e.start(t.Context(), []Spec{{ID: "scripts", Scripts: scripts}, {ID: "cases", Scripts: []*Script{asCases}}})
		for _, id := range e.Order() {
			got := e.Await(id).Reason
			if !strings.Contains(got, tc.want) || tc.want == "" && got != "" {
				t.Errorf("%s that fail as %q and %q: got %q; want %q", id, tc.first, tc.second, got, tc.want)
			}
		}
	}
}

func TestJobsOf(t *testing.T) {
	tasks := []*task{
		{Script: &Script{ID: "b", sequence: "plain", place: 2}},
		{Script: &Script{ID: "a", sequence: "plain", place: 1}},
		{Script: &Script{ID: "c"}},
		{Script: &Script{ID: "e", sequence: "second", place: 4, exclusive: "name"}},
		{Script: &Script{ID: "d", sequence: "first", place: 3, exclusive: "name"}},
	}
	for isolate, want := range map[bool]string{false: "ab c de ", true: "b a c de "} {
		got := ""
		for _, job := range jobsOf(tasks, isolate) {
			for _, each := range job {
				got += each.ID
			}
			got += " "
		}
		if got != want {
			t.Errorf("with isolate %t the jobs are %q; want %q", isolate, got, want)
		}
	}
}

func TestTheJournalNamesTheSpecOfACase(t *testing.T) {
	trial := bareEngine(t).NewTrial("spec")
	trial.spec = "spec"
	got := ""
	err := trial.RunCases(t.Context(), []*Script{{ID: "case", Run: func(_ context.Context, own *Trial) error {
		got = own.spec
		return nil
	}}})
	if err != nil || got != "spec" {
		t.Errorf("the case's calls belong to %q, and it ended with %v", got, err)
	}
}
