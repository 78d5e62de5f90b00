package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Each outcome has a sign of its own, so colour adds nothing that is needed.
var signs = map[report.Outcome]struct{ sign, colour string }{
	report.Passed: {"✓", green}, report.Failed: {"✗", red}, report.KnownDefect: {"!", yellow},
	report.Inconclusive: {"?", yellow}, report.Skipped: {"-", faint},
}

type column struct{ name, letter string }

// Few runs need these columns: the check of a scenario that has only an edit, and a deletion that failed.
var rareChecks = []column{{"edited", "D"}, {"deleted", "X"}}

var checks = []column{
	{"applied", "A"}, {"quiet", "Q"}, {"reverted", "R"}, {"ignored", "I"}, {"edit-retained", "E"}, {"unrelated-edit", "U"}, {"resumed", "S"},
}

const (
	// The width of a log, which has no terminal to ask.
	logWidth = 120
	// More rows than this go into two columns.
	maxSingleColumn = 10
	// A group with more specs than this has no spaces between their signs.
	maxSpacedSigns = 20
	// One with more than this has a tally in their place.
	maxSigns = 60
)

// matrix draws scenarios against checks, and then a row for each group of the other specs.
func (c *Console) matrix(specs []report.Spec) []string {
	var ofScenarios, others []report.Spec
	for _, s := range specs {
		if s.Scenario != "" && !slices.Contains(s.Labels, "edit") {
			ofScenarios = append(ofScenarios, s)
		} else {
			others = append(others, s)
		}
	}
	legend := c.paint(faint, "   ✓ passed  ✗ failed  ! known defect  ? inconclusive  - skipped")
	return slices.Concat(c.scenarioRows(ofScenarios), c.groupRows(others), []string{legend})
}

// scenarioRows draws a header, a row for each scenario, and the legend of the checks. Many rows stand in two columns if those fit.
func (c *Console) scenarioRows(specs []report.Spec) []string {
	if len(specs) == 0 {
		return nil
	}
	scenarios := report.GroupBy(specs, func(s report.Spec) string { return s.Scenario })
	outcomes, nameWidth := map[string]report.Outcome{}, 0
	for _, s := range specs {
		outcomes[s.ID] = s.Outcome
		nameWidth = max(nameWidth, len(s.Scenario))
	}
	columns := slices.Clone(checks)
	for _, rare := range rareChecks {
		if slices.ContainsFunc(specs, func(s report.Spec) bool { return s.Check == rare.name }) {
			columns = append(columns, rare)
		}
	}
	header, legend := fmt.Sprintf("   %*s", nameWidth, ""), " "
	for _, check := range columns {
		header += " " + check.letter
		legend += "  " + check.letter + " " + check.name
	}
	height := len(scenarios)
	if height > maxSingleColumn && 2*len(header) <= cmp.Or(c.width, logWidth) {
		height = (height + 1) / 2
		header += header
	}
	rows := make([]string, height)
	for i, row := range scenarios {
		scenario := row[0].Scenario
		rows[i%height] += fmt.Sprintf("   %-*s", nameWidth, scenario)
		for _, check := range columns {
			rows[i%height] += " " + c.sign(outcomes[scenario+"/"+check.name])
		}
	}
	return slices.Concat([]string{header}, rows, []string{c.paint(faint, legend)})
}

// groupRows draws a sign for each spec of each group, with as many groups on a line as fit.
func (c *Console) groupRows(all []report.Spec) (lines []string) {
	room := 0
	for _, specs := range report.GroupBy(all, groupOf) {
		gap := " "
		if len(specs) > maxSpacedSigns {
			gap = ""
		}
		var row []string
		for _, s := range specs {
			row = append(row, c.sign(s.Outcome))
		}
		label := "   " + groupOf(specs[0]) + " "
		width := len(label) + len(row)*(1+len(gap))
		if len(specs) > maxSigns {
			row, width = []string{report.Tally(specs)}, len(label)+len(report.Tally(specs))
		}
		if width > room {
			lines, room = append(lines, ""), cmp.Or(c.width, logWidth)
		}
		lines[len(lines)-1] += label + strings.Join(row, gap)
		room -= width
	}
	return lines
}

// groupOf names the row of a spec that is not in the matrix: by its label, or else by the start of its id.
func groupOf(s report.Spec) string {
	for _, label := range []string{"lifecycle", "fault", "edit"} {
		if slices.Contains(s.Labels, label) {
			return label
		}
	}
	prefix, _, _ := strings.Cut(s.ID, "/")
	return prefix + "/*"
}

func (c *Console) sign(outcome report.Outcome) string {
	if outcome == "" {
		return " " // not selected
	}
	return c.paint(signs[outcome].colour, signs[outcome].sign)
}
