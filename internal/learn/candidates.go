package learn

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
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
		groups = append(groups, firstOf(p.settingValues(columns), maxSettings)...)
	}
	// The other manifests' values are known to be good, but two of them may differ in many ways at once.
	varied := p.values(s, start.value)
	leading := firstOf(varied, leadingVariations)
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
		for _, query := range sortedKeys(r.columns) {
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
			members, _ := sample.(object)
			sample = with(members, name, c.values[0])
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
		numbers := firstOf(p.values(item.member(valueMember), c.values[0]), 1)
		asList := func(number any) any { return []any{object{keyMember: c.key, valueMember: number}} }
		groups = append(groups, wrap(numbers, asList)...)
	}
	return groups
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
