package report

import (
	"fmt"
	"strings"
)

// Comparison says how a run differs from its baseline.
type Comparison struct {
	// Baseline is the value of --baseline. RunID and Settings are those of its run.
	Baseline string   `json:"baseline"`
	RunID    string   `json:"runId"`
	Settings Settings `json:"settings"`
	// Differences say how the two runs were set up differently, and what was therefore not compared.
	Differences []string `json:"differences,omitempty"`
	// Compared counts the specs that have a verdict in both runs.
	Compared  int      `json:"compared"`
	Regressed []Change `json:"regressed"`
	Fixed     []Change `json:"fixed"`
	Changed   []Change `json:"changed"`
}

// Change is one spec that differs from the baseline, or one field that is no longer covered.
type Change struct {
	// ID is a spec's id, or KIND.FIELD if IsField.
	ID      string `json:"id"`
	IsField bool   `json:"isField,omitempty"`
	// Was and Now are a few words each, such as "passed" and "fails as not-reverted".
	Was string `json:"was"`
	Now string `json:"now"`
	// Reason is that of the failure: the baseline's for a spec that was fixed, else this run's.
	Reason string `json:"reason,omitempty"`
	// Diff has the controller's writes that differ. A line starts with -, + or a space, or with @ if it names a trial.
	Diff []string `json:"diff,omitempty"`
}

// Trend is how a spec's result relates to that of the baseline.
type Trend string

// The trends. A spec that could not be compared has none.
const (
	Regressed Trend = "regressed"
	Fixed     Trend = "fixed"
	Changed   Trend = "changed"
	Same      Trend = "same"
)

// FailsRun reports whether the spec makes the run fail. A baseline speaks only for the specs that it ran.
func (s Spec) FailsRun(strict bool) bool {
	if s.Trend != "" {
		return s.Trend == Regressed
	}
	return s.Outcome.Fails(strict)
}

// Tally counts the changes, as in "1 regressed, 0 fixed, 2 changed".
func (c *Comparison) Tally() string {
	return fmt.Sprintf("%d regressed, %d fixed, %d changed", len(c.Regressed), len(c.Fixed), len(c.Changed))
}

// Transition gives Was and Now in one phrase.
func (c Change) Transition() string {
	if c.Was == c.Now {
		return "other writes"
	}
	return c.Was + " → " + c.Now
}

// Text gives all that is known of the change.
func (c Change) Text() string {
	return strings.TrimSpace(c.Transition() + "\n" + strings.TrimSpace(c.Reason+"\n"+strings.Join(c.Diff, "\n")))
}
