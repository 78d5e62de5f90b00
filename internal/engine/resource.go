package engine

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Resource is a custom resource whose reconciles a trial controls. It is not for concurrent use.
type Resource struct {
	verdict.History
	Trial     *Trial
	Namespace string
	// Manifest is the one from which the custom resource was made.
	Manifest *unstructured.Unstructured
	// Sweep, if set, deletes what is left in AWS once the custom resource has been cleaned up.
	Sweep func(context.Context)
	// CleanUpError says why it could not be deleted after its trial.
	CleanUpError error

	serial   int64
	fixtures map[*scenario.Fixture]*Resource
	// secretData has the decoded values of a fixture that is a Secret.
	secretData map[string]string
	// These are nil until the first manifest is applied.
	client  dynamic.ResourceInterface
	subject *gateway.Subject
	barrier *barrier.Barrier

	// changedAt is the version that the tester's last change has made, until a reconcile is known to have read that.
	changedAt string
	// unseen are the drifts that have not been through the barrier.
	unseen []*Drift

	// The next three are sequence numbers in the journal.

	// roundsUpTo is the last call of the rounds that have ended.
	roundsUpTo int64
	// writesAllowedUpTo is the last call that ExpectNoWrite passes over, because the controller had a reason to write.
	writesAllowedUpTo int64
	// completedUpTo is the last call whose work AWS is known to have finished.
	completedUpTo int64

	// expectedTerminal is the message of a Terminal condition that is not held against the controller.
	expectedTerminal string
	judged           bool
	// stuck means that the controller gets nowhere with the resource, so its deletion is not worth a wait.
	stuck bool
	// gone means that its deletion has ended.
	gone bool
}

// WasApplied reports whether the API server has accepted a manifest for the resource.
func (r *Resource) WasApplied() bool { return r.Seen.Unstructured != nil }

// Calls returns the journal's calls about the resource.
func (r *Resource) Calls() gateway.Calls {
	if r.subject == nil {
		return nil
	}
	return r.subject.Calls(0)
}

// Failf returns a failure of this resource, with the blame where its calls say that it belongs.
func (r *Resource) Failf(fails verdict.Fails, format string, args ...any) error {
	return r.Blame(verdict.Failf(fails, format, args...))
}

// Blame puts the blame for a failure where the resource's calls say that it belongs. It returns nil for no failure.
func (r *Resource) Blame(failure *verdict.Failure) error {
	if failure == nil {
		return nil
	}
	if failure.TimedOut || failure.Fails == verdict.NoReconcile {
		if err := r.expectFreeWorker(); err != nil {
			return err
		}
	}
	return verdict.Blame(failure, r.Kind, r.Calls())
}

// expectFreeWorker fails if the controller cannot get to the resource, because the reconciles that are held
// for others of its kind have taken all of its workers. That is the script's doing, and not the controller's.
func (r *Resource) expectFreeWorker() error {
	workers := r.Trial.Engine.Workers
	if workers == 0 || r.Trial.Engine.Gateway.Parked(r.Kind.Name, r.subject) < workers {
		return nil
	}
	return verdict.Failf(verdict.BadScenario, "all %d of the controller's workers for %s are taken by resources whose reconciles are held, so it cannot get to %s; "+
		"delete resources once they are no longer needed, or raise --parallel, each step of which adds two workers", workers, r.Kind, r)
}
