package session

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

var idEnding = regexp.MustCompile(`(?i)(arn|url|id|identifier|name)$`)

// value is a string or a number in a call or a reply, with the name of its member in lower case.
type value struct{ member, text string }

func valuesIn(member string, data any) []value {
	var values []value
	switch data := data.(type) {
	case string:
		values = append(values, value{strings.ToLower(member), data})
	case float64:
		values = append(values, value{strings.ToLower(member), strconv.FormatFloat(data, 'f', -1, 64)})
	case []any:
		for _, item := range data {
			values = append(values, valuesIn(member, item)...)
		}
	case wire.Document:
		for key, item := range data {
			values = append(values, valuesIn(key, item)...)
		}
	}
	return values
}

// isSameAs also takes an ARN, a URL or an id such as /hostedzone/Z1 for the name at its end.
func (v value) isSameAs(other value) bool {
	if len(v.text) < len(other.text) {
		v, other = other, v
	}
	isPath := strings.HasPrefix(v.text, "/") && strings.HasSuffix(v.member, "id")
	isLongForm := isPath || strings.HasPrefix(v.text, "arn:") || strings.HasPrefix(v.text, "https://")
	return v.text == other.text || isLongForm && (strings.HasSuffix(v.text, "/"+other.text) || strings.HasSuffix(v.text, ":"+other.text))
}

// isAbout reports whether the member's name is for a thing with this noun. GroupId is about a SecurityGroup, and VpcId is not.
func (v value) isAbout(noun string) bool {
	return strings.HasSuffix(strings.ToLower(noun), idEnding.ReplaceAllString(v.member, ""))
}

// isSource reports whether the member names what a copy was made from.
func (v value) isSource() bool {
	return strings.Contains(strings.ReplaceAll(v.member, "resource", ""), "source")
}

// nameIn finds the best name for a new resource in a document, or in the structures at its top.
func nameIn(document wire.Document, noun string) string {
	objects := []wire.Document{document}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		value := document[key]
		if items, isList := value.([]any); isList && len(items) > 0 {
			value = items[0]
		}
		if object, isObject := value.(wire.Document); isObject {
			objects = append(objects, object)
		}
	}
	noun = strings.ToLower(noun)
	for _, suffix := range []string{"arn", "url", "id", "identifier", "name", noun} {
		for _, object := range objects {
			for _, key := range slices.Sorted(maps.Keys(object)) {
				// For a SecurityGroup, GroupId names the resource, and VpcId does not.
				owner, hasSuffix := strings.CutSuffix(strings.ToLower(key), suffix)
				isOwn := strings.HasSuffix(noun, strings.TrimPrefix(owner, "target")) // A copy is the target of its call.
				if text, isText := object[key].(string); isText && hasSuffix && isOwn {
					return text
				}
			}
		}
	}
	return ""
}
