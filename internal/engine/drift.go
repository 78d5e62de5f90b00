package engine

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Drift is a change in AWS that the controller must be shown before there can be a verdict.
type Drift struct {
	// Field is its dotted path, and Observe reads it.
	Field   string
	Observe scenario.Observation
	// Value is the field's in AWS after the drift.
	Value document.Value
	// NeverRead means that a whole reconcile has not asked for the field.
	NeverRead bool
	// shown is what AWS last showed the controller.
	shown document.Value
}

// Show makes the next Reconcile go on until the controller has been shown the drift, or has not asked for it.
func (r *Resource) Show(d *Drift) {
	d.NeverRead = false
	if !r.IsUnseen(d) {
		r.unseen = append(r.unseen, d)
	}
}

// IsUnseen reports whether a drift has yet to go through the barrier.
func (r *Resource) IsUnseen(d *Drift) bool { return slices.Contains(r.unseen, d) }

// isDecided reports whether the last round was shown a drift, or never asked for it.
func (r *Resource) isDecided(d *Drift) bool {
	read := readOfDrift(r.LastRound, d.Observe.Action, d.Value, func(call *gateway.Call) (shown document.Value, answered bool) {
		if call.Error != "" {
			return shown, r.isAbsent(d.Observe, call.Code())
		}
		shown, err := d.Observe.Pick(call.Reply, r.Variable)
		return shown, err == nil
	})
	if read.answered {
		d.shown = read.shown
	}
	// A reconcile that failed half-way might have asked later, so only a Synced one counts.
	d.NeverRead = !read.asked && r.Synced()
	switch {
	case read.showedDrift != nil:
		r.Trial.Note(report.BarrierEvent, "it saw the drift of %s in call %d", d.Field, read.showedDrift.Sequence)
	case d.NeverRead:
		r.Trial.Note(report.BarrierEvent, "it never called %s", d.Observe.Action)
	}
	return read.showedDrift != nil || d.NeverRead
}

// fieldRead is what one reconcile learned of a field that has drifted.
type fieldRead struct {
	// asked means that it made the scenario's read, and answered that some reply had a value for the field.
	asked, answered bool
	// shown is the last such value, up to the drift.
	shown document.Value
	// showedDrift is the first call whose reply had the drift, or nil.
	showedDrift *gateway.Call
}

// readOfDrift looks through the controller's calls of one action. The function valueIn takes the field from a call's reply.
func readOfDrift(calls gateway.Calls, action string, drifted document.Value, valueIn func(*gateway.Call) (document.Value, bool)) (read fieldRead) {
	for _, call := range calls.ByController() {
		if call.Action != action {
			continue
		}
		read.asked = true
		shown, answered := valueIn(call)
		if !answered {
			continue
		}
		read.answered, read.shown = true, shown
		if shown.Equal(drifted) {
			read.showedDrift = call
			break
		}
	}
	return read
}
