package harness

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Life is a scenario's resource as a whole: in AWS, and through any number of custom resources of one name.
// It finds and deletes the AWS resource by the calls that the controller made in a clean run of the
// scenario, so it works for any kind. What a spec leaves in AWS is deleted after it.
type Life struct{ *Field }

// Life returns the field's resource as a whole. The first call for a scenario makes its clean run.
func (f *Field) Life(ctx context.Context) (*Life, error) {
	if err := step.GivenCleanRun(ctx, f.field); err != nil {
		return nil, err
	}
	return &Life{f}, nil
}

// Manifest renders the scenario's resource, for Apply.
func (l *Life) Manifest() (*unstructured.Unstructured, error) {
	return l.field.Render(l.field.Scenario.Resource)
}

// Apply makes the custom resource, for the first time or after Delete. Unlike Create, it lets no reconcile through.
func (l *Life) Apply(ctx context.Context, manifest *unstructured.Unstructured) error {
	l.field.Edited = false
	return l.field.Apply(ctx, manifest)
}

// ApplyRetained is Apply in a namespace whose deletion policy is retain. The fixtures are not in it, so the manifest can refer to none.
func (l *Life) ApplyRetained(ctx context.Context, manifest *unstructured.Unstructured) error {
	l.field.Namespace = l.field.Trial.Engine.RetainingNamespace
	return l.Apply(ctx, manifest)
}

// AwaitCreation follows Apply. It returns while the call that creates the AWS resource is in flight.
func (l *Life) AwaitCreation(ctx context.Context) error {
	return l.run(ctx, step.AwaitCreation)
}

// BeginDeletion deletes the custom resource, and lets no call of the deletion through. Delete then finishes it.
func (l *Life) BeginDeletion(ctx context.Context) error {
	return l.run(ctx, step.BeginDeletion)
}

// LoseStatus removes the whole status, as a restore from a backup does.
func (l *Life) LoseStatus(ctx context.Context) error { return l.field.LoseStatus(ctx) }

// Count returns how many of the AWS resources that the controller has created for this one still exist.
func (l *Life) Count(ctx context.Context) (int, error) { return l.field.Count(ctx) }

// DeleteInAWS deletes them behind the controller's back.
func (l *Life) DeleteInAWS(ctx context.Context) error { return step.DeleteInAWS(ctx, l.field) }

// Difference says how AWS differs from what a clean run had for the same spec, or returns "".
func (l *Life) Difference(ctx context.Context) (string, error) { return l.field.Difference(ctx) }

// AdoptionFields returns the value of services.k8s.aws/adoption-fields that names the resource, which must have settled.
func (l *Life) AdoptionFields() string { return l.field.AdoptionFields() }

// ExpectDescribed fails unless the spec has each value of the scenario's manifest that AWS showed in the last reconcile.
func (l *Life) ExpectDescribed(ctx context.Context) error { return step.ExpectDescribed(ctx, l.field) }

// SkipJudge keeps Judge from a resource that the spec on purpose leaves in a state that Judge would fail.
func (l *Life) SkipJudge() { l.field.SkipJudge() }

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
	// LoseReply lets AWS carry the call out, and garbles its reply. Otherwise the call is refused with AccessDenied.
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
