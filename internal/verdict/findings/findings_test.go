package findings

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
)

// failed makes a spec of a kind that failed on a Synced resource, and is confirmed.
func failed(kind, id string, cause report.Cause, changes ...func(*report.Failure)) report.Spec {
	f := report.Failure{ListedAs: id, Cause: cause, Blame: "controller", Text: "the words of " + id, Confidence: report.Confirmed, Scene: report.Scene{Trial: id, Kind: kind, Synced: true}}
	for _, change := range changes {
		change(&f)
	}
	spec := report.Spec{ID: id, Kind: kind, Outcome: report.Failed, Failures: []report.Failure{f}}
	if f.Known != nil {
		spec.Outcome = report.KnownDefect
	}
	if parts := strings.Split(id, "/"); len(parts) > 2 {
		spec.Scenario, spec.Check = parts[0]+"/"+parts[1], parts[len(parts)-1]
	}
	return spec
}

func about(fails, field string, calls ...string) report.Cause {
	return report.Cause{Fails: fails, Leaves: []string{"spec." + field}, Calls: calls}
}

func edited(field, from, to string) func(*report.Failure) {
	return func(f *report.Failure) { f.Scene.Edit = report.Edit{Path: "spec." + field, From: from, To: to} }
}

func when(words string, topic report.Topic) func(*report.Failure) {
	return func(f *report.Failure) { f.Scene.Situation = report.Situation{Words: words, Topic: topic} }
}

func unconfirmed(f *report.Failure) { f.Confidence = report.Unconfirmed }

// summary gives a line for each finding.
func summary(findings []report.Finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s, %d: %s", f.Severity, len(f.Specs), f.Title))
	}
	return lines
}

func TestOneFindingForEachCause(t *testing.T) {
	drifted := func(f *report.Failure) { f.Scene.Declared, f.Scene.Observed = "[80]", "[81]" }
	inControl := func(f *report.Failure) { f.Cause.Control = true }
	createOnly := func(f *report.Failure) { f.Cause.CreateOnly = true }
	panicked := func(site string) func(*report.Failure) {
		return func(f *report.Failure) { f.Scene.Panic.Site = "example.com/c/pkg/" + site }
	}
	refused := report.Cause{Fails: "refused", Refusals: []report.Refusal{{Action: "ModifyRule", Code: "ValidationError"}}}
	lost := when("after its status is lost", report.LostID)
	for name, tc := range map[string]struct {
		specs []report.Spec
		want  []string
	}{
		"across the checks of a field": {[]report.Spec{
			failed("Rule", "rule/port/ignored", about("not-reverted", "port"), drifted, inControl),
			failed("Rule", "rule/port/reverted", about("not-reverted", "port"), drifted),
			failed("Rule", "rule/port/unset", about("wrote", "port", "ModifyRule"), edited("port", "80", "null")),
		}, []string{"falsely-synced, 3: Rule does not revert a drift of port: the spec has 80, and AWS shows 81"}},
		"across fields, unless the calls differ": {[]report.Spec{
			failed("Topic", "topic/a/edited", about("edit-not-pushed", "a"), edited("a", `"1"`, `"2"`)),
			failed("Topic", "topic/b/edited", about("edit-not-pushed", "b"), edited("b", "null", "7")),
			failed("Topic", "topic/c/edited", about("edit-not-pushed", "c", "SetTopic"), edited("c", "1", `"`+strings.Repeat("long", 9)+`"`)),
		}, []string{
			`falsely-synced, 2: Topic keeps its old value in AWS when a is edited from "1" to "2" (also b)`,
			"falsely-synced, 1: Topic keeps its old value in AWS when c is edited, although it calls SetTopic",
		}},
		"across kinds that mishandle the same fields": {[]report.Spec{
			failed("Listener", "listener/tags/set", about("edit-not-pushed", "tags"), edited("tags", "null", "[]")),
			failed("Rule", "rule/tags/reverted", about("never-read", "tags")),
			failed("Target", "target/port/reverted", about("never-read", "port")),
		}, []string{
			"falsely-synced, 2: Listener keeps its old value in AWS when tags is set to [] (also Rule)",
			"falsely-synced, 1: Target does not revert a drift of port",
		}},
		"silence over create-only fields is one for each kind": {[]report.Spec{
			failed("A", "a/x/edited", about("edit-not-pushed", "x"), edited("x", "1", "2"), createOnly),
			failed("A", "a/y/edited", about("edit-not-pushed", "y"), edited("y", "1", "2"), createOnly),
			failed("A", "a/z/edited", about("edit-not-pushed", "z"), edited("z", "1", "2")),
		}, []string{
			"falsely-synced, 2: A says nothing when x is edited from 1 to 2, which AWS cannot change or show (also y)",
			"falsely-synced, 1: A keeps its old value in AWS when z is edited from 1 to 2",
		}},
		"a lost id, however it was lost": {[]report.Spec{
			failed("A", "feature/lost-create-a", report.Cause{Fails: "not-synced", Fault: report.Fault{Kind: report.ReplyLost, Action: "CreateA"}}, lost),
			failed("A", "feature/restored-a", report.Cause{Fails: "leaked"}, lost),
			failed("B", "feature/restored-b", report.Cause{Fails: "leaked"}, lost),
		}, []string{"destroys-or-leaks, 3: A is left behind in AWS after its status is lost (also B)"}},
		"a panic goes by its place": {[]report.Spec{
			failed("A", "a/x/unset", report.Cause{Fails: "panicked"}, panicked("a/sdk.go:1"), edited("x", "1", "null")),
			failed("A", "feature/sparse-a", about("panicked", "x"), panicked("a/sdk.go:2")),
			failed("B", "feature/sparse-b", about("panicked", "y"), panicked("a/sdk.go:2")),
		}, []string{
			"loops-or-sticks, 1: A makes the controller panic at a/sdk.go:1 when x is removed",
			"loops-or-sticks, 2: A makes the controller panic at a/sdk.go:2 when x is sparse (also B)",
		}},
		"a refusal, wherever it is met": {
			[]report.Spec{failed("Rule", "rule/a/quiet", refused), failed("Rule", "rule/b/quiet", refused)},
			[]string{"loops-or-sticks, 2: Rule sends ModifyRule, which AWS refuses with ValidationError, for the declared spec"},
		},
		"the confirmed first, and then the worst": {[]report.Spec{
			failed("A", "a/name/edited", about("not-deleted", "name"), unconfirmed),
			failed("B", "feature/adopt-b", report.Cause{Fails: "unreported"}, when("when it is adopted", report.Adoption)),
			failed("C", "feature/bad-value-c", report.Cause{Fails: "retried"}, when("when AWS refuses a value", "")),
			failed("D", "feature/retained-d", report.Cause{Fails: "destroyed"}, when("when it is retained", "")),
		}, []string{
			"destroys-or-leaks, 1: D is deleted in AWS when it is retained",
			"loops-or-sticks, 1: C is retried for ever when AWS refuses a value",
			"other, 1: B does not say what is wrong when it is adopted",
			"destroys-or-leaks, 1: A is created a second time when name is edited, and the first stays in AWS",
		}},
		"no verdict is one for each scenario, and a stopped spec is none": {[]report.Spec{
			failed("A", "a/x/quiet", report.Cause{Fails: "bad-scenario"}), failed("A", "a/x/resumed", report.Cause{Fails: "bad-scenario"}),
			failed("A", "a/y/quiet", report.Cause{Fails: "bad-scenario"}), failed("A", "a/z/quiet", report.Cause{Fails: "stopped"}),
		}, []string{"other, 2: No verdict on a/x/quiet: the words of a/x/quiet", "other, 1: No verdict on a/y/quiet: the words of a/y/quiet"}},
	} {
		t.Run(name, func(t *testing.T) {
			failing, known := Of(&report.Report{Specs: tc.specs}, recipe.Controller{})
			g := NewWithT(t)
			g.Expect(summary(failing)).To(Equal(tc.want))
			g.Expect(known).To(BeEmpty())
		})
	}
}

func TestATitleTakesTheDifferenceFromTheLog(t *testing.T) {
	logged := []report.Difference{{Path: "Spec.RetentionDays", InSpec: "null", InAWS: "0"}}
	failing, _ := Of(&report.Report{
		Specs:    []report.Spec{failed("Archive", "archive/at-rest/edited", report.Cause{Fails: "wrote", Calls: []string{"UpdateArchive"}})},
		Trials:   []report.Trial{{ID: "archive/at-rest/edited", Events: []report.Event{{Differences: logged}, {}}}},
		Coverage: []report.Coverage{{Kind: "Archive", Field: "spec.retentionDays"}},
	}, recipe.Controller{})
	NewWithT(t).Expect(failing).To(ConsistOf(HaveField("Title", "Archive is updated on every reconcile: retentionDays is unset, and AWS shows 0")))
}

func TestWhatIsExcusedIsKnown(t *testing.T) {
	listed := func(f *report.Failure) { f.Known = &report.Known{Title: "no status", OfRuntime: true} }
	r := &report.Report{Specs: []report.Spec{
		failed("A", "feature/adopt-missing-a", report.Cause{Fails: "unreported"}, listed),
		failed("B", "feature/adopt-vanished-b", report.Cause{Fails: "falsely-synced"}, listed),
		failed("A", "a/x/reverted", about("never-read", "x")),
		failed("A", "a/y/reverted", about("never-read", "y")),
	}}
	r.Specs[2].Trend, r.Specs[3].Trend = report.Same, report.Regressed
	g := NewWithT(t)
	failing, known := Of(r, recipe.Controller{})
	g.Expect(failing).To(ConsistOf(HaveField("Specs", ConsistOf("a/y/reverted"))))
	g.Expect(known).To(ConsistOf(HaveField("Specs", ConsistOf("a/x/reverted")), And(HaveField("Title", "no status"), HaveField("Blame", "runtime"), HaveField("Specs", HaveLen(2)))))

	r.Settings.Strict = true
	failing, _ = Of(r, recipe.Controller{})
	g.Expect(failing).To(ContainElement(HaveField("Title", "no status")))
}

func TestTheLargestGapComesFirst(t *testing.T) {
	unproved := func(paths ...string) *report.Leaves { return &report.Leaves{Unproved: paths} }
	unserved := report.Spec{Kind: "C", IsGap: true, Failures: []report.Failure{{Blame: "stand-in", Text: "it lacks DeleteC"}}}
	r := &report.Report{Trials: make([]report.Trial, 1), Specs: []report.Spec{unserved, unserved}, Coverage: []report.Coverage{
		{Kind: "A", Field: "spec.whole", Scenarios: []string{"a/whole"}, Leaves: unproved()},
		{Kind: "A", Field: "spec.x", Scenarios: []string{"a/x"}, Leaves: unproved("spec.x.deep")},
		{Kind: "B", Field: "spec.y", Reason: "none came to rest; add a line", Remedy: "add a line", Leaves: unproved("spec.y.a", "spec.y.b")},
		{Kind: "B", Field: "spec.z", Reason: "none came to rest; add a line", Remedy: "add a line", Leaves: unproved("spec.z")},
	}}
	g := NewWithT(t)
	g.Expect(Gaps(r)).To(HaveExactElements(
		report.Gap{Subject: "B", Leaves: 3, Reason: "none came to rest", Remedy: "add a line"},
		And(HaveField("Subject", "C"), HaveField("Specs", HaveLen(2)), HaveField("Remedy", HavePrefix("correct moto"))),
		And(HaveField("Subject", "A.x"), HaveField("Remedy", HaveSuffix("edits: {spec.x.deep: [A, B]}")))))

	r.Selection.Filters = "--focus-regex=c"
	g.Expect(Gaps(r)).To(ConsistOf(HaveField("Subject", "C")))
}
