package harness

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Step is a part of a resource's life.
type Step string

// The steps. The update is the scenario's edit.
const (
	Creation = Step(step.Creation)
	Update   = Step(step.Update)
	Deletion = Step(step.Deletion)
)

// CleanCalls returns the controller's calls in one step of a clean run.
func (l *Life) CleanCalls(ctx context.Context, during Step) (Calls, error) {
	calls, err := l.field.CleanCalls(ctx, step.Stage(during))
	return controllerCalls(calls, 0), err
}

// Fault spoils one of the controller's calls about one resource.
type Fault struct {
	Action string
	// Skip is how many of the step's calls of that action go through first.
	Skip int
	// LoseReply lets AWS carry the call out, and breaks off its reply. Otherwise the call is refused with AccessDenied.
	LoseReply bool
}

// StartWithFault starts a step with a fault in its way. It returns at the end of the reconcile that met the fault
// or, for a deletion, once the custom resource has gone. An update or a deletion must follow Create.
func (l *Life) StartWithFault(ctx context.Context, during Step, fault Fault) error {
	injected := report.Fault{Kind: report.CallRefused, Action: fault.Action, Skip: fault.Skip}
	if fault.LoseReply {
		injected.Kind = report.ReplyLost
	}
	return l.run(ctx, step.StartWithFault(step.Stage(during), injected))
}
