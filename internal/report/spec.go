package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Outcome is a spec's verdict.
type Outcome string

// The outcomes.
const (
	Passed       Outcome = "passed"
	Failed       Outcome = "failed"
	KnownDefect  Outcome = "known-defect"
	Inconclusive Outcome = "inconclusive"
	Skipped      Outcome = "skipped"
)

// Fails reports whether the outcome fails a run.
func (o Outcome) Fails(strict bool) bool {
	return o == Failed || strict && (o == KnownDefect || o == Inconclusive)
}

// NotReached is the reason for a spec that the run did not get to.
const NotReached = "the run ended before this spec started"

// Spec is the result of one spec.
type Spec struct {
	ID      string  `json:"id"`
	Outcome Outcome `json:"outcome"`
	Seconds float64 `json:"seconds"`
	Reason  string  `json:"reason"`
	// Fails is the way it failed, as a known-defect list names it.
	Fails string `json:"fails,omitempty"`
	// Blame is the party at fault: controller, scenario, stand-in or environment.
	Blame string `json:"blame,omitempty"`
	// Cause is the failure that Reason gives in words. OtherCauses are those of the spec's other trials and of its control.
	Cause       *Cause  `json:"cause,omitempty"`
	OtherCauses []Cause `json:"otherCauses,omitempty"`
	// StandIn is the back end that gave the result, as --aws names it. A spec that did not run has none.
	StandIn string `json:"standIn,omitempty"`
	// Confidence is set for a failure of the controller's on moto or the store, and SecondOpinion says why.
	Confidence    Confidence `json:"confidence,omitempty"`
	SecondOpinion string     `json:"secondOpinion,omitempty"`
	// Trend is set if the spec was compared with a baseline.
	Trend Trend `json:"trend,omitempty"`
	// OnlyInSequence means that it failed after other checks on one resource, and passed on a fresh one.
	OnlyInSequence bool `json:"onlyInSequence,omitempty"`
	// OnlyIfFailed means that a run has no such spec unless it fails.
	OnlyIfFailed bool `json:"onlyIfFailed,omitempty"`
	// Kind is that of the resource under test.
	Kind string `json:"kind,omitempty"`
	// Scenario and Check are the spec's row and column in the matrix. Specs written in Go have neither.
	Scenario string   `json:"scenario,omitempty"`
	Check    string   `json:"check,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	// Leaves are the paths in the spec that it has edited or drifted, and judged.
	Leaves []string `json:"leaves,omitempty"`
	// Trials and Control are ids in Report.Trials. Several specs can share a control.
	Trials  []string `json:"trials,omitempty"`
	Control string   `json:"control,omitempty"`
	// IsGap means that it was skipped because no stand-in serves it, or because its scenario does not fit it.
	IsGap bool `json:"isGap,omitempty"`
	// Failures has one for each of the causes, and for each trial that reached no verdict.
	Failures []Failure `json:"-"`
}

// Causes returns all of the spec's failures, starting with the one that stands for it.
func (s Spec) Causes() []Cause {
	if s.Cause == nil {
		return nil
	}
	return append([]Cause{*s.Cause}, s.OtherCauses...)
}

// Trial is one run of a script: the evidence for a verdict.
type Trial struct {
	ID string `json:"id"`
	// Resource is the KIND/NAME of the one under test.
	Resource string `json:"resource,omitempty"`
	Failure  string `json:"failure,omitempty"`
	// Declared, Drifted and Observed are JSON texts of what the scenario's query gives.
	Declared string    `json:"declared,omitempty"`
	Drifted  string    `json:"drifted,omitempty"`
	Observed string    `json:"observed,omitempty"`
	Events   []Event   `json:"events"`
	Traffic  []Traffic `json:"traffic,omitempty"`
}

// Event is one line of a trial's timeline.
type Event struct {
	Time time.Time `json:"time"`
	Type EventType `json:"type"`
	Text string    `json:"text"`
	// Caller and Sequence are those of an AWS call in the journal.
	Caller   string `json:"caller,omitempty"`
	Sequence int64  `json:"sequence,omitempty"`
	// Differences are those in a line of the log.
	Differences []Difference `json:"-"`
}

// EventType is one of the constants below.
type EventType string

// The types of event.
const (
	StepEvent    EventType = "step"
	DriftEvent   EventType = "drift"
	BarrierEvent EventType = "barrier"
	ReadEvent    EventType = "read"
	WriteEvent   EventType = "write"
	LogEvent     EventType = "log"
)

// EndOfTrial is the text of the step after which events are only clean-up.
const EndOfTrial = "done; clean up"

// Continued and the resource start the text of the first step of a trial that goes on with another's resource.
const Continued = "go on with "

// Traffic is what a client saw during one step of a traffic spec.
type Traffic struct {
	Step string `json:"step"`
	// Requests counts the successful requests by the back end that answered.
	Requests map[string]int `json:"requests"`
	Failures int            `json:"failures"`
}

// Evidence returns the trials behind spec, its control last.
func (r *Report) Evidence(spec Spec) []Trial {
	var trials []Trial
	for _, id := range append(slices.Clone(spec.Trials), spec.Control) {
		if i := slices.IndexFunc(r.Trials, func(t Trial) bool { return t.ID == id }); i >= 0 {
			trials = append(trials, r.Trials[i])
		}
	}
	return trials
}

// Tally counts specs by outcome, as in "12 passed, 1 failed".
func Tally(specs []Spec) string {
	counts := map[Outcome]int{}
	for _, spec := range specs {
		counts[spec.Outcome]++
	}
	var parts []string
	for _, outcome := range []Outcome{Passed, Failed, KnownDefect, Inconclusive, Skipped} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
		}
	}
	return strings.Join(parts, ", ")
}
