package variation

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// anotherKey is a key that AWS takes wherever users choose their own.
const anotherKey = "another"

// hasFreeKeys reports whether users choose the keys of a field. Those of any other, such as a map of attributes, are AWS's.
func hasFreeKeys(path string) bool {
	name := strings.ToLower(document.LastKey(path))
	return strings.HasSuffix(name, "tags") || strings.HasSuffix(name, "policies")
}

func isPair(shape *model.Shape) bool { return slices.Equal(shape.Fields(), []string{"key", "value"}) }

// isAllDeclared reports whether the spec's items are all that AWS should have. Of its own settings, AWS always has more.
func (p *planner) isAllDeclared(path string) bool {
	shape := p.shapeAt(path)
	return hasFreeKeys(path) || shape.Type == model.List && !isPair(shape.Element())
}

// itemsOf returns two specs that differ by one item of the target, if it is a list or a map for which there is one.
func (p *planner) itemsOf(t target) (fewer, more value, found bool) {
	if p.shapeAt(t.path).Element() == model.Anything {
		return fewer, more, false
	}
	own := t.base.then(t.in)
	for _, other := range t.others {
		longer := own.and(other, func(own, other any) any { return withAnother(t, own, other) })
		if longer.preview != nil {
			return t.base, t.base.and(longer, t.with), true
		}
	}
	shorter := own.then(withoutLast)
	return t.base.and(shorter, t.with), t.base, !isEmpty(shorter.preview)
}

// varyItems adds the edits of a resource that is created with several items.
func (p *planner) varyItems(t target, fewer, more value) {
	if p.shapeAt(t.path).Type == model.List {
		reversed := more.then(func(spec any) any {
			items, _ := t.in(spec).([]any) // It has none if a variable has no value yet.
			items = slices.Clone(items)
			slices.Reverse(items)
			return t.with(spec, items)
		})
		if slices.Contains(p.kind.Values(ack.Unordered), strings.TrimPrefix(t.path, "spec.")) || strings.EqualFold(document.LastKey(t.path), "tags") {
			p.addAt(t, Reversed, reversed, reversed)
		}
		p.addAt(t, Reordered, reversed, more)
	}
	if t.path == p.scenario.Field && p.isReadInPages() {
		p.addAt(t, Paged, more, more)
	}
	p.addAt(t, ItemRemoved, more, fewer)
	p.addAt(t, ItemRemovedInAWS, more, fewer)
}

// isReadInPages reports whether the service lists the scenario's field in pages: by the scenario's own read, or by one that is named after the kind and the field.
func (p *planner) isReadInPages() bool {
	for action, operation := range p.service.Operations {
		name := strings.ToLower(action)
		isNamed := strings.Contains(name, strings.ToLower(p.kind.Name)) && strings.Contains(name, strings.ToLower(document.LastKey(p.scenario.Field)))
		if (isNamed || action == p.scenario.Observe.Action) && operation.PagedList() != "" && !slices.Contains(p.kind.Values(ack.Read), action) {
			return true
		}
	}
	return false
}

// withAnother returns a list or a map with one more item, which it takes from another value. It returns nil if that has none.
func withAnother(t target, own, other any) any {
	if entries, isMap := own.(document.Object); isMap {
		others, _ := other.(document.Object)
		return withAnotherEntry(t, entries, others)
	}
	items, _ := own.([]any)
	others, _ := other.([]any)
	for _, item := range others {
		members, isStructure := item.(document.Object)
		switch {
		case slices.ContainsFunc(items, func(own any) bool { return document.Equal(own, item) }):
		case !isStructure || !slices.ContainsFunc(items, func(own any) bool { return mayBeOne(own, members, t.isWritten) }):
			return append(slices.Clone(items), item)
		case hasFreeKeys(t.path) && members["key"] != nil:
			return append(slices.Clone(items), document.Merge(members, document.Object{"key": anotherKey}))
		}
	}
	return nil
}

// mayBeOne reports whether two structures may be one item, before and after an edit. They are not if they have different ids.
// If they have none, only a line that was written for the list can be trusted to have another item.
func mayBeOne(own any, other document.Object, isWritten bool) bool {
	members, _ := own.(document.Object)
	hasID := false
	for key := range other {
		words := model.Words(key)
		if len(words) > 0 && slices.Contains([]string{"id", "arn", "name", "key"}, words[len(words)-1]) {
			if hasID = true; !document.Equal(members[key], other[key]) {
				return false
			}
		}
	}
	return hasID || !isWritten
}

func withAnotherEntry(t target, entries, others document.Object) any {
	for _, key := range slices.Sorted(maps.Keys(others)) {
		switch {
		case entries[key] == nil:
			return document.Merge(entries, document.Object{key: others[key]})
		case hasFreeKeys(t.path) && entries[anotherKey] == nil && !document.Equal(entries[key], others[key]):
			return document.Merge(entries, document.Object{anotherKey: others[key]})
		}
	}
	return nil
}

func withoutLast(collection any) any {
	if items, _ := collection.([]any); len(items) > 0 {
		return items[:len(items)-1]
	}
	if entries, _ := collection.(document.Object); len(entries) > 0 {
		return document.Merge(entries, document.Object{slices.Max(slices.Collect(maps.Keys(entries))): nil})
	}
	return nil
}

func emptied(collection any) any {
	if _, isList := collection.([]any); isList {
		return []any{}
	}
	return document.Object{}
}
