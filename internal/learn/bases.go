package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
)

// maxBases bounds the specs on which one field is tried. It may suit only some, as a protocol's settings do.
const maxBases = 3

// bases returns the samples of a kind that came to rest, the shortest first.
func (l *learner) bases(kind string) []*sample {
	return slices.DeleteFunc(l.samplesOf(kind), func(s *sample) bool { return s.err != nil })
}

// basesFor returns the specs on which to try a field, the likeliest first.
func (l *learner) basesFor(kind, field string) []object {
	having, lacking := partition(l.bases(kind), func(s *sample) bool { return s.spec[field] != nil })
	var specs []object
	for _, s := range having {
		specs = append(specs, s.spec)
	}
	if len(having) == 0 {
		specs = l.rewrittenOverBase(kind, field)
	}

	// A field is likely to suit a resource for which AWS shows it.
	showing, others := partition(lacking, func(s *sample) bool { return s.shown[strings.ToLower(field)] })
	tried := map[string]bool{}
	for _, s := range slices.Concat(showing, others) {
		variant := l.variantOf(s.resource)
		if !tried[variant] {
			specs = append(specs, l.withoutReference(s.resource, field))
		}
		tried[variant] = true
	}
	return firstOf(specs, maxBases)
}

// rewrittenOverBase takes the first sample that has a field and that the controller keeps writing, if any, and lays it over the kind's first base.
// It may have been rewritten only for the lack of something that the base has, and it has what the field needs beside it.
func (l *learner) rewrittenOverBase(kind, field string) []object {
	for _, s := range l.samplesOf(kind) {
		if s.keepsWriting() && s.spec[field] != nil {
			spec := maps.Clone(l.bases(kind)[0].spec)
			maps.Copy(spec, s.spec)
			return []object{spec}
		}
	}
	return nil
}

// variantOf gives the choices in a spec, such as a protocol or a type. A field that fails on one resource would
// fail in the same way on another of the same variant, so that is not worth a try.
func (l *learner) variantOf(r resource) string {
	choices := object{}
	for field, value := range r.spec {
		if isFlag(document.Text(value)) || len(l.specField(r.kind, field).enum()) > 0 {
			choices[field] = value
		}
	}
	return jsonOf(choices)
}

// withoutReference puts a value for a field in the place of a reference that fills it in, since a controller takes only one of the two.
func (l *learner) withoutReference(r resource, field string) object {
	for _, other := range sortedKeys(r.spec) {
		if l.Kinds[r.kind].Target(other) == field {
			spec := with(r.spec, other, nil)
			return with(spec, field, l.firstValue(l.specField(r.kind, field)))
		}
	}
	return r.spec
}
