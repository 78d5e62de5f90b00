package recipe

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Markdown gives findings.md. Each finding names its versions, so that it can be pasted into a bug report by itself.
func Markdown(r *report.Report) []byte {
	var page strings.Builder
	fmt.Fprintf(&page, "# %s\n\n%s; %s.\n", r.Headline(), prose(r.Verdict), r.Proved)
	for i, finding := range r.Findings {
		fmt.Fprintf(&page, "\n## %d. %s\n", i+1, prose(finding.Title))
		writeFinding(&page, finding, r.Settings)
	}
	if len(r.Gaps) > 0 {
		page.WriteString("\n# Gaps in coverage\n\n")
	}
	for _, gap := range r.Gaps {
		fmt.Fprintf(&page, "- %s, %s: %s. Remedy: %s\n", prose(gap.Subject), gap.Size(), prose(gap.Reason), prose(gap.Remedy))
	}
	if len(r.Known) > 0 {
		page.WriteString("\n# Known already\n")
	}
	for _, finding := range r.Known {
		fmt.Fprintf(&page, "\n## %s\n", prose(finding.Title))
		writeFinding(&page, finding, r.Settings)
	}
	return []byte(page.String())
}

func writeFinding(page *strings.Builder, f report.Finding, settings report.Settings) {
	page.WriteString("\n")
	for _, fact := range [][2]string{
		{"Expected", f.Expected},
		{"Happened", f.Happened},
		{"Cause", f.Explanation},
		{"Harm", string(f.Severity)},
		{"Blame", f.Blame},
		{"Confidence", strings.TrimSuffix(string(f.Confidence)+": "+f.SecondOpinion, ": ")},
		{"Seen in", strings.Join(f.Subjects, ", ")},
		{"Specs", strings.Join(f.Specs, ", ")},
		{"Controller", strings.TrimSpace(settings.Controller + " " + settings.ControllerCheckout.String())},
		{"Runtime", strings.TrimSpace(settings.Runtime + " " + settings.RuntimeCheckout.String())},
		{"Feature gates", settings.GivenGates()},
	} {
		if fact[1] != "" {
			fmt.Fprintf(page, "- **%s:** %s\n", fact[0], prose(fact[1]))
		}
	}
	if f.Recipe == nil {
		return
	}
	opening := "To repeat it, with `kubectl` and `aws` pointed at a cluster that runs the controller, and at its account:"
	if f.Recipe.NeedsTester {
		opening = "These are the steps. One of them needs the tester, which repeats them all if `--focus-regex` names the first of the specs."
	}
	fmt.Fprintf(page, "\n%s\n\n%s\nTo clean up (what has leaked must be deleted with `aws`):\n\n%s", opening, fenced(f.Recipe.Commands), fenced(f.Recipe.CleanUp))
}

// markup matches what Markdown or GitHub would act on inside a line.
var markup = regexp.MustCompile("`|" + `[\\*\[\]<>&~|$]|\B[@#]|\b_|_\b`)

func prose(text string) string { return markup.ReplaceAllString(document.OneLine(text), `\$0`) }

// fenced takes a fence that the code does not have.
func fenced(code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + "sh\n" + code + fence + "\n"
}
