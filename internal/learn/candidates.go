package learn

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// maxSettings bounds the settings of a list that are varied, and leadingVariations the families that go before other manifests' values.
const (
	maxSettings       = 3
	leadingVariations = 2
)

// candidates lists values from the hints, then variations of what the manifests have, and then made-up ones.
func (p *probe) candidates() []family {
	start := p.states[0]
	columns := start.singleValues()
	s := p.slot
	s.sample = sampleOf(s, columns)

	families := singly(p.hints.values[s.kind+"."+s.name])
	if start.value == nil {
		families = append(families, firstOf(p.settingValues(columns), maxSettings)...)
	}
	// The other manifests' values are known to be good, but two of them may differ in many ways at once.
	varied := p.values(s, start.value)
	leading := firstOf(varied, leadingVariations)
	return slices.Concat(families, leading, singly(p.declaredValues()), varied[len(leading):])
}

// declaredValues lists the values that the field has in the manifests that became Synced.
func (p *probe) declaredValues() []any {
	var values []any
	for _, s := range p.samplesOf(p.slot.kind) {
		value := s.spec[p.slot.name]
		if value != nil && (s.err == nil || s.isRestless()) {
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
func sampleOf(s slot, columns []*column) any {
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
func (p *probe) settingValues(columns []*column) []family {
	item := p.slot.element()
	keyMember, valueMember := item.pair()
	if keyMember == "" {
		return nil
	}
	var families []family
	for _, c := range columns {
		isSetting := c.key != "" && strings.HasPrefix(strings.ToLower(c.query), strings.ToLower(p.slot.name))
		if !isSetting || !isDigits(document.Text(c.values[0])) {
			continue
		}
		numbers := firstOf(p.values(item.member(valueMember), c.values[0]), 1)
		asList := func(number any) any { return []any{object{keyMember: c.key, valueMember: number}} }
		families = append(families, wrap(numbers, asList)...)
	}
	return families
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
