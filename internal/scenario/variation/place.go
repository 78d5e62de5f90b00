package variation

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// place is a dotted path inside a value of some shape. Where it goes into a list, or a map of structures,
// it means the first of the items that have the most of it.
type place struct {
	shape *model.Shape
	keys  []string
	// guide, if set, is the value by which items are chosen. The place then stays the same when its member is taken away.
	guide any
}

// placeOf takes a path such as spec.port.
func placeOf(kind *ack.Kind, path string) place {
	return place{shape: kind.Spec, keys: strings.Split(path, ".")[1:]}
}

// next returns the key by which the path goes on from an object, and the rest of the path.
func (p place) next(object document.Object) (key string, rest place) {
	if element := p.shape.Element(); p.shape.Type == model.Map && element.Members[p.keys[0]] != nil {
		rest, keys := place{shape: element, keys: p.keys}, slices.Sorted(maps.Keys(object))
		if len(keys) == 0 {
			return anotherKey, rest
		}
		return slices.MaxFunc(keys, func(a, b string) int { return rest.depthIn(object[a]) - rest.depthIn(object[b]) }), rest
	}
	guide, _ := p.guide.(document.Object)
	return p.keys[0], place{p.shape.Field(p.keys[0]), p.keys[1:], guide[p.keys[0]]}
}

// item is next for a list. An empty one gets an item.
func (p place) item(data any) (items []any, index int, rest place) {
	items, _ = data.([]any)
	if items, rest = slices.Clone(items), (place{shape: p.shape.Element(), keys: p.keys}); len(items) == 0 {
		return []any{nil}, 0, rest
	}
	guides, _ := p.guide.([]any)
	if len(guides) != len(items) {
		guides = items
	}
	for i := range guides {
		if rest.depthIn(guides[i]) > rest.depthIn(guides[index]) {
			index = i
		}
	}
	rest.guide = guides[index]
	return items, index, rest
}

// follow returns the value at the place, or nil, and how many keys of the path it could not follow.
func (p place) follow(data any) (found any, missing int) {
	switch object, _ := data.(document.Object); {
	case data == nil:
		return nil, len(p.keys) + 1
	case len(p.keys) == 0:
		return data, 0
	case p.shape.Type == model.List:
		items, index, rest := p.item(data)
		return rest.follow(items[index])
	default:
		key, rest := p.next(object)
		return rest.follow(object[key])
	}
}

func (p place) depthIn(data any) int {
	_, missing := p.follow(data)
	return len(p.keys) - missing
}

func (p place) in(data any) any {
	found, _ := p.follow(data)
	return found
}

// with returns a copy of data with another value at the place, or with none.
func (p place) with(data, value any) any {
	if len(p.keys) == 0 {
		return value
	}
	if p.shape.Type == model.List {
		items, index, rest := p.item(data)
		items[index] = rest.with(items[index], value)
		return items
	}
	object, _ := data.(document.Object)
	key, rest := p.next(object)
	changed := document.Object{}
	maps.Copy(changed, object)
	if changed[key] = rest.with(object[key], value); changed[key] == nil {
		delete(changed, key)
	}
	return changed
}

func (p place) without(data any) any { return p.with(data, nil) }

func (p place) parent() place { return place{p.shape, p.keys[:len(p.keys)-1], p.guide} }
