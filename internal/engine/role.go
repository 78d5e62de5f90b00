package engine

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document"
)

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
