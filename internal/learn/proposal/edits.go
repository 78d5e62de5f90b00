package proposal

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario/variation"
)

// editsOf returns the lines under the key edits of a proposal's file: values for each leaf inside its field.
// They are not tried here. An edit skips itself if no resource can be created with its value.
func (w *Writer) editsOf(prop *Proposal) (lines ordered) {
	if !prop.IsWhole() {
		return nil
	}
	// The kind's own finding says already what becomes of a resource without the field.
	if slices.Contains(w.MustDeclare, prop.Name) {
		lines = ordered{{variation.Unset, false}, {variation.Set, false}}
	}
	return append(lines, w.editsInside(w.Source.Field(prop.Kind, prop.Field), prop.Values[0])...)
}

// editsInside goes through the members of a structure, or of the first item of a list of them.
func (w *Writer) editsInside(s values.Member, current any) (lines ordered) {
	if items, _ := current.([]any); s.Schema.Type == model.List {
		lines = w.anotherItem(s, items)
		if s, current = s.Element(), nil; len(items) > 0 {
			current = items[0]
		}
	}
	if key, _ := s.Pair(); key != "" {
		return lines
	}
	members, _ := current.(document.Object)
	for _, key := range s.Schema.Fields() {
		member, kind := s.Field(key), w.Source.Kinds[s.Kind]
		isFixed := kind.Is(ack.CreateOnly, member.Path) && !kind.Is(ack.CreateOnly, s.Path)
		isReferred := slices.ContainsFunc(slices.Sorted(maps.Keys(members)), func(other string) bool { return kind.Target(s.Path+"."+other) == member.Path })
		if !isFixed && !isReferred && kind.LeafOf(member.Path) == member.Path && !member.IsSecret() && member.Depth <= values.MaxDepth {
			lines = append(lines, w.editsOfMember(member, members[key])...)
		}
	}
	return lines
}

func (w *Writer) editsOfMember(s values.Member, current any) ordered {
	if len(s.Schema.Members) == 0 && len(s.Schema.Element().Members) == 0 || s.Schema.Type == model.Map {
		return w.line(s, w.otherValues(s, current)...)
	}
	if current != nil {
		return w.editsInside(s, current)
	}
	// A structure that is not declared needs a line of its own only if its members cannot stand alone.
	structure := s
	if s.Schema.Type == model.List {
		structure = s.Element()
	}
	if key, _ := structure.Pair(); key == "" && len(structure.Required()) == 0 {
		return w.editsInside(s, nil)
	}
	first := s.First()
	if first == nil || w.line(s, first) == nil {
		return nil
	}
	// One line has both the first item and another.
	values, inside := []any{first}, w.editsInside(s, first)
	if len(inside) > 0 && inside[0].key == "spec."+s.Path {
		values, inside = append(values, inside[0].value.([]any)...), inside[1:]
	}
	return append(w.line(s, values...), inside...)
}

// otherValues returns two values for a leaf, or one if it has a value already.
func (w *Writer) otherValues(s values.Member, current any) (values []any) {
	for _, value := range slices.Concat(s.Values(current)...) {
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
func (w *Writer) anotherItem(s values.Member, items []any) ordered {
	if len(items) != 1 || model.MentionsTags(s.Name) {
		return nil
	}
	item, _ := items[0].(document.Object)
	for _, key := range slices.Sorted(maps.Keys(item)) {
		if values := w.otherValues(s.Element().Field(key), item[key]); model.EndsInWord(key, "id", "name", "key") && len(values) > 0 {
			return w.line(s, []any{document.With(item, key, values[0])})
		}
	}
	return nil
}

// line returns none if there is no value, or one names a fixture that did not come to rest.
func (w *Writer) line(s values.Member, values ...any) ordered {
	isMissing := func(text string) bool {
		return strings.Contains(text, "${") && w.Fixtures.Missing(document.Object{"": text}) != ""
	}
	if len(values) == 0 || slices.ContainsFunc(document.Texts(values), isMissing) {
		return nil
	}
	return ordered{{"spec." + s.Path, values}}
}
