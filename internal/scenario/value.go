package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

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

// text returns a scalar as a variable would hold it.
func (v Value) text() (text string, single bool) {
	switch v.data.(type) {
	case nil, []any, cloud.Document:
		return "", false
	default:
		return scalarText(v.data), true
	}
}

// Scalars lists the single values in v in lower case, those inside JSON text included.
func (v Value) Scalars() []string {
	var texts []string
	switch data := DecodeJSON(v.data).(type) {
	case nil:
	case cloud.Document:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			texts = append(texts, Value{data[key]}.Scalars()...)
		}
	case []any:
		for _, item := range data {
			texts = append(texts, Value{item}.Scalars()...)
		}
	default:
		texts = append(texts, strings.ToLower(scalarText(data)))
	}
	return texts
}

// Equal compares as AWS's wire would: scalars by their text, and null, [] and {} as the same nothing.
func (v Value) Equal(w Value) bool { return matches(v.data, w.data, false) }

// Within reports whether w has all that v has. A controller may add defaults to a spec.
func (v Value) Within(w Value) bool { return matches(v.data, w.data, true) }

// matches compares two JSON values. With subset, an object in b may have keys that the one in a lacks.
func matches(a, b any, subset bool) bool {
	objectA, isObjectA := a.(cloud.Document)
	objectB, isObjectB := b.(cloud.Document)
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
	return canBeWrittenAs(b, scalarText(a)) || canBeWrittenAs(a, scalarText(b))
}

func objectsMatch(a, b cloud.Document, subset bool) bool {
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
		return text == scalarText(scalar)
	}
}

func isEmpty(data any) bool {
	switch data := data.(type) {
	case []any:
		return len(data) == 0
	case cloud.Document:
		return len(data) == 0
	}
	return data == nil
}

func scalarText(data any) string {
	if number, ok := data.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(data)
}
