package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// maxSettings bounds the settings of a list that are varied, and leadingVariations the groups that go before other manifests' values.
const (
	maxSettings       = 3
	leadingVariations = 2
)

// candidates lists values from the hints, then variations of what the manifests have, and then made-up ones.
func (p *probe) candidates() []values.Group {
	start := p.states[0]
	columns := start.singleValues()
	s := p.field
	s.Sample = sampleOf(s, columns)

	groups := values.Singly(p.Hints.Values[s.Kind+"."+s.Name])
	if start.value == nil {
		groups = append(groups, xslices.First(p.settingValues(columns), maxSettings)...)
	}
	// The other manifests' values are known to be good, but two of them may differ in many ways at once.
	varied := s.Values(start.value)
	leading := xslices.First(varied, leadingVariations)
	return slices.Concat(groups, leading, values.Singly(p.DeclaredValues(s.Kind, s.Name)), varied[len(leading):])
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
func sampleOf(s values.Member, columns []*column) any {
	var sample any
	for _, c := range columns {
		name := strings.ToLower(c.name)
		switch {
		case c.inJSON:
		case s.Schema.JSONType() != model.JSONObject && strings.EqualFold(name, s.Name):
			sample = c.values[0]
		case s.Schema.JSONType() == model.JSONObject && strings.HasSuffix(strings.ToLower(c.query), strings.ToLower(s.Name)+"."+name):
			members, _ := sample.(document.Object)
			sample = document.With(members, name, c.values[0])
		}
	}
	return sample
}

// settingValues varies the numbers in a list of settings whose keys AWS lists by itself, as it does a resource's attributes.
func (p *probe) settingValues(columns []*column) []values.Group {
	item := p.field.Element()
	keyMember, valueMember := item.Pair()
	if keyMember == "" {
		return nil
	}
	var groups []values.Group
	for _, c := range columns {
		isSetting := c.key != "" && strings.HasPrefix(strings.ToLower(c.query), strings.ToLower(p.field.Name))
		if !isSetting || !values.IsDigits(document.Text(c.values[0])) {
			continue
		}
		numbers := xslices.First(item.Field(valueMember).Values(c.values[0]), 1)
		asList := func(number any) any { return []any{document.Object{keyMember: c.key, valueMember: number}} }
		groups = append(groups, values.Wrap(numbers, asList)...)
	}
	return groups
}
