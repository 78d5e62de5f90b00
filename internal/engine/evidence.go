package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// The start of an ARN is the same throughout a run, so timelines leave it out. The journal has it.
var arnPrefix = regexp.MustCompile(`arn:([^:"]*:){4}`)

// EventOf gives a call as a timeline shows it.
func EventOf(call *gateway.Call) report.Event {
	event := report.Event{Time: call.Start, Type: report.ReadEvent, Text: call.Action, Caller: string(call.Caller), Sequence: call.Sequence}
	if call.IsWrite() {
		event.Type = report.WriteEvent
		event.Text += " " + arnPrefix.ReplaceAllString(document.JSON(call.Public().Parameters), "…")
	}
	if call.Error != "" {
		event.Text += " failed: " + call.Error
	}
	if call.Injected != "" {
		event.Text = "[injected: " + string(call.Injected) + "] " + event.Text
	}
	return event
}

// Record changes the trial's evidence.
func (t *Trial) Record(change func(*report.Trial)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.record)
}

// ID is that of the trial's evidence.
func (t *Trial) ID() string { return t.record.ID }

// Note adds a line to the timeline.
func (t *Trial) Note(eventType report.EventType, format string, args ...any) {
	t.Record(func(record *report.Trial) {
		record.Events = append(record.Events, report.Event{Time: time.Now(), Type: eventType, Text: fmt.Sprintf(format, args...)})
	})
}

// Cite adds another trial to the evidence for this one.
func (t *Trial) Cite(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cited = append(t.cited, id)
}

// Cited returns the ids of those trials.
func (t *Trial) Cited() []string { return t.cited }

// Tested notes that the script has a verdict on a path of the spec, if it passes or finds a fault of the controller's.
func (t *Trial) Tested(path string) { t.leaves = append(t.leaves, path) }

// Leaves returns those paths.
func (t *Trial) Leaves() []string { return t.leaves }

// saveRecord merges the calls into the timeline, and hands the record to the engine.
func (t *Trial) saveRecord() {
	t.hideSecretsInRecord()
	after := t.recordedUpTo
	for _, r := range t.resources {
		for _, call := range r.subject.Calls(after) {
			t.record.Events = append(t.record.Events, EventOf(call))
			t.recordedUpTo = max(t.recordedUpTo, call.Sequence)
		}
	}
	slices.SortStableFunc(t.record.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
	t.Engine.mu.Lock()
	defer t.Engine.mu.Unlock()
	t.Engine.records = append(t.Engine.records, t.record)
}

// Trials returns the evidence, once every trial has closed.
func (e *Engine) Trials() []report.Trial {
	trials := slices.Clone(e.records)
	for _, stray := range e.Strays() {
		trials = append(trials, report.Trial{ID: stray.ID, Resource: stray.Resource, Failure: stray.Failure.Error(), Events: []report.Event{EventOf(stray.Call)}})
	}
	slices.SortStableFunc(trials, func(a, b report.Trial) int { return cmp.Compare(a.ID, b.ID) })
	return trials
}

// StrayWritePrefix and an action make the id of a spec that a run has only if it failed.
const StrayWritePrefix = "feature/stray-write-"

// Stray is a write of the controller's to something that was not under test: a fixture, or nothing of the run's at all.
type Stray struct {
	ID      string
	Failure *verdict.Failure
	*gateway.Call
}

// Strays returns the first of each action, once every trial has closed. They are fixed when first asked for, so that Trials agrees.
func (e *Engine) Strays() (strays []Stray) {
	e.straysOnce.Do(func() {
		e.strays = append(e.strays, e.Gateway.Strays()...)
		slices.SortFunc(e.strays, func(a, b *gateway.Call) int {
			return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.Sequence, b.Sequence))
		})
		e.strays = slices.CompactFunc(e.strays, func(a, b *gateway.Call) bool { return a.Action == b.Action })
	})
	for _, call := range e.strays {
		strays = append(strays, Stray{StrayWritePrefix + call.Action, strayFailure(call), call})
	}
	return strays
}

func strayFailure(call *gateway.Call) *verdict.Failure {
	if call.Resource != "" {
		return verdict.Failf(verdict.Wrote, "the controller had nothing to change in the fixture %s, and called %s (call %d)", call.Resource, call.Action, call.Sequence).
			Calling(call.Action)
	}
	return verdict.Failf(verdict.Wrote, "the controller called %s for no resource under test (call %d)", call.Action, call.Sequence).Calling(call.Action)
}
