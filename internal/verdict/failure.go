// Package verdict decides what a trial has shown: how it failed, whose fault that is, and whether a known defect excuses it.
// It works on calls and objects that it is given, and makes none of its own.
package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Fails is the way in which a trial failed.
type Fails string

// What the controller can get wrong. A known-defect list may name these.
const (
	NotApplied    Fails = "not-applied"
	NeverRead     Fails = "never-read"
	NotReverted   Fails = "not-reverted"
	Wrote         Fails = "wrote"
	Refused       Fails = "refused"
	Terminal      Fails = "terminal"
	NotSynced     Fails = "not-synced"
	SpecRewritten Fails = "spec-rewritten"
	DriftLost     Fails = "drift-lost"
	EditPushed    Fails = "edit-pushed"
	EditNotPushed Fails = "edit-not-pushed"
	NotDeleted    Fails = "not-deleted"
	WrongTraffic  Fails = "wrong-traffic"
	Leaked        Fails = "leaked"
	Destroyed     Fails = "destroyed"
	Duplicated    Fails = "duplicated"
	FalselySynced Fails = "falsely-synced"
	Unreported    Fails = "unreported"
	NotAdopted    Fails = "not-adopted"
	NotResynced   Fails = "not-resynced"
	Panicked      Fails = "panicked"
	Clobbered     Fails = "clobbered"
	Retried       Fails = "retried"
)

// Ways of reaching no verdict. A list can only state them as gaps in coverage.
const (
	NoReconcile Fails = "no-reconcile"
	NoFixture   Fails = "no-fixture"
	NeverShown  Fails = "never-shown"
	BadScenario Fails = "bad-scenario"
	NotEmulated Fails = "not-emulated"
	Broken      Fails = "error"
	Stopped     Fails = "stopped"
)

// NotRun is how a script says that it has found nothing to test. Its spec is skipped.
const NotRun Fails = "not-run"

// Listable are the ways that a known-defect list may name.
var Listable = []Fails{NotApplied, NeverRead, NotReverted, Wrote, Refused, Terminal, NotSynced,
	SpecRewritten, DriftLost, EditPushed, EditNotPushed, NotDeleted, WrongTraffic,
	Leaked, Destroyed, Duplicated, FalselySynced, Unreported, NotAdopted, NotResynced, Panicked, Clobbered, Retried}

// IsVerdict reports whether the failure shows a fault of the controller's. Only such a one can be excused, by a list or a baseline.
func (k Fails) IsVerdict() bool { return slices.Contains(Listable, k) }

// Party is who is at fault.
type Party string

// The parties.
const (
	Controller   Party = "controller"
	ScenarioFile Party = "scenario"
	StandIn      Party = "stand-in"
	Environment  Party = "environment"
)

func (k Fails) party() Party {
	switch k {
	case BadScenario, NeverShown, NotRun:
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
	Fails Fails
	Party Party
	// cause lacks Fails and the refusals, which Cause adds.
	cause report.Cause
	// refused has the last of the controller's writes for each way in which AWS refused one.
	refused gateway.Calls
	// detail gives the values and the conditions that were seen. It is nil if the refusals say all.
	detail error
	// TimedOut means that a wait for the controller ran out, of which the environment may be the cause.
	TimedOut bool
	// RestsOnNoReply means that the controller would do the same whatever AWS answered.
	RestsOnNoReply bool
	// confidence and secondOpinion are set by Beside or by Doubted.
	confidence    report.Confidence
	secondOpinion string
	// onlyInSequence means that the script failed after others on one resource, and passed on a fresh one.
	onlyInSequence bool
	// scene is empty until the engine has described it.
	scene report.Scene
}

// Failf blames the party that is usual for that way of failing.
func Failf(fails Fails, format string, args ...any) *Failure {
	return &Failure{Fails: fails, Party: fails.party(), detail: fmt.Errorf(format, args...)}
}

// FailsAs reports whether err is a failure in one of some ways.
func FailsAs(err error, ways ...Fails) bool {
	failure, classified := errors.AsType[*Failure](err)
	return classified && slices.Contains(ways, failure.Fails)
}

// IsVerdict reports whether err is a failure that shows a fault of the controller's.
func IsVerdict(err error) bool { return FailsAs(err, Listable...) }

// BlamesController is IsVerdict, and also holds if the controller never reconciled the resource.
func BlamesController(err error) bool {
	failure, classified := errors.AsType[*Failure](err)
	return classified && failure.Party == Controller && failure.Fails != NoFixture
}

// OfScenario blames the scenario's file for an error, unless that is a Failure already. It returns nil for nil.
func OfScenario(err error) error {
	if failure, classified := errors.AsType[*Failure](err); classified {
		return failure
	}
	if err != nil {
		return Failf(BadScenario, "%w", err)
	}
	return nil
}

// SkipFor skips the spec for a failure that a value of the tester's making can explain, or for any if always is set.
func SkipFor(err error, why string, always bool) error {
	failure, classified := errors.AsType[*Failure](err)
	if classified && (always || failure.Fails == BadScenario || failure.Fails == NotSynced) {
		cause, _, _ := strings.Cut(failure.Text(), "; ")
		return Failf(NotRun, "%s: %s", why, cause)
	}
	return err
}

// OfMadeUpValue blames the stand-in for a call that it denied or failed. With a value of the tester's making, that says
// nothing against the environment, and must not end the run.
func OfMadeUpValue(err error) error {
	if failure, classified := errors.AsType[*Failure](err); classified && failure.Fails == Broken && len(failure.cause.Calls) > 0 {
		return failure.with(func(f *Failure) { f.Fails, f.Party = NotEmulated, StandIn })
	}
	return err
}

// Calling names the operations that a new failure blames.
func (f *Failure) Calling(actions ...string) *Failure {
	f.cause.Calls = slices.Compact(slices.Sorted(slices.Values(actions)))
	return f
}

// About names the paths in the spec that a new failure is about.
func (f *Failure) About(paths ...string) *Failure {
	f.cause.Leaves = slices.Sorted(slices.Values(paths))
	return f
}

// Annotated says whether the resource of a new failure ignores its drift.
func (f *Failure) Annotated(annotated bool) *Failure {
	f.cause.Annotated = annotated
	return f
}

// NotInCreation says whether AWS can take the field of a new failure only after the creation.
func (f *Failure) NotInCreation(so bool) *Failure {
	f.cause.NotInCreation = so
	return f
}

// OfTimeout says that a new failure rests on a wait that ran out.
func (f *Failure) OfTimeout() *Failure {
	f.TimedOut = true
	return f
}

// OfNoReply says that a new failure rests on no reply.
func (f *Failure) OfNoReply() *Failure {
	f.RestsOnNoReply = true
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

// InCleanRun is the failure of a scenario's clean run as a trial that needs that run reports it.
func (f *Failure) InCleanRun(scenario string) *Failure {
	return f.with(func(f *Failure) { f.cause.CleanRun = scenario })
}

// InFixture is a fixture's failure as its user reports it. It keeps the party, and also the way if that points outside the run's files.
func (f *Failure) InFixture(name string) *Failure {
	return f.with(func(f *Failure) {
		f.cause.Fixture = cmp.Or(f.cause.Fixture, name) // A fixture may have failed of one that it needs.
		if f.Party == Controller || f.Party == ScenarioFile {
			f.Fails = NoFixture
		}
	})
}

// InSequence is the failure of a script that has since passed on a fresh resource.
// Its trial then has another id.
func (f *Failure) InSequence(trial string) *Failure {
	return f.with(func(f *Failure) { f.onlyInSequence, f.scene.Trial = true, trial })
}

// At gives the failure its scene, unless it has one. What a script does after a failure is no part of that.
func (f *Failure) At(describe func() report.Scene) *Failure {
	if f.scene.Kind != "" {
		return f
	}
	return f.with(func(f *Failure) { f.scene = describe() })
}

// InTrial says which trial has the evidence, and what its script was about. A failure that another trial has handed on keeps its own.
func (f *Failure) InTrial(id string, situation report.Situation) *Failure {
	if f.scene.Trial != "" {
		return f
	}
	return f.with(func(f *Failure) { f.scene.Trial, f.scene.Situation = id, situation })
}

// ShownBy is the failure with the scene of another that has the same cause.
func (f *Failure) ShownBy(other *Failure) *Failure {
	return f.with(func(f *Failure) { f.scene = other.scene })
}

// Within is the failure with some words before its message, and about some paths in the spec.
func (f *Failure) Within(words string, paths ...string) *Failure {
	return f.with(func(f *Failure) { f.detail, f.cause.Leaves = fmt.Errorf("%s, %w", words, f.detail), paths })
}

// After is the failure of a trial that has injected a fault, which may be none.
func (f *Failure) After(fault report.Fault) *Failure {
	return f.with(func(f *Failure) { f.cause.Fault = fault })
}

// Hiding returns the failure with its message put through hide.
func (f *Failure) Hiding(hide func(string) string) *Failure {
	if f.detail == nil || hide(f.detail.Error()) == f.detail.Error() {
		return f
	}
	return f.with(func(f *Failure) { f.detail = errors.New(hide(f.detail.Error())) })
}

// Cause returns the failure as data.
func (f *Failure) Cause() report.Cause {
	cause := f.cause
	cause.Fails = string(f.Fails)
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
	if f.cause.CreateOnly {
		text += "; AWS cannot change or cannot show that field, so the controller should go Terminal and say so"
	}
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
