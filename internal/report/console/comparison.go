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
	maxChanges   = 8
	maxDiffLines = 24
)

// comparison leads the results. The findings give the reasons of the regressions.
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
		if i == maxChanges && !c.verbose {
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
