package drift

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/kube"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// IgnoreAnnotation is the annotation under test.
const IgnoreAnnotation = "services.k8s.aws/ignore-field-drift"

// Create makes the resource, ignoring drift in paths if any are given, and returns once it has settled.
func (t *Trial) Create(paths ...string) {
	if t.awaitFixtures(); t.Failed() {
		return
	}
	e, resource := t.engine, t.engine.Kinds[t.resource.Kind].Resource
	watch, err := e.Cluster.Watch(t.ctx, resource, e.Namespace)
	if !t.ok(Broken, err) {
		return
	}
	o := &object{client: e.Cluster.Dynamic.Resource(resource).Namespace(e.Namespace), watch: watch, key: e.Namespace + "/" + t.name}
	var annotations map[string]string
	step := "create " + t.record.Resource
	if len(paths) > 0 {
		annotations = map[string]string{IgnoreAnnotation: strings.Join(paths, ",")}
		step += ", ignoring " + annotations[IgnoreAnnotation]
	}
	t.note(report.StepEvent, "%s", step)
	ctx, cancel := t.deadline()
	defer cancel()
	if o.seen = t.apply(ctx, o, annotations); t.Failed() {
		return
	}
	t.object = o
	t.awaitARN(ctx)
	t.Settle()
}

// apply is a server-side apply. For five seconds after a CRD is established, the API server
// delays a plain create by two.
func (t *Trial) apply(ctx context.Context, o *object, annotations map[string]string) state {
	spec, err := t.resource.Spec(t.variable)
	if !t.ok(BadScenario, err) {
		return o.seen
	}
	declared := &unstructured.Unstructured{Object: cloud.Document{"spec": spec}}
	declared.SetGroupVersionKind(t.engine.Kinds[t.resource.Kind].Resource.GroupVersion().WithKind(t.resource.Kind))
	declared.SetName(t.name)
	declared.SetAnnotations(annotations)
	applied, err := o.client.Apply(ctx, t.name, declared, metav1.ApplyOptions{FieldManager: kube.Name, Force: true})
	if err != nil {
		way := Broken
		if apierrors.IsInvalid(err) {
			way = BadScenario
		}
		t.ok(way, fmt.Errorf("applying %s: %w", t.record.Resource, err))
		return o.seen
	}
	return state{applied}
}

func (t *Trial) awaitARN(ctx context.Context) {
	o := t.object
	_, err := o.watch.Await(ctx, o.key, func(current *unstructured.Unstructured, exists bool) bool {
		if exists {
			o.seen = state{current}
		}
		if len(o.seen.conditions()) > 0 && t.engine.OnStatus != nil {
			t.engine.OnStatus()
		}
		_, terminal := o.seen.is(terminalCondition)
		return terminal || o.arn() != "" && len(o.seen.conditions()) > 0
	})
	switch {
	case err != nil:
		t.Failf(NoReconcile, "the controller did not create %s within %s; last seen: %s", t.record.Resource, t.engine.Wait, o.seen)
	case o.arn() == "":
		t.Failf(NotSynced, "the controller cannot create %s: %s", t.record.Resource, o.seen)
	}
}

// Reapply applies the declared spec again, as a GitOps tool would.
func (t *Trial) Reapply() {
	t.change("apply the declared spec again", func(ctx context.Context) (state, error) { return t.apply(ctx, t.object, nil), nil })
}

// Annotate sets an annotation, or removes it if value is empty.
func (t *Trial) Annotate(key, value string) {
	step, annotations := "remove "+key, map[string]*string{key: nil}
	if value != "" {
		step, annotations[key] = fmt.Sprintf("set %s to %q", key, value), &value
	}
	t.change(step, func(ctx context.Context) (state, error) {
		return t.object.patch(ctx, patch{Metadata: metadataPatch{Annotations: annotations}})
	})
}

func (t *Trial) editSpec(spec cloud.Document) {
	t.change("edit the spec: "+scenario.ValueOf(spec).String(), func(ctx context.Context) (state, error) {
		return t.object.patch(ctx, patch{Spec: spec})
	})
}

func (t *Trial) change(step string, write func(context.Context) (state, error)) {
	t.Do(step, func(ctx context.Context) error {
		changed, err := write(ctx)
		if err == nil {
			t.lock.due = t.lock.due || t.triggers(changed)
			t.object.seen = changed
		}
		return err
	})
}

// Delete deletes the custom resource, and returns once the controller has let it go.
func (t *Trial) Delete() {
	t.note(report.StepEvent, "delete %s", t.record.Resource)
	if !t.Failed() {
		t.ok(NoReconcile, t.remove())
	}
}

func (t *Trial) remove() error {
	ctx, cancel := t.deadline()
	defer cancel()
	o := t.object
	err := o.client.Delete(ctx, t.name, metav1.DeleteOptions{})
	t.lock.release()
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return fmt.Errorf("deleting %s: %w", t.record.Resource, err)
	case t.Failed() && t.failure.way == NoReconcile:
		return nil // there is nobody to wait for
	}
	last, err := o.watch.Await(ctx, o.key, func(_ *unstructured.Unstructured, exists bool) bool { return !exists })
	if err != nil {
		return fmt.Errorf("%s was still there %s after its deletion; last seen: %s", t.record.Resource, t.engine.Wait, state{last})
	}
	return nil
}

// end gives the trial's share of the quotas back, if others need it. The verdict stands if it
// cannot: a drift that rightly survived, such as deletion protection, may be why. Teardown removes the rest.
func (t *Trial) end() {
	for _, f := range slices.Backward(t.cleanup) {
		f(context.WithoutCancel(t.ctx))
	}
	step := func(text string) {
		t.record.Events = append(t.record.Events, report.Event{Time: time.Now(), Type: report.StepEvent, Text: text})
	}
	if t.object != nil && t.ctx.Err() == nil {
		step(report.EndOfTrial)
		if !t.engine.roomy {
			if err := t.remove(); err != nil {
				step(err.Error())
			}
		}
	}
	t.finish()
	t.object, t.Field, t.unseen, t.cleanup = nil, nil, nil, nil // only the record is kept
}
