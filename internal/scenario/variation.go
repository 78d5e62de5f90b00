package scenario

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// The edits that can follow from a scenario's own values.
const (
	ItemAdded   = "item-added"
	Reordered   = "reordered"
	ItemRemoved = "item-removed"
	Emptied     = "emptied"
	Unset       = "unset"
)

// VariationNames has them in an order in which each starts from the value that the one before has left, if it can.
var VariationNames = []string{ItemAdded, Reordered, ItemRemoved, Emptied, Unset}

// Variation is an edit of a scenario's field that nobody has to write.
type Variation struct{ From, To document.Value }

// Variation returns the one of a name, with a resource's own values. Both are null if the scenario has none such.
func (s *Scenario) Variation(name string, vars Variables) (Variation, error) {
	declared, err := s.Resource.Spec(vars)
	if err != nil {
		return Variation{}, err
	}
	var edit document.Object
	if s.Edit != nil {
		edit, err = s.Edit.Spec.Document(vars)
	}
	path := strings.TrimPrefix(s.Field, "spec.")
	return variationsOf(path, document.At(declared, path), document.At(edit, path))[name], err
}

// variationsOf takes a field's declared value, and that in the scenario's edit, which may give it another item.
func variationsOf(path string, declared, edited document.Value) map[string]Variation {
	if declared.Equal(document.Value{}) {
		return nil
	}
	all := map[string]Variation{Unset: {From: declared}}
	switch items := declared.Data().(type) {
	case []any:
		all[Emptied] = Variation{declared, document.ValueOf([]any{})}
		if item, found := anotherItem(path, items, edited); found {
			atEnd, inFront := document.ValueOf(append(slices.Clone(items), item)), document.ValueOf(append([]any{item}, items...))
			all[ItemAdded], all[Reordered], all[ItemRemoved] = Variation{declared, atEnd}, Variation{atEnd, inFront}, Variation{inFront, declared}
		}
	case document.Object:
		all[Emptied] = Variation{declared, document.ValueOf(document.Object{})}
		if key, value, found := anotherEntry(path, items, edited); found {
			entries := maps.Clone(items)
			entries[key] = value
			longer := document.ValueOf(entries)
			all[ItemAdded], all[ItemRemoved] = Variation{declared, longer}, Variation{longer, declared}
		}
	}
	return all
}

// anotherKey is a key that AWS takes wherever users choose their own.
const anotherKey = "another"

// hasFreeKeys reports whether users choose the keys of a field. Those of any other, such as a map of attributes, are AWS's.
func hasFreeKeys(path string) bool {
	name := strings.ToLower(document.LastKey(path))
	return strings.HasSuffix(name, "tags") || strings.HasSuffix(name, "policies")
}

// anotherItem returns an item of the edit's that can stand beside those of a list.
// One that is a structure may be an item of the list with a new value, so only a tag is taken, under another key.
func anotherItem(path string, items []any, edited document.Value) (item any, found bool) {
	others, _ := edited.Data().([]any)
	for _, other := range others {
		if slices.ContainsFunc(items, func(own any) bool { return document.ValueOf(own).Equal(document.ValueOf(other)) }) {
			continue
		}
		members, isStructure := other.(document.Object)
		if !isStructure {
			return other, true
		}
		if hasFreeKeys(path) && members["key"] != nil {
			tag := maps.Clone(members)
			tag["key"] = anotherKey
			return tag, true
		}
	}
	return nil, false
}

// anotherEntry is anotherItem for a map.
func anotherEntry(path string, entries document.Object, edited document.Value) (key string, value any, found bool) {
	others, _ := edited.Data().(document.Object)
	for _, key := range slices.Sorted(maps.Keys(others)) {
		switch {
		case others[key] == nil:
		case entries[key] == nil:
			return key, others[key], true
		case hasFreeKeys(path) && entries[anotherKey] == nil:
			return anotherKey, others[key], true
		}
	}
	return "", nil, false
}

// variations lists those that a scenario has, but for the ones that its key edits turns off.
func (p *parser) variations(edits *yamltree.Node, s *Scenario) (names []string) {
	if edits != nil {
		p.Keys(edits, VariationNames...)
	}
	// Each variable gets a number of its own, which fits any type and keeps different values apart.
	numbers := map[Variable]string{}
	numbered := func(v Variable) (string, error) {
		if numbers[v] == "" {
			numbers[v] = strconv.Itoa(len(numbers) + 1)
		}
		return numbers[v], nil
	}
	for _, name := range VariationNames {
		isOn := edits.Get(name) == nil || p.Flag(edits.Get(name))
		if !isOn || p.Err != nil || s.DriftDeletes || s.Adoption != "" {
			continue
		}
		if v, _ := s.Variation(name, numbered); v.From.Data() != nil && allows(p.kinds[s.Resource.Kind], s.Field, name) {
			names = append(names, name)
		}
	}
	return names
}

// allows reports whether a variation makes sense for a field of the CRD. A structure has members, and not items.
// Without a field that tells resources apart, the gateway could not say whose a call is.
func allows(kind *ack.Kind, field, variation string) bool {
	key := document.LastKey(field)
	parent, _ := fieldAt(kind.Name, strings.TrimSuffix(field, "."+key), "spec", kind.Spec)
	shape := parent.Field(key)
	isNeeded := slices.Contains(parent.Required, key) || kind.Is(ack.Unique, strings.TrimPrefix(field, "spec."))
	if isNeeded && (variation == Unset || variation == Emptied) {
		return false
	}
	return variation == Unset || shape.Item != nil || shape.Value != nil
}
