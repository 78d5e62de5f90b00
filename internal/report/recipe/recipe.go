// Package recipe turns what the tester did into commands that a person can run in any cluster and account, and writes findings.md.
package recipe

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Controller is how the commands reach the controller.
type Controller struct {
	Namespace, Deployment string
	// WatchesAnnotations means that any new annotation makes it reconcile. Otherwise only a restart does.
	WatchesAnnotations bool
}

// reconcileFunction changes nothing that the controller acts on. ACK stamps the conditions anew in each reconcile, to the second.
const reconcileFunction = `# reconcile has the controller look at a resource again, and waits up to 30 s for a new status.
reconcile() {
  conditions=$(kubectl get "$1" -o 'jsonpath={.status.conditions}')
  sleep 1
  %s
  for _ in $(seq 30); do
    [ "$(kubectl get "$1" -o 'jsonpath={.status.conditions}')" != "$conditions" ] && return
    sleep 1
  done
  echo "$1 got no new status"
}
`

// Of returns nil for a scene in which nothing was made.
func Of(scene report.Scene, controller Controller) *report.Recipe {
	if len(scene.Steps) == 0 {
		return nil
	}
	variables := variablesOf(scene)
	steps := essential(scene.Steps, variables)
	recipe, script := &report.Recipe{NeedsTester: NeedsTester(scene)}, script{variables: variables}
	var made []string
	for i, step := range steps {
		script.add(step, i > 0 && steps[i-1].Verb == report.Apply)
		if step.Verb == report.Apply && !slices.Contains(made, step.Object) {
			made = append(made, step.Object)
		}
	}
	for _, object := range slices.Backward(made) {
		recipe.CleanUp += "kubectl delete --ignore-not-found --timeout=5m " + shellescape.Quote(object) + "\n"
	}
	if subject := subjectOf(scene.Steps); subject != "" {
		_, name, _ := strings.Cut(subject, "/")
		fmt.Fprintf(&script.text, "kubectl get --ignore-not-found %s -o yaml\n", shellescape.Quote(subject))
		fmt.Fprintf(&script.text, "kubectl logs %s | grep -F %s | grep -v '\"level\":\"debug\"' | tail -n 5\n", controller.reference(), shellescape.Quote(`"`+name+`"`))
	}
	if strings.Contains(script.text.String(), redact.Mark) {
		recipe.Commands = "# Put a value of your own in the place of each " + redact.Mark + ".\n"
	}
	recipe.Commands += variables.preamble()
	if script.reconciles {
		recipe.Commands += fmt.Sprintf(reconcileFunction, controller.trigger())
	}
	recipe.Commands = strings.TrimPrefix(recipe.Commands+"\n"+script.text.String(), "\n")
	return recipe
}

// NeedsTester reports whether no commands can bring the whole scene about.
func NeedsTester(scene report.Scene) bool {
	return slices.ContainsFunc(scene.Steps, func(step report.Step) bool { return step.Verb == report.Stage })
}

// subjectOf returns the resource that failed, whose steps follow those of its fixtures.
func subjectOf(steps []report.Step) (object string) {
	for _, step := range steps {
		if step.Verb == report.Apply && step.Input["kind"] != "Secret" {
			object = step.Object
		}
	}
	return object
}

func (c Controller) reference() string {
	return shellescape.QuoteCommand([]string{"--namespace=" + c.Namespace, "deployment/" + c.Deployment})
}

func (c Controller) trigger() string {
	if c.WatchesAnnotations {
		return `kubectl annotate --overwrite "$1" looked-at="$(date +%s)"`
	}
	return "kubectl rollout restart " + c.reference() + " && kubectl rollout status " + c.reference()
}

// essential keeps the last of several reconciles in a row, the reads whose replies a later command needs, and one of each read at the end.
func essential(all []report.Step, variables *variables) (kept []producer) {
	end := len(all)
	for end > 0 && (all[end-1].Verb == report.ReadAWS || all[end-1].Verb == report.Reconcile) {
		end--
	}
	var reads []producer
	for i, step := range all {
		own := producer{step, variables.setBy(i)}
		isSame := func(other producer) bool {
			return other.Object == step.Object && document.Text(other.Input) == document.Text(step.Input)
		}
		switch last := len(kept) - 1; {
		case step.Verb == report.ReadAWS && len(own.sets) == 0:
			if i >= end && !slices.ContainsFunc(reads, isSame) {
				reads = append(reads, own)
			}
		case step.Verb == report.Reconcile && last >= 0 && kept[last].Verb == report.Reconcile && kept[last].Object == step.Object:
			own.sets = append(kept[last].sets, own.sets...)
			kept[last] = own
		default:
			kept = append(kept, own)
		}
	}
	return append(kept, reads...)
}

// producer is a step with the variables that take their values from its output.
type producer struct {
	report.Step
	sets []*variable
}

type script struct {
	variables  *variables
	text       strings.Builder
	reconciles bool
}

func (s *script) add(step producer, followsApply bool) {
	object := shellescape.Quote(step.Object)
	switch step.Verb {
	case report.Apply:
		manifest, _ := yaml.Marshal(step.Input) // It was decoded from JSON.
		s.line("kubectl apply -f - <<EOF\n%sEOF", s.variables.inHereDocument(string(manifest)))
	case report.Patch:
		s.line("kubectl patch %s --type=merge --patch %s", object, s.variables.inWord(document.Text(step.Input)))
	case report.PatchStatus:
		s.line("kubectl patch %s --subresource=status --type=merge --patch %s", object, s.variables.inWord(document.Text(step.Input)))
	case report.Delete:
		s.line("kubectl delete %s --timeout=2m", object)
	case report.Reconcile:
		if !followsApply || !step.Synced {
			s.reconciles = true
			s.line("reconcile %s", object)
		}
		// A real creation can take long. After that, a resource that is not Synced may be the fault itself.
		timeout := "2m"
		if followsApply {
			timeout = "15m"
		}
		if step.Synced {
			s.line("kubectl wait %s --for=condition=ACK.ResourceSynced --timeout=%s", object, timeout)
		}
		for _, v := range step.sets {
			s.line("%s=$(kubectl get %s -o %s)", v.name, object, shellescape.Quote("jsonpath={.status"+v.path+"}"))
		}
	case report.ReadAWS, report.WriteAWS:
		s.call(step)
	case report.Stage:
		s.line("# Only the tester can do this: %s.", document.OneLine(step.Object))
	}
}

// call takes all the values that later commands need from one reply, since a write must not be repeated.
func (s *script) call(step producer) {
	command := "aws " + step.Object + " --cli-input-json " + s.variables.inWord(document.Text(document.Merge(document.Object{}, step.Input)))
	if len(step.sets) == 0 {
		s.line("%s", command)
		return
	}
	var names, paths []string
	for _, v := range step.sets {
		names, paths = append(names, v.name), append(paths, v.path[1:])
	}
	s.line("read -r %s <<EOF\n$(%s --output text --query %s)\nEOF", strings.Join(names, " "), command, shellescape.Quote("["+strings.Join(paths, ", ")+"]"))
}

func (s *script) line(format string, args ...any) { fmt.Fprintf(&s.text, format+"\n", args...) }
