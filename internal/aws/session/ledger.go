package session

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// An action is a verb and a noun, which is plural where the call takes several.
var (
	createAction = regexp.MustCompile(`^(Create|Allocate|Import|Provision|Register|Request|Run|Put)([A-Z].*?)s?$`)
	deleteAction = regexp.MustCompile(`^(Delete|Deprovision|Deregister|Release|Terminate)([A-Z].*?)s?$`)
)

// ledger pairs creations with deletions by AWS's conventions alone. When in doubt it keeps an
// entry, since a resource that is listed in vain costs less than one that is missed.
type ledger struct {
	// kinds tell a Put that creates, such as PutRule, from one that only configures.
	kinds   []string
	entries []entry
}

// entry is a creation.
type entry struct {
	noun, description string
	// texts are all the strings in its input and output, and so include whatever identifies the resource.
	texts []string
}

// accepted takes note of a call that succeeded.
func (l *ledger) accepted(call *wire.Request, output wire.Document) {
	l.add(call, output, "")
	if match := deleteAction.FindStringSubmatch(call.Action); match != nil && call.Operation() != nil {
		l.entries = slices.DeleteFunc(l.entries, func(e entry) bool { return e.noun == match[2] && e.isNamedBy(call) })
	}
}

// unanswered takes note of a call that may or may not have taken effect.
func (l *ledger) unanswered(call *wire.Request) { l.add(call, nil, ", which got no clear answer") }

func (l *ledger) add(call *wire.Request, output wire.Document, remark string) {
	match := createAction.FindStringSubmatch(call.Action)
	if match == nil {
		return
	}
	verb, noun := match[1], match[2]
	if noun == "Tag" || verb == "Put" && !slices.Contains(l.kinds, noun) {
		return
	}
	name := cmp.Or(nameIn(output, noun), nameIn(call.Input, noun), "with no name")
	l.entries = append(l.entries, entry{
		noun:        noun,
		description: noun + " " + name + ", from " + call.Action + remark,
		texts:       append(texts(call.Input), texts(output)...),
	})
}

// isNamedBy reports whether a deletion is of this resource: each of its strings must have been in the
// creation. A list needs only one such item, and a string with fixed choices identifies nothing.
func (e entry) isNamedBy(deletion *wire.Request) bool {
	named := false
	for name, member := range deletion.Operation().Input.Shape.Members {
		values := texts(deletion.Input[name])
		if len(values) == 0 || member.Shape.Enum != nil || member.IdempotencyToken || member.Location == model.InHeader {
			continue
		}
		named = slices.ContainsFunc(values, func(value string) bool { return slices.Contains(e.texts, value) })
		if !named {
			break
		}
	}
	return named
}

func (l *ledger) left() []string {
	var descriptions []string
	seen := map[string]bool{}
	for _, e := range l.entries {
		if !seen[e.description] {
			descriptions = append(descriptions, e.description)
		}
		seen[e.description] = true
	}
	return descriptions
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
				if text, isText := object[key].(string); isText && hasSuffix && strings.HasSuffix(noun, owner) {
					return text
				}
			}
		}
	}
	return ""
}

// texts returns the strings in a JSON value.
func texts(value any) []string {
	var found []string
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case []any:
		for _, item := range value {
			found = append(found, texts(item)...)
		}
	case wire.Document:
		for _, item := range value {
			found = append(found, texts(item)...)
		}
	}
	return found
}
