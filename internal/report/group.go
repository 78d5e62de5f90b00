package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Group is the specs that fail for one cause.
type Group struct {
	// Reason is that of the first of Specs.
	Reason string   `json:"reason"`
	Specs  []string `json:"specs"`
}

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

// GroupByCause keeps the order of specs, except that a group starts with a spec that failed by itself, if it has one.
func GroupByCause(specs []Spec) []Group {
	var groups []Group
	for _, same := range GroupBy(specs, Spec.causeKey) {
		own := slices.IndexFunc(same, func(s Spec) bool { return s.Cause == nil || !s.Cause.Control })
		if own > 0 {
			same[0], same[own] = same[own], same[0]
		}
		group := Group{Reason: same[0].Reason}
		for _, s := range same {
			group.Specs = append(group.Specs, s.ID)
		}
		groups = append(groups, group)
	}
	return groups
}

// causeKey is the same for the specs that fail for one cause.
func (s Spec) causeKey() string {
	if s.Cause == nil {
		return s.Reason // It was skipped, and has regressed by that.
	}
	cause := *s.Cause
	cause.Control = false
	if cause.CreateOnly {
		cause.Leaves = nil
	}
	// A cause that names no call and no field tells too little to join failures from different places.
	where := s.Kind
	switch {
	case cause.Fixture != "" || cause.CleanRun != "":
		where = cause.Fixture + cause.CleanRun
	case cause.CreateOnly || len(cause.Calls)+len(cause.Refusals)+len(cause.Leaves) > 0:
	case s.Cause.Control:
		where = cmp.Or(s.Scenario, s.Control)
	default:
		where = cmp.Or(s.Scenario, s.ID)
	}
	return fmt.Sprint(s.Blame, where, cause, cause.Leaves)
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

// Failures groups the specs that fail the run, with the regressions first.
// It leaves out those that were only stopped, which a diagnosis explains.
func (r *Report) Failures() []Group {
	var regressed, others []Spec
	for _, s := range r.Specs {
		switch {
		case s.Trend == Regressed:
			regressed = append(regressed, s)
		case s.FailsRun(r.Settings.Strict) && s.Fails != "stopped":
			others = append(others, s)
		}
	}
	return GroupByCause(append(regressed, others...))
}
