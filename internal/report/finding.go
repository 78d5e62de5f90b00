package report

import (
	"fmt"
	"slices"
)

// Finding is one cause of failure, with every spec that shows it.
type Finding struct {
	Title    string   `json:"title"`
	Severity Severity `json:"severity"`
	// Blame is a spec's, or BlameRuntime.
	Blame      string     `json:"blame"`
	Confidence Confidence `json:"confidence"`
	// SecondOpinion says what the confidence rests on.
	SecondOpinion string `json:"secondOpinion,omitempty"`
	// Specs starts with the one that the rest of the finding describes.
	Specs []string `json:"specs"`
	// Subjects has each kind, or KIND.FIELD, that it is about.
	Subjects []string `json:"subjects,omitempty"`
	Expected string   `json:"expected,omitempty"`
	Happened string   `json:"happened"`
	// Explanation is the cause that a known-defect list gives.
	Explanation string `json:"explanation,omitempty"`
	// Recipe is absent if no resource was made.
	Recipe *Recipe `json:"recipe,omitempty"`
	// Failures are those of all the specs.
	Failures []Failure `json:"-"`
}

// FindingsFile has the findings for people.
const FindingsFile = "findings.md"

// BlameRuntime is the blame for a defect that every controller has from ACK's runtime.
const BlameRuntime = "runtime"

// Recipe repeats a finding by hand.
type Recipe struct {
	// Commands and CleanUp are for a POSIX shell.
	Commands string `json:"commands"`
	CleanUp  string `json:"cleanUp"`
	// NeedsTester means that the commands lack something which only the tester can bring about, such as a lost reply.
	NeedsTester bool `json:"needsTester,omitempty"`
}

// Severity is the harm that a finding does.
type Severity string

// The severities.
const (
	DestroysOrLeaks Severity = "destroys-or-leaks"
	FalselySynced   Severity = "falsely-synced"
	LoopsOrSticks   Severity = "loops-or-sticks"
	OtherHarm       Severity = "other"
)

// Rank is 0 for the worst.
func (s Severity) Rank() int {
	return slices.Index([]Severity{DestroysOrLeaks, FalselySynced, LoopsOrSticks, OtherHarm}, s)
}

// Confidence says whether a failure could be the doing of one stand-in.
type Confidence string

// The confidences.
const (
	Confirmed   Confidence = "confirmed"
	Unconfirmed Confidence = "unconfirmed"
)

// Gap is a part of the controller on which the run has no verdict.
type Gap struct {
	// Subject is a kind, or KIND.FIELD.
	Subject string `json:"subject"`
	// Leaves counts those that it leaves unproved, and Specs has the ids of those that it leaves without a verdict.
	Leaves int      `json:"leaves,omitempty"`
	Specs  []string `json:"specs,omitempty"`
	Reason string   `json:"reason"`
	Remedy string   `json:"remedy"`
}

// Size says how much is missing, as in "3 leaves".
func (g Gap) Size() string {
	if g.Leaves > 0 {
		return Count(g.Leaves, "leaf", "leaves")
	}
	return Count(len(g.Specs), "spec", "specs")
}

// Count gives a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Headline counts the findings, as in "5 findings, 3 of them confirmed".
func (r *Report) Headline() string {
	if len(r.Findings) == 0 {
		return "No new findings"
	}
	confirmed := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Confidence != Confirmed })
	return fmt.Sprintf("%s, %d confirmed", Count(len(r.Findings), "finding", "findings"), len(confirmed))
}
