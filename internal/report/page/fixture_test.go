package page

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

// hostile tries to leave a script, an attribute and a template, plainly and through entities.
const hostile = `</script><!--<script>"'><img class=live src=/leak>` +
	`&lt;/script&gt;&lt;img class=live src=/leak&gt;&quot;&amp;lt;&#60;{{.}}\u0041%` +
	"\x00\x1b[31m\r\x7f\u0085\u202e\xff é😀"

func at(seconds float64) time.Time {
	return time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second)))
}

// sample is a run with something of everything.
func sample() *report.Report {
	r := &report.Report{
		RunID: "k3x9q", Started: at(0), Seconds: 200, ExitCode: 1,
		Verdict: "The controller overwrote a field that it was told to ignore.",
		Settings: report.Settings{
			Tester: "v0.1.0", Cluster: "kind", Controller: "elbv2-controller:v1", FeatureGates: "IgnoreFieldDrift=true",
			AWS: "emulator", Seed: 1<<62 + 1, Parallel: 8, Generation: 2,
		},
		Diagnoses: []report.Diagnosis{{Summary: "The controller restarted.", Quotes: []string{"panic: nil map"}, Log: "controller_logs/0.log"}},
		Notices:   []string{"One listed defect did not show."},
		Repeat:    "kubetest2-tester-ackdrift --seed=4611686018427387905",
		Phases: []report.Phase{
			{Name: "cluster", Started: at(0), Seconds: 50, Detail: "one node"},
			{Name: "image", Started: at(20), Seconds: 60},
			{Name: "specs", Started: at(100), Seconds: 100, Error: "1 spec failed"},
		},
		Instances: []report.Instance{
			{Pod: "ack-7d9", Container: "controller", Path: "controller_logs/0.log", Started: at(80), Ended: at(140), Lines: 912, Gaps: []string{"the log was rotated"}},
			{Pod: "ack-7d9", Container: "controller", Restart: 1, Path: "controller_logs/1.log", Started: at(150), Lines: 40},
		},
		Coverage: []report.Coverage{
			{Kind: "Listener", Field: "spec.defaultActions", State: report.Covered, Scenarios: []string{"listener/weights"}, Leaves: &report.Leaves{
				Sound: []string{"spec.defaultActions.redirect.host", "spec.defaultActions.redirect.path"}, Faulty: []string{"spec.defaultActions.forward.weight"}, Unproved: []string{"spec.defaultActions.forward.arn"},
			}},
			{Kind: "Listener", Field: "spec.alpnPolicy", State: report.NotLearned, Reason: "no values", Leaves: &report.Leaves{Unproved: []string{"spec.alpnPolicy"}}},
			{Kind: "TargetGroup", Field: "spec.name", State: report.Immutable},
		},
		Findings: []report.Finding{{
			Title: "Listener loses a drift that was to stay", Severity: report.OtherHarm, Blame: "controller", Confidence: report.Unconfirmed, SecondOpinion: "it passes on store",
			Expected: "It stays.", Happened: "It went.", Specs: []string{"listener/weights/ignored"}, Recipe: &report.Recipe{Commands: "kubectl apply", CleanUp: "kubectl delete"},
		}},
		Known: []report.Finding{{Title: "no status", Severity: report.FalselySynced, Blame: report.BlameRuntime, Specs: []string{"rule/priority/reverted"}}},
		Gaps:  []report.Gap{{Subject: "Listener.alpnPolicy", Leaves: 1, Reason: "no values", Remedy: "add a hint"}},
		Trials: []report.Trial{sampleTrial("control"), sampleTrial("ignored"), {ID: "traffic/canary", Traffic: []report.Traffic{
			{Step: "declared", Requests: map[string]int{"blue": 200}},
			{Step: "shifted", Requests: map[string]int{"blue": 50, "green": 140}, Failures: 10},
			{Step: "idle"},
		}}},
	}
	add := func(scenario, check string, outcome report.Outcome) *report.Spec {
		r.Specs = append(r.Specs, report.Spec{ID: scenario + "/" + check, Scenario: scenario, Check: check, Outcome: outcome, Seconds: 4.2})
		return &r.Specs[len(r.Specs)-1]
	}
	failed := add("listener/weights", "ignored", report.Failed)
	failed.Reason, failed.Fails, failed.Labels = "The controller wrote the declared weights back.", "overwritten", []string{"listener"}
	failed.Trials, failed.Control = []string{"ignored"}, "control"
	add("listener/weights", "applied", report.Passed)
	add("rule/priority", "applied", report.Passed)
	add("rule/priority", "reverted", report.KnownDefect)
	add("rule/priority", "resumed", report.Skipped)
	add("rule/tags", "ignored", report.Inconclusive)
	for i := range 32 {
		for _, check := range []string{"applied", "quiet", "reverted", "ignored", "edit-retained", "unrelated-edit", "resumed"}[:7-i%4] {
			add(fmt.Sprintf("targetgroup/field-%02d", i), check, report.Passed)
		}
	}
	r.Specs = append(r.Specs,
		report.Spec{ID: "feature/gate-off", Outcome: report.Skipped, Reason: "The gate cannot be changed."},
		report.Spec{ID: "traffic/canary", Outcome: report.Passed, Seconds: 71, Trials: []string{"traffic/canary"}})
	return r
}

func sampleTrial(id string) report.Trial {
	return report.Trial{
		ID: id, Resource: "Listener/" + id, Declared: "[100,0]", Drifted: "[30,70]", Observed: "[100,0]",
		Events: []report.Event{
			{Time: at(110), Type: report.StepEvent, Text: "create the resource"},
			{Time: at(111), Type: report.DriftEvent, Text: "shift the weights"},
			{Time: at(112), Type: report.ReadEvent, Text: "DescribeListeners", Caller: "controller", Sequence: 41},
			{Time: at(112.25), Type: report.LogEvent, Text: `{"level":"info","msg":"desired resource state has changed","kind":"Listener"}`},
			{Time: at(112.5), Type: report.WriteEvent, Text: "ModifyListener", Caller: "controller", Sequence: 42},
			{Time: at(114), Type: report.BarrierEvent, Text: "two reconciles have ended"},
		},
	}
}

// reviewed is the sample with a baseline, and with a broken control on which eight specs depend.
func reviewed() *report.Report {
	r := sample()
	r.Diagnoses, r.Notices, r.Verdict = nil, nil, "1 regressed, 1 fixed, 2 changed"
	r.Specs[0].Trend = report.Regressed
	r.Findings = append(r.Findings, report.Finding{Title: "Rule cannot be created", Severity: report.LoopsOrSticks, Blame: "controller", Confidence: report.Confirmed})
	for i := range 8 {
		spec := &r.Specs[10+i]
		spec.Outcome, spec.Reason = report.Failed, fmt.Sprintf("controller: the control failed: it cannot create Rule/ad-0a0a0a0a-%d", i)
		r.Findings[1].Specs = append(r.Findings[1].Specs, spec.ID)
	}
	r.Comparison = &report.Comparison{
		Baseline: "main/report.json", RunID: "1b1b1b1b", Compared: 170, Differences: []string{"the baseline had another cluster"},
		Regressed: []report.Change{{ID: r.Specs[0].ID, Was: "passes", Now: "fails as drift-lost", Reason: r.Specs[0].Reason}},
		Fixed:     []report.Change{{ID: r.Specs[1].ID, Was: "fails as not-applied", Now: "passes"}},
		Changed: []report.Change{
			{ID: r.Specs[2].ID, Was: "passes", Now: "passes", Diff: []string{"@ trial", "  ModifyRule", "-   Port: 80", "+   Port: 81"}},
			{ID: r.Specs[6].ID, Was: "passes", Now: "passes", Diff: []string{"@ another", "  ModifyRule", "    Priority: 7", "-   Port: 80", "+   Port: 81"}},
		},
	}
	return r
}

// large has 3,000 specs with 40 events each. One in a hundred fails.
func large() *report.Report {
	r := &report.Report{Findings: make([]report.Finding, 1)}
	for i := range 3000 {
		spec := report.Spec{Scenario: fmt.Sprintf("kind/field-%d", i/3), Check: []string{"applied", "quiet", "reverted"}[i%3], Outcome: report.Passed}
		spec.ID = spec.Scenario + "/" + spec.Check
		spec.Trials = []string{spec.ID}
		if i%100 == 0 {
			spec.Outcome, spec.Reason = report.Failed, "the drift stays"
			r.Findings[0].Specs = append(r.Findings[0].Specs, spec.ID)
		}
		trial := sampleTrial(spec.ID)
		trial.Events = slices.Repeat(trial.Events, 7)[:40]
		r.Specs, r.Trials = append(r.Specs, spec), append(r.Trials, trial)
	}
	return r
}

// poisoned has text in every string of the model, including those that are added later.
func poisoned(text string) *report.Report {
	r := &report.Report{}
	fill(reflect.ValueOf(r).Elem(), text)
	return r
}

func fill(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]int{text: 1}))
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() && v.Type().Field(i).Tag.Get("json") != "-" {
				fill(v.Field(i), text)
			}
		}
	}
}

func render(t testing.TB, r *report.Report) string {
	t.Helper()
	var page strings.Builder
	if err := Write(&page, r); err != nil {
		t.Fatal(err)
	}
	return page.String()
}
