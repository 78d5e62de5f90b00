package learn

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// valueGroup holds values that are alike. If AWS refuses one, the rest are not tried.
type valueGroup []any

// roles are what a scenario does with its three values. They make good values themselves.
var roles = []string{"declared", "drifted", "edited"}

// forEachRole makes a group of a form, with every role in the place of WORD and its number in the place of NUMBER.
func forEachRole(form string) valueGroup {
	var values valueGroup
	for i, role := range roles {
		values = append(values, strings.NewReplacer("WORD", role, "NUMBER", strconv.Itoa(i+1)).Replace(form))
	}
	return values
}

// isRoleWord reports whether a value is what is tried when nothing is known of a field's form.
func isRoleWord(value any) bool { return slices.Contains(roles, document.Text(value)) }

// singly makes a group of each value.
func singly(values []any) []valueGroup {
	var groups []valueGroup
	for _, value := range values {
		groups = append(groups, valueGroup{value})
	}
	return groups
}

// wrap puts each value of each group into a larger one.
func wrap(groups []valueGroup, around func(any) any) []valueGroup {
	wrapped := make([]valueGroup, len(groups))
	for i, values := range groups {
		for _, value := range values {
			wrapped[i] = append(wrapped[i], around(value))
		}
	}
	return wrapped
}

// maxDepth and maxGroups bound the search, since some schemas have thousands of leaves.
const (
	maxDepth  = 7
	maxGroups = 24
)

// values proposes values for a member, the likeliest first. They are variations of current, unless that is nil.
// Each changes one single value only, so that the controller's writes do not come in the order of a Go map.
func (l *learner) values(s specMember, current any) []valueGroup {
	var groups []valueGroup
	switch {
	case s.depth > maxDepth || s.isReference():
	case s.isSecret():
		groups = []valueGroup{{secretReference()}}
	case s.isMarker():
		groups = []valueGroup{{document.Object{}}}
	case s.schema.JSONType() == model.JSONArray:
		list, _ := current.([]any)
		groups = l.listValues(s, list)
	case s.schema.JSONType() == model.JSONObject:
		fields, _ := current.(document.Object)
		groups = l.objectValues(s, fields)
	default:
		groups = l.scalarValues(s, current)
	}
	return xslices.First(groups, maxGroups)
}

// firstValue returns the likeliest value for a member, or nil.
func (l *learner) firstValue(s specMember) any {
	groups := l.values(s, nil)
	if len(groups) == 0 {
		return nil
	}
	return groups[0][0]
}

// listValues varies the last item of a list.
func (l *learner) listValues(s specMember, current []any) []valueGroup {
	if len(current) == 0 {
		return wrap(l.values(s.element(), nil), func(item any) any { return []any{item} })
	}
	last := len(current) - 1
	var groups []valueGroup
	for _, items := range l.values(s.element(), current[last]) {
		items = slices.DeleteFunc(items, func(item any) bool { return document.Contains(current, item) })
		var lists valueGroup
		for _, item := range items {
			lists = append(lists, append(slices.Clone(current[:last]), item))
		}
		// With only one other item to be had, the third value is the list with both.
		if len(items) == 1 && s.element().schema.JSONType() == model.JSONString {
			lists = append(lists, append(slices.Clone(current), items[0]))
		}
		if len(lists) > 0 {
			groups = append(groups, lists)
		}
	}
	return groups
}

// madeUpKey is the key of a new tag, or of a new entry in a map.
const madeUpKey = "team"

func (l *learner) objectValues(s specMember, current document.Object) []valueGroup {
	if len(s.schema.Members) == 0 {
		keys := append(slices.Sorted(maps.Keys(current)), madeUpKey)
		return l.varyMember(s, current, keys[0])
	}
	keyMember, valueMember := s.pair()
	if keyMember != "" {
		if current[keyMember] == nil {
			current = document.Object{keyMember: madeUpKey}
		}
		return l.varyMember(s, current, valueMember)
	}

	for _, key := range s.required() {
		if current[key] == nil {
			current = document.With(current, key, l.firstValue(s.member(key)))
		}
	}
	keys := s.schema.Fields()
	slices.SortStableFunc(keys, func(a, b string) int {
		return l.rankOf(s.member(a), current[a]) - l.rankOf(s.member(b), current[b])
	})
	var groups []valueGroup
	for _, key := range keys {
		isReferred := strings.HasSuffix(key, "Ref") || current[key+"Ref"] != nil
		if len(groups) < maxGroups && !isReferred {
			groups = append(groups, l.varyMember(s, current, key)...)
		}
	}
	return groups
}

func (l *learner) varyMember(s specMember, current document.Object, key string) []valueGroup {
	return wrap(l.values(s.member(key), current[key]), func(value any) any { return document.With(current, key, value) })
}

// The members of an object are varied in this order. What is there goes before anything is added.
const (
	plainMember = iota
	enumMember
	// selectingMember tells one sort of object from another, so the other members may not suit its next value.
	selectingMember
	// knownAddition has a value from AWS or from a fixture.
	knownAddition
	guessedAddition
)

func (l *learner) rankOf(member specMember, current any) int {
	switch {
	case current == nil && (member.sample != nil || len(l.relatedValues(member, "")) > 0):
		return knownAddition
	case current == nil:
		return guessedAddition
	case len(member.shape.Enum) > 0 && !model.EndsInWord(member.name, "type"):
		return enumMember
	case model.EndsInWord(member.name, "type", "field", "id", "name"):
		return selectingMember
	default:
		return plainMember
	}
}
