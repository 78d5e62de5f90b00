package session

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// An action is a verb and a noun. The patterns leave out a final s, so that RunInstances pairs with a
// deletion of either one instance or several.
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
	// inFlight are the calls that have been sent, and not yet answered.
	inFlight []*wire.Request
}

// entry is a creation.
type entry struct {
	noun, description string
	// texts are all the strings in its input and output, and so include whatever identifies the resource.
	texts []string
}

// sent takes note of a call that is on its way to AWS.
func (l *ledger) sent(call *wire.Request) { l.inFlight = append(l.inFlight, call) }

// answered takes note of the reply to a call that was sent.
func (l *ledger) answered(call *wire.Request, reply wire.Reply) {
	l.inFlight = slices.DeleteFunc(l.inFlight, func(other *wire.Request) bool { return other == call })
	switch {
	case !reply.Failed():
		output, _ := call.DecodeReply(reply) // Without it, the input may still name the resource.
		l.entries = l.appendCreation(l.entries, call, output, "")
		l.removeDeleted(call)
	case reply.Status >= http.StatusInternalServerError:
		l.entries = l.appendCreation(l.entries, call, nil, unanswered)
	}
}

// unanswered ends the description of a creation that may or may not have taken effect.
const unanswered = ", which got no clear answer"

// appendCreation adds an entry for the call, if it is a creation.
func (l *ledger) appendCreation(entries []entry, call *wire.Request, output wire.Document, remark string) []entry {
	match := createAction.FindStringSubmatch(call.Action)
	if match == nil {
		return entries
	}
	verb, noun := match[1], match[2]
	if noun == "Tag" || verb == "Put" && !slices.Contains(l.kinds, noun) {
		return entries
	}
	// The final s can be a part of the noun, as in DhcpOptions or Address.
	whole := strings.TrimPrefix(call.Action, verb)
	name := cmp.Or(nameIn(output, noun), nameIn(output, whole), nameIn(call.Input, noun), nameIn(call.Input, whole), "with no name")
	return append(entries, entry{
		noun:        noun,
		description: whole + " " + name + ", from " + call.Action + remark,
		texts:       append(wire.Strings(call.Input), wire.Strings(output)...),
	})
}

// removeDeleted removes the entries that the call names, if it is a deletion.
func (l *ledger) removeDeleted(call *wire.Request) {
	match := deleteAction.FindStringSubmatch(call.Action)
	if match == nil || call.Operation() == nil {
		return
	}
	l.entries = slices.DeleteFunc(l.entries, func(e entry) bool { return e.noun == match[2] && e.isNamedBy(call) })
}

// isNamedBy reports whether a deletion is of this resource: each of its strings must have been in the
// creation. A list needs only one such item, and a string with fixed choices identifies nothing.
func (e entry) isNamedBy(deletion *wire.Request) bool {
	named := false
	for name, member := range deletion.Operation().Input.Shape.Members {
		values := wire.Strings(deletion.Input[name])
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

// left describes each creation that has no deletion, once.
func (l *ledger) left() []string {
	entries := slices.Clone(l.entries)
	for _, call := range l.inFlight {
		entries = l.appendCreation(entries, call, nil, unanswered)
	}
	var descriptions []string
	seen := map[string]bool{}
	for _, e := range entries {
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
