package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
)

// did notes a step for the commands that repeat a failure. The clean-up is none.
func (r *Resource) did(step report.Step) {
	if r.removed {
		return
	}
	step.Time = time.Now()
	step.Object = cmp.Or(step.Object, strings.ToLower(r.Kind.Name)+"."+r.Kind.Resource.Group+"/"+r.Name)
	r.steps = append(r.steps, step)
}

// Staged notes something that the tester has brought about, and that no command could.
func (r *Resource) Staged(what string) { r.did(report.Step{Verb: report.Stage, Object: what}) }

func (r *Resource) didApply(manifest *unstructured.Unstructured) {
	public := maps.Clone(manifest.Object)
	metadata := document.Object{"name": r.Name}
	if annotations := manifest.GetAnnotations(); len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	if finalizers := manifest.GetFinalizers(); len(finalizers) > 0 {
		metadata["finalizers"] = finalizers
	}
	public["metadata"] = metadata
	if spec := (ack.Object{Unstructured: manifest}).Spec(); spec != nil {
		public["spec"] = r.subject.HideSpec(spec)
	}
	if r.Namespace != r.Trial.Engine.Namespace {
		r.Staged("the resource goes into a namespace that is annotated with " + ack.DeletionPolicyAnnotation + ": retain")
	}
	r.did(report.Step{Verb: report.Apply, Input: public})
}

// didApplySecret makes up the values, with other ones each time.
func (r *Resource) didApplySecret(secret *Resource) {
	values := document.Object{}
	for i, key := range slices.Sorted(maps.Keys(secret.secretData)) {
		values[key] = fmt.Sprintf("Made-up-%d-%d", len(r.steps), i)
	}
	manifest := document.Object{"apiVersion": "v1", "kind": "Secret", "metadata": document.Object{"name": secret.Name}, "stringData": values}
	r.did(report.Step{Verb: report.Apply, Object: "secret/" + secret.Name, Input: manifest})
}

// scene describes the resource as it is now.
func (r *Resource) scene() report.Scene {
	e, hideOwn := r.Trial.Engine, r.Trial.secretHider()
	hide := func(text string) string { return hideOwn(e.Gateway.HideText(text)) }
	scene := report.Scene{Kind: r.Kind.Name, Habit: r.habit, Gone: r.gone, Edit: r.LastEdit}
	scene.Edit.From, scene.Edit.To = hide(scene.Edit.From), hide(scene.Edit.To)
	r.Trial.Record(func(record *report.Trial) { scene.Declared, scene.Observed = record.Declared, record.Observed })
	scene.Declared, scene.Observed = hide(scene.Declared), hide(scene.Observed)
	if !r.WasApplied() {
		return scene
	}
	scene.Synced, scene.Problem, scene.Ignoring = r.Synced(), hide(r.Seen.Problem()), r.Seen.GetAnnotations()[ack.IgnoreAnnotation] != ""
	scene.Surroundings = e.surroundings()
	own := slices.Concat(r.steps, r.callSteps(r.Calls().Where(func(call *gateway.Call) bool { return call.Caller == gateway.Tester })))
	slices.SortStableFunc(own, func(a, b report.Step) int { return a.Time.Compare(b.Time) })
	for _, fixture := range r.withFixtures(nil) {
		if fixture != r {
			scene.Steps = append(scene.Steps, fixture.steps...)
		}
	}
	// The controller's own reads show what it has left in AWS: of the resource that it first made, and of the one that it has now.
	scene.Steps = slices.Concat(scene.Steps, own, r.callSteps(slices.Concat(r.firstReads, r.LastRound.Reads()).Accepted()))
	for i, step := range scene.Steps {
		scene.Steps[i].Input = e.portable(step.Input)
	}
	return scene
}

// withFixtures adds the resource to a list, after all that it needs.
func (r *Resource) withFixtures(all []*Resource) []*Resource {
	for _, fixture := range slices.SortedFunc(maps.Values(r.fixtures), func(a, b *Resource) int { return cmp.Compare(a.serial, b.serial) }) {
		if !slices.Contains(all, fixture) {
			all = fixture.withFixtures(all)
		}
	}
	return append(all, r)
}

func (r *Resource) callSteps(calls gateway.Calls) (steps []report.Step) {
	for _, call := range calls {
		step := report.Step{Time: call.Start, Verb: report.ReadAWS, Object: r.Trial.Engine.Service.Model().Command(call.Action), Input: call.Public().Parameters}
		if call.IsWrite() {
			step.Verb = report.WriteAWS
		}
		if call.Caller == gateway.Tester {
			step.Output = call.Public().Reply
		}
		steps = append(steps, step)
	}
	return steps
}

// portable returns an input without the run's secrets, and without its namespace, which a reference need not name.
func (e *Engine) portable(input document.Object) document.Object {
	// The reports are filtered again as they are written, and must then find nothing to change inside a quoted command.
	public, _ := document.Decode(e.Gateway.HideText(document.Text(input))).(document.Object)
	document.Walk(public, func(_ string, value any) bool {
		if object, _ := value.(document.Object); object["namespace"] == e.Namespace {
			delete(object, "namespace")
		}
		return true
	})
	return public
}

// surroundings has all that would be different in another account, by the names of a report.Scene.
func (e *Engine) surroundings() map[string]string {
	surroundings := map[string]string{recipe.Account: e.Backend.Account, recipe.Region: e.Backend.Region}
	for variable, value := range e.network {
		surroundings[document.LastKey(variable)] = value
	}
	return surroundings
}
