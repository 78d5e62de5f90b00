package drift

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// The start of an ARN is the same throughout a run. The journal has it.
var arnPrefix = regexp.MustCompile(`arn:([^:"]*:){4}`)

func eventsOf(calls []*gateway.Call) []report.Event {
	var events []report.Event
	for _, call := range calls {
		event := report.Event{Time: call.Start, Type: report.ReadEvent, Text: call.Action, Caller: string(call.Caller), Sequence: call.Sequence}
		if call.IsWrite() {
			event.Type = report.WriteEvent
			event.Text += " " + arnPrefix.ReplaceAllString(scenario.ValueOf(call.Parameters).String(), "…")
		}
		if call.Error != "" {
			event.Text += " failed: " + call.Error
		}
		if call.Injected != "" {
			event.Text = "[injected: " + string(call.Injected) + "] " + event.Text
		}
		events = append(events, event)
	}
	return events
}

// EventOf gives a call as a timeline shows it.
func EventOf(call *gateway.Call) report.Event { return eventsOf([]*gateway.Call{call})[0] }

func (e *Engine) file(record report.Trial) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.records = append(e.records, record)
}

// Trials waits for every spec, and returns the evidence.
func (e *Engine) Trials() []report.Trial {
	e.running.Wait()
	trials := slices.Clone(e.records)
	for _, call := range e.strayWrites() {
		trials = append(trials, report.Trial{
			ID: StrayWritePrefix + call.Action, Resource: call.Resource, Failure: strayFailure(call).Error(), Events: eventsOf([]*gateway.Call{call}),
		})
	}
	slices.SortStableFunc(trials, func(a, b report.Trial) int { return cmp.Compare(a.ID, b.ID) })
	return trials
}
