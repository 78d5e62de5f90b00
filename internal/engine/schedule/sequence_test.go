package schedule

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// bareEngine runs scripts that make no resources. Its list expects each of the ids to fail as Wrote.
func bareEngine(t *testing.T, listed ...string) *engine.Engine {
	var defect verdict.Defect
	for _, id := range listed {
		defect.Specs = append(defect.Specs, verdict.Entry{ID: id, Fails: verdict.Wrote})
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	service := cloud.Service{Name: "sqs"}
	g := gateway.Start(listener, gateway.Options{Service: service, Redactor: &redact.Redactor{}})
	t.Cleanup(func() { _ = g.Close() })
	return engine.New(engine.Config{Backends: []engine.Backend{{}}, Parallel: 1, Service: service, Gateway: g, Defects: &verdict.Defects{List: []verdict.Defect{defect}}})
}

func TestSequence(t *testing.T) {
	for name, tc := range map[string]struct {
		// The script b fails in one way after a on the same resource, and in another on a fresh one.
		afterA, fresh   verdict.Fails
		listed, isolate bool
		// runs has a space before each script that got a fresh resource.
		runs, result string
	}{
		"all pass":                    {runs: " abcd", result: "passed"},
		"isolated":                    {afterA: verdict.Wrote, isolate: true, runs: " a b c d", result: "passed"},
		"a listed failure":            {afterA: verdict.Wrote, fresh: verdict.Wrote, listed: true, runs: " ab cd", result: "known-defect wrote"},
		"the fresh verdict counts":    {afterA: verdict.Wrote, fresh: verdict.DriftLost, runs: " ab b cd", result: "failed drift-lost"},
		"only in sequence":            {afterA: verdict.Wrote, runs: " ab b cd", result: "failed wrote in sequence"},
		"no list hides that":          {afterA: verdict.DriftLost, fresh: verdict.Wrote, listed: true, runs: " ab b cd", result: "failed drift-lost in sequence"},
		"a drift that works but once": {afterA: verdict.BadScenario, runs: " ab bcd", result: "passed"},
		"the environment failed":      {afterA: verdict.Broken, runs: " ab cd", result: "failed error"},
	} {
		e := bareEngine(t)
		if tc.listed {
			e = bareEngine(t, "b")
		}
		e.Isolate = tc.isolate
		runs := ""
		var specs []Spec
		for place, id := range []string{"a", "b", "c", "d"} {
			script := &Script{ID: id, Scenario: &scenario.Scenario{}, Sequence: "all", Place: place, StartsFrom: func(*step.Field) bool { return true }}
			run := func(_ context.Context, f *step.Field) error {
				kind := tc.afterA
				if !f.Edited {
					f.Edited = true
					kind = tc.fresh
					runs += " "
				}
				runs += id
				if id != "b" || kind == "" {
					return nil
				}
				return verdict.Failf(kind, "no")
			}
			script.Steps = []step.Func{run}
			specs = append(specs, Spec{ID: id, Scripts: []*Script{script}})
		}
		r := Start(t.Context(), e, specs)
		r.running.Wait()
		b := r.Await("b")
		result := strings.TrimSpace(fmt.Sprint(b.Outcome, " ", b.Fails))
		if b.OnlyInSequence {
			result += " in sequence"
		}
		// A list that is drafted from this run must have both, since the next run meets the first again.
		if name == "the fresh verdict counts" {
			NewWithT(t).Expect(b.Failures).To(ConsistOf(HaveField("Cause.Fails", "drift-lost"), And(HaveField("Cause.Fails", "wrote"), HaveField("OnlyInSequence", true))))
		}
		// With --isolate the order is the seed's.
		if tc.isolate {
			NewWithT(t).Expect(strings.Fields(runs)).To(ConsistOf(strings.Fields(tc.runs)), name)
			runs = tc.runs
		}
		if runs != tc.runs || result != tc.result {
			t.Errorf("%s: ran %q, and b %s; want %q, and %s", name, runs, result, tc.runs, tc.result)
		}
	}
}

func scriptThat(id string, fails verdict.Fails) *Script {
	return &Script{ID: id, Scenario: &scenario.Scenario{}, Steps: []step.Func{func(context.Context, *step.Field) error {
		if fails == "" {
			return nil
		}
		return verdict.Failf(fails, "in %s", id)
	}}}
}

func TestAListedFailureHidesNoOther(t *testing.T) {
	for _, tc := range []struct {
		first, second verdict.Fails
		want          string
	}{
		{"", "", ""},
		{"", verdict.Wrote, "in second"},
		{verdict.Wrote, verdict.Wrote, "in first"},
		{verdict.Wrote, verdict.Leaked, "in second"},
		{verdict.Leaked, verdict.Destroyed, "in first"},
	} {
		scripts := func() []*Script { return []*Script{scriptThat("first", tc.first), scriptThat("second", tc.second)} }
		asCases := &Script{ID: "cases", Scenario: &scenario.Scenario{}, Cases: func(context.Context, *step.Field) ([]*Script, error) { return scripts(), nil }}
		e := bareEngine(t, "scripts", "cases")
		r := Start(t.Context(), e, []Spec{{ID: "scripts", Scripts: scripts()}, {ID: "cases", Scripts: []*Script{asCases}}})
		for _, id := range r.Order() {
			got := r.Await(id).Reason
			if !strings.Contains(got, tc.want) || tc.want == "" && got != "" {
				t.Errorf("%s that fail as %q and %q: got %q; want %q", id, tc.first, tc.second, got, tc.want)
			}
		}
	}
}

func TestJobsOf(t *testing.T) {
	colliding := &scenario.Scenario{Name: "name", Collision: errors.New("one name")}
	tasks := []*task{
		{Script: &Script{ID: "b", Sequence: "plain", Place: 2}},
		{Script: &Script{ID: "a", Sequence: "plain", Place: 1}},
		{Script: &Script{ID: "c"}},
		{Script: &Script{ID: "e", Sequence: "second", Place: 4, Scenario: colliding}},
		{Script: &Script{ID: "d", Sequence: "first", Place: 3, Scenario: colliding}},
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
