package drift

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// The start of an ARN is the same throughout a run, so timelines leave it out. The journal has it.
var arnPrefix = regexp.MustCompile(`arn:([^:"]*:){4}`)

// EventOf gives a call as a timeline shows it.
func EventOf(call *gateway.Call) report.Event {
	event := report.Event{Time: call.Start, Type: report.ReadEvent, Text: call.Action, Caller: string(call.Caller), Sequence: call.Sequence}
	if call.IsWrite() {
		event.Type = report.WriteEvent
		event.Text += " " + arnPrefix.ReplaceAllString(document.ValueOf(call.Public().Parameters).String(), "…")
	}
	if call.Error != "" {
		event.Text += " failed: " + call.Error
	}
	if call.Injected != "" {
		event.Text = "[injected: " + string(call.Injected) + "] " + event.Text
	}
	return event
}

// note adds a line to the timeline.
func (t *Trial) note(kind report.EventType, format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Events = append(t.record.Events, report.Event{Time: time.Now(), Type: kind, Text: fmt.Sprintf(format, args...)})
}

// AddTraffic adds one step's requests to the evidence.
func (t *Trial) AddTraffic(traffic report.Traffic) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.record.Traffic = append(t.record.Traffic, traffic)
}

// cite adds another trial to the evidence for this one.
func (t *Trial) cite(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cited = append(t.cited, id)
}

// citeFirst is cite for the trial that explains this one's failure.
func (t *Trial) citeFirst(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cited = slices.Insert(t.cited, 0, id)
}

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
	t.engine.mu.Lock()
	defer t.engine.mu.Unlock()
	t.engine.records = append(t.engine.records, t.record)
}

// Trials waits for every spec, and returns the evidence.
func (e *Engine) Trials() []report.Trial {
	e.running.Wait()
	trials := slices.Clone(e.records)
	for _, call := range e.strayWrites() {
		trials = append(trials, report.Trial{
			ID: StrayWritePrefix + call.Action, Resource: call.Resource, Failure: strayFailure(call).Error(), Events: []report.Event{EventOf(call)},
		})
	}
	slices.SortStableFunc(trials, func(a, b report.Trial) int { return cmp.Compare(a.ID, b.ID) })
	return trials
}
