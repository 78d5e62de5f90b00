package lab

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// maxBases bounds the specs on which one field is tried. It may suit only some, as a protocol's settings do.
const maxBases = 3

// Bases returns the samples of a kind that came to rest, the shortest first.
func (l *Lab) Bases(kind string) []*Sample {
	return slices.DeleteFunc(l.SamplesOf(kind), func(s *Sample) bool { return s.Err != nil })
}

// BasesFor returns the specs on which to try a field, the likeliest first.
func (l *Lab) BasesFor(kind, field string) []document.Object {
	having, lacking := xslices.Partition(l.Bases(kind), func(s *Sample) bool { return s.Spec[field] != nil })
	var specs []document.Object
	for _, s := range having {
		specs = append(specs, s.Spec)
	}
	if len(having) == 0 {
		specs = l.rewrittenOverBase(kind, field)
	}

	// A field is likely to suit a resource for which AWS shows it.
	showing, others := xslices.Partition(lacking, func(s *Sample) bool { return s.shown[strings.ToLower(field)] })
	tried := map[string]bool{}
	for _, s := range slices.Concat(showing, others) {
		variant := l.variantOf(s.Resource)
		if !tried[variant] {
			specs = append(specs, l.withoutReference(s.Resource, field))
		}
		tried[variant] = true
	}
	return xslices.First(specs, maxBases)
}

// rewrittenOverBase takes the first sample that has a field and that the controller keeps writing, if any, and lays it over the kind's first base.
// It may have been rewritten only for the lack of something that the base has, and it has what the field needs beside it.
func (l *Lab) rewrittenOverBase(kind, field string) []document.Object {
	for _, s := range l.SamplesOf(kind) {
		if s.KeepsWriting() && s.Spec[field] != nil {
			spec := maps.Clone(l.Bases(kind)[0].Spec)
			maps.Copy(spec, s.Spec)
			return []document.Object{spec}
		}
	}
	return nil
}

// variantOf gives the choices in a spec, such as a protocol or a type. A field that fails on one resource would
// fail in the same way on another of the same variant, so that is not worth a try.
func (l *Lab) variantOf(r proposal.Resource) string {
	choices := document.Object{}
	for field, value := range r.Spec {
		if document.IsFlag(document.Text(value)) || len(l.Source.Field(r.Kind, field).Enum()) > 0 {
			choices[field] = value
		}
	}
	return document.JSON(choices)
}

// withoutReference puts a value for a field in the place of a reference that fills it in, since a controller takes only one of the two.
func (l *Lab) withoutReference(r proposal.Resource, field string) document.Object {
	for _, other := range slices.Sorted(maps.Keys(r.Spec)) {
		if l.Kinds[r.Kind].Target(other) == field {
			spec := document.With(r.Spec, other, nil)
			return document.With(spec, field, l.Source.Field(r.Kind, field).First())
		}
	}
	return r.Spec
}

// DeclaredValues lists the values that a field has in the manifests that became Synced.
func (l *Lab) DeclaredValues(kind, field string) []any {
	var values []any
	for _, s := range l.SamplesOf(kind) {
		value := s.Spec[field]
		if value != nil && (s.Err == nil || s.KeepsWriting()) {
			values = append(values, value)
		}
	}
	return values
}
