package drift

import (
	"context"
	"maps"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Reapply applies the first manifest again, as a GitOps tool would.
func (r *Resource) Reapply(ctx context.Context) error {
	r.trial.note(report.StepEvent, "apply the declared spec again")
	return r.change(ctx, func(ctx context.Context) (state, error) { return r.apply(ctx, r.manifest) })
}

// Annotate sets an annotation, or removes it if value is empty.
func (r *Resource) Annotate(ctx context.Context, key, value string) error {
	if value == "" {
		r.trial.note(report.StepEvent, "remove %s", key)
	} else {
		r.trial.note(report.StepEvent, "set %s to %q", key, value)
	}
	return r.change(ctx, func(ctx context.Context) (state, error) { return r.patch(ctx, annotationPatch(key, value)) })
}

// Edit changes the spec by a JSON merge patch.
func (r *Resource) Edit(ctx context.Context, spec cloud.Document) error {
	r.trial.note(report.StepEvent, "edit the spec: %s", document.ValueOf(r.subject.HideSpec(spec)))
	return r.change(ctx, func(ctx context.Context) (state, error) { return r.patch(ctx, patch{Spec: spec}) })
}

// LoseStatus removes the whole status, and leaves the metadata and the spec, as a restore from a backup does.
func (r *Resource) LoseStatus(ctx context.Context) error {
	r.trial.note(report.StepEvent, "remove the status of %s", r)
	return r.change(ctx, r.removeStatus)
}

// change writes to the custom resource, and tells the barrier that a reconcile has yet to read that.
func (r *Resource) change(ctx context.Context, write func(context.Context) (state, error)) error {
	ctx, cancel := r.engine.deadline(ctx)
	defer cancel()
	written, err := write(ctx)
	if err != nil {
		return err
	}
	newSpec := written.GetGeneration() != r.seen.GetGeneration()
	newAnnotations := !maps.Equal(annotationsButTrigger(written), annotationsButTrigger(r.seen))
	if newSpec || newAnnotations && r.engine.annotationsTriggerReconciles() {
		r.due = true
	}
	r.seen = written
	r.changed = true
	r.subject.Update(written.part("spec"), nil)
	return nil
}

func annotationsButTrigger(s state) map[string]string {
	annotations := s.GetAnnotations()
	delete(annotations, triggerAnnotation)
	return annotations
}

// changeDuringReconcile makes a change while a reconcile is held, and lets that one end. So every later call
// comes from a reconcile that knows of the change, which is otherwise uncertain.
func (r *Resource) changeDuringReconcile(ctx context.Context, change func(context.Context) error) error {
	if err := r.awaitPending(ctx); err != nil {
		return err
	}
	waiting, cancel := r.engine.deadline(ctx)
	defer cancel()
	r.subject.SetReconciling(true)
	if err := r.holdNextReconcile(waiting); err != nil {
		return err
	}
	if r.held == nil {
		return change(ctx)
	}
	r.due = false
	if err := change(ctx); err != nil {
		return err
	}
	triggered := r.due
	if err := r.admitReconcile(ctx); err != nil {
		return err
	}
	r.recordReconcile()
	r.changed = false
	// A second trigger would bring a spare reconcile, which ExpectRetry would take for the controller's own.
	r.due = r.due || triggered
	return nil
}
