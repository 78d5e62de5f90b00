package drift

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// IgnoreAnnotation is the annotation under test.
const IgnoreAnnotation = ack.IgnoreAnnotation

// Resource is a custom resource whose reconciles a trial controls. It is not for concurrent use.
type Resource struct {
	object
	engine   *Engine
	trial    *Trial
	serial   int64
	fixtures map[*scenario.Fixture]*Resource
	// manifest is the one from which the custom resource was made.
	manifest *unstructured.Unstructured
	// subject is the resource as the gateway knows it. It is nil until the first manifest is applied.
	subject *gateway.Subject

	// held is the first call of the next reconcile, if it has arrived.
	held *gateway.Turn
	// due means that something has triggered the next reconcile already.
	due bool
	// triggers counts the changes of triggerAnnotation.
	triggers int
	// changed means that no reconcile is known to have read the tester's last change to the custom resource.
	changed bool
	// unseen are the fields whose drift has not been through the barrier.
	unseen []*Field
	// lastRound has the calls of the last reconcile.
	lastRound []*gateway.Call

	// The next four are sequence numbers in the journal.

	// appliedAt is the last call about an earlier custom resource of the name.
	appliedAt int64

	// roundsUpTo is the last call of the rounds that have ended.
	roundsUpTo int64
	// writesAllowedUpTo is the last call that ExpectNoWrite passes over, because the controller had a reason to write.
	writesAllowedUpTo int64
	// completedUpTo is the last call whose work AWS is known to have finished.
	completedUpTo int64

	// terminal is the last Terminal condition whose message was not the expected one.
	terminal                *condition
	expectedTerminalMessage string
	judged                  bool
	// wasSynced means that some reconcile has left it so, and deletedInAWS that the tester has deleted it there.
	wasSynced, deletedInAWS bool
	// cleanUpError says why it could not be deleted after its trial.
	cleanUpError error
	// stuck means that the controller gets nowhere with the resource, so its deletion is not worth a wait.
	stuck bool
	// deleted means that its deletion has begun, and gone that it has ended.
	deleted, gone bool
	// sweep, if set, deletes what is left in AWS once the custom resource has been cleaned up.
	sweep func(context.Context)
}

// Name returns the custom resource's name.
func (r *Resource) Name() string { return r.name }

// Object returns the custom resource as the last reconcile, or the last change, left it.
func (r *Resource) Object() *unstructured.Unstructured { return r.seen.DeepCopy() }

// Calls returns the journal's calls about the resource.
func (r *Resource) Calls() []*gateway.Call {
	if r.subject == nil {
		return nil
	}
	return r.subject.Calls(0)
}

// LastSequence returns the sequence number of the last of those calls, or 0.
func (r *Resource) LastSequence() int64 { return lastSequence(r.Calls()) }

// Failf returns a failure of this resource, with the blame where its calls say that it belongs.
func (r *Resource) Failf(kind FailureKind, format string, args ...any) error {
	return r.blame(failf(kind, format, args...))
}

// FailWritesf is Failf for a failure that blames some of the controller's writes.
func (r *Resource) FailWritesf(kind FailureKind, actions []string, format string, args ...any) error {
	return r.blame(failf(kind, format, args...).calling(actions...))
}

// blame puts the blame for a failure where the resource's calls say that it belongs. It returns nil for no failure.
func (r *Resource) blame(failure *Failure) error {
	if failure == nil {
		return nil
	}
	if failure.timedOut || failure.Kind == NoReconcile {
		if err := r.expectFreeWorker(); err != nil {
			return err
		}
	}
	return blame(failure, r.kind, r.Calls())
}

// allowWritesSoFar keeps ExpectNoWrite from objecting to the rounds that have ended.
func (r *Resource) allowWritesSoFar() { r.writesAllowedUpTo = r.roundsUpTo }
