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

// editOnly is the one check of a scenario that has only an edit. Few runs need its column.
var editOnly = column{"edited", "D"}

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
)

// matrix draws scenarios against checks, and then a row for each group of the other specs.
func (c *Console) matrix(specs []report.Spec) []string {
	var rows, groups []string
	cells, others := map[string]report.Outcome{}, map[string][]report.Spec{}
	nameWidth := 0
	for _, s := range specs {
		if group := groupOf(s); s.Scenario == "" {
			if others[group] = append(others[group], s); len(others[group]) == 1 {
				groups = append(groups, group)
			}
		} else if cells[s.ID] = s.Outcome; !slices.Contains(rows, s.Scenario) {
			rows, nameWidth = append(rows, s.Scenario), max(nameWidth, len(s.Scenario))
		}
	}

	var lines []string
	if len(rows) > 0 {
		checks := checks
		if slices.ContainsFunc(specs, func(s report.Spec) bool { return s.Check == editOnly.name }) {
			checks = append(slices.Clone(checks), editOnly)
		}
		height := len(rows)
		if height > maxSingleColumn && 2*(nameWidth+3+2*len(checks)) <= cmp.Or(c.width, logWidth) {
			height = (height + 1) / 2
		}
		lines = make([]string, 1+height)
		var legend []string
		header := fmt.Sprintf("   %*s", nameWidth, "")
		for _, check := range checks {
			header, legend = header+" "+check.letter, append(legend, check.letter+" "+check.name)
		}
		for i, row := range rows {
			if i%height == 0 {
				lines[0] += header
			}
			lines[1+i%height] += fmt.Sprintf("   %-*s", nameWidth, row)
			for _, check := range checks {
				lines[1+i%height] += " " + c.sign(cells[row+"/"+check.name])
			}
		}
		lines = append(lines, c.paint(faint, "   "+strings.Join(legend, "  ")))
	}
	lines = append(lines, c.groupRows(groups, others)...)
	return append(lines, c.paint(faint, "   ✓ passed  ✗ failed  ! known defect  ? inconclusive  - skipped"))
}

// groupRows draws a sign for each spec of each group, with as many groups on a line as fit.
func (c *Console) groupRows(groups []string, specs map[string][]report.Spec) (lines []string) {
	room := 0
	for _, group := range groups {
		gap := " "
		if len(specs[group]) > maxSpacedSigns {
			gap = ""
		}
		var row []string
		for _, s := range specs[group] {
			row = append(row, c.sign(s.Outcome))
		}
		label := "   " + group + " "
		width := len(label) + len(row)*(1+len(gap))
		if width > room {
			lines, room = append(lines, ""), cmp.Or(c.width, logWidth)
		}
		lines[len(lines)-1] += label + strings.Join(row, gap)
		room -= width
	}
	return lines
}

// groupOf names the row of a spec that is not a scenario's: by its label, or else by the start of its id.
func groupOf(s report.Spec) string {
	for _, label := range []string{"lifecycle", "fault"} {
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
