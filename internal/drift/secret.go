package drift

import (
	"context"
	"encoding/base64"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/report"
)

// createSecret makes a fixture that no controller reconciles, and keeps its values out of the artifacts.
func (r *Resource) createSecret(ctx context.Context, api schema.GroupVersionResource, manifest *unstructured.Unstructured) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.trial.record.Resource = r.String()
	r.trial.note(report.StepEvent, "create %s", r)
	r.client = r.engine.Cluster.Dynamic.Resource(api).Namespace(r.namespace)
	manifest.SetName(r.name)
	stored, err := r.apply(ctx, manifest)
	if err != nil {
		return err
	}
	r.trial.Defer(func(ctx context.Context) {
		ctx, cancel := r.engine.deadline(ctx)
		defer cancel()
		_ = r.client.Delete(ctx, r.name, metav1.DeleteOptions{}) // If this fails, it goes with the run's namespace.
	})
	// The API server has moved stringData into data, and has checked the encoding.
	data, _, _ := unstructured.NestedStringMap(stored.Object, "data")
	for _, encoded := range data {
		value, _ := base64.StdEncoding.DecodeString(encoded)
		r.engine.Gateway.Redact(string(value), encoded)
	}
	return nil
}
