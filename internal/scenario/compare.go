package scenario

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// comparison says which differences between two values do not count. What a query gives and what a
// scenario expects of it are both brought to a normal form, so Value.Equal needs to know nothing of this.
type comparison struct{ json, unordered bool }

func (p *parser) comparison(list *yamltree.Node) comparison {
	var c comparison
	for _, n := range list.OneOrMany() {
		switch p.Text(n) {
		case "json":
			c.json = true
		case "unordered":
			c.unordered = true
		default:
			p.Fail(n.Unknown("way to compare", []string{"json", "unordered"}))
		}
	}
	return c
}

func (c comparison) normal(data any) any {
	data = c.decoded(data)
	if c.unordered {
		data, _ = sortLists(data)
	}
	return data
}

// DecodeJSON returns data as a query with `compare: json` sees it.
func DecodeJSON(data any) any { return comparison{json: true}.decoded(data) }

// decoded returns a copy of data in which each text that holds a JSON object or list is replaced by it.
func (c comparison) decoded(data any) any {
	if !c.json {
		return data
	}
	switch data := data.(type) {
	case cloud.Document:
		object := cloud.Document{}
		for key, member := range data {
			object[key] = c.decoded(member)
		}
		return object
	case []any:
		list := make([]any, len(data))
		for i, item := range data {
			list[i] = c.decoded(item)
		}
		return list
	case string:
		if document, embedded := embeddedJSON(data); embedded {
			return c.decoded(document)
		}
	}
	return data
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

// sortLists returns a copy of data with every list sorted, and a key that is the same for values that are Equal.
func sortLists(data any) (sorted any, key string) {
	switch data := data.(type) {
	case nil:
		return nil, ""
	case cloud.Document:
		object := cloud.Document{}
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
		return data, strconv.Quote(scalarText(data))
	}
}

// joinKeys gives an empty list or object the key of null.
func joinKeys(opening string, keys []string, closing string) string {
	if len(keys) == 0 {
		return ""
	}
	return opening + strings.Join(keys, ",") + closing
}
