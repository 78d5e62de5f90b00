package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Beyond this many, causes of failure get no evidence unless -v is given.
const maxExplained = 8

// Results prints the comparison, each cause of failure with its evidence, and then the matrix.
func (c *Console) Results(r *report.Report) {
	anyStarted := slices.ContainsFunc(r.Specs, func(s report.Spec) bool { return len(s.Trials) > 0 })
	endedBeforeSpecs := len(r.Diagnoses) > 0 && !anyStarted
	if endedBeforeSpecs || len(r.Specs) == 0 {
		return
	}
	if r.Comparison != nil {
		c.comparison(r.Comparison)
	}
	c.failures(r)
	c.print("\n" + strings.Join(c.matrix(r.Specs), "\n"))
	c.skips(r.Specs)
	var uncovered []string
	for _, field := range r.Coverage {
		if field.State == report.NotCovered {
			uncovered = append(uncovered, field.Kind+"."+field.Field)
		}
	}
	if len(uncovered) > 0 && (len(uncovered) <= maxExplained || c.verbose) {
		c.Printf("   not covered: %s", strings.Join(uncovered, ", "))
	} else if len(uncovered) > 0 {
		c.Printf("   not covered: %d fields, which -v lists", len(uncovered))
	}
	c.print("")
}

// failures prints each cause once, with the evidence of the first spec that has it.
func (c *Console) failures(r *report.Report) {
	groups := r.Failures()
	specs := map[string]report.Spec{}
	var excused []report.Spec
	for _, s := range r.Specs {
		specs[s.ID] = s
		if (s.Outcome == report.KnownDefect || s.Outcome == report.Failed) && !s.FailsRun(r.Settings.Strict) {
			excused = append(excused, s)
		}
	}
	if c.verbose {
		groups = append(groups, report.GroupByCause(excused)...)
	}
	for i, group := range groups {
		first := specs[group.Specs[0]]
		c.print("\n " + c.sign(first.Outcome) + c.text(" "+first.ID+": "+first.Reason))
		if others := group.Specs[1:]; len(others) > 0 {
			c.Printf("   %d more for the same cause: %s", len(others), strings.Join(c.abridge(others, maxListed), ", "))
		}
		if i < maxExplained || c.verbose {
			c.Printf("     %s", strings.Join(r.Explain(first), "\n     "))
		}
	}
}

// skips gives a line to each reason. The edits share one, since each that has a made-up value may have a reason of its own.
func (c *Console) skips(specs []report.Spec) {
	skipped := slices.DeleteFunc(slices.Clone(specs), func(s report.Spec) bool { return s.Outcome != report.Skipped })
	reasonOf := func(s report.Spec) string { return s.Reason }
	isEdit := func(s report.Spec) bool { return slices.Contains(s.Labels, "edit") && s.Reason != report.NotReached }
	edits := slices.DeleteFunc(slices.Clone(skipped), func(s report.Spec) bool { return !isEdit(s) })
	if reasons := report.GroupBy(edits, reasonOf); len(reasons) > 1 && !c.verbose {
		skipped = slices.DeleteFunc(skipped, isEdit)
		defer c.Printf("   %d edits skipped, for %d reasons, which -v lists", len(edits), len(reasons))
	}
	for _, same := range report.GroupBy(skipped, reasonOf) {
		c.Printf("   %d skipped: %s", len(same), same[0].Reason)
	}
}

// Diagnosis prints a failure of the environment as soon as it is known.
func (c *Console) Diagnosis(d *report.Diagnosis) {
	c.print(c.paint(red, "error: ") + c.text(d.Error()))
}

// Verdict ends the output.
func (c *Console) Verdict(r *report.Report, artifacts string) {
	for _, notice := range r.Notices {
		c.print(c.paint(yellow, "notice: ") + c.text(notice))
	}
	if r.Repeat != "" {
		c.Printf("To repeat it:\n  %s", r.Repeat)
	}
	word := c.paint(green, "PASS")
	if r.ExitCode != 0 {
		word = c.paint(red, "FAIL")
	}
	c.Printf("%.1fs in all; artifacts are in %s", r.Seconds, artifacts)
	c.print(word + c.text(fmt.Sprintf(" %s; %s", r.Verdict, r.Proved)))
}

// Without -v, a longer list of specs or a longer diff is cut short.
const (
	maxListed    = 12
	maxDiffLines = 24
)

// comparison leads the results. The reasons of the regressions follow it, with the other failures.
func (c *Console) comparison(r *report.Comparison) {
	c.Printf("\nCompared with %s, in %d specs: %s", r.Baseline, r.Compared, r.Tally())
	for _, difference := range r.Differences {
		c.print(c.paint(yellow, "   note: ") + c.text(difference))
	}
	for _, list := range []struct {
		word, colour string
		changes      []report.Change
	}{{"regressed", red, r.Regressed}, {"fixed    ", green, r.Fixed}} {
		var lines []string
		for _, change := range list.changes {
			lines = append(lines, c.paint(list.colour, list.word)+c.text("  "+change.ID+": "+change.Transition()))
		}
		for _, line := range c.abridge(lines, maxListed) {
			c.print("   " + line)
		}
	}
	c.changed(r.Changed)
}

// changed prints each difference once, as the first spec that has it shows it.
func (c *Console) changed(changes []report.Change) {
	groups := report.GroupByDifference(changes)
	for i, group := range groups {
		if i == maxExplained && !c.verbose {
			c.Printf("   and %d more changes, which -v lists", len(groups)-i)
			return
		}
		first := group[0]
		c.print("   " + c.paint(yellow, "changed  ") + c.text("  "+first.ID+": "+first.Transition()))
		diff := slices.DeleteFunc(slices.Clone(first.Diff), func(line string) bool { return strings.HasPrefix(line, "@") })
		for _, line := range c.abridge(diff, maxDiffLines) {
			c.Printf("     %s", line)
		}
		var others []string
		for _, change := range group[1:] {
			others = append(others, change.ID)
		}
		if len(others) > 0 {
			c.Printf("     %d more with the same difference: %s", len(others), strings.Join(c.abridge(others, maxListed), ", "))
		}
	}
}

func (c *Console) abridge(items []string, limit int) []string {
	if c.verbose || len(items) <= limit {
		return items
	}
	return append(slices.Clone(items[:limit]), fmt.Sprintf("and %d more, which -v lists", len(items)-limit))
}
