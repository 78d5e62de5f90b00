package drift

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/kube"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// The conditions that ACK's runtime sets.
const (
	syncedCondition   = "ACK.ResourceSynced"
	terminalCondition = "ACK.Terminal"
)

// object is a custom resource in the cluster, as it was last seen.
type object struct {
	client dynamic.ResourceInterface
	watch  *kube.Watch[*unstructured.Unstructured]
	key    string
	seen   state
}

func (o *object) arn() string { return o.seen.arn() }

// patch is a JSON merge patch. A nil annotation is removed.
type patch struct {
	Metadata metadataPatch  `json:"metadata,omitzero"`
	Spec     cloud.Document `json:"spec,omitempty"`
	Status   *statusPatch   `json:"status,omitempty"`
}

type metadataPatch struct {
	Annotations map[string]*string `json:"annotations"`
	// One empty entry makes the API server stop tracking who set which field.
	ManagedFields []struct{} `json:"managedFields,omitempty"`
}

type statusPatch struct {
	Conditions []metav1.Condition `json:"conditions"`
}

func (o *object) patch(ctx context.Context, p patch, subresource ...string) (state, error) {
	body, err := json.Marshal(p)
	if err != nil {
		return state{}, err
	}
	patched, err := o.client.Patch(ctx, o.seen.GetName(), types.MergePatchType, body, metav1.PatchOptions{FieldManager: kube.Name}, subresource...)
	if err != nil {
		return state{}, fmt.Errorf("patching %s: %w", o.seen.GetName(), err)
	}
	return state{patched}, nil
}

// state reads ACK's conventions from one version of an object.
type state struct{ *unstructured.Unstructured }

type condition struct{ kind, status, reason, message string }

func (s state) arn() string {
	arn, _, _ := unstructured.NestedString(s.Object, "status", "ackResourceMetadata", "arn")
	return arn
}

func (s state) conditions() []condition {
	list, _, _ := unstructured.NestedFieldNoCopy(s.Object, "status", "conditions")
	items, _ := list.([]any)
	var conditions []condition
	for _, item := range items {
		fields, _ := item.(cloud.Document)
		text := func(key string) string { value, _ := fields[key].(string); return value }
		conditions = append(conditions, condition{text("type"), text("status"), text("reason"), text("message")})
	}
	return conditions
}

// is reports whether a condition is true, with its message.
func (s state) is(kind string) (message string, holds bool) {
	for _, c := range s.conditions() {
		if c.kind == kind {
			return c.message, c.status == "True"
		}
	}
	return "", false
}

func (s state) synced() bool {
	_, synced := s.is(syncedCondition)
	return synced
}

func (s state) at(path string) scenario.Value {
	value, _, _ := unstructured.NestedFieldNoCopy(s.Object, strings.Split(path, ".")...)
	return scenario.ValueOf(value)
}

// String gives the conditions, with the explanations of those that are not well.
func (s state) String() string {
	var parts []string
	for _, c := range s.conditions() {
		if !strings.HasPrefix(c.kind, "ACK.") {
			continue // Ready only repeats the others
		}
		part := c.kind + "=" + c.status
		if why := strings.Trim(c.message+": "+c.reason, ": "); why != "" && !s.synced() {
			part += " (" + why + ")"
		}
		parts = append(parts, part)
	}
	if parts == nil {
		return "no conditions"
	}
	return strings.Join(parts, ", ")
}
