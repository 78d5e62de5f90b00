package drift

import (
	"context"
	"errors"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// This file has what it takes to experiment on a resource for which there is no scenario yet.

// HasEdited reports whether a check got as far as its scenario's edit.
func (t *Trial) HasEdited() bool { return t.field != nil && t.field.edited }

// Render gives a model's spec with this resource's variables, once the fixtures that it names exist.
func (r *Resource) Render(ctx context.Context, model *scenario.Fixture) (cloud.Document, error) {
	if err := r.awaitFixtures(ctx, model.Fixtures); err != nil {
		return nil, err
	}
	spec, err := model.Resource.Spec(r.variable)
	if err != nil {
		return nil, badScenario(err)
	}
	return spec, nil
}

// Variables gives every variable that has a value now, by the name that a scenario would write.
func (r *Resource) Variables() map[string]string {
	all := maps.Clone(r.engine.network)
	for name := range firstNumbers {
		all[name], _ = r.Var(name)
	}
	add := func(owner string, of *Resource) {
		if !of.wasApplied() {
			return
		}
		all[owner+".arn"] = of.seen.arn()
		for field := range of.seen.part("status") {
			all[owner+".status."+field], _, _ = unstructured.NestedString(of.seen.Object, "status", field)
		}
	}
	all[scenario.Name] = r.name
	add("self", r)
	for definition, fixture := range r.fixtures {
		all[definition.Name+".name"] = fixture.name
		add(definition.Name, fixture)
	}
	maps.DeleteFunc(all, func(_, value string) bool { return value == "" })
	return all
}

// Declared returns the spec of the manifest that was applied, or nil.
func (r *Resource) Declared() cloud.Document {
	if r.manifest == nil {
		return nil
	}
	return state{r.manifest}.part("spec")
}

// LastRound returns the controller's calls in the last reconcile.
func (r *Resource) LastRound() []*gateway.Call { return byController(r.lastRound) }

// Offer edits the spec, and lets the controller act on that. It returns the controller's calls, and any refusal: Refused
// if it is AWS's, Terminal if the controller's, BadScenario if the API server's, and NotEmulated if the stand-in's.
func (r *Resource) Offer(ctx context.Context, spec cloud.Document) (calls []*gateway.Call, refusal *Failure, err error) {
	before := r.LastSequence()
	err = r.editUntilRefused(ctx, spec)
	calls = byController(r.subject.Calls(before))
	failure, classified := errors.AsType[*Failure](err)
	refused := refusalFailure(r.kind, calls)
	switch {
	case classified && (failure.Kind == BadScenario || failure.Kind == NotEmulated):
		return calls, failure, nil
	case err != nil:
		return calls, nil, err
	case refused != nil:
		return calls, refused, nil
	case r.seen.stalled() || r.seen.recoverable():
		return calls, failf(Terminal, "the controller says %s", r.seen), nil
	}
	return calls, nil, nil
}

// editUntilRefused edits the spec, and settles unless the first reconcile shows that the edit is refused.
func (r *Resource) editUntilRefused(ctx context.Context, spec cloud.Document) error {
	before := r.LastSequence()
	neverSettles := r.seen.synced() && !r.isSettled()
	if err := r.Edit(ctx, spec); err != nil {
		return err
	}
	if err := r.Reconcile(ctx); err != nil {
		return err
	}
	switch {
	case r.isSettled() || r.seen.stalled() || lastRefusal(r.kind, r.subject.Calls(before)) != nil:
		return nil
	case neverSettles:
		// A controller that did not settle before the edit will not now, so one more reconcile is enough to read the result.
		return r.Reconcile(ctx)
	default:
		return r.Settle(ctx)
	}
}

// Prove fails if a scenario would, whatever the controller did about drift: if its unrelated edit does not
// show, or its drift is refused, or its query cannot tell the values apart.
func (t *Trial) Prove(ctx context.Context, s *scenario.Scenario) error {
	f, err := t.Field(ctx, s)
	if err != nil {
		return err
	}
	if err := f.Create(ctx); err != nil {
		return err
	}
	if s.UnrelatedEdit == nil {
		return f.Drift(ctx)
	}
	return f.run(ctx, (*Field).editUnrelated, (*Field).expectUnrelatedEditPushed, (*Field).Drift)
}
