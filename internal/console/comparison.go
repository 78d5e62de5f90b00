package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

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

// changed prints a diff once, however many specs have it.
func (c *Console) changed(changes []report.Change) {
	var texts []string
	ids := map[string][]string{}
	for _, change := range changes {
		// The names of the trials would keep equal diffs apart.
		diff := slices.DeleteFunc(slices.Clone(change.Diff), func(line string) bool { return strings.HasPrefix(line, "@") })
		text := strings.Join(append([]string{change.Transition()}, diff...), "\n")
		if ids[text] = append(ids[text], change.ID); len(ids[text]) == 1 {
			texts = append(texts, text)
		}
	}
	for i, text := range texts {
		if i == maxExplained && !c.verbose {
			c.Printf("   and %d more changes, which -v lists", len(texts)-i)
			return
		}
		lines := strings.Split(text, "\n")
		c.print("   " + c.paint(yellow, "changed  ") + c.text("  "+strings.Join(c.abridge(ids[text], maxListed), ", ")+": "+lines[0]))
		for _, line := range c.abridge(lines[1:], maxDiffLines) {
			c.Printf("     %s", line)
		}
	}
}

func (c *Console) abridge(items []string, limit int) []string {
	if c.verbose || len(items) <= limit {
		return items
	}
	return append(slices.Clone(items[:limit]), fmt.Sprintf("and %d more, which -v lists", len(items)-limit))
}
