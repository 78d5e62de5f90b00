package artifacts

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
)

// comparisonText has a line for each spec or field that regressed or was fixed.
func comparisonText(c *report.Comparison) string {
	lines := []string{c.Tally() + ", compared with " + c.Baseline}
	for _, change := range c.Regressed {
		lines = append(lines, "regressed "+change.ID+": "+change.Transition())
	}
	for _, change := range c.Fixed {
		lines = append(lines, "fixed "+change.ID+": "+change.Transition())
	}
	return strings.Join(append(lines, c.Differences...), "\n")
}

func changesByID(c *report.Comparison) map[string]report.Change {
	changes := map[string]report.Change{}
	if c != nil {
		for _, change := range slices.Concat(c.Regressed, c.Fixed, c.Changed) {
			changes[change.ID] = change
		}
	}
	return changes
}

// The cases of a comparison come first, in this order. The others have rank 0.
const summaryRank = -4

var trendRanks = map[report.Trend]int{report.Regressed: -3, report.Fixed: -2, report.Changed: -1}
