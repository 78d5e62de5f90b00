package learn

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// addSmallestManifests gives each kind that has no manifest one whose spec is yet to be made up.
func (in *Input) addSmallestManifests() {
	for _, kind := range slices.Sorted(maps.Keys(in.Kinds)) {
		if !in.hasManifest(kind) {
			in.manifests = append(in.manifests, &manifest{position: "the smallest " + kind + " that its CRD allows", kind: kind, name: "smallest", isMadeUp: true})
		}
	}
}

// smallestSpec has the likeliest value for each field that is needed, and a name if the kind has one.
func (l *learner) smallestSpec(kind string) document.Object {
	spec, described := document.Object{}, l.Kinds[kind]
	for _, field := range described.Fields() {
		s := l.specField(kind, field)
		sibling, _ := l.sibling(kind, field)
		isName := s.schema.JSONType() == model.JSONString && sibling == "" && (field == "name" || described.IsID(field) && model.EndsInWord(field, "name", "identifier", "prefix"))
		switch {
		case isName:
			spec[field] = s.uniqueText()
		case described.Needs(field, l.Service) && described.Target(field) == "":
			spec = document.With(spec, field, l.firstValue(s))
		}
	}
	return spec
}

// uniqueText returns a form with ${name} in it that fits the member.
func (s specMember) uniqueText() string {
	for _, form := range append(s.suggestedForms(""), "WORD") {
		if s.shape.Fits(strings.ReplaceAll(form, "WORD", "ad-00000000-1")) {
			return strings.ReplaceAll(form, "WORD", nameVariable)
		}
	}
	return nameVariable
}

func exampleName(kind string) string { return path.Join(ack.Kebab(kind), "example") }

// example returns a scenario that only creates a resource of a kind, and names itself as the one to stand for that.
func (l *learner) example(kind string) Field {
	prop := &proposal{resource: l.bases(kind)[0].resource, name: exampleName(kind)}
	naming := encode(ordered{{"kinds", document.Object{kind: document.Object{string(ack.Example): prop.name}}}})
	example := Field{Kind: kind, Scenario: prop.name, File: append(l.standaloneFile(prop), naming...)}
	l.opts.OnField(example)
	return example
}
