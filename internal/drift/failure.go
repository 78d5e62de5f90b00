package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// FailureKind is how a trial failed. Reports and known-defect lists call it `fails`.
type FailureKind string

// What the controller can get wrong. A known-defect list may name these.
const (
	NotApplied    FailureKind = "not-applied"
	NeverRead     FailureKind = "never-read"
	NotReverted   FailureKind = "not-reverted"
	Wrote         FailureKind = "wrote"
	Refused       FailureKind = "refused"
	Terminal      FailureKind = "terminal"
	NotSynced     FailureKind = "not-synced"
	SpecRewritten FailureKind = "spec-rewritten"
	DriftLost     FailureKind = "drift-lost"
	EditPushed    FailureKind = "edit-pushed"
	EditNotPushed FailureKind = "edit-not-pushed"
	NotDeleted    FailureKind = "not-deleted"
	WrongTraffic  FailureKind = "wrong-traffic"
	Leaked        FailureKind = "leaked"
	Destroyed     FailureKind = "destroyed"
	Duplicated    FailureKind = "duplicated"
	FalselySynced FailureKind = "falsely-synced"
	Unreported    FailureKind = "unreported"
	NotAdopted    FailureKind = "not-adopted"
	NotResynced   FailureKind = "not-resynced"
	Panicked      FailureKind = "panicked"
)

// Ways of reaching no verdict. No list can excuse them.
const (
	NoReconcile FailureKind = "no-reconcile"
	NoFixture   FailureKind = "no-fixture"
	NeverShown  FailureKind = "never-shown"
	BadScenario FailureKind = "bad-scenario"
	NotEmulated FailureKind = "not-emulated"
	Broken      FailureKind = "error"
	Stopped     FailureKind = "stopped"
)

// notRun is how a script says that it has found nothing to test. Its spec is skipped.
const notRun FailureKind = "not-run"

// Listable are the kinds that a known-defect list may name.
var Listable = []FailureKind{NotApplied, NeverRead, NotReverted, Wrote, Refused, Terminal, NotSynced,
	SpecRewritten, DriftLost, EditPushed, EditNotPushed, NotDeleted, WrongTraffic,
	Leaked, Destroyed, Duplicated, FalselySynced, Unreported, NotAdopted, NotResynced, Panicked}

// IsVerdict reports whether the failure shows a fault of the controller's. Only such a one can be excused, by a list or a baseline.
func (k FailureKind) IsVerdict() bool { return slices.Contains(Listable, k) }

// Party is who is at fault.
type Party string

// The parties.
const (
	Controller   Party = "controller"
	ScenarioFile Party = "scenario"
	StandIn      Party = "stand-in"
	Environment  Party = "environment"
)

func (k FailureKind) party() Party {
	switch k {
	case BadScenario, NeverShown, notRun:
		return ScenarioFile
	case NotEmulated:
		return StandIn
	case Broken, Stopped:
		return Environment
	default:
		return Controller
	}
}

// Failure is an error that says how a trial failed, and whose fault that is. Its message is rendered from its cause.
type Failure struct {
	Kind  FailureKind
	Party Party
	// cause lacks the kind and the refusals, which Cause adds.
	cause report.Cause
	// refused has the last of the controller's writes for each way in which AWS refused one.
	refused []*gateway.Call
	// detail gives the values and the conditions that were seen. It is nil if the refusals say all.
	detail error
	// timedOut means that a wait for the controller ran out, of which the environment may be the cause.
	timedOut bool
	// onlyInSequence means that the script failed after others on one resource, and passed on a fresh one.
	onlyInSequence bool
}

// failf blames the party that is usual for the kind.
func failf(kind FailureKind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Party: kind.party(), detail: fmt.Errorf(format, args...)}
}

// badScenario blames the scenario's file for an error.
func badScenario(err error) *Failure { return failf(BadScenario, "%w", err) }

// calling names the operations that a new failure blames.
func (f *Failure) calling(actions ...string) *Failure {
	f.cause.Calls = slices.Compact(slices.Sorted(slices.Values(actions)))
	return f
}

// about names the paths in the spec that a new failure is about.
func (f *Failure) about(paths ...string) *Failure {
	f.cause.Leaves = slices.Sorted(slices.Values(paths))
	return f
}

// with returns a changed copy, since several specs may share a failure.
func (f *Failure) with(change func(*Failure)) *Failure {
	changed := *f
	change(&changed)
	return &changed
}

// inControl is a control's failure as its spec reports it.
func (f *Failure) inControl() *Failure { return f.with(func(f *Failure) { f.cause.Control = true }) }

// Cause returns the failure as data.
func (f *Failure) Cause() report.Cause {
	cause := f.cause
	cause.Fails = string(f.Kind)
	for _, call := range f.refused {
		cause.Refusals = append(cause.Refusals, refusalOf(call))
	}
	return cause
}

// Error names the party, and then gives Text.
func (f *Failure) Error() string { return string(f.Party) + ": " + f.Text() }

// Text says what happened.
func (f *Failure) Text() string {
	var parts []string
	for _, call := range f.refused {
		parts = append(parts, quoteRefusal(call))
	}
	switch {
	case f.cause.Annotated:
		parts = append(parts, "with the annotation, "+f.detail.Error())
	case f.detail != nil:
		parts = append(parts, f.detail.Error())
	}
	text := strings.Join(parts, "; ")
	if f.cause.Fixture != "" {
		text = "the fixture " + f.cause.Fixture + " failed: " + text
	}
	if f.cause.CleanRun != "" {
		text += " (in the clean run of " + f.cause.CleanRun + ")"
	}
	if f.cause.Fault != (report.Fault{}) {
		text = f.cause.Fault.String() + ": " + text
	}
	if f.cause.Control {
		text = "the control failed: " + text
	}
	if f.onlyInSequence {
		text += "; this happens only after earlier checks on the same resource, and not with --isolate"
	}
	return text
}

// Unwrap returns the error behind the failure, if there is one.
func (f *Failure) Unwrap() error { return f.detail }

// oneLine keeps a quotation in the first line of a failure.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
