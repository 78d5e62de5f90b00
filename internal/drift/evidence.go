package drift

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// The start of an ARN is the same throughout a run. The journal has it.
var arnPrefix = regexp.MustCompile(`arn:([^:"]*:){4}`)

// finish lets go of the controller, and moves the resource's calls from the gateway to the record.
func (t *Trial) finish() {
	t.lock.release()
	for _, call := range t.calls(0) {
		event := report.Event{Time: call.Start, Type: report.ReadEvent, Text: call.Action, Caller: string(call.Caller), Sequence: call.Sequence}
		if !cloud.IsRead(call.Action) {
			event.Type, event.Text = report.WriteEvent, call.Action+" "+arnPrefix.ReplaceAllString(scenario.ValueOf(call.Parameters).String(), "…")
		}
		if call.Error != "" {
			event.Text += " failed: " + call.Error
		}
		t.record.Events = append(t.record.Events, event)
	}
	slices.SortStableFunc(t.record.Events, func(a, b report.Event) int { return a.Time.Compare(b.Time) })
	for _, subject := range t.lock.subjects {
		t.engine.Gateway.Forget(subject)
	}
}

// calls returns the journal's calls about the resource, after a sequence number.
func (t *Trial) calls(after int64) []*gateway.Call {
	var calls []*gateway.Call
	for _, subject := range t.lock.subjects {
		calls = append(calls, t.engine.Gateway.Calls(subject)...)
	}
	calls = slices.DeleteFunc(calls, func(c *gateway.Call) bool { return c.Sequence <= after })
	slices.SortFunc(calls, func(a, b *gateway.Call) int { return int(a.Sequence - b.Sequence) })
	return calls
}

// writes lists the actions of the controller's writes among calls.
func writes(calls []*gateway.Call) string {
	var actions []string
	for _, call := range calls {
		if call.Caller == gateway.Controller && !cloud.IsRead(call.Action) {
			actions = append(actions, call.Action)
		}
	}
	return strings.Join(actions, ", ")
}
