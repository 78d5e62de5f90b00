package drift

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// IgnoreAnnotation is the annotation under test.
const IgnoreAnnotation = scenario.IgnoreAnnotation

// Resource is a custom resource whose reconciles a trial controls. It is not for concurrent use.
type Resource struct {
	object
	engine   *Engine
	trial    *Trial
	serial   int64
	fixtures map[*scenario.Fixture]*Resource
	// manifest is what was first applied.
	manifest *unstructured.Unstructured
	subject  *gateway.Subject

	// held is the first call of the next reconcile, if it has arrived.
	held *gateway.Turn
	// due means that something has asked for a reconcile already.
	due bool
	// changed means that no reconcile is known to have read the tester's last change to the custom resource.
	changed bool
	// unseen are the fields whose drift has not been through the barrier.
	unseen []*Field
	pokes  int
	// lastRound has the calls of the last reconcile.
	lastRound []*gateway.Call

	// These are sequence numbers in the journal. Up to position, calls belong to rounds that have ended.
	// Up to accounted, the controller had a reason for its writes. Up to finished, AWS has completed them.
	position, accounted, finished int64

	// terminal is the last Terminal condition whose message was not the expected one.
	terminal         *condition
	expectedTerminal string
	judged           bool
	// abandoned means that the controller gets nowhere with the resource, so its deletion is not worth a wait.
	abandoned bool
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
func (r *Resource) LastSequence() int64 {
	calls := r.Calls()
	if len(calls) == 0 {
		return 0
	}
	return calls[len(calls)-1].Sequence
}

// Failf returns a failure of this resource, with the blame where its calls say that it belongs.
func (r *Resource) Failf(kind FailureKind, format string, args ...any) error {
	return blame(failf(kind, format, args...), r.kind, r.Calls())
}

// create applies the manifest, and returns once the resource has settled.
// Creation takes several reconciles, and drift made before their end would race with them.
func (r *Resource) create(ctx context.Context, manifest *unstructured.Unstructured) error {
	if err := r.firstApply(ctx, manifest); err != nil {
		return err
	}
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	if r.seen.unresolved() {
		return failf(BadScenario, "%s refers to something that is not there: %s", r, r.seen)
	}
	if err := r.rest(ctx); err != nil {
		return err
	}
	r.accounted = r.position
	created := slices.ContainsFunc(r.Calls(), func(call *gateway.Call) bool { return gateway.IsCreate(call.Action) && call.Error == "" })
	if !r.seen.synced() && !created {
		return r.Failf(NotSynced, "the controller cannot create %s: %s", r, r.seen)
	}
	return r.ExpectSynced(ctx)
}

func (r *Resource) firstApply(ctx context.Context, manifest *unstructured.Unstructured) (err error) {
	// A custom resource that is made again after its deletion keeps its journal.
	if r.subject == nil {
		r.subject, err = r.engine.Gateway.Register(ctx, r.kind, r.name, state{manifest}.part("spec"))
		if err != nil {
			return err
		}
		r.trial.adopt(r)
	}
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	resource := r.engine.Kinds[r.kind].Resource
	r.client = r.engine.Cluster.Dynamic.Resource(resource).Namespace(r.namespace)
	r.watch, err = r.engine.Cluster.Watch(ctx, resource, r.namespace)
	if err != nil {
		return err
	}
	manifest.SetGroupVersionKind(resource.GroupVersion().WithKind(r.kind))
	manifest.SetName(r.name)
	manifest.SetNamespace(r.namespace)
	if err := r.selectRole(ctx, manifest); err != nil {
		return err
	}
	step := "create " + r.String()
	if paths := manifest.GetAnnotations()[IgnoreAnnotation]; paths != "" {
		step += ", ignoring " + paths
	}
	r.trial.note(report.StepEvent, "%s", step)
	r.manifest, r.due = manifest, true
	r.seen, err = r.apply(ctx, manifest)
	return err
}

// Reapply applies the first manifest again, as a GitOps tool would.
func (r *Resource) Reapply(ctx context.Context) error {
	r.trial.note(report.StepEvent, "apply the declared spec again")
	return r.change(ctx, func(ctx context.Context) (state, error) { return r.apply(ctx, r.manifest) })
}

// Annotate sets an annotation, or removes it if value is empty.
func (r *Resource) Annotate(ctx context.Context, key, value string) error {
	annotations := map[string]*string{key: nil}
	if value == "" {
		r.trial.note(report.StepEvent, "remove %s", key)
	} else {
		r.trial.note(report.StepEvent, "set %s to %q", key, value)
		annotations[key] = &value
	}
	return r.change(ctx, func(ctx context.Context) (state, error) {
		return r.patch(ctx, patch{Metadata: metadataPatch{Annotations: annotations}})
	})
}

// Edit changes the spec by a JSON merge patch.
func (r *Resource) Edit(ctx context.Context, spec cloud.Document) error {
	r.trial.note(report.StepEvent, "edit the spec: %s", scenario.ValueOf(spec))
	return r.change(ctx, func(ctx context.Context) (state, error) { return r.patch(ctx, patch{Spec: spec}) })
}

func (r *Resource) change(ctx context.Context, write func(context.Context) (state, error)) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	changed, err := write(ctx)
	if err != nil {
		return err
	}
	newSpec := changed.GetGeneration() != r.seen.GetGeneration()
	newAnnotations := !maps.Equal(withoutPoke(changed), withoutPoke(r.seen))
	r.due = r.due || newSpec || newAnnotations && r.engine.annotationsTrigger()
	r.seen, r.changed = changed, true
	r.subject.Update(changed.part("spec"), nil)
	return nil
}

func withoutPoke(s state) map[string]string {
	annotations := s.GetAnnotations()
	delete(annotations, pokeAnnotation)
	return annotations
}
