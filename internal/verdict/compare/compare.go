// Package compare says what got worse, what got better and what changed between the reports of two runs.
//
// Known-defect lists play no part in it: a spec that fails for the same cause in both runs is the same,
// whether or not it is listed, and one that passed and now fails has regressed.
package compare

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Reports compares now with a baseline that Read has accepted. It sets the Trend of each spec in now.
func Reports(baseline, now *report.Report) *report.Comparison {
	c := comparer{
		before: newRun(baseline, now),
		after:  newRun(now, baseline),
		result: &report.Comparison{
			RunID: baseline.RunID, Settings: baseline.Settings, Differences: differences(baseline, now),
			Regressed: lostCoverage(baseline, now), Fixed: []report.Change{}, Changed: []report.Change{},
		},
	}
	onlyBefore, onlyNow := c.before.countMissingIn(c.after), c.after.countMissingIn(c.before)

	// Where a spec exists only if it failed, its absence is a pass, in a run that had every chance to fail it.
	for i, is := range now.Specs {
		was, found := c.before.counterpart(is)
		if !found && is.OnlyIfFailed && onlyNow == 0 {
			was, found = passing(is.ID), true
		}
		now.Specs[i].Trend = ""
		// A run that was ended skips specs and stops others, which says nothing of the change.
		wasEnded := len(now.Diagnoses) > 0 && is.Outcome == report.Skipped || is.Blame == string(verdict.Environment)
		if found && !wasEnded && (hasVerdict(was) || is.Outcome == report.Passed) {
			c.result.Compared++
			now.Specs[i].Trend = c.add(was, is)
		}
	}
	for _, was := range baseline.Specs {
		_, found := c.after.counterpart(was)
		if !found && was.OnlyIfFailed && onlyBefore == 0 {
			c.add(was, passing(was.ID))
		}
	}

	c.note(onlyBefore, "specs that ran only in the baseline")
	c.note(onlyNow, "specs that did not run in the baseline, and so are judged without it")
	c.note(c.otherStarts, "specs whose writes were not all compared, since their trials began from other states")
	return c.result
}

// comparer gathers the changes between two runs.
type comparer struct {
	before, after run
	result        *report.Comparison
	// otherStarts counts the specs with a trial whose writes could not be compared.
	otherStarts int
}

// add records how one spec has changed, and returns its trend.
func (c *comparer) add(was, is report.Spec) report.Trend {
	diff, whole := diffWrites(c.before, c.after, was, is)
	if !whole {
		c.otherStarts++
	}
	change := report.Change{ID: is.ID, Was: ending(was), Now: ending(is), Reason: is.Reason, Diff: diff}
	before, now := was.Causes(), is.Causes()
	if was.Cause != nil && was.Cause.Partial && hasVerdict(is) {
		now = now[:min(len(now), 1)] // Earlier releases gave up at a spec's first failure.
	}
	fresh := slices.IndexFunc(now, func(cause report.Cause) bool { return !cause.IsAmong(before) })
	switch {
	case is.Outcome == report.Skipped:
		c.result.Regressed = append(c.result.Regressed, change)
		return report.Regressed
	case fresh >= 0:
		change.Now = now[fresh].String()
		if change.Now == change.Was {
			change.Now += " in " + strings.Join(now[fresh].Leaves, ", ")
		}
		c.result.Regressed = append(c.result.Regressed, change)
		return report.Regressed
	case was.Outcome != report.Passed && is.Outcome == report.Passed:
		change.Reason = was.Reason
		c.result.Fixed = append(c.result.Fixed, change)
		return report.Fixed
	case len(now) > 0 && now[0].IsAmong(before[:1]):
		change.Was = change.Now // A partial cause has fewer words for the same.
	}
	if len(diff) == 0 && change.Was == change.Now {
		return report.Same
	}
	c.result.Changed = append(c.result.Changed, change)
	return report.Changed
}

// ending says in a few words how a spec ended.
func ending(s report.Spec) string {
	switch {
	case s.Cause != nil:
		return s.Cause.String()
	case s.Outcome == report.Skipped:
		return "is skipped"
	default:
		return "passes"
	}
}

func (c *comparer) note(count int, text string) {
	if count > 0 {
		c.result.Differences = append(c.result.Differences, fmt.Sprintf("%s: %d", text, count))
	}
}

// run is a report, indexed.
type run struct {
	// specs are those that ran to their end.
	specs   map[string]report.Spec
	trials  map[string]report.Trial
	neutral *neutraliser
}

func newRun(r, other *report.Report) run {
	indexed := run{specs: map[string]report.Spec{}, trials: map[string]report.Trial{}, neutral: newNeutraliser(r, other)}
	for _, s := range r.Specs {
		if ran(s) {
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
		if !found && !s.OnlyIfFailed {
			count++
		}
	}
	return count
}

func passing(id string) report.Spec { return report.Spec{ID: id, Outcome: report.Passed} }

// ran is false for a spec that was skipped, or in which the environment failed.
func ran(s report.Spec) bool {
	kind := verdict.Fails(s.Fails)
	return s.Outcome != report.Skipped && kind != verdict.Stopped && kind != verdict.Broken && s.Blame != string(verdict.Environment)
}

// hasVerdict is false for a spec with a failure that says nothing of the controller, so that such a failure never excuses another.
func hasVerdict(s report.Spec) bool {
	return !slices.ContainsFunc(s.Causes(), func(c report.Cause) bool { return c.Fails != "" && !verdict.Fails(c.Fails).IsVerdict() })
}

// lostCoverage lists the fields of which this run covers less than the baseline did, those that the CRDs have lost included.
func lostCoverage(baseline, now *report.Report) []report.Change {
	lost := []report.Change{}
	isCompared := comparedKinds(baseline, now)
	fields := map[string]report.Coverage{}
	for _, field := range now.Coverage {
		fields[field.ID()] = field
	}
	for _, was := range baseline.Coverage {
		is, exists := fields[was.ID()]
		if !isCompared(was.Kind) || is.Unselected || is.State.Depth() >= was.State.Depth() {
			continue
		}
		if !exists {
			is.State = "not in the CRD"
		}
		lost = append(lost, report.Change{ID: was.ID(), IsField: true, Was: string(was.State), Now: string(is.State), Reason: is.Reason})
	}
	return lost
}

// comparedKinds returns the test of whether both runs set out to cover a kind. With other files that is
// so only if both learned, and this run had a manifest of the kind.
func comparedKinds(baseline, now *report.Report) func(kind string) bool {
	if sameScenarios(baseline.Selection, now.Selection) {
		return func(string) bool { return true }
	}
	tried := map[string]bool{}
	for _, s := range now.Specs {
		tried[s.Kind] = learned(baseline) && learned(now)
	}
	return func(kind string) bool { return tried[kind] }
}

func learned(r *report.Report) bool {
	return slices.ContainsFunc(r.Phases, func(p report.Phase) bool { return p.Name == "learn" })
}

// differences says how the two runs were set up differently.
func differences(baseline, now *report.Report) []string {
	was, is := baseline.Settings, now.Settings
	var found []string
	for _, setting := range []struct{ name, was, is string }{
		{"other feature gates", was.FeatureGates, is.FeatureGates},
		{"another AWS back end", was.AWS, is.AWS},
		{"another cluster", was.Cluster, is.Cluster},
	} {
		if setting.was != setting.is {
			found = append(found, fmt.Sprintf("the baseline had %s: %q, not %q", setting.name, setting.was, setting.is))
		}
	}
	// A tester's version can be "(devel)", and only one of an earlier release leaves out what was proved.
	if was.Tester != is.Tester || baseline.Proved == nil {
		found = append(found, fmt.Sprintf("the baseline had another tester, %q, whose specs may have taken other steps and so caused other writes", was.Tester))
	}
	if !sameScenarios(baseline.Selection, now.Selection) {
		found = append(found, "the baseline had other scenario files, so coverage is compared only for the kinds that both runs learned")
	}
	return found
}

// sameScenarios goes by the files' and folders' names, since two machines keep them in different places.
func sameScenarios(a, b report.Selection) bool {
	return slices.Equal(baseNames(a.Scenarios), baseNames(b.Scenarios))
}

func baseNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	slices.Sort(names)
	return names
}
