package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// maxSettings bounds the settings of a list that are varied, and leadingVariations the groups that go before other manifests' values.
const (
	maxSettings       = 3
	leadingVariations = 2
)

// candidates lists values from the hints, then variations of what the manifests have, and then made-up ones.
func (p *probe) candidates() []valueGroup {
	start := p.states[0]
	columns := start.singleValues()
	s := p.field
	s.sample = sampleOf(s, columns)

	groups := singly(p.hints.values[s.kind+"."+s.name])
	if start.value == nil {
		groups = append(groups, xslices.First(p.settingValues(columns), maxSettings)...)
	}
	// The other manifests' values are known to be good, but two of them may differ in many ways at once.
	varied := p.values(s, start.value)
	leading := xslices.First(varied, leadingVariations)
	return slices.Concat(groups, leading, singly(p.declaredValues()), varied[len(leading):])
}

// declaredValues lists the values that the field has in the manifests that became Synced.
func (p *probe) declaredValues() []any {
	var values []any
	for _, s := range p.samplesOf(p.field.kind) {
		value := s.spec[p.field.name]
		if value != nil && (s.err == nil || s.keepsWriting()) {
			values = append(values, value)
		}
	}
	return values
}

// singleValues lists the columns of a state's reads that have one value, in order.
func (s *state) singleValues() []*column {
	var columns []*column
	for _, r := range s.reads {
		for _, query := range slices.Sorted(maps.Keys(r.columns)) {
			if len(r.columns[query].values) == 1 {
				columns = append(columns, r.columns[query])
			}
		}
	}
	return columns
}

// sampleOf returns what AWS shows for a top-level field, or nil. The members of an object are in lower case.
func sampleOf(s specMember, columns []*column) any {
	var sample any
	for _, c := range columns {
		name := strings.ToLower(c.name)
		switch {
		case c.inJSON:
		case s.schema.JSONType() != model.JSONObject && strings.EqualFold(name, s.name):
			sample = c.values[0]
		case s.schema.JSONType() == model.JSONObject && strings.HasSuffix(strings.ToLower(c.query), strings.ToLower(s.name)+"."+name):
			members, _ := sample.(document.Object)
			sample = document.With(members, name, c.values[0])
		}
	}
	return sample
}

// settingValues varies the numbers in a list of settings whose keys AWS lists by itself, as it does a resource's attributes.
func (p *probe) settingValues(columns []*column) []valueGroup {
	item := p.field.element()
	keyMember, valueMember := item.pair()
	if keyMember == "" {
		return nil
	}
	var groups []valueGroup
	for _, c := range columns {
		isSetting := c.key != "" && strings.HasPrefix(strings.ToLower(c.query), strings.ToLower(p.field.name))
		if !isSetting || !isDigits(document.Text(c.values[0])) {
			continue
		}
		numbers := xslices.First(p.values(item.member(valueMember), c.values[0]), 1)
		asList := func(number any) any { return []any{document.Object{keyMember: c.key, valueMember: number}} }
		groups = append(groups, wrap(numbers, asList)...)
	}
	return groups
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// maxBases bounds the specs on which one field is tried. It may suit only some, as a protocol's settings do.
const maxBases = 3

// bases returns the samples of a kind that came to rest, the shortest first.
func (l *learner) bases(kind string) []*sample {
	return slices.DeleteFunc(l.samplesOf(kind), func(s *sample) bool { return s.err != nil })
}

// basesFor returns the specs on which to try a field, the likeliest first.
func (l *learner) basesFor(kind, field string) []document.Object {
	having, lacking := xslices.Partition(l.bases(kind), func(s *sample) bool { return s.spec[field] != nil })
	var specs []document.Object
	for _, s := range having {
		specs = append(specs, s.spec)
	}
	if len(having) == 0 {
		specs = l.rewrittenOverBase(kind, field)
	}

	// A field is likely to suit a resource for which AWS shows it.
	showing, others := xslices.Partition(lacking, func(s *sample) bool { return s.shown[strings.ToLower(field)] })
	tried := map[string]bool{}
	for _, s := range slices.Concat(showing, others) {
		variant := l.variantOf(s.resource)
		if !tried[variant] {
			specs = append(specs, l.withoutReference(s.resource, field))
		}
		tried[variant] = true
	}
	return xslices.First(specs, maxBases)
}

// rewrittenOverBase takes the first sample that has a field and that the controller keeps writing, if any, and lays it over the kind's first base.
// It may have been rewritten only for the lack of something that the base has, and it has what the field needs beside it.
func (l *learner) rewrittenOverBase(kind, field string) []document.Object {
	for _, s := range l.samplesOf(kind) {
		if s.keepsWriting() && s.spec[field] != nil {
			spec := maps.Clone(l.bases(kind)[0].spec)
			maps.Copy(spec, s.spec)
			return []document.Object{spec}
		}
	}
	return nil
}

// variantOf gives the choices in a spec, such as a protocol or a type. A field that fails on one resource would
// fail in the same way on another of the same variant, so that is not worth a try.
func (l *learner) variantOf(r resource) string {
	choices := document.Object{}
	for field, value := range r.spec {
		if document.IsFlag(document.Text(value)) || len(l.specField(r.kind, field).enum()) > 0 {
			choices[field] = value
		}
	}
	return document.JSON(choices)
}

// withoutReference puts a value for a field in the place of a reference that fills it in, since a controller takes only one of the two.
func (l *learner) withoutReference(r resource, field string) document.Object {
	for _, other := range slices.Sorted(maps.Keys(r.spec)) {
		if l.Kinds[r.kind].Target(other) == field {
			spec := document.With(r.spec, other, nil)
			return document.With(spec, field, l.firstValue(l.specField(r.kind, field)))
		}
	}
	return r.spec
}
