package drift

import (
	"errors"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Field is one scenario's view of a trial's resource.
type Field struct {
	trial    *Trial
	scenario *scenario.Scenario

	drifted   scenario.Value
	inSpec    scenario.Value // at the time of the drift
	shown     scenario.Value // to the controller, last
	neverRead bool
}

// Also views the trial's resource through a second scenario, which must fit it.
func (t *Trial) Also(s *scenario.Scenario) *Field { return &Field{trial: t, scenario: s} }

// Paths is what the annotation must list to ignore the field.
func (f *Field) Paths() []string { return f.scenario.Paths }

// Drift changes the field behind the controller's back, and confirms that it really differs.
func (f *Field) Drift() {
	f.DriftBy(func() {
		for _, call := range f.scenario.Drift {
			if t := f.trial; !t.Failed() {
				_, err := t.call(call)
				t.ok(BadScenario, err)
			}
		}
	})
}

// DriftBy is Drift with steps of the script's own in place of the scenario's calls.
func (f *Field) DriftBy(change func()) {
	t, s := f.trial, f.scenario
	declared := f.declared()
	before := t.observe(s.Observe, nil)
	t.note(report.DriftEvent, "drift %s from %s", s.Field, before)
	change()
	f.drifted = t.observe(s.Observe, func(v scenario.Value) bool { return !v.Equal(before) })
	if t.Failed() {
		return
	}
	t.note(report.DriftEvent, "%s has drifted to %s", s.Field, f.drifted)
	if f == t.Field {
		t.record.Drifted = f.drifted.String()
	}
	if f.drifted.Equal(before) || f.drifted.Equal(declared) {
		t.Failf(BadScenario, "%s: the drift changes nothing: observe gives %s, before it gave %s, and declared is %s", s.Position, f.drifted, before, declared)
	}
	if s.Edit != nil {
		if edited := t.value(s.Edit.Expect); edited.Equal(f.drifted) || edited.Equal(declared) {
			t.Failf(BadScenario, "%s: edit.expect, %s, must differ from both the declared and the drifted value", s.Position, edited)
		}
	}
	f.inSpec, f.neverRead = t.object.seen.at(s.Field), false
	if !slices.Contains(t.unseen, f) {
		t.unseen = append(t.unseen, f)
	}
}

// ExpectApplied fails unless AWS has the declared value.
func (f *Field) ExpectApplied() {
	want := f.declared()
	if got := f.await(want); !got.Equal(want) {
		f.trial.Failf(NotApplied, "%s is declared as %s, and AWS has %s", f.scenario.Field, want, got)
	}
}

// ExpectReverted fails unless AWS has the declared value again.
func (f *Field) ExpectReverted() {
	t, want := f.trial, f.declared()
	got := f.await(want)
	switch {
	case got.Equal(want) && t.Wrote() != "": // without a write, it can only be a stale read
	case f.neverRead:
		t.Failf(NeverRead, "the drift of %s stays, because the controller never reads it: a whole reconcile made no call to %s",
			f.scenario.Field, f.scenario.Observe.Action)
	case got.Equal(want):
		t.Failf(NeverShown, "no verdict: AWS shows the declared %s again, but the controller made no write; reads may lag by more than --aws-read-lag", want)
	case t.Wrote() == "":
		t.Failf(NotReverted, "the controller saw the drift of %s and made no write: AWS has %s, not %s", f.scenario.Field, got, want)
	default:
		t.Failf(NotReverted, "the controller saw the drift of %s and called %s, but AWS has %s, not %s", f.scenario.Field, t.Wrote(), got, want)
	}
}

// ExpectDrifted fails unless the drift is still in AWS.
func (f *Field) ExpectDrifted() {
	if got := f.await(f.drifted); !got.Equal(f.drifted) {
		f.trial.Failf(DriftLost, "the drift of %s was to stay as %s, and AWS has %s", f.scenario.Field, f.drifted, got)
	}
}

// ExpectSpecKept fails if the field has changed in the spec since the drift.
func (f *Field) ExpectSpecKept() {
	if t := f.trial; !t.Failed() && !f.inSpec.Equal(t.object.seen.at(f.scenario.Field)) {
		t.Failf(SpecRewritten, "%s was %s in the spec, and now is %s", f.scenario.Field, f.inSpec, t.object.seen.at(f.scenario.Field))
	}
}

// ExpectGone fails unless AWS no longer knows the resource.
func (f *Field) ExpectGone() {
	t := f.trial
	if t.Failed() {
		return
	}
	var err error
	t.poll(func() bool { _, err = t.call(f.scenario.Observe.Call); return notFound(err) })
	if err == nil {
		t.Failf(NotDeleted, "%s is gone from the cluster, and %s is still in AWS", t.record.Resource, t.object.arn())
	} else if !notFound(err) {
		t.ok(Broken, err)
	}
}

func notFound(err error) bool {
	refusal, refused := errors.AsType[smithy.APIError](err)
	return refused && strings.Contains(refusal.ErrorCode(), "NotFound")
}

func (f *Field) declared() scenario.Value {
	declared := f.trial.value(f.scenario.Declared)
	if t := f.trial; f == t.Field && !t.Failed() {
		t.record.Declared = declared.String()
	}
	return declared
}

// await observes the field, and gives a lagging read the time to show want.
func (f *Field) await(want scenario.Value) scenario.Value {
	t := f.trial
	got := t.observe(f.scenario.Observe, want.Equal)
	if !t.Failed() {
		t.note(report.StepEvent, "AWS has %s for %s", got, f.scenario.Field)
		if f == t.Field {
			t.record.Observed = got.String()
		}
	}
	return got
}
