package learn

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

type (
	object = cloud.Document
	schema = apiextensionsv1.JSONSchemaProps
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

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

func jsonOf(data any) string { return scenario.ValueOf(data).String() }

func same(a, b any) bool { return scenario.ValueOf(a).Equal(scenario.ValueOf(b)) }

// textOf gives a single value as AWS's wire would.
func textOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return jsonOf(value)
	}
}

// mapScalars returns a copy of data with each single value replaced. Key is the nearest key above it.
func mapScalars(key string, data any, replace func(key string, value any) any) any {
	switch data := data.(type) {
	case nil:
		return nil
	case object:
		mapped := object{}
		for _, key := range sortedKeys(data) {
			mapped[key] = mapScalars(key, data[key], replace)
		}
		return mapped
	case []any:
		mapped := make([]any, len(data))
		for i, item := range data {
			mapped[i] = mapScalars(key, item, replace)
		}
		return mapped
	default:
		return replace(key, data)
	}
}

func scalarsIn(data any) []string { return scenario.ValueOf(data).Scalars() }

// mergePatch returns the JSON merge patch that turns one value into another. Unlike a library's,
// it repeats what stays the same, so that a scenario shows the whole new value.
func mergePatch(from, to any) any {
	old, wasObject := from.(object)
	next, isObject := to.(object)
	if !wasObject || !isObject {
		return to
	}
	patch := object{}
	for key := range old {
		patch[key] = nil
	}
	for key, value := range next {
		patch[key] = mergePatch(old[key], value)
	}
	return patch
}

var wordPattern = regexp.MustCompile(`IPv[46]|IDs|ARNs|[A-Z]+\d*[a-z\d]*|[a-z\d]+`)

// wordsOf splits a name such as OpenIDConnectProvider or clientIDs.
func wordsOf(name string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(name, -1) {
		// In IDConnect the last capital starts the next word.
		capitals := len(word) - len(strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		if capitals > 2 && len(word) > capitals+1 {
			words, word = append(words, strings.ToLower(word[:capitals-1])), word[capitals-1:]
		}
		words = append(words, strings.ToLower(word))
	}
	return words
}

func kebab(name string) string { return strings.Join(wordsOf(name), "-") }

// variableOwner matches the start of ${OWNER.…}, but not of the escaped $${.
var variableOwner = regexp.MustCompile(`(?:^|[^$])\$\{([A-Za-z][A-Za-z0-9-]*)\.`)

// fixturesIn lists the fixtures that text names.
func fixturesIn(text string) []string {
	var names []string
	for _, match := range variableOwner.FindAllStringSubmatch(text, -1) {
		if match[1] != "self" && match[1] != "network" {
			names = append(names, match[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func variable(name string) string { return "${" + name + "}" }
