package engine

import (
	"context"
	"encoding/base64"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// createSecret makes a fixture that no controller reconciles, and keeps its values out of the artifacts.
func (r *Resource) createSecret(ctx context.Context, api schema.GroupVersionResource, manifest *unstructured.Unstructured) error {
	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	r.Trial.record.Resource = r.String()
	r.Trial.Note(report.StepEvent, "create %s", r)
	r.client = r.Trial.Engine.Cluster.Dynamic.Resource(api).Namespace(r.Namespace)
	manifest.SetName(r.Name)
	stored, err := r.apply(ctx, manifest)
	if err != nil {
		return err
	}
	r.Trial.Defer(func(ctx context.Context) {
		ctx, cancel := r.Trial.Engine.Deadline(ctx)
		defer cancel()
		_ = r.client.Delete(ctx, r.Name, metav1.DeleteOptions{}) // If this fails, it goes with the run's namespace.
	})
	// The API server has moved stringData into data, and has checked the encoding.
	r.secretData, _, _ = unstructured.NestedStringMap(stored.Object, "data")
	for key, encoded := range r.secretData {
		value, _ := base64.StdEncoding.DecodeString(encoded)
		r.secretData[key] = string(value)
		r.Trial.Engine.Gateway.Redact(string(value), encoded)
	}
	return nil
}

// secretHider returns a function that hides the secrets of the trial's own resources in text about the trial.
// It finds those that are too short for the run's redactor, because a message prints each value as JSON.
func (t *Trial) secretHider() func(text string) string {
	field, _, _ := strings.Cut(strings.TrimPrefix(t.field, "spec."), ".")
	var secrets []string
	for _, r := range t.resources {
		for _, secret := range r.subject.Secrets(field) {
			// A scenario that compares text as JSON prints the parts of that text.
			secrets = append(append(secrets, secret), document.Texts(document.Expand(secret))...)
		}
	}
	return func(text string) string { return redact.Literals(text, secrets) }
}

// hideSecretsInRecord comes before the calls join the timeline. Their secrets are hidden more exactly, by their place.
func (t *Trial) hideSecretsInRecord() {
	hide, record := t.secretHider(), &t.record
	record.Declared, record.Drifted, record.Observed = hide(record.Declared), hide(record.Drifted), hide(record.Observed)
	for i, event := range record.Events {
		record.Events[i].Text = hide(event.Text)
	}
}
