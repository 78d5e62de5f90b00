package values

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// Group holds values that are alike. If AWS refuses one, the rest are not tried.
type Group []any

// Roles are what a scenario does with its three values. They make good values themselves.
var Roles = []string{"declared", "drifted", "edited"}

// forEachRole makes a group of a form, with every role in the place of WORD and its number in the place of NUMBER.
func forEachRole(form string) Group {
	var values Group
	for i, role := range Roles {
		values = append(values, strings.NewReplacer("WORD", role, "NUMBER", strconv.Itoa(i+1)).Replace(form))
	}
	return values
}

// IsRoleWord reports whether a value is what is tried when nothing is known of a field's form.
func IsRoleWord(value any) bool { return slices.Contains(Roles, document.Text(value)) }

// Singly makes a group of each value.
func Singly(values []any) []Group {
	var groups []Group
	for _, value := range values {
		groups = append(groups, Group{value})
	}
	return groups
}

// Wrap puts each value of each group into a larger one.
func Wrap(groups []Group, around func(any) any) []Group {
	wrapped := make([]Group, len(groups))
	for i, values := range groups {
		for _, value := range values {
			wrapped[i] = append(wrapped[i], around(value))
		}
	}
	return wrapped
}

// MaxDepth and maxGroups bound the search, since some schemas have thousands of leaves.
const (
	MaxDepth  = 7
	maxGroups = 24
)

// Values proposes values for a member, the likeliest first. They are variations of current, unless that is nil.
// Each changes one single value only, so that the controller's writes do not come in the order of a Go map.
func (s Member) Values(current any) []Group {
	var groups []Group
	switch {
	case s.Depth > MaxDepth || s.IsReference():
	case s.IsSecret():
		groups = []Group{{SecretReference()}}
	case s.isMarker():
		groups = []Group{{document.Object{}}}
	case s.Schema.JSONType() == model.JSONArray:
		list, _ := current.([]any)
		groups = s.listValues(list)
	case s.Schema.JSONType() == model.JSONObject:
		fields, _ := current.(document.Object)
		groups = s.objectValues(fields)
	default:
		groups = s.scalarValues(current)
	}
	return xslices.First(groups, maxGroups)
}

// First returns the likeliest value for a member, or nil.
func (s Member) First() any {
	groups := s.Values(nil)
	if len(groups) == 0 {
		return nil
	}
	return groups[0][0]
}

// listValues varies the last item of a list.
func (s Member) listValues(current []any) []Group {
	if len(current) == 0 {
		return Wrap(s.Element().Values(nil), func(item any) any { return []any{item} })
	}
	last := len(current) - 1
	var groups []Group
	for _, items := range s.Element().Values(current[last]) {
		items = slices.DeleteFunc(items, func(item any) bool { return document.Contains(current, item) })
		var lists Group
		for _, item := range items {
			lists = append(lists, append(slices.Clone(current[:last]), item))
		}
		// With only one other item to be had, the third value is the list with both.
		if len(items) == 1 && s.Element().Schema.JSONType() == model.JSONString {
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

func (s Member) objectValues(current document.Object) []Group {
	if len(s.Schema.Members) == 0 {
		keys := append(slices.Sorted(maps.Keys(current)), madeUpKey)
		return s.varyMember(current, keys[0])
	}
	keyMember, valueMember := s.Pair()
	if keyMember != "" {
		if current[keyMember] == nil {
			current = document.Object{keyMember: madeUpKey}
		}
		return s.varyMember(current, valueMember)
	}

	for _, key := range s.Required() {
		if current[key] == nil {
			current = document.With(current, key, s.Field(key).First())
		}
	}
	keys := s.Schema.Fields()
	slices.SortStableFunc(keys, func(a, b string) int {
		return s.Field(a).rankOf(current[a]) - s.Field(b).rankOf(current[b])
	})
	var groups []Group
	for _, key := range keys {
		isReferred := strings.HasSuffix(key, "Ref") || current[key+"Ref"] != nil
		if len(groups) < maxGroups && !isReferred {
			groups = append(groups, s.varyMember(current, key)...)
		}
	}
	return groups
}

func (s Member) varyMember(current document.Object, key string) []Group {
	return Wrap(s.Field(key).Values(current[key]), func(value any) any { return document.With(current, key, value) })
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

func (s Member) rankOf(current any) int {
	switch {
	case current == nil && (s.Sample != nil || len(s.Related("")) > 0):
		return knownAddition
	case current == nil:
		return guessedAddition
	case len(s.shape.Enum) > 0 && !model.EndsInWord(s.Name, "type"):
		return enumMember
	case model.EndsInWord(s.Name, "type", "field", "id", "name"):
		return selectingMember
	default:
		return plainMember
	}
}
