// Package compare says what got worse, what got better and what changed between the reports of two runs.
//
// Known-defect lists play no part in it: a spec that fails in the same way in both runs is the same,
// whether or not it is listed, and one that passed and now fails has regressed.
package compare

import (
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Reports compares now with a baseline that Read has accepted. It sets the Trend of each spec in now.
func Reports(baseline, now *report.Report) *report.Comparison {
	c := comparer{
		before:       newRun(baseline, now),
		after:        newRun(now, baseline),
		firstRelease: fromFirstRelease(baseline),
		result: &report.Comparison{
			RunID: baseline.RunID, Settings: baseline.Settings, Differences: differences(baseline, now),
			Regressed: lostCoverage(baseline, now), Fixed: []report.Change{}, Changed: []report.Change{},
		},
	}
	onlyBefore, onlyNow := c.before.countMissingIn(c.after), c.after.countMissingIn(c.before)

	// A stray write has a spec only if it happened. Its absence is a pass, in a run that had every chance to make it.
	for i, is := range now.Specs {
		was, found := c.before.counterpart(is)
		if !found && isStray(is) && onlyNow == 0 {
			was, found = passing(is.ID), true
		}
		now.Specs[i].Trend = ""
		if found && hasVerdict(is) {
			c.result.Compared++
			now.Specs[i].Trend = c.add(was, is)
		}
	}
	for _, was := range baseline.Specs {
		_, found := c.after.counterpart(was)
		if !found && isStray(was) && onlyBefore == 0 {
			c.add(was, passing(was.ID))
		}
	}

	c.note(onlyBefore, "another selection; specs with a verdict only in the baseline")
	c.note(onlyNow, "another selection; specs with no verdict in the baseline, and so judged without it")
	c.note(c.otherStarts, "specs whose writes were not all compared, since their trials began from other states")
	return c.result
}

// comparer gathers the changes between two runs.
type comparer struct {
	before, after run
	result        *report.Comparison
	// firstRelease means that the baseline's reasons do not say whether AWS refused a write.
	firstRelease bool
	// otherStarts counts the specs with a trial whose writes could not be compared.
	otherStarts int
}

// add records how one spec has changed, and returns its trend.
func (c *comparer) add(was, is report.Spec) report.Trend {
	diff, whole := diffWrites(c.before, c.after, was, is)
	if !whole {
		c.otherStarts++
	}
	before, now := wayOf(was), wayOf(is)
	if c.firstRelease && was.Outcome != report.Passed {
		before.refusal, now.refusal = "", ""
	}
	change := report.Change{ID: is.ID, Was: before.String(), Now: now.String(), Reason: is.Reason, Diff: diff}
	switch {
	case is.Outcome != report.Passed && now != before && !c.onlyUncoversControl(was, before, now):
		c.result.Regressed = append(c.result.Regressed, change)
		return report.Regressed
	case was.Outcome != report.Passed && is.Outcome == report.Passed:
		change.Reason = was.Reason
		c.result.Fixed = append(c.result.Fixed, change)
		return report.Fixed
	case len(diff) > 0 || now != before:
		c.result.Changed = append(c.result.Changed, change)
		return report.Changed
	}
	return report.Same
}

// onlyUncoversControl reports whether a spec's own failure has gone, and so no longer hides one that its control had all along.
func (c *comparer) onlyUncoversControl(was report.Spec, before, now way) bool {
	failedByItself := was.Outcome != report.Passed && !before.inControl
	return failedByItself && now.inControl && c.before.trials[was.Control].Failure != ""
}

func (c *comparer) note(count int, text string) {
	if count > 0 {
		c.result.Differences = append(c.result.Differences, fmt.Sprintf("%s: %d", text, count))
	}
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

// counterpart finds the spec with which one of the other run's is to be compared.
//
// A run that learns gives a field a whole scenario if the controller handles it, and only an edit if it does not.
// So a change that breaks or mends such a field turns a passing `reverted` into a failing `edited`, or the reverse.
func (r run) counterpart(s report.Spec) (report.Spec, bool) {
	if same, found := r.specs[s.ID]; found {
		return same, true
	}
	switch {
	case s.Check == "edited" && s.Outcome != report.Passed:
		whole, found := r.specs[s.Scenario+"/reverted"]
		return whole, found && whole.Outcome == report.Passed
	case s.Check == "reverted" && s.Outcome == report.Passed:
		edit, found := r.specs[s.Scenario+"/edited"]
		return edit, found && edit.Outcome != report.Passed
	}
	return report.Spec{}, false
}

func (r run) countMissingIn(other run) (count int) {
	for _, s := range r.specs {
		_, found := other.counterpart(s)
		if !found && !isStray(s) {
			count++
		}
	}
	return count
}

func passing(id string) report.Spec { return report.Spec{ID: id, Outcome: report.Passed} }

func isStray(s report.Spec) bool { return strings.HasPrefix(s.ID, drift.StrayWritePrefix) }

// hasVerdict is false where the environment failed, so that such a failure never excuses another.
func hasVerdict(s report.Spec) bool {
	kind := drift.FailureKind(s.Fails)
	return s.Outcome != report.Skipped && kind != drift.Stopped && kind != drift.Broken && s.Blame != string(drift.Environment)
}
