package learn

import (
	"slices"
	"strings"
)

// family is values that are alike. If AWS refuses one, the rest are not tried.
type family []any

// singly makes a family of each value.
func singly(values []any) []family {
	var families []family
	for _, value := range values {
		families = append(families, family{value})
	}
	return families
}

// wrap puts each value of each family into a larger one.
func wrap(families []family, around func(any) any) []family {
	wrapped := make([]family, len(families))
	for i, values := range families {
		for _, value := range values {
			wrapped[i] = append(wrapped[i], around(value))
		}
	}
	return wrapped
}

// maxDepth and maxFamilies bound the search, since some schemas have thousands of leaves.
const (
	maxDepth    = 7
	maxFamilies = 24
)

// secretFixture is the one Secret that every reference to a secret is pointed at. A manifest's own
// secrets are never read, so they cannot reach the artifacts.
const secretFixture = "a-secret"

func secretReference() object {
	return object{"name": variable(secretFixture + ".name"), "key": "value"}
}

// values proposes values for a slot, the likeliest first. They are variations of current, unless that is nil.
// Each changes one single value only, so that the controller's writes do not come in the order of a Go map.
func (l *learner) values(s slot, current any) []family {
	var families []family
	switch {
	case s.depth > maxDepth || s.isReference():
	case s.isSecret():
		families = []family{{secretReference()}}
	case s.schema.Type == "array":
		list, _ := current.([]any)
		families = l.listValues(s, list)
	case s.schema.Type == "object":
		fields, _ := current.(object)
		families = l.objectValues(s, fields)
	default:
		families = l.scalarValues(s, current)
	}
	return families[:min(len(families), maxFamilies)]
}

// first returns the likeliest value for a slot, or nil.
func (l *learner) first(s slot) any {
	if families := l.values(s, nil); len(families) > 0 {
		return families[0][0]
	}
	return nil
}

func (l *learner) listValues(s slot, current []any) []family {
	if len(current) == 0 {
		return wrap(l.values(s.element(), nil), func(item any) any { return []any{item} })
	}
	last := len(current) - 1
	var families []family
	for _, items := range l.values(s.element(), current[last]) {
		items = slices.DeleteFunc(items, func(item any) bool {
			return slices.ContainsFunc(current, func(other any) bool { return same(item, other) })
		})
		var lists family
		for _, item := range items {
			lists = append(lists, append(slices.Clone(current[:last]), item))
		}
		// With only one other item to be had, the third value is the list with both.
		if len(items) == 1 && s.element().schema.Type == "string" {
			lists = append(lists, append(slices.Clone(current), items[0]))
		}
		if len(lists) > 0 {
			families = append(families, lists)
		}
	}
	return families
}

// madeUpKey is the key of a new tag, or of a new entry in a map.
const madeUpKey = "team"

func (l *learner) objectValues(s slot, current object) []family {
	vary := func(base object, key string) []family {
		return wrap(l.values(s.member(key), base[key]), func(value any) any { return with(base, key, value) })
	}
	if len(s.schema.Properties) == 0 {
		return vary(current, append(sortedKeys(current), madeUpKey)[0])
	}
	if key, value := s.pair(); key != "" {
		if current[key] == nil {
			current = object{key: madeUpKey}
		}
		return vary(current, value)
	}

	base := with(current, "", nil)
	for _, key := range s.required() {
		if base[key] == nil {
			base = with(base, key, l.first(s.member(key)))
		}
	}
	// What is there is varied before anything is added, and what tells one sort of object from another is the last of that.
	// Of the members to add, those go first whose values are least a guess.
	rank := func(key string) int {
		member := s.member(key)
		selects := len(member.shape.Enum) > 0 || member.endsIn("type", "field", "id", "name")
		switch {
		case base[key] != nil && !selects:
			return 0
		case base[key] != nil && len(member.shape.Enum) > 0 && !member.endsIn("type"):
			return 1
		case base[key] != nil:
			return 2
		case member.sample != nil || len(l.relatedValues(member, "")) > 0:
			return 3
		default:
			return 4
		}
	}
	keys := sortedKeys(s.schema.Properties)
	slices.SortStableFunc(keys, func(a, b string) int { return rank(a) - rank(b) })
	var families []family
	for _, key := range keys {
		if len(families) < maxFamilies && !strings.HasSuffix(key, "Ref") && base[key+"Ref"] == nil {
			families = append(families, vary(base, key)...)
		}
	}
	return families
}
