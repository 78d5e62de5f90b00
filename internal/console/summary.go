package console

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Beyond this many, failures get one line each unless -v is given.
const maxExplained = 8

// Results prints each failure with its evidence, and then the matrix.
func (c *Console) Results(r *report.Report) {
	if !slices.ContainsFunc(r.Specs, func(s report.Spec) bool { return len(s.Trials) > 0 }) && len(r.Diagnoses) > 0 || len(r.Specs) == 0 {
		return
	}
	explained := 0
	for _, s := range r.Specs {
		shown := s.Outcome.Fails(r.Settings.Strict) && s.Fails != "stopped" || c.verbose && s.Outcome == report.KnownDefect
		if !shown {
			continue
		}
		c.print("\n " + c.sign(s.Outcome) + c.text(" "+s.ID+": "+s.Reason))
		if explained++; explained <= maxExplained || c.verbose {
			c.Printf("     %s", strings.Join(r.Explain(s), "\n     "))
		}
	}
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

func (c *Console) skips(specs []report.Spec) {
	var reasons []string
	counts := map[string]int{}
	for _, s := range specs {
		if s.Outcome != report.Skipped {
			continue
		}
		if counts[s.Reason]++; counts[s.Reason] == 1 {
			reasons = append(reasons, s.Reason)
		}
	}
	for _, reason := range reasons {
		c.Printf("   %d skipped: %s", counts[reason], reason)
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
	c.print(word + c.text(" "+r.Verdict))
	c.Printf("%.1fs in all; artifacts are in %s", r.Seconds, artifacts)
}
