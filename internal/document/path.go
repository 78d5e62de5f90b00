package document

import (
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

// Under returns an object that has only a value, at such a path.
func Under(path string, value any) Object {
	if key, rest, goesOn := strings.Cut(path, "."); goesOn {
		return Object{key: Under(rest, value)}
	}
	return Object{path: value}
}

// MergePatch returns the JSON merge patch that turns one value into another. Unlike a library's,
// it repeats what stays the same, so that a scenario shows the whole new value.
func MergePatch(from, to any) any {
	old, wasObject := from.(Object)
	next, isObject := to.(Object)
	if !wasObject || !isObject {
		return to
	}
	patch := Object{}
	for key := range old {
		patch[key] = nil
	}
	for key, value := range next {
		patch[key] = MergePatch(old[key], value)
	}
	return patch
}
