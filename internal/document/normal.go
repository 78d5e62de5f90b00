package document

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Expand returns a copy of data in which each text that holds a JSON object or list is replaced by it.
func Expand(data any) any {
	return Map(data, func(_ string, value any) any {
		if text, isText := value.(string); isText {
			if inner, embedded := embeddedJSON(text); embedded {
				return Expand(inner)
			}
		}
		return value
	})
}

// Decode returns the JSON object or list that a text holds, or nil. Unlike Expand, it leaves the texts inside that as they are.
func Decode(text string) any {
	decoded, _ := embeddedJSON(text)
	return decoded
}

// embeddedJSON also takes a document that is URL-encoded, as IAM's policies are.
func embeddedJSON(text string) (document any, embedded bool) {
	if strings.HasPrefix(text, "%") {
		text, _ = url.PathUnescape(text) // an error leaves it empty
	}
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil, false
	}
	err := json.Unmarshal([]byte(text), &document)
	return document, err == nil
}

// Unordered returns a copy of data that is Equal to that of any value with the same items in another order.
func Unordered(data any) any {
	sorted, _ := sortLists(data)
	return sorted
}

// sortLists returns a copy of data with every list sorted, and a key that is the same for values that are Equal.
func sortLists(data any) (sorted any, key string) {
	switch data := data.(type) {
	case nil:
		return nil, ""
	case Object:
		object := Object{}
		var keys []string
		for _, name := range slices.Sorted(maps.Keys(data)) {
			object[name], key = sortLists(data[name])
			if key != "" {
				keys = append(keys, strconv.Quote(name)+":"+key)
			}
		}
		return object, joinKeys("{", keys, "}")
	case []any:
		type keyed struct {
			item any
			key  string
		}
		items := make([]keyed, len(data))
		for i, item := range data {
			items[i].item, items[i].key = sortLists(item)
		}
		slices.SortStableFunc(items, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
		list, keys := make([]any, len(items)), make([]string, len(items))
		for i, each := range items {
			list[i], keys[i] = each.item, each.key
		}
		return list, joinKeys("[", keys, "]")
	default:
		return data, strconv.Quote(Text(data))
	}
}

// joinKeys gives an empty list or object the key of null.
func joinKeys(opening string, keys []string, closing string) string {
	if len(keys) == 0 {
		return ""
	}
	return opening + strings.Join(keys, ",") + closing
}
