package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

type object = document.Object

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// partition splits items into those that pass a test and those that do not, each in their order.
func partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// firstOf returns at most some number of items.
func firstOf[T any](items []T, most int) []T { return items[:min(len(items), most)] }

// with returns a copy of o in which key has value, or is absent if that is nil.
func with(o object, key string, value any) object {
	changed := object{}
	maps.Copy(changed, o)
	changed[key] = value
	if value == nil {
		delete(changed, key)
	}
	return changed
}

func jsonOf(data any) string { return document.ValueOf(data).String() }

func same(a, b any) bool { return document.ValueOf(a).Equal(document.ValueOf(b)) }

func containsValue(values []any, value any) bool {
	return slices.ContainsFunc(values, func(other any) bool { return same(value, other) })
}

func isFlag(text string) bool { return text == "true" || text == "false" }

// scalarsIn lists the single values in lower case, those inside JSON text included.
func scalarsIn(data any) []string {
	texts := document.Texts(document.Expand(data))
	for i, text := range texts {
		texts[i] = strings.ToLower(text)
	}
	return texts
}

func variable(name string) string { return "${" + name + "}" }

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

// hasWord reports whether a name has one of some words.
func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(model.Words(name), func(word string) bool { return slices.Contains(words, word) })
}

// endsIn reports whether the last word of a name is one of some.
func endsIn(name string, words ...string) bool {
	own := model.Words(name)
	return len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// sharedWords counts the words of a field's name that another name has, in the singular or the plural.
func sharedWords(field, name string) int {
	count := 0
	for _, word := range model.Words(field) {
		if slices.ContainsFunc(model.Words(name), func(other string) bool { return stemOf(other) == stemOf(word) }) {
			count++
		}
	}
	return count
}

func stemOf(word string) string {
	stem := word
	for _, ending := range []string{"ies", "y", "s"} {
		stem = strings.TrimSuffix(stem, ending)
	}
	return cmp.Or(stem, word)
}
