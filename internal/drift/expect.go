package drift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ExpectNoWrite fails if the controller has made a write since the resource settled, or since it last reverted a drift.
func (r *Resource) ExpectNoWrite(context.Context) error {
	return r.blame(needlessWrite(r.subject.Calls(r.writesAllowedUpTo)))
}

// needlessWrite returns a failure if the controller made a write among calls, and otherwise nil.
func needlessWrite(calls []*gateway.Call) *Failure {
	if !controllerWrote(calls) {
		return nil
	}
	return failf(Wrote, "the controller had nothing to change, and called %s", listWrites(calls)).calling(writeActions(calls)...)
}

// ExpectSynced fails unless the last reconcile left the resource Synced.
func (r *Resource) ExpectSynced(context.Context) error {
	if r.seen.synced() {
		return nil
	}
	return r.blame(r.notSynced())
}

func (r *Resource) notSynced() *Failure { return failf(NotSynced, "%s is not Synced: %s", r, r.seen) }

// ExpectTerminal fails unless the last reconcile left the resource Terminal, with a message that holds text.
// Judge then does not hold that against the controller.
func (r *Resource) ExpectTerminal(text string) error {
	terminal := r.seen.condition(terminalCondition)
	if !terminal.holds() {
		return r.Failf(NotSynced, "%s did not become Terminal; last seen: %s", r, r.seen)
	}
	if !strings.Contains(terminal.message, text) {
		return r.Failf(NotSynced, "the Terminal condition does not name %q: %s", text, oneLine(terminal.message))
	}
	r.terminal = nil
	r.expectedTerminalMessage = terminal.message
	return nil
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func (r *Resource) ExpectSpecDeclared() error {
	return r.expectInSpec(state{r.manifest}.part("spec"), "was declared as")
}

// expectInSpec fails unless the spec has all of fields. The words in was say how they got there.
func (r *Resource) expectInSpec(fields cloud.Document, was string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		want := document.ValueOf(fields[name])
		got := r.seen.at("spec." + name)
		if !want.Within(got) {
			return r.blame(failf(SpecRewritten, "spec.%s %s %s, and now is %s", name, was, want, got).about("spec." + name))
		}
	}
	return nil
}

// ExpectApplied fails unless AWS has the declared value. A fixture that stands in for a scenario declares none.
func (f *Field) ExpectApplied(ctx context.Context) error {
	if f.scenario.Field == "" {
		return nil
	}
	want, got, err := f.observeDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	failure := failf(NotApplied, "%s is declared as %s, and AWS has %s", f.scenario.Field, want, got).about(f.scenario.Field)
	failure.cause.Annotated = f.isIgnored()
	return f.blame(failure)
}

// ExpectReverted fails unless the controller has brought the declared value back since the drift.
func (f *Field) ExpectReverted(ctx context.Context) error {
	want, got, err := f.observeDeclared(ctx)
	if err != nil {
		return err
	}
	if failure := f.revertFailure(want, got, f.subject.Calls(f.driftedAt)); failure != nil {
		return f.blame(failure.about(f.scenario.Field))
	}
	f.allowWritesSoFar()
	f.isDrifted = false
	return nil
}

// revertFailure is ExpectReverted's decision, given the calls since the drift.
func (f *Field) revertFailure(want, got document.Value, calls []*gateway.Call) *Failure {
	field := f.scenario.Field
	switch {
	case got.Equal(want) && controllerWrote(calls):
		return nil
	case f.neverRead:
		return failf(NeverRead, "the drift of %s stays, because the controller never reads it: a whole reconcile made no call to %s",
			field, f.scenario.Observe.Action)
	case got.Equal(want):
		stale := failf(NeverShown, "no verdict: AWS shows the declared %s again, but the controller made no write; reads may lag by more than --aws-read-lag", want)
		stale.Party = Environment
		return stale
	case controllerWrote(calls):
		return failf(NotReverted, "the controller saw the drift of %s and called %s, but AWS has %s, not %s", field, listWrites(calls), got, want).
			calling(writeActions(calls)...)
	default:
		return failf(NotReverted, "the controller saw the drift of %s and made no write: AWS has %s, not %s", field, got, want)
	}
}

// ExpectDrifted fails unless the drift is still in AWS.
func (f *Field) ExpectDrifted(ctx context.Context) error {
	got, err := f.observeField(ctx, f.drifted)
	if err != nil || got.Equal(f.drifted) {
		return err
	}
	return f.fieldFailf(DriftLost, "the drift of %s was to stay as %s, and AWS has %s", f.scenario.Field, f.drifted, got)
}

// ExpectSpecKept fails if the field has changed in the spec since the drift.
func (f *Field) ExpectSpecKept(context.Context) error {
	now := f.seen.at(f.scenario.Field)
	if !f.inSpec.Equal(now) {
		return f.fieldFailf(SpecRewritten, "%s was %s in the spec, and now is %s", f.scenario.Field, f.inSpec, now)
	}
	return nil
}
