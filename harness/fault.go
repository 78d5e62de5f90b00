package harness

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/drift"
)

// Step is a part of a resource's life.
type Step string

// The steps. The update is the scenario's edit.
const (
	Creation = Step(drift.Creation)
	Update   = Step(drift.Update)
	Deletion = Step(drift.Deletion)
)

// CleanCalls returns the controller's calls in one step of a clean run.
func (l *Life) CleanCalls(ctx context.Context, step Step) (Calls, error) {
	calls, err := l.life.CleanCalls(ctx, drift.Step(step))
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
func (l *Life) StartWithFault(ctx context.Context, step Step, fault Fault) error {
	injected := gateway.Fault{Kind: gateway.Refused, Action: fault.Action, Skip: fault.Skip}
	if fault.LoseReply {
		injected.Kind = gateway.ReplyLost
	}
	return l.trial.explain(ctx, l.life.StartWithFault(ctx, drift.Step(step), injected))
}
