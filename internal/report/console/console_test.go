package console

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/report"
)

var hide = strings.NewReplacer("hunter2", "[redacted]").Replace

// printed returns what do prints where there is no terminal.
func printed(verbose bool, do func(*Console)) string {
	var out strings.Builder
	do(New(&out, verbose, hide))
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func check(scenario, name string, outcome report.Outcome, reason string) report.Spec {
	return report.Spec{ID: scenario + "/" + name, Scenario: scenario, Check: name, Outcome: outcome, Reason: reason, Trials: []string{"t"}}
}

func sample() *report.Report {
	return &report.Report{
		Specs: []report.Spec{
			check("a/port", "applied", report.Passed, ""), check("a/port", "ignored", report.Failed, "it wrote"), check("a/port", "resumed", report.Skipped, "gate off"),
			check("b", "reverted", report.KnownDefect, "never read"), check("b", "ignored", report.Inconclusive, "no control"), check("b", "resumed", report.Skipped, "gate off"),
			{ID: "feature/x", Outcome: report.Passed}, {ID: "feature/y", Outcome: report.Failed, Fails: "stopped"},
		},
		Trials:   []report.Trial{{ID: "t", Resource: "Rule/r", Declared: "80"}},
		Findings: []report.Finding{{Title: "Rule is written", Severity: report.LoopsOrSticks, Confidence: report.Confirmed, Specs: []string{"a/port/ignored"}}},
		Known:    []report.Finding{{Specs: []string{"b/reverted", "b/ignored"}}},
		Gaps:     []report.Gap{{Subject: "Rule.new", Leaves: 1, Reason: "it has no scenario", Remedy: "write one"}},
	}
}

func TestPlainRun(t *testing.T) {
	r := sample()
	r.Proved = &report.Proved{Kinds: 1, OfKinds: 2, Fields: 3, OfFields: 9, Faulty: 1}
	r.ExitCode, r.Verdict, r.Seconds, r.Notices, r.Repeat = 1, "2 failed", 12.34, []string{"take note"}, "tester --seed=1"
	expect(t, printed(false, func(c *Console) {
		c.Progress("build", "compiling")
		c.Phase(report.Phase{Name: "build", Seconds: 1.5, Detail: "cached"})
		c.Spec(r.Specs[0])
		c.Phase(report.Phase{Name: "specs", Seconds: 10, Error: "2 failed"})
		c.Results(r)
		c.Clear()
		c.Verdict(r, "out")
	}), ` ✓ build        1.5s  cached
 ✗ specs       10.0s

 ✗ a/port/ignored: it wrote
     Rule/r (t)
       declared  80

          A Q R I E U S
   a/port ✓     ✗     -
   b          ! ?     -
   A applied  Q quiet  R reverted  I ignored  E edit-retained  U unrelated-edit  S resumed
   feature/* ✓ ✗
   ✓ passed  ✗ failed  ! known defect  ? inconclusive  - skipped
   2 skipped: gate off

notice: take note

1 finding, 1 confirmed, and 1 known already. Each has its steps in out/findings.md
  1 ✗ loop/stuck  Rule is written
1 gap in coverage, the largest first:
    Rule.new, 1 leaf: it has no scenario
      write one
To repeat it:
  tester --seed=1
12.3s in all; artifacts are in out
FAIL 2 failed; proved 1 of 2 kinds and 3 of 9 fields, 1 of them faulty
`)
}

func TestALargeRunEndsInOneScreen(t *testing.T) {
	r := sample()
	r.Next, r.Repeat = "copy:\n  cp a b", "tester"
	for i := range 30 {
		spec := check(fmt.Sprint("scenario-", i), "quiet", report.Failed, "it wrote")
		r.Specs, r.Gaps = append(r.Specs, spec), append(r.Gaps, r.Gaps[0])
		r.Findings = append(r.Findings, report.Finding{Title: "a title", Confidence: report.Unconfirmed, Specs: []string{spec.ID}})
	}
	end := func(c *Console) { c.Results(r); c.Verdict(r, "out") }
	out := strings.TrimSpace(printed(false, end))
	if strings.Count(out, "\n") >= 24 || !strings.Contains(out, "unconfirmed: a title\n and 22 more, which -v lists\n") {
		t.Errorf("got:\n%s", out)
	}
	out = printed(true, end)
	if strings.Count(out, "a title") != 30 || strings.Count(out, "Rule/r") != 32 || !strings.Contains(out, "A applied") {
		t.Errorf("with -v, got:\n%s", out)
	}
}

func TestOneCauseIsPrintedOnce(t *testing.T) {
	r := sample()
	r.Findings[0].Specs = append(r.Findings[0].Specs, "c/ignored", "d/ignored")
	out := printed(false, func(c *Console) { c.Results(r) })
	if strings.Count(out, "it wrote") != 1 || !strings.Contains(out, "2 more for the same cause: c/ignored, d/ignored\n") {
		t.Errorf("got:\n%s", out)
	}
}

func TestAFailedSetUpPrintsNoMatrix(t *testing.T) {
	r := &report.Report{Specs: []report.Spec{{ID: "feature/x", Outcome: report.Skipped}}, Diagnoses: []report.Diagnosis{{Summary: "crashed"}}}
	expect(t, printed(true, func(c *Console) { c.Results(r) }), "")
}

func TestALongMatrixTakesTwoColumnsIfTheyFit(t *testing.T) {
	var specs []report.Spec
	for name := 'a'; name <= 'a'+maxSingleColumn; name++ {
		specs = append(specs, check(string(name), "resumed", report.Passed, ""))
	}
	const header, row = "     A Q R I E U S", "             ✓"
	for width, want := range map[int][]string{
		36: {header + header, "   a" + row + "   g" + row, "   f" + row},
		35: {header, "   a" + row, "   k" + row},
	} {
		lines := (&Console{width: width}).matrix(specs)
		expect(t, strings.Join([]string{lines[0], lines[1], lines[len(lines)-3]}, "\n"), strings.Join(want, "\n"))
	}
}

func TestOutsideTextIsRedactedAndCannotSteerTheTerminal(t *testing.T) {
	const text, want = "\x1b[2J\r\a\u009b\xff\thunter2", "�[2J����\t[redacted]"
	failed := &report.Report{Findings: []report.Finding{{Specs: []string{"a/quiet"}}}, Specs: []report.Spec{check("a", "quiet", report.Failed, text)}, Trials: []report.Trial{{ID: "t", Observed: text}}}
	for name, do := range map[string]func(*Console){
		"Printf":    func(c *Console) { c.Printf("%s", text) },
		"Progress":  func(c *Console) { c.Progress("build", text); c.remind(); c.Clear() },
		"Phase":     func(c *Console) { c.Phase(report.Phase{Detail: text}) },
		"Spec":      func(c *Console) { c.Spec(failed.Specs[0]) },
		"Results":   func(c *Console) { c.Results(failed) },
		"Diagnosis": func(c *Console) { c.Diagnosis(&report.Diagnosis{Summary: text, Quotes: []string{text}}) },
		"Verdict": func(c *Console) {
			c.Verdict(&report.Report{Verdict: text, Notices: []string{text}, Repeat: text, Next: text,
				Findings: []report.Finding{{Title: text}}, Gaps: []report.Gap{{Reason: text, Remedy: text}}}, "")
		},
	} {
		if out := printed(true, do); !strings.Contains(out, want) || strings.Contains(out, "\x1b") || strings.Contains(out, "hunter2") {
			t.Errorf("%s prints %q", name, out)
		}
	}
}

func TestPlainProgressIsRareAndComesThoughNothingChanges(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		expect(t, printed(false, func(c *Console) {
			c.Progress("cluster", "starting")
			for second, tick := 1, time.Tick(3*time.Second); second <= 3; second++ {
				<-tick
				c.Progress("build", fmt.Sprint(second))
			}
			<-time.After(20 * time.Second)
			c.Clear()
			<-time.After(time.Minute)
		}), " … build: 2; cluster: starting\n … build: 3; cluster: starting\n … build: 3; cluster: starting\n")
	})
}
