package console

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Without -v, a run with more findings than this prints no evidence, and a longer matrix is left to the report.
const (
	maxExplained   = 3
	maxMatrixLines = 12
)

// Results prints the comparison, and as much of the evidence and the matrix as is quick to read.
func (c *Console) Results(r *report.Report) {
	anyStarted := slices.ContainsFunc(r.Specs, func(s report.Spec) bool { return len(s.Trials) > 0 })
	endedBeforeSpecs := len(r.Diagnoses) > 0 && !anyStarted
	if endedBeforeSpecs || len(r.Specs) == 0 {
		return
	}
	if r.Comparison != nil {
		c.comparison(r.Comparison)
	}
	switch {
	case c.verbose:
		c.evidence(r, slices.Concat(r.Findings, r.Known))
	case len(r.Findings) <= maxExplained:
		c.evidence(r, r.Findings)
	}
	if lines := append(c.matrix(r.Specs), c.skips(r.Specs)...); len(lines) <= maxMatrixLines || c.verbose {
		c.print("\n" + strings.Join(lines, "\n") + "\n")
	}
}

// evidence prints that of the first spec of each finding.
func (c *Console) evidence(r *report.Report, findings []report.Finding) {
	for _, finding := range findings {
		first := r.Specs[slices.IndexFunc(r.Specs, func(s report.Spec) bool { return s.ID == finding.Specs[0] })]
		c.print("\n " + c.sign(first.Outcome) + c.text(" "+first.ID+": "+first.Reason))
		if others := finding.Specs[1:]; len(others) > 0 {
			c.Printf("   %d more for the same cause: %s", len(others), strings.Join(c.abridge(others, maxListed), ", "))
		}
		c.Printf("     %s", strings.Join(r.Explain(first), "\n     "))
	}
}

// skips gives a line to each reason.
func (c *Console) skips(specs []report.Spec) (lines []string) {
	skipped := slices.DeleteFunc(slices.Clone(specs), func(s report.Spec) bool { return s.Outcome != report.Skipped })
	for _, same := range report.GroupBy(skipped, func(s report.Spec) string { return s.Reason }) {
		lines = append(lines, c.text(fmt.Sprintf("   %d skipped: %s", len(same), same[0].Reason)))
	}
	return lines
}

// Diagnosis prints a failure of the environment as soon as it is known.
func (c *Console) Diagnosis(d *report.Diagnosis) {
	c.print(c.paint(red, "error: ") + c.text(d.Error()))
}

// These keep the end of the output to 24 lines.
const (
	maxFindings = 9
	maxGaps     = 2
)

// Verdict ends the output with one screen: the findings, the largest gaps, the next command, and what was proved.
func (c *Console) Verdict(r *report.Report, artifacts string) {
	for _, notice := range c.abridge(r.Notices, maxListed) {
		c.print(c.paint(yellow, "notice: ") + c.text(notice))
	}
	c.findings(r, filepath.Join(artifacts, report.FindingsFile))
	c.gaps(r.Gaps)
	if r.Next != "" {
		c.Printf("Next: %s", r.Next)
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

var harms = map[report.Severity]string{report.DestroysOrLeaks: "leak/loss", report.FalselySynced: "false sync", report.LoopsOrSticks: "loop/stuck", report.OtherHarm: "other"}

func (c *Console) findings(r *report.Report, file string) {
	if len(r.Findings)+len(r.Known) == 0 {
		return
	}
	known := ""
	if len(r.Known) > 0 {
		known = fmt.Sprintf(", and %d known already", len(r.Known))
	}
	c.Printf("\n%s%s. Each has its steps in %s", r.Headline(), known, file)
	var lines []string
	for i, f := range r.Findings {
		mark, doubt := c.paint(red, "✗"), ""
		if f.Confidence == report.Unconfirmed {
			mark, doubt = c.paint(yellow, "?"), "unconfirmed: "
		}
		lines = append(lines, fmt.Sprintf("%2d %s %-10s  %s", i+1, mark, harms[f.Severity], c.text(doubt+f.Title)))
	}
	for _, line := range c.abridge(lines, maxFindings) {
		c.print(" " + line)
	}
}

func (c *Console) gaps(gaps []report.Gap) {
	if len(gaps) == 0 {
		return
	}
	c.Printf("%s in coverage, the largest first:", report.Count(len(gaps), "gap", "gaps"))
	for i, gap := range gaps {
		if i == maxGaps && !c.verbose {
			return
		}
		c.print(c.clipped(fmt.Sprintf("    %s, %s: %s", gap.Subject, gap.Size(), document.OneLine(gap.Reason))))
		c.Printf("      %s", gap.Remedy) // It may be a line to paste, so it stays whole.
	}
}

// clipped keeps a text to one line, unless -v is given. findings.md has all of it.
func (c *Console) clipped(text string) string {
	line, width := []rune(c.text(text)), max(cmp.Or(c.width, logWidth), logWidth)
	if len(line) <= width || c.verbose {
		return string(line)
	}
	return string(line[:width-1]) + "…"
}
