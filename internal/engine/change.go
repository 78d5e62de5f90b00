package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Create applies the manifest, and returns once the resource has settled.
// Creation takes several reconciles, and drift made before their end would race with them.
func (r *Resource) Create(ctx context.Context, manifest *unstructured.Unstructured) error {
	if err := r.Apply(ctx, manifest); err != nil {
		return err
	}
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	if r.Seen.Unresolved() {
		return verdict.Failf(verdict.BadScenario, "%s refers to something that is not there: %s", r, r.Seen)
	}
	if err := r.Rest(ctx); err != nil {
		return err
	}
	r.AllowWritesSoFar()
	r.firstReads = r.LastRound.Reads()
	if !r.Seen.Synced() && verdict.Creation(r.Kind, r.Calls()) == nil {
		hint := verdict.ManifestHint(r.Kind, ack.Object{Unstructured: manifest}.Spec(), r.Calls())
		return r.Failf(verdict.NotSynced, "the controller cannot create %s: %s%s", r, r.Seen, hint)
	}
	return r.ExpectSynced()
}

// Apply makes the custom resource, for the first time or after its deletion, and lets no reconcile through.
func (r *Resource) Apply(ctx context.Context, manifest *unstructured.Unstructured) error {
	if spec := maps.Clone(ack.Object{Unstructured: manifest}.Spec()); spec != nil && len(r.Omitted) > 0 {
		maps.DeleteFunc(spec, func(field string, _ any) bool { return slices.Contains(r.Omitted, field) })
		manifest.Object["spec"] = spec
	}
	if err := r.register(ctx, ack.Object{Unstructured: manifest}.Spec()); err != nil {
		return err
	}
	r.Deleted, r.gone, r.WasSynced, r.changedAt = false, false, false, ""
	r.AppliedAt = r.Calls().LastSequence()
	r.roundsUpTo, r.writesAllowedUpTo = r.AppliedAt, r.AppliedAt

	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	manifest.SetGroupVersionKind(r.Kind.Resource.GroupVersion().WithKind(r.Kind.Name))
	manifest.SetName(r.Name)
	r.didApply(manifest)
	manifest.SetNamespace(r.Namespace)
	if err := r.selectRole(ctx, manifest); err != nil {
		return err
	}
	step := "create " + r.String()
	if paths := manifest.GetAnnotations()[ack.IgnoreAnnotation]; paths != "" {
		step += ", ignoring " + paths
	}
	r.Trial.Note(report.StepEvent, "%s", step)
	r.Manifest = manifest
	r.barrier.SetDeleting(false)
	r.barrier.Adopting = manifest.GetAnnotations()[ack.AdoptionPolicyAnnotation] == scenario.Adopt
	return r.barrier.Change(func() (triggers bool, err error) {
		r.Seen, err = r.apply(ctx, manifest)
		return true, err
	})
}

// register puts the barrier in the resource's way. One that is made again after its deletion keeps that, and its calls.
func (r *Resource) register(ctx context.Context, spec document.Object) (err error) {
	if err := r.expectFreeWorker(); err != nil || r.subject != nil {
		return err
	}
	e := r.Trial.Engine
	waiting, cancel := e.Deadline(ctx)
	defer cancel()
	if r.subject, err = e.Gateway.Register(waiting, r.Kind, r.Name, e.Backend.Name, spec); err != nil {
		return verdict.Failf(verdict.BadScenario, "%s was not created: %w; give each a value of its own, such as ${name}", r, err).OfTimeout()
	}
	r.client = e.Cluster.Dynamic.Resource(r.Kind.Resource).Namespace(r.Namespace)
	r.barrier = e.Proxy.Barrier(r.Kind.Resource, r.Namespace, r.Name, r.subject)
	r.Trial.add(r)
	return nil
}

// Reapply applies the first manifest again, as a GitOps tool would.
func (r *Resource) Reapply(ctx context.Context) error {
	r.Trial.Note(report.StepEvent, "apply the declared spec again")
	r.didApply(r.Manifest)
	return r.change(ctx, func(ctx context.Context) (ack.Object, error) { return r.apply(ctx, r.Manifest) })
}

// Annotate sets an annotation, or removes it if value is empty.
func (r *Resource) Annotate(ctx context.Context, key, value string) error {
	annotations := document.Object{key: value}
	if key == ack.AdoptionPolicyAnnotation {
		r.barrier.Adopting = value == scenario.Adopt
	}
	if value == "" {
		annotations[key] = nil
		r.Trial.Note(report.StepEvent, "remove %s", key)
	} else {
		r.Trial.Note(report.StepEvent, "set %s to %q", key, value)
	}
	return r.patch(ctx, document.Object{"metadata": document.Object{"annotations": annotations}})
}

// Edit changes the spec by a JSON merge patch.
func (r *Resource) Edit(ctx context.Context, spec document.Object) error {
	patch, before := r.subject.HideSpec(spec), document.Object{}
	r.Trial.Note(report.StepEvent, "edit the spec: %s", document.ValueOf(patch))
	for field, value := range r.Seen.Spec() {
		if _, isPatched := spec[field]; isPatched {
			before[field] = value
		}
	}
	before = r.subject.HideSpec(before)
	if path, from, to := document.Narrow(before, document.Merge(before, patch)); !from.Equal(to) || path != "" {
		r.LastEdit = report.Edit{Path: "spec" + path, From: from.String(), To: to.String()}
	}
	if len(spec) == 0 {
		spec = document.Object{} // A null would remove the whole spec.
	}
	return r.patch(ctx, document.Object{"spec": spec})
}

// LoseStatus removes the whole status, and leaves the metadata and the spec, as a restore from a backup does.
func (r *Resource) LoseStatus(ctx context.Context) error {
	r.Trial.Note(report.StepEvent, "remove the status of %s", r)
	return r.patch(ctx, document.Object{"status": nil}, "status")
}

func (r *Resource) patch(ctx context.Context, patch document.Object, subresource ...string) error {
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	step := report.Step{Verb: report.Patch, Input: maps.Clone(patch)}
	if spec, edits := patch["spec"].(document.Object); edits {
		step.Input["spec"] = r.subject.HideSpec(spec)
	} else if len(subresource) > 0 {
		step.Verb = report.PatchStatus
	}
	r.did(step)
	return r.change(ctx, func(ctx context.Context) (ack.Object, error) {
		patched, err := r.client.Patch(ctx, r.Name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: kube.Name}, subresource...)
		return r.result("patching", patched, err)
	})
}

// change writes to the custom resource, and notes that a reconcile has yet to read that.
func (r *Resource) change(ctx context.Context, write func(context.Context) (ack.Object, error)) error {
	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	return r.barrier.Change(func() (triggers bool, err error) {
		written, err := write(ctx)
		if err != nil {
			return false, err
		}
		// Only with this gate on does the runtime watch the annotations.
		newAnnotations := !maps.Equal(written.GetAnnotations(), r.Seen.GetAnnotations()) && r.Trial.Engine.Gates[gates.IgnoreFieldDrift]
		triggers = written.GetGeneration() != r.Seen.GetGeneration() || newAnnotations
		r.Seen, r.changedAt = written, written.GetResourceVersion()
		r.subject.Update(written.Spec(), nil)
		return triggers, nil
	})
}

// apply is a server-side apply. For five seconds after a CRD is established, the API server delays a plain create by two.
func (r *Resource) apply(ctx context.Context, manifest *unstructured.Unstructured) (ack.Object, error) {
	applied, err := r.client.Apply(ctx, r.Name, manifest, metav1.ApplyOptions{FieldManager: kube.Name, Force: true})
	return r.result("applying", applied, err)
}

// result blames the scenario for what the API server rejects, and leaves any other error to the environment.
func (r *Resource) result(doing string, version *unstructured.Unstructured, err error) (ack.Object, error) {
	if err == nil {
		return ack.Object{Unstructured: version}, nil
	}
	// An apply that does not fit the CRD's schema is answered as if it were the server's own error.
	misfit := strings.Contains(err.Error(), "failed to create typed patch object")
	if misfit || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
		return ack.Object{}, verdict.Failf(verdict.BadScenario, "%s %s: %w", doing, r, err)
	}
	return ack.Object{}, fmt.Errorf("%s %s: %w", doing, r, err)
}

const roleLabel = "ackdrift.dev/resource"

var roleSelectors = schema.GroupVersionResource{Group: "services.k8s.aws", Version: "v1alpha1", Resource: "iamroleselectors"}

// selectRole has the controller reconcile the resource under a role of its own, if the gate for that is on.
// The gateway then knows whose each call is, even one that names nothing.
func (r *Resource) selectRole(ctx context.Context, manifest *unstructured.Unstructured) error {
	if !r.Trial.Engine.Gates[gates.IAMRoleSelector] {
		return nil
	}
	// A resource's own name need not be unique outside its namespace, nor short enough for a label.
	name := r.Trial.Engine.nameOf(r.serial)
	manifest.SetLabels(labels.Merge(manifest.GetLabels(), labels.Set{roleLabel: name}))
	selector := &unstructured.Unstructured{Object: document.Object{"spec": document.Object{
		"arn":                   r.subject.RoleARN(),
		"namespaceSelector":     document.Object{"names": []string{r.Namespace}},
		"resourceLabelSelector": document.Object{"matchLabels": document.Object{roleLabel: name}},
	}}}
	selector.SetGroupVersionKind(roleSelectors.GroupVersion().WithKind("IAMRoleSelector"))
	selector.SetName(name)
	client := r.Trial.Engine.Cluster.Dynamic.Resource(roleSelectors)
	if _, err := client.Apply(ctx, name, selector, metav1.ApplyOptions{FieldManager: kube.Name}); err != nil {
		return fmt.Errorf("applying the IAMRoleSelector of %s: %w", r, err)
	}
	r.Trial.deferLast(func(ctx context.Context) {
		// It is in no namespace, so teardown would miss it. It is therefore deleted even after the run has ended.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = client.Delete(ctx, name, metav1.DeleteOptions{})
	})
	return nil
}
