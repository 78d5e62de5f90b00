package drift

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

// object is a custom resource in the cluster.
type object struct {
	kind, namespace, name string
	client                dynamic.ResourceInterface
	watch                 *kube.Watch[*unstructured.Unstructured]
	// seen is the version that ended the last reconcile, or that the tester has written since.
	seen state
}

// String gives KIND/NAME.
func (o *object) String() string { return o.kind + "/" + o.name }

func (o *object) key() string { return o.namespace + "/" + o.name }

// wasApplied reports whether the API server has accepted a manifest for the object.
func (o *object) wasApplied() bool { return o.seen.Unstructured != nil }

// cached returns the watch's version, and a channel that closes when there is another.
func (o *object) cached() (state, <-chan struct{}) {
	cached, exists, changed := o.watch.Get(o.key())
	if !exists {
		return o.seen, changed
	}
	return state{cached}, changed
}

func (o *object) get(ctx context.Context) (state, error) {
	live, err := o.client.Get(ctx, o.name, metav1.GetOptions{})
	return o.result("reading", live, err)
}

// apply is a server-side apply. For five seconds after a CRD is established, the API server
// delays a plain create by two.
func (o *object) apply(ctx context.Context, manifest *unstructured.Unstructured) (state, error) {
	applied, err := o.client.Apply(ctx, o.name, manifest, metav1.ApplyOptions{FieldManager: kube.Name, Force: true})
	return o.result("applying", applied, err)
}

// patch is a JSON merge patch.
type patch struct {
	Metadata metadataPatch  `json:"metadata,omitzero"`
	Spec     cloud.Document `json:"spec,omitempty"`
	Status   *statusPatch   `json:"status,omitempty"`
}

type metadataPatch struct {
	Annotations map[string]*string `json:"annotations,omitempty"`
	// One empty entry makes the API server stop tracking who set which field.
	ManagedFields []struct{} `json:"managedFields,omitempty"`
}

type statusPatch struct {
	Conditions []any `json:"conditions"`
}

// annotationPatch sets an annotation, or removes it if value is empty.
func annotationPatch(key, value string) patch {
	annotations := map[string]*string{key: nil}
	if value != "" {
		annotations[key] = &value
	}
	return patch{Metadata: metadataPatch{Annotations: annotations}}
}

func (o *object) patch(ctx context.Context, p patch, subresource ...string) (state, error) {
	body, err := json.Marshal(p)
	if err != nil {
		return state{}, err
	}
	patched, err := o.client.Patch(ctx, o.name, types.MergePatchType, body, metav1.PatchOptions{FieldManager: kube.Name}, subresource...)
	return o.result("patching", patched, err)
}

func (o *object) removeStatus(ctx context.Context) (state, error) {
	patched, err := o.client.Patch(ctx, o.name, types.MergePatchType, []byte(`{"status":null}`), metav1.PatchOptions{}, "status")
	return o.result("patching", patched, err)
}

// clearConditions returns a version of the object that has none.
func (o *object) clearConditions(ctx context.Context) (state, error) {
	// A new object has no conditions yet, so its patch is free to stop the tracking of who set which field.
	// That tracking is a third of the API server's work in a run.
	if len(o.seen.conditions()) == 0 && o.seen.part("metadata")["managedFields"] != nil {
		untracked, err := o.patch(ctx, patch{Metadata: metadataPatch{ManagedFields: []struct{}{{}}}})
		if err != nil || len(untracked.conditions()) == 0 {
			return untracked, err
		}
	}
	return o.patch(ctx, patch{Status: &statusPatch{}}, "status")
}

// result blames the scenario for what the API server rejects, and leaves any other error to the environment.
func (o *object) result(doing string, version *unstructured.Unstructured, err error) (state, error) {
	if err == nil {
		return state{version}, nil
	}
	// An apply that does not fit the CRD's schema is answered as if it were the server's own error.
	misfit := strings.Contains(err.Error(), "failed to create typed patch object")
	if misfit || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
		return state{}, failf(BadScenario, "%s %s: %w", doing, o, err)
	}
	return state{}, fmt.Errorf("%s %s: %w", doing, o, err)
}
