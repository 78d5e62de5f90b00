package compare

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/migrate"
)

const released = "../../../test/testdata/release-1/report.json"

var (
	priorityInUse = []report.Refusal{{Action: "CreateRule", Code: "PriorityInUse"}}

	passed      = report.Spec{Outcome: report.Passed}
	skipped     = report.Spec{Outcome: report.Skipped}
	notReverted = failing(report.Cause{Fails: "not-reverted"})
	listed      = report.Spec{Outcome: report.KnownDefect, Fails: "not-reverted", Cause: notReverted.Cause}
	wrongWrite  = failing(report.Cause{Fails: "not-reverted", Calls: []string{"SetSubnets"}})
	refused     = failing(report.Cause{Fails: "not-reverted", Refusals: priorityInUse})
	neverRead   = failing(report.Cause{Fails: "never-read"})
	noControl   = failing(report.Cause{Fails: "not-reverted", Control: true})
	notApplied  = failing(report.Cause{Fails: "not-applied"})
	annotated   = failing(report.Cause{Fails: "not-applied", Annotated: true})
	lostCreate  = failing(report.Cause{Fails: "not-synced", Fault: report.Fault{Kind: report.ReplyLost, Action: "CreateRule"}, Refusals: priorityInUse})
	lostTags    = failing(report.Cause{Fails: "not-synced", Fault: report.Fault{Kind: report.ReplyLost, Action: "AddTags"}, Refusals: priorityInUse})
	badScenario = failing(report.Cause{Fails: "bad-scenario"})
	noFixture   = failing(report.Cause{Fails: "no-fixture"})
	broken      = report.Spec{Outcome: report.Failed, Fails: "error", Blame: "environment"}
)

func failing(cause report.Cause, others ...report.Cause) report.Spec {
	return report.Spec{Outcome: report.Failed, Fails: cause.Fails, Cause: &cause, OtherCauses: others}
}

func runOf(specs ...report.Spec) *report.Report {
	return &report.Report{FormatVersion: 1, RunID: "0a0a0a0a", Proved: &report.Proved{}, Settings: report.Settings{Versions: report.Versions{Kubernetes: "v1.34.3"}}, Specs: specs}
}

func named(id string, s report.Spec) report.Spec {
	s.ID = id
	return s
}

func TestTrends(t *testing.T) {
	for name, c := range map[string]struct {
		was, is report.Spec
		trend   report.Trend
		fails   bool
	}{
		"passes in both":                     {passed, passed, report.Same, false},
		"fails in both":                      {notReverted, notReverted, report.Same, false},
		"is no longer listed":                {listed, notReverted, report.Same, false},
		"now fails":                          {passed, notReverted, report.Regressed, true},
		"now fails, and is listed":           {passed, listed, report.Regressed, true},
		"its control now fails":              {passed, noControl, report.Regressed, true},
		"fails in another way":               {notReverted, neverRead, report.Regressed, true},
		"fails with a write":                 {listed, wrongWrite, report.Regressed, true},
		"fails by itself":                    {noControl, notReverted, report.Regressed, true},
		"fails without the annotation":       {annotated, notApplied, report.Regressed, true},
		"fails after another fault":          {lostTags, lostCreate, report.Regressed, true},
		"now passes":                         {listed, passed, report.Fixed, false},
		"was skipped":                        {skipped, notReverted, "", true},
		"is skipped":                         {passed, skipped, report.Regressed, true},
		"failed, and is skipped":             {listed, skipped, report.Regressed, true},
		"AWS now refuses a write":            {notReverted, refused, report.Regressed, true},
		"the scenario is bad in both":        {badScenario, badScenario, "", true},
		"a fixture fails in both":            {noFixture, noFixture, "", true},
		"has lost its verdict":               {notReverted, badScenario, report.Regressed, true},
		"had no verdict, and fails":          {badScenario, notReverted, "", true},
		"had no verdict, and passes":         {badScenario, passed, report.Fixed, false},
		"its control has no verdict in both": {failing(*neverRead.Cause, *badScenario.Cause), failing(*neverRead.Cause, *badScenario.Cause), "", true},
		"a later case now fails too":         {lostCreate, failing(*lostCreate.Cause, *lostTags.Cause), report.Regressed, true},
		"its control failed all along":       {failing(*neverRead.Cause, *noControl.Cause), noControl, report.Changed, false},
		"the environment failed in both":     {broken, broken, "", true},
	} {
		t.Run(name, func(t *testing.T) {
			g, now := NewWithT(t), runOf(named("a/b", c.is))
			result := Reports(runOf(named("a/b", c.was)), now)
			g.Expect(now.Specs[0].Trend).To(Equal(c.trend))
			g.Expect(now.Specs[0].FailsRun(false)).To(Equal(c.fails))
			counts := map[report.Trend]int{c.trend: 1}
			g.Expect(result.Regressed).To(HaveLen(counts[report.Regressed]))
			g.Expect(result.Fixed).To(HaveLen(counts[report.Fixed]))
		})
	}
}

func TestAChangeNamesTheFaultAndTheRefusal(t *testing.T) {
	NewWithT(t).Expect(Reports(runOf(named("a", passed)), runOf(named("a", lostTags))).Regressed).
		To(ConsistOf(HaveField("Now", "fails as not-synced after the lost AddTags (AWS refused CreateRule: PriorityInUse)")))
}

func TestABaselineThatHasOnlyMessages(t *testing.T) {
	const plain = "controller: the controller saw the drift of spec.port and made no write"
	for name, c := range map[string]struct {
		fails, reason, control string
		firstRelease           bool
		is                     report.Spec
		trend                  report.Trend
	}{
		"the same, now with leaves": {"not-reverted", plain + " (known defect: it called Nothing)", "", false,
			failing(report.Cause{Fails: "not-reverted", Leaves: []string{"spec.port"}}), report.Same},
		"a write that it did not make":      {"not-reverted", plain, "", false, wrongWrite, report.Regressed},
		"the writes that it named":          {"not-reverted", "controller: it called SetSubnets, SetSubnets, but AWS has 1", "", false, wrongWrite, report.Same},
		"writes of which it said nothing":   {"not-reverted", "controller: it stayed", "", false, wrongWrite, report.Same},
		"a new refusal":                     {"not-reverted", plain, "", false, refused, report.Regressed},
		"a refusal that it could not quote": {"not-reverted", plain, "", true, refused, report.Same},
		"the same fault": {"not-synced", "controller: lost CreateRule: AWS refused CreateRule: PriorityInUse: 7; no", "", false,
			failing(*lostCreate.Cause, *lostTags.Cause), report.Same},
		"another fault":                   {"not-synced", "controller: denied call 2 of CreateRule: AWS refused CreateRule: PriorityInUse: 7", "", false, lostCreate, report.Regressed},
		"only with the annotation":        {"not-applied", "controller: with the annotation, AWS has nothing", "", false, notApplied, report.Regressed},
		"a control that failed all along": {"drift-lost", "controller: it went", plain, false, noControl, report.Changed},
		"a control that did not":          {"drift-lost", "controller: it went", "", false, noControl, report.Regressed},
	} {
		t.Run(name, func(t *testing.T) {
			was := runOf(report.Spec{ID: "a/b", Outcome: report.Failed, Fails: c.fails, Reason: c.reason, Control: "control"})
			was.Proved, was.Trials = nil, []report.Trial{{ID: "control", Failure: c.control}}
			if c.firstRelease {
				was.Settings.Kubernetes = ""
			}
			migrate.Report(was)
			g, now := NewWithT(t), runOf(named("a/b", c.is))
			g.Expect(Reports(was, now).Differences).To(ConsistOf(ContainSubstring("another tester")))
			g.Expect(now.Specs[0].Trend).To(Equal(c.trend))
		})
	}
}

func TestAnOldBaselineTookAnEditForCoverage(t *testing.T) {
	g := NewWithT(t)
	field := func(name string, state report.CoverageState) report.Coverage {
		return report.Coverage{Kind: "Role", Field: "spec." + name, State: state, Scenarios: []string{name}}
	}
	was := runOf(report.Spec{ID: "path/edited", Scenario: "path", Check: "edited"}, report.Spec{ID: "tags/quiet", Scenario: "tags", Check: "quiet"})
	was.Proved, was.Coverage = nil, []report.Coverage{field("path", report.Covered), field("tags", report.Covered)}
	migrate.Report(was)
	now := runOf()
	now.Coverage = []report.Coverage{field("path", report.EditOnly), field("tags", report.EditOnly)}
	g.Expect(Reports(was, now).Regressed).To(ConsistOf(HaveField("ID", "Role.spec.tags")))
}

func TestALearnedFieldThatIsBrokenOrMended(t *testing.T) {
	g := NewWithT(t)
	check := func(name string, s report.Spec) report.Spec {
		s.ID, s.Scenario, s.Check = "role/tags/"+name, "role/tags", name
		return s
	}
	whole := func() *report.Report { return runOf(check("quiet", passed), check("reverted", passed)) }
	faulty := func() *report.Report { return runOf(check("edited", neverRead)) }

	g.Expect(Reports(whole(), faulty()).Regressed).To(ConsistOf(And(HaveField("ID", "role/tags/edited"), HaveField("Was", "passes"))))
	g.Expect(Reports(faulty(), whole()).Fixed).To(ConsistOf(And(HaveField("ID", "role/tags/reverted"), HaveField("Was", "fails as never-read"))))
	g.Expect(Reports(runOf(check("reverted", neverRead)), faulty()).Compared).To(BeZero(), "a failure of one check excuses no other check")
}

func TestStrayWrites(t *testing.T) {
	g, stray := NewWithT(t), named("feature/stray-write-AddTags", failing(report.Cause{Fails: "wrote"}))
	stray.OnlyIfFailed = true
	a, b := named("a", passed), named("b", passed)
	g.Expect(Reports(runOf(a), runOf(a, stray)).Regressed).To(ConsistOf(HaveField("ID", stray.ID)))
	g.Expect(Reports(runOf(a, stray), runOf(a)).Fixed).To(ConsistOf(HaveField("ID", stray.ID)))
	g.Expect(Reports(runOf(a, b, stray), runOf(a)).Fixed).To(BeEmpty(), "the spec that was left out may have caused it")
}

func TestOtherSettingsAreNamed(t *testing.T) {
	g := NewWithT(t)
	was, now := runOf(named("a", passed), named("b", passed)), runOf(named("b", notReverted), named("c", passed))
	was.Settings.FeatureGates, was.Settings.AWS = "IgnoreFieldDrift=false", "moto"
	result := Reports(was, now)
	g.Expect(result.Differences).To(HaveExactElements(ContainSubstring("feature gates"), ContainSubstring(`back end: "moto"`),
		HaveSuffix("only in the baseline: 1"), HaveSuffix("judged without it: 1")))
	g.Expect(result.Regressed).To(ConsistOf(HaveField("ID", "b")))
}

func TestLostCoverage(t *testing.T) {
	g, was, now := NewWithT(t), runOf(), runOf()
	was.Coverage = []report.Coverage{{Kind: "Rule", Field: "spec.tags", State: report.Covered}, {Kind: "Rule", Field: "spec.x", State: report.NotCovered}}
	now.Coverage = []report.Coverage{{Kind: "Rule", Field: "spec.tags", State: report.NotCovered}, {Kind: "Rule", Field: "spec.x", State: report.NotCovered}}
	g.Expect(Reports(was, now).Regressed).To(ConsistOf(report.Change{ID: "Rule.spec.tags", IsField: true, Was: "covered", Now: "not covered"}))
	now.Coverage[0].State = report.EditOnly
	g.Expect(Reports(was, now).Regressed).To(ConsistOf(HaveField("Now", "edit only")))

	now.Coverage[0].State, now.Selection.Filters = report.NotLearned, "--focus-regex=^rule/"
	g.Expect(Reports(was, now).Regressed).To(ConsistOf(HaveField("Now", "not learned")), "a filter that the baseline lacked hides nothing that it selects")
	now.Coverage[0].Unselected = true
	g.Expect(Reports(was, now).Regressed).To(BeEmpty())

	now.Coverage = nil
	g.Expect(Reports(was, now).Regressed).To(ConsistOf(HaveField("Now", "not in the CRD")))
	now.Selection.Scenarios = []string{"mine.yaml"}
	g.Expect(Reports(was, now).Regressed).To(BeEmpty())

	was.Phases, now.Phases = []report.Phase{{Name: "learn"}}, []report.Phase{{Name: "learn"}}
	g.Expect(Reports(was, now).Regressed).To(BeEmpty(), "it had no manifest of the kind")
	now.Specs = []report.Spec{{ID: "rule/priority/quiet", Kind: "Rule", Outcome: report.Passed}}
	g.Expect(Reports(was, now).Regressed).To(HaveLen(1))
}

// writing is a run whose one trial has these events. RUN stands for the run's id.
func writing(id string, texts ...string) *report.Report {
	r := runOf(report.Spec{ID: "a/b", Outcome: report.Passed, Trials: []string{"a/b"}})
	trial := report.Trial{ID: "a/b", Resource: "Rule/ad-" + id + "-1"}
	for _, text := range texts {
		event := report.Event{Type: report.WriteEvent, Caller: "controller", Text: strings.ReplaceAll(text, "RUN", id)}
		if !strings.Contains(text, "{") {
			event.Type = report.StepEvent
		}
		trial.Events = append(trial.Events, event)
	}
	r.RunID, r.Trials = id, []report.Trial{trial, {ID: "fixture blue (ad-" + id + "-2)"}, {ID: "fixture green (ad-" + id + "-3)"}}
	return r
}

func TestWrites(t *testing.T) {
	type events = []string
	for name, c := range map[string]struct{ was, is, diff events }{
		"names, ids and times": {
			was: events{`Put {"Arn":"…ad-RUN-1/8fc5678c22ac27ee","At":"2026-01-02T03:04:05Z","Id":"AROA3X42LBCD55DAO5YTW","Port":10004,"Priority":1001,"Vpc":"vpc-2a16c80d"}`},
			is:  events{`Put {"Arn":"…ad-RUN-1/6afbf25a7854e1f2","At":"2026-02-02T03:04:06Z","Id":"AROA3X42LBCDQQDAO5ABC","Port":10400,"Priority":1041,"Vpc":"vpc-7e225e4e"}`},
		},
		"the order of lists, and the controller's version": {
			was: events{`Tag {"Tags":[{"Key":"a"},{"Key":"services.k8s.aws/controller-version","Value":"1"}]}`},
			is:  events{`Tag {"Tags":[{"Key":"services.k8s.aws/controller-version","Value":"2"},{"Key":"a"}]}`},
		},
		"retries":           {was: events{`Put {} failed: Busy: request 1`}, is: events{`Put {} failed: Busy: request 2`, `Put {} failed: Busy: request 3`}},
		"an injected fault": {was: events{`[injected: refused] Put {"Port":10004}`}, is: events{`[injected: refused] Put {"Port":10008}`}},
		"a last reconcile":  {was: events{report.EndOfTrial, `Delete {}`}, is: events{report.EndOfTrial, `Put {}`, `Delete {}`}},
		"a longer sequence": {was: events{report.EndOfTrial, `Delete {}`}},
		"another start":     {was: events{`Create {}`}, is: events{report.Continued + "Rule/ad-RUN-1, as a/a left it"}},
		"a value": {
			was: events{`Put {"Name":"ad-RUN-1","Port":80}`, `Same {}`}, is: events{`Put {"Name":"ad-RUN-1","Port":81}`, `Same {}`},
			diff: events{"@ a/b", "  Put", `    Name: "<name>"`, "-   Port: 80", "+   Port: 81"},
		},
		"another fixture": {
			was: events{`Put {"To":"ad-RUN-2"}`}, is: events{`Put {"To":"ad-RUN-3"}`},
			diff: events{"@ a/b", "  Put", `-   To: "<blue>"`, `+   To: "<green>"`},
		},
		"another id that both runs have": {
			was: events{`Make {"In":["sg-0a1b2c3d01","sg-0a1b2c3d02"]}`, `Put {"In":"sg-0a1b2c3d01"}`}, is: events{`Make {"In":["sg-0a1b2c3d01","sg-0a1b2c3d02"]}`, `Put {"In":"sg-0a1b2c3d02"}`},
			diff: events{"@ a/b", "  Put", `-   In: "sg-0a1b2c3d01"`, `+   In: "sg-0a1b2c3d02"`},
		},
		"one more write": {is: events{`Put {"Tags":[]}`}, diff: events{"@ a/b", "+ Put", "+   Tags: empty"}},
	} {
		t.Run(name, func(t *testing.T) {
			changed := Reports(writing("0a0a0a0a", c.was...), writing("1b1b1b1b", c.is...)).Changed
			if c.diff == nil {
				NewWithT(t).Expect(changed).To(BeEmpty())
				return
			}
			NewWithT(t).Expect(changed).To(ConsistOf(HaveField("Diff", c.diff)))
		})
	}
}

func TestRead(t *testing.T) {
	stored, err := os.ReadFile(released)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	edited := func(edit func(*report.Report)) string {
		var r report.Report
		NewWithT(t).Expect(json.Unmarshal(stored, &r)).To(Succeed())
		edit(&r)
		text, err := json.Marshal(r)
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return string(text)
	}
	for name, c := range map[string]struct{ text, refusal string }{
		"of the first release":   {string(stored), ""},
		"with a byte order mark": {"\ufeff" + string(stored), ""},
		"cut short":              {string(stored[:len(stored)/2]), "is not a whole report.json"},
		"a page":                 {"<!doctype html>", "is not a whole report.json"},
		"other JSON":             {"{}", "has no formatVersion"},
		"of a later format":      {`{"formatVersion":2}`, "its formatVersion is 2"},
		"unfinished":             {edited(func(r *report.Report) { r.Unfinished = true }), "is unfinished"},
		"with a crash":           {edited(func(r *report.Report) { r.ExitCode, r.Verdict = 3, "a crash" }), "its environment failed: a crash"},
		"of a command":           {edited(func(r *report.Report) { r.Specs = nil }), "none of its specs"},
	} {
		t.Run(name, func(t *testing.T) {
			g, path := NewWithT(t), filepath.Join(t.TempDir(), "report.json")
			g.Expect(os.WriteFile(path, []byte(c.text), 0o644)).To(Succeed())
			baseline, err := Read(path)
			if c.refusal != "" {
				g.Expect(err).To(MatchError(ContainSubstring(c.refusal)))
				return
			}
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(Reports(baseline, runOf(named("listener/tags/reverted", passed))).Fixed).To(ConsistOf(HaveField("Was", "fails as never-read")))
		})
	}
}
