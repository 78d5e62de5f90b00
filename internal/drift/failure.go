package drift

import (
	"fmt"
	"slices"
	"strings"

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

// Listable are the kinds that a known-defect list may name.
var Listable = []FailureKind{NotApplied, NeverRead, NotReverted, Wrote, Refused, Terminal, NotSynced,
	SpecRewritten, DriftLost, EditPushed, EditNotPushed, NotDeleted, WrongTraffic,
	Leaked, Destroyed, Duplicated, FalselySynced, Unreported, NotAdopted}

func (k FailureKind) listable() bool { return slices.Contains(Listable, k) }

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
	case BadScenario, NeverShown:
		return ScenarioFile
	case NotEmulated:
		return StandIn
	case Broken, Stopped:
		return Environment
	default:
		return Controller
	}
}

// Failure is an error that says how a trial failed, and whose fault that is.
type Failure struct {
	Kind  FailureKind
	Party Party
	cause error
	// refusal is the part of the message that quotes AWS, if it refused a write.
	refusal string
	// timedOut means that a wait for the controller ran out, of which the environment may be the cause.
	timedOut bool
}

// failf blames the party that is usual for the kind.
func failf(kind FailureKind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Party: kind.party(), cause: fmt.Errorf(format, args...)}
}

// badScenario blames the scenario's file for an error.
func badScenario(err error) *Failure { return failf(BadScenario, "%w", err) }

// Error names the party and the cause.
func (f *Failure) Error() string { return string(f.Party) + ": " + f.cause.Error() }

// Unwrap returns the cause.
func (f *Failure) Unwrap() error { return f.cause }

// within says of what the failure is a part.
func (f *Failure) within(whole string) *Failure {
	return f.reworded("%s: %w", whole, f.cause)
}

// inControl is a control's failure as its spec reports it.
func (f *Failure) inControl() *Failure { return f.reworded(report.ControlFailed+"%w", f.cause) }

// reworded returns a copy with another message.
func (f *Failure) reworded(format string, args ...any) *Failure {
	reworded := *f
	reworded.cause = fmt.Errorf(format, args...)
	return &reworded
}

// oneLine keeps a quotation in the first line of a failure.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
