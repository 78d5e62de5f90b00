package gospecs

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ackdrift/ackdrift/harness"
)

// Example is a scenario whose resource can stand for its kind.
type Example struct {
	Scenario string
	// These say what it has: a field to drift, an edit, and references to other custom resources.
	Field, Edit, References bool
	// StandsAlone means that it names no other object of its namespace.
	StandsAlone bool
}

// kindCheck is a spec that is written once, for any kind. Its id is feature/NAME-KIND.
type kindCheck struct {
	name   string
	labels []string
	gates  map[string]bool
	// fits, if set, says which examples have what the check needs.
	fits   func(Example) bool
	script Script
	cases  Cases
	// control names the check in which the thing that this one rules out does happen.
	control string
}

func hasField(e Example) bool      { return e.Field }
func hasEdit(e Example) bool       { return e.Edit }
func hasReferences(e Example) bool { return e.References }
func standsAlone(e Example) bool   { return e.StandsAlone }

// ForKind returns the specs about the life of one kind. Each takes the first of the examples that fits it, and is left out if none does.
func ForKind(kind string, examples []Example) []Spec {
	id := func(name string) string { return "feature/" + name + "-" + hyphenated(kind) }
	var specs []Spec
	for _, c := range slices.Concat(lifecycleChecks(), adoptionChecks(), faultChecks()) {
		i := slices.IndexFunc(examples, func(e Example) bool { return c.fits == nil || c.fits(e) })
		if i < 0 {
			continue
		}
		spec := Spec{ID: id(c.name), Labels: c.labels, Scenario: examples[i].Scenario, Gates: c.gates, Script: c.script, Cases: c.cases}
		if c.control != "" {
			spec.ControlID = id(c.control)
		}
		specs = append(specs, spec)
	}
	return specs
}

var (
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
)

// hyphenated makes open-id-connect-provider of OpenIDConnectProvider.
func hyphenated(kind string) string {
	return strings.ToLower(acronymEnd.ReplaceAllString(wordStart.ReplaceAllString(kind, "$1-$2"), "$1-$2"))
}

// onLife makes a script of one that is about the resource as a whole.
func onLife(script func(context.Context, *harness.Life)) Script {
	return func(ctx context.Context, _ *harness.Env, f *harness.Field) { script(ctx, must(f.Life(ctx))) }
}

// annotated returns the scenario's manifest with more annotations.
func annotated(l *harness.Life, annotations map[string]string) *unstructured.Unstructured {
	manifest := must(l.Manifest())
	manifest.SetAnnotations(labels.Merge(manifest.GetAnnotations(), annotations))
	return manifest
}

// holds reports whether a condition of the resource is True.
func holds(r *harness.Resource, conditionType string) bool {
	return condition(r, conditionType)["status"] == "True"
}

func condition(r *harness.Resource, conditionType string) harness.Document {
	conditions, _, _ := unstructured.NestedSlice(r.Object().Object, "status", "conditions")
	for _, item := range conditions {
		if fields, _ := item.(harness.Document); fields["type"] == conditionType {
			return fields
		}
	}
	return nil
}

func isSynced(r *harness.Resource) bool { return holds(r, "ACK.ResourceSynced") }

// complaint returns what the conditions tell the user about a resource that is not Synced, or "".
func complaint(r *harness.Resource) string {
	if isSynced(r) {
		return ""
	}
	for _, conditionType := range []string{"ACK.Terminal", "ACK.Recoverable"} {
		if message, _ := condition(r, conditionType)["message"].(string); holds(r, conditionType) && message != "" {
			return message
		}
	}
	unresolved, _ := condition(r, "ACK.ReferencesResolved")["reason"].(string)
	unsynced, _ := condition(r, "ACK.ResourceSynced")["reason"].(string)
	return cmp.Or(unresolved, unsynced)
}

// settleSynced lets the controller come to rest, and fails unless it is content.
func settleSynced(ctx context.Context, r *harness.Resource, when string) {
	must(r.Settle(ctx))
	if !isSynced(r) {
		check(r.Failf("not-synced", "%s, it does not become Synced: %s", when, strings.Join(strings.Fields(complaint(r)), " ")))
	}
}

// expectOne fails unless AWS has exactly one such resource. If it has none, the spec fails as none says.
func expectOne(ctx context.Context, l *harness.Life, none, when string) {
	switch count := must(l.Count(ctx)); {
	case count == 0:
		check(l.Failf(none, "%s, the resource is not in AWS", when))
	case count > 1:
		check(l.Failf("duplicated", "%s, AWS has %d of the resource", when, count))
	}
}

// deleteAndExpectNone deletes the custom resource, and fails if anything stays in AWS.
func deleteAndExpectNone(ctx context.Context, l *harness.Life, fails string) {
	check(l.Delete(ctx))
	expectNoneLeft(ctx, l, fails)
}

func expectNoneLeft(ctx context.Context, l *harness.Life, fails string) {
	if must(l.Count(ctx)) > 0 {
		check(l.Failf(fails, "the custom resource is gone, and its AWS resource is still there"))
	}
}

// expectNotCreated lets a reconcile find the resource missing, and fails if that writes anything.
func expectNotCreated(ctx context.Context, l *harness.Life, what string) {
	l.SkipJudge()
	if writes := must(l.Reconcile(ctx)).Writes(); len(writes) > 0 {
		check(l.Failf("wrote", "%s is not in AWS, and the controller called %s", what, strings.Join(writes, ", ")))
	}
}
