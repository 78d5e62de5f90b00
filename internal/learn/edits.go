package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
)

// editsOf returns the lines under the key edits of a proposal's file: values for each leaf inside its field.
// They are not tried here. An edit skips itself if no resource can be created with its value.
func (l *learner) editsOf(prop *proposal) (lines ordered) {
	if !prop.isWhole() {
		return nil
	}
	// The kind's own finding says already what becomes of a resource without the field.
	if slices.Contains(l.mustDeclare, prop.name) {
		lines = ordered{{variation.Unset, false}, {variation.Set, false}}
	}
	return append(lines, l.editsInside(l.specField(prop.kind, prop.field), prop.values[0])...)
}

// editsInside goes through the members of a structure, or of the first item of a list of them.
func (l *learner) editsInside(s specMember, current any) (lines ordered) {
	if items, _ := current.([]any); s.schema.Type == model.List {
		lines = l.anotherItem(s, items)
		if s, current = s.element(), nil; len(items) > 0 {
			current = items[0]
		}
	}
	if key, _ := s.pair(); key != "" {
		return lines
	}
	members, _ := current.(document.Object)
	for _, key := range s.schema.Fields() {
		member, kind := s.member(key), l.Kinds[s.kind]
		isFixed := kind.Is(ack.CreateOnly, member.path) && !kind.Is(ack.CreateOnly, s.path)
		isReferred := slices.ContainsFunc(slices.Sorted(maps.Keys(members)), func(other string) bool { return kind.Target(s.path+"."+other) == member.path })
		if !isFixed && !isReferred && kind.LeafOf(member.path) == member.path && !member.isSecret() && member.depth <= maxDepth {
			lines = append(lines, l.editsOfMember(member, members[key])...)
		}
	}
	return lines
}

func (l *learner) editsOfMember(s specMember, current any) ordered {
	if len(s.schema.Members) == 0 && len(s.schema.Element().Members) == 0 || s.schema.Type == model.Map {
		return l.line(s, l.otherValues(s, current)...)
	}
	if current != nil {
		return l.editsInside(s, current)
	}
	// A structure that is not declared needs a line of its own only if its members cannot stand alone.
	structure := s
	if s.schema.Type == model.List {
		structure = s.element()
	}
	if key, _ := structure.pair(); key == "" && len(structure.required()) == 0 {
		return l.editsInside(s, nil)
	}
	first := l.firstValue(s)
	if first == nil || l.line(s, first) == nil {
		return nil
	}
	// One line has both the first item and another.
	values, inside := []any{first}, l.editsInside(s, first)
	if len(inside) > 0 && inside[0].key == "spec."+s.path {
		values, inside = append(values, inside[0].value.([]any)...), inside[1:]
	}
	return append(l.line(s, values...), inside...)
}

// otherValues returns two values for a leaf, or one if it has a value already.
func (l *learner) otherValues(s specMember, current any) (values []any) {
	for _, value := range slices.Concat(l.values(s, current)...) {
		if !document.Equal(value, current) && !document.Contains(values, value) {
			values = append(values, value)
		}
	}
	if current != nil {
		return xslices.First(values, 1)
	}
	return xslices.First(values, 2)
}

// anotherItem is for a list of structures that each have an id or a name. It gives a copy of the one item another.
func (l *learner) anotherItem(s specMember, items []any) ordered {
	if len(items) != 1 || model.MentionsTags(s.name) {
		return nil
	}
	item, _ := items[0].(document.Object)
	for _, key := range slices.Sorted(maps.Keys(item)) {
		if values := l.otherValues(s.element().member(key), item[key]); model.EndsInWord(key, "id", "name", "key") && len(values) > 0 {
			return l.line(s, []any{document.With(item, key, values[0])})
		}
	}
	return nil
}

// line returns none if there is no value, or one names a fixture that did not come to rest.
func (l *learner) line(s specMember, values ...any) ordered {
	isMissing := func(text string) bool {
		return strings.Contains(text, "${") && l.missingFixture(document.Object{"": text}) != ""
	}
	if len(values) == 0 || slices.ContainsFunc(document.Texts(values), isMissing) {
		return nil
	}
	return ordered{{"spec." + s.path, values}}
}
