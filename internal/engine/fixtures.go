package engine

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// fixture is created when it is first needed, and deleted when its last user has ended.
type fixture struct {
	users  int
	create sync.Once
	// These are set once it has been created, or has failed to be.
	trial    *Trial
	resource *Resource
	failure  *verdict.Failure
}

// withParents adds fixtures and all that they need to a list, each after its parents.
func withParents(all, fixtures []*scenario.Fixture) []*scenario.Fixture {
	for _, f := range fixtures {
		if !slices.Contains(all, f) {
			all = append(withParents(all, f.Fixtures), f)
		}
	}
	return all
}

// Keep stops fixtures from being deleted until release is called. It creates nothing.
func (e *Engine) Keep(fixtures ...*scenario.Fixture) (release func(context.Context)) {
	all := withParents(nil, fixtures)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, f := range all {
		if e.fixtures[f] == nil {
			e.fixtures[f] = &fixture{}
		}
		e.fixtures[f].users++
	}
	return func(ctx context.Context) {
		// AWS deletes nothing that is in use, so children go first.
		for _, f := range slices.Backward(all) {
			e.release(ctx, f)
		}
	}
}

func (e *Engine) release(ctx context.Context, definition *scenario.Fixture) {
	e.mu.Lock()
	f := e.fixtures[definition]
	f.users--
	unused := f.users == 0
	if unused {
		delete(e.fixtures, definition)
	}
	e.mu.Unlock()
	if !unused || f.trial == nil {
		return
	}
	if r := f.resource; f.failure == nil && r.subject != nil {
		writes := slices.Concat(r.LastRound, r.subject.Calls(r.roundsUpTo)).Writes()
		e.mu.Lock()
		e.strays = append(e.strays, writes...)
		e.mu.Unlock()
	}
	f.trial.Close(ctx)
}

// AwaitFixtures creates those of the resource's fixtures that do not exist yet, side by side, and keeps them until the trial closes.
func (r *Resource) AwaitFixtures(ctx context.Context, definitions []*scenario.Fixture) error {
	r.Trial.deferLast(r.Trial.Engine.Keep(definitions...))
	return r.useFixtures(ctx, definitions)
}

// useFixtures is AwaitFixtures for fixtures that something keeps already.
func (r *Resource) useFixtures(ctx context.Context, definitions []*scenario.Fixture) error {
	definitions = slices.DeleteFunc(slices.Clone(definitions), func(definition *scenario.Fixture) bool { return r.fixtures[definition] != nil })
	fixtures := make([]*fixture, len(definitions))
	var creating sync.WaitGroup
	for i, definition := range definitions {
		fixtures[i] = r.fixtureFor(definition)
		creating.Go(func() { fixtures[i].createOnce(ctx, r.Trial.Engine, definition) })
	}
	creating.Wait()
	if r.fixtures == nil {
		r.fixtures = map[*scenario.Fixture]*Resource{}
	}
	for i, f := range fixtures {
		if f.failure != nil {
			r.Trial.Cite(f.trial.ID())
			return f.failure.InFixture(definitions[i].Name)
		}
		r.fixtures[definitions[i]] = f.resource
	}
	return nil
}

// fixtureFor returns the one that all share, or else a new one that goes after the resource.
func (r *Resource) fixtureFor(definition *scenario.Fixture) *fixture {
	if definition.IsOwn {
		own := &fixture{}
		r.Trial.deferLast(func(ctx context.Context) { own.trial.Close(ctx) })
		return own
	}
	e := r.Trial.Engine
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.fixtures[definition]
}

func (f *fixture) createOnce(ctx context.Context, e *Engine, definition *scenario.Fixture) {
	f.create.Do(func() {
		f.trial = e.NewTrial("")
		f.resource = f.trial.newResource(definition.Resource.Kind)
		f.trial.record.ID = "fixture " + definition.Name + " (" + f.resource.Name + ")"
		err := f.resource.createFixture(ctx, definition)
		f.failure = f.trial.Conclude(ctx, err)
	})
}

func (r *Resource) createFixture(ctx context.Context, definition *scenario.Fixture) error {
	if err := r.useFixtures(ctx, definition.Fixtures); err != nil {
		return err
	}
	manifest, err := r.Render(definition.Resource)
	if err != nil {
		return err
	}
	if definition.Resource.IsSecret() {
		defer r.didApplySecret(r)
		return r.createSecret(ctx, definition.Resource.API, manifest)
	}
	if err := r.Create(ctx, manifest); err != nil {
		return err
	}
	// Nothing changes a fixture, so its reconciles need no barrier.
	r.subject.Release()
	return nil
}

// WithholdFixtures gives the resource copies of its own of some shared fixtures, which do not exist until create is called.
func (r *Resource) WithholdFixtures(definitions []*scenario.Fixture) (create func(context.Context) error) {
	copies := r.Trial.Engine.NewTrial(r.Trial.ID() + ", references")
	r.Trial.Cite(copies.ID())
	r.Staged("what the resource refers to is created only after it")
	r.Trial.deferLast(copies.Close) // They must outlive the resource.
	for _, definition := range definitions {
		r.fixtures[definition] = copies.newResource(definition.Resource.Kind)
	}
	return func(ctx context.Context) error {
		for _, definition := range definitions {
			if err := r.fixtures[definition].createFixture(ctx, definition); err != nil {
				return err
			}
		}
		return nil
	}
}

// Aliases returns, by the texts with which a spec names the resource's fixtures, those that a controller sends for them.
func (r *Resource) Aliases() map[string][]string {
	aliases := map[string][]string{}
	add := func(name string, value any) {
		aliases[name] = append(aliases[name], document.Texts(document.Expand(value))...)
	}
	for _, fixture := range r.fixtures {
		for key, text := range fixture.secretData {
			add(fixture.Name, text)
			add(key, text)
		}
		if fixture.WasApplied() {
			add(fixture.Name, fixture.Seen.ARN())
			for _, id := range slices.Concat(fixture.Kind.IDsInReply(fixture.Seen.Spec()), fixture.Kind.IDsInReply(fixture.Seen.Status())) {
				add(fixture.Name, id)
			}
		}
	}
	return aliases
}

// createSecret makes a fixture that no controller reconciles, and keeps its values out of the artifacts.
func (r *Resource) createSecret(ctx context.Context, api schema.GroupVersionResource, manifest *unstructured.Unstructured) error {
	ctx, cancel := r.Trial.Engine.Deadline(ctx)
	defer cancel()
	r.Trial.record.Resource = cmp.Or(r.Trial.record.Resource, r.String())
	r.Trial.Note(report.StepEvent, "create %s", r)
	r.client = r.Trial.Engine.Cluster.Dynamic.Resource(api).Namespace(r.Namespace)
	manifest.SetName(r.Name)
	stored, err := r.apply(ctx, manifest)
	if err != nil {
		return err
	}
	r.Trial.deferLast(func(ctx context.Context) {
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

// ApplySecret gives a Secret some texts, and returns its name. With no name it makes a new one, which goes after the trial's resources.
func (r *Resource) ApplySecret(ctx context.Context, name string, texts document.Object) (string, error) {
	secret := r.Trial.newResource("Secret")
	secret.Name = cmp.Or(name, secret.Name)
	manifest := &unstructured.Unstructured{Object: document.Object{"apiVersion": "v1", "kind": "Secret", "stringData": texts}}
	defer r.didApplySecret(secret)
	return secret.Name, secret.createSecret(ctx, corev1.SchemeGroupVersion.WithResource("secrets"), manifest)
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
