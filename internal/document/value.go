// Package document walks, compares and prints decoded JSON: specs, and the inputs and replies of AWS's calls.
// Their shapes come from a CRD or a model at run time, so no struct can hold them.
package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// Value is a JSON value: what a query gave, what a scenario says it must give, or a part of a spec.
type Value struct{ data any }

// ValueOf wraps decoded JSON.
func ValueOf(data any) Value { return Value{data} }

// String gives compact JSON.
func (v Value) String() string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v.data); err != nil {
		return fmt.Sprint(v.data) // such as NaN
	}
	return string(bytes.TrimSpace(text.Bytes()))
}

// Data returns the decoded JSON.
func (v Value) Data() any { return v.data }

// Scalar returns the text of a value that is neither null, a list nor an object.
func (v Value) Scalar() (text string, single bool) {
	switch v.data.(type) {
	case nil, []any, Object:
		return "", false
	default:
		return Text(v.data), true
	}
}

// Equal compares as AWS's wire would: scalars by their text, and null, [] and {} as the same nothing.
func (v Value) Equal(w Value) bool { return matches(v.data, w.data, false) }

// Equal is the method of that name, for decoded JSON.
func Equal(a, b any) bool { return matches(a, b, false) }

// Contains reports whether one of some values is Equal to another.
func Contains(values []any, value any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return Equal(value, other) })
}

// Within reports whether w has all that v has. A controller may add defaults to a spec.
func (v Value) Within(w Value) bool { return matches(v.data, w.data, true) }

// matches compares two JSON values. With subset, an object in b may have keys that the one in a lacks.
func matches(a, b any, subset bool) bool {
	objectA, isObjectA := a.(Object)
	objectB, isObjectB := b.(Object)
	if (isObjectA || isEmpty(a)) && (isObjectB || isEmpty(b)) {
		// A null in a asks for the field to be gone, so nothing more is allowed under it.
		return objectsMatch(objectA, objectB, subset && isObjectA)
	}
	if isObjectA || isObjectB || isEmpty(a) || isEmpty(b) {
		return false
	}
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	if isListA || isListB {
		return slices.EqualFunc(listA, listB, func(a, b any) bool { return matches(a, b, subset) })
	}
	return canBeWrittenAs(b, Text(a)) || canBeWrittenAs(a, Text(b))
}

func objectsMatch(a, b Object, subset bool) bool {
	for key := range a {
		if !matches(a[key], b[key], subset) {
			return false
		}
	}
	for key := range b {
		_, inBoth := a[key]
		if !subset && !inBoth && !matches(nil, b[key], false) {
			return false
		}
	}
	return true
}

// canBeWrittenAs reports whether text is a way to write a scalar. A boolean may be written as True, and
// a number as 1.50, but a string must be exact.
func canBeWrittenAs(scalar any, text string) bool {
	switch scalar := scalar.(type) {
	case bool:
		return strings.EqualFold(text, strconv.FormatBool(scalar))
	case float64:
		number, err := strconv.ParseFloat(text, 64)
		return err == nil && number == scalar
	default:
		return text == Text(scalar)
	}
}

func isEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case Object:
		return len(data) == 0
	}
	return data == nil
}

// Text gives a scalar as AWS's wire would, and any other value as JSON.
func Text(data any) string {
	switch data := data.(type) {
	case string:
		return data
	case float64:
		return strconv.FormatFloat(data, 'f', -1, 64)
	default:
		return Value{data}.String()
	}
}

// JSON gives any value as compact JSON, and so a text in quotes.
func JSON(data any) string { return Value{data}.String() }

// IsFlag reports whether the Text of a value is that of a boolean.
func IsFlag(text string) bool { return text == "true" || text == "false" }

// OneLine keeps a quotation in the first line of a message.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
