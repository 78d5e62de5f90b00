package drift

import (
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Some services go on listing a resource for a while after its deletion.
var deletedState = regexp.MustCompile(`(?i)(state|status)(\.name|\.code)?=(deleted|terminated|pendingdeletion)$`)

func isDeletedState(l leaf) bool { return deletedState.MatchString(l.path + "=" + l.text) }

// isIn reports whether a reply to the kind's read shows the instance. An edit may change some of its ids.
func (i instance) isIn(k kindCalls, reply cloud.Document) bool {
	ids := i.ids(k)
	if len(ids) == 0 {
		// A reply that names no resource is only about the one that was asked for.
		return !slices.ContainsFunc(leaves(reply), isDeletedState)
	}
	return showsUndeleted(reply, ids)
}

// showsUndeleted goes by the state of the outermost entry that has one of the ids.
// The state of another resource in the same list, or of one of the resource's parts, says nothing of it.
func showsUndeleted(entry cloud.Document, ids []string) bool {
	own, nested := splitEntries(entry)
	values := leaves(own)
	if slices.ContainsFunc(values, func(l leaf) bool { return slices.Contains(ids, l.text) }) {
		return !slices.ContainsFunc(values, isDeletedState)
	}
	return slices.ContainsFunc(nested, func(inner cloud.Document) bool { return showsUndeleted(inner, ids) })
}

// splitEntries separates the objects in a document's lists from the rest of it.
func splitEntries(document cloud.Document) (rest cloud.Document, entries []cloud.Document) {
	rest = cloud.Document{}
	for key, value := range document {
		switch value := value.(type) {
		case cloud.Document:
			inner, innerEntries := splitEntries(value)
			rest[key] = inner
			entries = append(entries, innerEntries...)
		case []any:
			var others []any
			for _, item := range value {
				if entry, isObject := item.(cloud.Document); isObject {
					entries = append(entries, entry)
				} else {
					others = append(others, item)
				}
			}
			rest[key] = others
		default:
			rest[key] = value
		}
	}
	return rest, entries
}
