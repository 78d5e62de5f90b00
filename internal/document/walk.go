package document

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Walk visits data and every value inside it, each before its members, and keys in their sorted order.
// A path is as in .rules.status: it has the keys that lead to the value, and not the positions in lists.
// Nothing inside a value is visited if visit returns false for it.
func Walk(data any, visit func(path string, value any) (enter bool)) { walk("", data, false, visit) }

func walk(path string, data any, withPositions bool, visit func(string, any) bool) {
	if !visit(path, data) {
		return
	}
	switch data := data.(type) {
	case []any:
		for i, item := range data {
			at := path
			if withPositions {
				at += "[" + strconv.Itoa(i) + "]"
			}
			walk(at, item, withPositions, visit)
		}
	case Object:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			walk(path+"."+key, data[key], withPositions, visit)
		}
	}
}

// Map returns a copy of data with each scalar replaced, in the order and with the paths of Walk.
func Map(data any, replace func(path string, value any) any) any { return mapAt("", data, replace) }

func mapAt(path string, data any, replace func(string, any) any) any {
	switch data := data.(type) {
	case nil:
		return nil
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = mapAt(path, item, replace)
		}
		return items
	case Object:
		fields := make(Object, len(data))
		for _, key := range slices.Sorted(maps.Keys(data)) {
			fields[key] = mapAt(path+"."+key, data[key], replace)
		}
		return fields
	default:
		return replace(path, data)
	}
}

// Leaf is one scalar, with its path as Walk gives it.
type Leaf struct{ Path, Text string }

// Key returns the last key of the leaf's path.
func (l Leaf) Key() string { return LastKey(l.Path) }

// LastKey returns what follows the last dot of a path.
func LastKey(path string) string { return path[strings.LastIndex(path, ".")+1:] }

// Leaves returns the scalars in some values, in the order of Walk.
func Leaves(values ...any) (leaves []Leaf) {
	Walk(values, func(path string, value any) bool {
		if text, single := (Value{value}).Scalar(); single {
			leaves = append(leaves, Leaf{path, text})
		}
		return true
	})
	return leaves
}

// Texts returns the text of each of the Leaves.
func Texts(values ...any) (texts []string) {
	for _, leaf := range Leaves(values...) {
		texts = append(texts, leaf.Text)
	}
	return texts
}

// LowerTexts is Texts in lower case, and also goes into each text that holds JSON.
func LowerTexts(data any) []string {
	texts := Texts(Expand(data))
	for i, text := range texts {
		texts[i] = strings.ToLower(text)
	}
	return texts
}

// Places returns the strings in an object, with paths that do have the positions in lists, as in .rules[0].status.
func Places(object Object) (leaves []Leaf) {
	walk("", object, true, func(path string, value any) bool {
		if text, isText := value.(string); isText {
			leaves = append(leaves, Leaf{path, text})
		}
		return true
	})
	return leaves
}
