package compare

import (
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/ackdrift/ackdrift/internal/report"
)

// diffWrites compares the trials that a spec has in both runs. Whole is false if one could not be compared:
// a trial on a fresh resource creates it, and one in a sequence starts from what the last one left.
func diffWrites(before, after run, was, is report.Spec) (diff []string, whole bool) {
	whole = true
	for _, id := range append(slices.Clone(is.Trials), is.Control) {
		if id == "" || id != was.Control && !slices.Contains(was.Trials, id) {
			continue
		}
		old, current := before.trials[id], after.trials[id]
		if predecessor(old) != predecessor(current) {
			whole = false
			continue
		}
		// Only the last trial of a sequence deletes the resource.
		deletions := slices.ContainsFunc(old.Events, isEnd) && slices.ContainsFunc(current.Events, isEnd)
		lines := diffSets(before.writes(old, deletions), after.writes(current, deletions))
		if len(lines) > 0 {
			diff = slices.Concat(diff, []string{"@ " + id}, lines)
		}
	}
	return diff, whole
}

func isEnd(e report.Event) bool { return e.Text == report.EndOfTrial }

// predecessor says what left the trial its resource, and is empty for a fresh one.
func predecessor(t report.Trial) string {
	for _, e := range t.Events {
		if rest, continued := strings.CutPrefix(e.Text, report.Continued+t.Resource); continued && e.Type == report.StepEvent {
			return rest
		}
	}
	return ""
}

// writes returns the controller's writes as a sorted set. How often it retries depends on
// timing, and the order of some of its calls on that of a Go map.
func (r run) writes(t report.Trial, deletions bool) []string {
	var all []string
	ended := false
	for _, e := range t.Events {
		ended = ended || isEnd(e)
		if e.Type != report.WriteEvent || e.Caller != "controller" {
			continue
		}
		// In the clean-up nothing holds the controller, so a last reconcile may or may not come before the deletion.
		isDeletion := strings.HasPrefix(e.Text, "Delete") && !strings.Contains(e.Text, failedMark)
		if !ended || deletions && isDeletion {
			all = append(all, r.neutral.write(e.Text, t.Resource))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// diffSets shows in full each write that only one side has.
func diffSets(old, current []string) []string {
	linesOnlyIn := func(these, those []string) (lines []string) {
		for _, write := range these {
			if _, shared := slices.BinarySearch(those, write); !shared {
				lines = append(lines, strings.Split(write, "\n")...)
			}
		}
		return lines
	}
	a, b := linesOnlyIn(old, current), linesOnlyIn(current, old)
	var diff []string
	add := func(sign string, lines []string) {
		for _, line := range lines {
			diff = append(diff, sign+" "+line)
		}
	}
	for _, op := range difflib.NewMatcher(a, b).GetOpCodes() {
		if op.Tag == 'e' {
			add(" ", a[op.I1:op.I2])
			continue
		}
		add("-", a[op.I1:op.I2])
		add("+", b[op.J1:op.J2])
	}
	return diff
}
