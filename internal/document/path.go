package document

import (
	"maps"
	"strings"
)

// At returns what an object has at a dotted path, which does not go into lists.
func At(object Object, path string) Value {
	key, rest, goesOn := strings.Cut(path, ".")
	if inner, _ := object[key].(Object); goesOn {
		return At(inner, rest)
	}
	return Value{object[key]}
}

// Set replaces what an object has at such a path. A null removes it.
func Set(object Object, path string, value Value) {
	key, rest, goesOn := strings.Cut(path, ".")
	switch inner, isObject := object[key].(Object); {
	case goesOn && isObject:
		Set(inner, rest, value)
	case !goesOn && value.data != nil:
		object[key] = value.data
	case !goesOn:
		delete(object, key)
	}
}

// MergePatch returns the JSON merge patch that adds and removes whole items of the value at such a path, or removes that.
func MergePatch(path string, from, to Value) Object {
	if key, rest, goesOn := strings.Cut(path, "."); goesOn {
		return Object{key: MergePatch(rest, from, to)}
	}
	entries, isObject := to.data.(Object)
	if !isObject {
		return Object{path: to.data}
	}
	patch := Object{}
	before, _ := from.data.(Object)
	for key := range before {
		patch[key] = nil
	}
	maps.Copy(patch, entries)
	return Object{path: patch}
}
