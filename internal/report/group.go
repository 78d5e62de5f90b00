package report

import (
	"slices"
	"strings"
)

// GroupBy gathers the items that have one key. The groups are in the order in which their keys first appear.
func GroupBy[T any](items []T, keyOf func(T) string) [][]T {
	var groups [][]T
	places := map[string]int{}
	for _, item := range items {
		key := keyOf(item)
		place, known := places[key]
		if !known {
			place = len(groups)
			places[key] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], item)
	}
	return groups
}

// GroupByDifference gathers the changes that differ from the baseline in the same lines of the same
// calls, whatever else those calls have. One line of a controller's can change dozens of specs.
func GroupByDifference(changes []Change) [][]Change { return GroupBy(changes, Change.difference) }

// difference is the transition, and each line that was added or removed with the action that it belongs to.
func (c Change) difference() string {
	var lines []string
	action := ""
	for _, line := range c.Diff {
		// After its sign and a space, a parameter is indented and an action is not.
		text := line[min(2, len(line)):]
		if !strings.HasPrefix(text, " ") {
			action = text
		}
		if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") {
			lines = append(lines, action+" "+line)
		}
	}
	slices.Sort(lines)
	return c.Transition() + "\n" + strings.Join(slices.Compact(lines), "\n")
}
