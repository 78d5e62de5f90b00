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

// Merge returns a copy of a value with a JSON merge patch applied.
func Merge(data, patch any) any {
	changes, isObject := patch.(Object)
	if !isObject {
		return patch
	}
	old, _ := data.(Object)
	merged := Object{}
	maps.Copy(merged, old)
	for key, value := range changes {
		if merged[key] = Merge(old[key], value); value == nil {
			delete(merged, key)
		}
	}
	return merged
}

// Narrow goes into two values for as long as they differ in only one member or item, and returns the path and the parts that it ends at.
func Narrow(from, to any) (path string, was, is Value) {
	var keys []string
	var pairs [][2]any
	note := func(key string, a, b any) {
		if Text(a) != Text(b) {
			keys, pairs = append(keys, key), append(pairs, [2]any{a, b})
		}
	}
	oldObject, wasObject := from.(Object)
	newObject, isObject := to.(Object)
	oldList, _ := from.([]any)
	newList, _ := to.([]any)
	if wasObject && isObject {
		for key := range MergePatch(from, to).(Object) {
			note("."+key, oldObject[key], newObject[key])
		}
	} else if len(oldList) == len(newList) {
		for i := range oldList {
			note("", oldList[i], newList[i])
		}
	}
	if len(keys) != 1 {
		return "", Value{from}, Value{to}
	}
	path, was, is = Narrow(pairs[0][0], pairs[0][1])
	return keys[0] + path, was, is
}

// With returns a copy of an object in which key has value, or is absent if that is nil.
func With(object Object, key string, value any) Object {
	changed := Object{}
	maps.Copy(changed, object)
	changed[key] = value
	if value == nil {
		delete(changed, key)
	}
	return changed
}

// PairKey returns the member by which an item such as a tag is known, and its value, or "".
func PairKey(item any) (member, key string) {
	fields, _ := item.(Object)
	for _, names := range [][2]string{{"Key", "Value"}, {"key", "value"}, {"TagKey", "TagValue"}, {"Name", "Value"}, {"name", "value"}} {
		key, isText := fields[names[0]].(string)
		_, hasValue := fields[names[1]]
		if isText && hasValue {
			return names[0], key
		}
	}
	return "", ""
}
