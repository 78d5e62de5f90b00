// Package compare says what got worse, what got better and what changed between the reports of two runs.
//
// Known-defect lists play no part in it: a spec that fails in the same way in both runs is the same,
// whether or not it is listed, and one that passed and now fails has regressed.
package compare

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Reports compares now with a baseline that Read has accepted. It sets the Trend of each spec in now.
func Reports(baseline, now *report.Report) *report.Comparison {
	c := &report.Comparison{
		RunID: baseline.RunID, Settings: baseline.Settings, Differences: differences(baseline, now),
		Regressed: lostCoverage(baseline, now), Fixed: []report.Change{}, Changed: []report.Change{},
	}
	before, after := newRun(baseline, now), newRun(now, baseline)
	onlyBefore, onlyNow := before.countMissingIn(after), after.countMissingIn(before)
	otherStarts := 0
	add := func(was, is report.Spec) report.Trend {
		diff, whole := diffWrites(before, after, was, is)
		if !whole {
			otherStarts++
		}
		change := report.Change{ID: is.ID, Was: way(was), Now: way(is), Reason: is.Reason, Diff: diff}
		switch {
		case isWorse(was, is, before):
			c.Regressed = append(c.Regressed, change)
			return report.Regressed
		case was.Outcome != report.Passed && is.Outcome == report.Passed:
			change.Reason = was.Reason
			c.Fixed = append(c.Fixed, change)
			return report.Fixed
		case len(diff) > 0 || change.Was != change.Now:
			c.Changed = append(c.Changed, change)
			return report.Changed
		}
		return report.Same
	}

	// A stray write has a spec only if it happened. Its absence is a pass, in a run that had every chance to make it.
	for i, is := range now.Specs {
		was, known := before.specs[is.ID]
		if !known && isStray(is) && onlyNow == 0 {
			was, known = report.Spec{ID: is.ID, Outcome: report.Passed}, true
		}
		now.Specs[i].Trend = ""
		if known && hasVerdict(is) {
			c.Compared++
			now.Specs[i].Trend = add(was, is)
		}
	}
	for _, was := range baseline.Specs {
		if _, still := after.specs[was.ID]; isStray(was) && !still && onlyBefore == 0 {
			add(was, report.Spec{ID: was.ID, Outcome: report.Passed})
		}
	}

	note := func(count int, text string) {
		if count > 0 {
			c.Differences = append(c.Differences, fmt.Sprintf("%s: %d", text, count))
		}
	}
	note(onlyBefore, "another selection; specs with a verdict only in the baseline")
	note(onlyNow, "another selection; specs with no verdict in the baseline, and so judged without it")
	note(otherStarts, "specs whose writes were not all compared, since their trials began from other states")
	return c
}

// run is a report, indexed.
type run struct {
	// specs are those that have a verdict.
	specs   map[string]report.Spec
	trials  map[string]report.Trial
	neutral *neutraliser
}

func newRun(r, other *report.Report) run {
	indexed := run{specs: map[string]report.Spec{}, trials: map[string]report.Trial{}, neutral: newNeutraliser(r, other)}
	for _, s := range r.Specs {
		if hasVerdict(s) {
			indexed.specs[s.ID] = s
		}
	}
	for _, t := range r.Trials {
		indexed.trials[t.ID] = t
	}
	return indexed
}

func (r run) countMissingIn(other run) (count int) {
	for id, s := range r.specs {
		if _, known := other.specs[id]; !known && !isStray(s) {
			count++
		}
	}
	return count
}

func isStray(s report.Spec) bool { return strings.HasPrefix(s.ID, drift.StrayWritePrefix) }

// hasVerdict is false where the environment failed, so that such a failure never excuses another.
func hasVerdict(s report.Spec) bool {
	kind := drift.FailureKind(s.Fails)
	return s.Outcome != report.Skipped && kind != drift.Stopped && kind != drift.Broken && s.Blame != string(drift.Environment)
}

func blamesControl(s report.Spec) bool { return strings.Contains(s.Reason, report.ControlFailed) }

// way is how a spec ended. Two failures are the same if their ways are.
func way(s report.Spec) string {
	if s.Outcome == report.Passed {
		return "passes"
	}
	text := "fails as " + s.Fails
	reason, _, _ := strings.Cut(s.Reason, " (known defect: ")
	if s.Fails == string(drift.NotApplied) && strings.Contains(reason, "with the annotation") {
		text += " with the annotation"
	}
	if match := namedCalls.FindStringSubmatch(reason); match != nil {
		calls := slices.Compact(slices.Sorted(slices.Values(callOrCode.FindAllString(match[1], -1))))
		text += " (" + strings.Join(calls, ", ") + ")"
	}
	if blamesControl(s) {
		return "its control " + text
	}
	return text
}

// namedCalls finds the actions that a reason blames, with AWS's error code if it refused one.
// The rest of a reason has values and timings, which can differ between two runs of one controller.
var (
	namedCalls = regexp.MustCompile(`(?:called|refused) ([A-Z]\w+(?:(?:, | and )[A-Z]\w+)*(?:: [A-Z]\w+)?)`)
	callOrCode = regexp.MustCompile(`[A-Z]\w+`)
)

func isWorse(was, is report.Spec, before run) bool {
	if is.Outcome == report.Passed || way(was) == way(is) {
		return false
	}
	// A spec's own failure hides that of its control, which is no news when it comes to light.
	uncovered := was.Outcome != report.Passed && !blamesControl(was) && blamesControl(is) && before.trials[was.Control].Failure != ""
	return !uncovered
}

// sameScenarios goes by the files' and folders' names, since two machines keep them in different places.
func sameScenarios(a, b report.Selection) bool {
	names := func(paths []string) []string {
		var all []string
		for _, path := range paths {
			all = append(all, filepath.Base(path))
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(names(a.Scenarios), names(b.Scenarios))
}

func lostCoverage(baseline, now *report.Report) []report.Change {
	lost := []report.Change{}
	if !sameScenarios(baseline.Selection, now.Selection) {
		return lost
	}
	covered := map[string]bool{}
	for _, field := range baseline.Coverage {
		covered[field.Kind+"."+field.Field] = field.State == report.Covered
	}
	for _, field := range now.Coverage {
		// A run learns only the fields that its filters select.
		unselected := field.State == report.NotLearned && baseline.Selection.Filters != now.Selection.Filters
		if id := field.Kind + "." + field.Field; covered[id] && field.State != report.Covered && !unselected {
			lost = append(lost, report.Change{ID: id, IsField: true, Was: string(report.Covered), Now: string(field.State)})
		}
	}
	return lost
}

func differences(baseline, now *report.Report) []string {
	was, is := baseline.Settings, now.Settings
	var found []string
	for _, setting := range [][3]string{
		{"other feature gates", was.FeatureGates, is.FeatureGates},
		{"another AWS back end", was.AWS, is.AWS},
		{"another cluster", was.Cluster, is.Cluster},
		{"another tester", was.Tester, is.Tester},
	} {
		if setting[1] != setting[2] {
			found = append(found, fmt.Sprintf("the baseline had %s: %q, not %q", setting[0], setting[1], setting[2]))
		}
	}
	if !sameScenarios(baseline.Selection, now.Selection) {
		found = append(found, "the baseline had other scenario files, so coverage is not compared")
	}
	return found
}
