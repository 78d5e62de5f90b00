package gospecs

import (
	"context"
	"regexp"
	"slices"
	"strings"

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

// onLife makes a Script of a function that needs only the Life of the resource.
func onLife(script func(context.Context, *harness.Life)) Script {
	return func(ctx context.Context, _ *harness.Trial, f *harness.Field) { script(ctx, must(f.Life(ctx))) }
}
