package drift

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

// create applies the manifest, and returns once the resource has settled.
// Creation takes several reconciles, and drift made before their end would race with them.
func (r *Resource) create(ctx context.Context, manifest *unstructured.Unstructured) error {
	if err := r.applyNew(ctx, manifest); err != nil {
		return err
	}
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	if r.seen.unresolved() {
		return failf(BadScenario, "%s refers to something that is not there: %s", r, r.seen)
	}
	if err := r.roundsUntilSettled(ctx); err != nil {
		return err
	}
	r.allowWritesSoFar()
	created := slices.ContainsFunc(acceptedWrites(r.Calls()), func(call *gateway.Call) bool { return cloud.IsCreation(call.Action) })
	if !r.seen.synced() && !created {
		return r.Failf(NotSynced, "the controller cannot create %s: %s%s", r, r.seen, manifestHint(r.kind, state{manifest}.part("spec"), r.Calls()))
	}
	return r.ExpectSynced(ctx)
}

// notInValue matches what AWS's messages put around a value that they quote.
var notInValue = regexp.MustCompile(`[.:]?(\s|$)|['"\[\](),]`)

// manifestHint names a declared value that AWS quoted when it refused the creation, or is empty.
// It does not move the blame: the controller may have sent a good value in the wrong place.
func manifestHint(kind string, spec cloud.Document, calls []*gateway.Call) string {
	refusal := lastRefusal(kind, calls)
	if refusal == nil {
		return ""
	}
	words := notInValue.Split(refusal.Error, -1)
	sent := texts(refusal.Parameters)
	for _, declared := range leaves(spec) {
		if declared.text != "" && sent[declared.text] && slices.Contains(words, declared.text) {
			return fmt.Sprintf("; AWS's message has the declared spec%s, %s, so the manifest may be at fault", declared.path, declared.text)
		}
	}
	return ""
}

// applyNew makes the custom resource, and lets no reconcile through.
func (r *Resource) applyNew(ctx context.Context, manifest *unstructured.Unstructured) (err error) {
	if err := r.expectFreeWorker(); err != nil {
		return err
	}
	// A custom resource that is made again after its deletion keeps its subject, and so its calls.
	if r.subject == nil {
		r.subject, err = r.engine.Gateway.Register(ctx, r.kind, r.name, state{manifest}.part("spec"))
		if err != nil {
			return err
		}
		r.trial.add(r)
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
	r.manifest = manifest
	r.due = true
	r.seen, err = r.apply(ctx, manifest)
	return err
}

func addAnnotation(manifest *unstructured.Unstructured, key, value string) {
	manifest.SetAnnotations(labels.Merge(manifest.GetAnnotations(), labels.Set{key: value}))
}
