package drift

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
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

// secretHider returns a function that hides the secrets of the trial's own resources in text about the trial.
// It finds those that are too short for the run's redactor, because a message prints each value as JSON.
func (t *Trial) secretHider() func(text string) string {
	field := ""
	if t.field != nil && t.field.scenario != nil {
		field, _, _ = strings.Cut(strings.TrimPrefix(t.field.scenario.Field, "spec."), ".")
	}
	var secrets []string
	for _, r := range t.resources {
		for _, secret := range r.subject.Secrets(field) {
			// A scenario that compares text as JSON prints the parts of that text.
			secrets = append(append(secrets, secret), wire.Strings(document.Expand(secret))...)
		}
	}
	return func(text string) string { return redact.Literals(text, secrets) }
}

// withoutSecrets returns a failure whose message can be shown. That cannot wait until it is written:
// the draft folds it into lines, and a list that is copied from the draft must match it.
func (t *Trial) withoutSecrets(failure *Failure) *Failure {
	if len(t.resources) == 0 || failure.detail == nil {
		return failure
	}
	message := failure.detail.Error()
	if public := t.secretHider()(t.engine.Gateway.HideText(message)); public != message {
		return failure.with(func(f *Failure) { f.detail = errors.New(public) })
	}
	return failure
}

// hideSecretsInRecord comes before the calls join the timeline. Their secrets are hidden more exactly, by their place.
func (t *Trial) hideSecretsInRecord() {
	hide, record := t.secretHider(), &t.record
	record.Declared, record.Drifted, record.Observed = hide(record.Declared), hide(record.Drifted), hide(record.Observed)
	for i, event := range record.Events {
		record.Events[i].Text = hide(event.Text)
	}
}
