package report

import (
	"time"

	"github.com/ackdrift/ackdrift/internal/document"
)

// Failure is all that is known of one of a spec's failures. The findings and the drafted list are made of these, and report.json has none.
type Failure struct {
	// ListedAs is the spec id under which a known-defect list has, or would have, its entry.
	ListedAs      string
	Cause         Cause
	Blame, Text   string
	Confidence    Confidence
	SecondOpinion string
	Scene         Scene
	// OnlyInSequence means that it happened after other checks on one resource, and not on a fresh one.
	OnlyInSequence bool
	// Known is the entry that excuses it, or nil.
	Known *Known
	// MayBeGap means that it is no verdict on the controller, and that a list may state it as a gap in coverage.
	// IsGap means that it counts as one already.
	MayBeGap, IsGap bool
}

// Known is what a known-defect list says of a failure.
type Known struct {
	Title, Explanation     string
	OfRuntime, Unconfirmed bool
}

// Scene is the state of a resource when it failed, and how it got there. It has no secrets.
type Scene struct {
	// Trial is an id in Report.Trials.
	Trial, Kind string
	Situation   Situation
	// Edit is the script's last, if it made any.
	Edit Edit
	// Declared and Observed are as in a Trial.
	Declared, Observed string
	// Habit says how AWS was staged to answer, as in "lists the resource on a second page".
	Habit string
	Panic Panic
	// Ignoring means that the resource has the annotation that ignores drift, and Gone that its deletion has ended.
	Synced, Ignoring, Gone bool
	// Problem is what its conditions say is wrong.
	Problem string

	Steps []Step
	// Surroundings has the run's account, region and network, by names such as "subnet1".
	Surroundings map[string]string
}

// Situation is what a check about a resource's life has put it through.
type Situation struct {
	// Words end a sentence, as "after its status is lost" does.
	Words string
	// Topic, if set, is shared by the checks that one fault usually fails together.
	Topic Topic
}

// Topic is one of the constants below.
type Topic string

// The topics.
const (
	LostID    Topic = "lost id"
	Vanished  Topic = "vanished"
	Adoption  Topic = "adoption"
	Ownership Topic = "ownership"
)

// Edit is the smallest part of a spec that holds all of a change. From and To are JSON texts.
type Edit struct {
	Path, From, To string
	// InAWS means that the change was made there, and that the spec still has From.
	InAWS bool
}

// Panic is one that the controller recovered from.
type Panic struct {
	// Site is the FILE:LINE, if the log has it.
	Value, Site string
}

func (p Panic) String() string {
	if p.Site == "" {
		return p.Value
	}
	return p.Value + " at " + p.Site
}

// Difference is one that the controller's log says it has found between a spec and AWS.
type Difference struct {
	// Path is spelled as in Go. The values are JSON texts, and empty if they are too long to keep.
	Path, InSpec, InAWS string
}

// Step is one thing that the tester did, in a form that a person could repeat.
type Step struct {
	Time time.Time
	Verb Verb
	// Object is what kubectl or aws takes after the verb, or else words for what was staged.
	Object string
	// Input is a manifest, a patch or a call's parameters. Output is a reply, or the status that a reconcile left.
	Input, Output document.Object
	// Synced says how a reconcile ended.
	Synced bool
}

// Verb is one of the constants below.
type Verb int

// The verbs. Stage is anything that no command can do.
const (
	Apply Verb = iota
	Patch
	PatchStatus
	Delete
	Reconcile
	ReadAWS
	WriteAWS
	Stage
)
