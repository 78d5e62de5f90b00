package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// level says what a structure of a reply stands for, which decides what may be made up in it.
type level int

const (
	// bare gets only what the model requires.
	bare level = iota
	// whole is the resource itself, part is what an operation's topic names, and nested is the value of a field.
	whole
	part
	nested
)

// view fills the structures of a reply from some fields of a resource.
type view struct {
	call
	resource *resource
	level    level
	fields   fields
	// from is the shape in which a nested value was written.
	from *model.Shape
}

func (c call) viewOf(r *resource) view {
	return view{call: c, resource: r, level: whole, fields: r.fields}
}

// partOf also shows what the call has written, since a reply often repeats that.
func (c call) partOf(r *resource, written fields) view {
	return view{call: c, resource: r, level: part, fields: slices.Concat(written, r.parts[c.partKey()])}
}

func (c call) show(r *resource) document.Object { return c.viewOf(r).output() }

func (v view) output() document.Object { return v.structure(v.op.Output.Shape, 0) }

// maxDepth ends a structure that requires itself.
const maxDepth = 12

func (v view) structure(shape *model.Shape, depth int) document.Object {
	object, rivals := document.Object{}, v.resource.noun.namesIn(shape)
	for _, member := range shape.Fields() {
		value := v.member(shape, member, rivals, depth)
		if value == nil && slices.Contains(shape.Required, member) && depth < maxDepth {
			value = v.required(member, shape.Field(member), depth)
		}
		if value != nil && (!shape.Union || len(object) == 0) {
			object[member] = value
		}
	}
	return object
}

// member returns nil for one that is not shown.
func (v view) member(of *model.Shape, member string, rivals []name, depth int) any {
	n, shape := v.resource.noun, of.Field(member)
	switch {
	case v.level == bare:
		return nil
	case v.level != nested && n.isTags(member, shape):
		if len(v.resource.tags) == 0 {
			return nil
		}
		return v.resource.showTags(shape)
	case v.level == whole && depth < maxWrappers && n.isWrapper(member, of):
		return v.structure(shape, depth+1)
	case v.level == whole && depth == 0 && len(v.fields) > 0 && n.isListOfOne(member, shape):
		return []any{v.structure(shape.Element(), depth+1)}
	}
	if f := v.source(of, member, rivals); f != nil {
		if value := v.convert(f, member, shape, depth); value != nil {
			return value
		}
	}
	if isStructure(shape) {
		return v.unwritten(of, member, rivals, depth)
	}
	return v.implied(member, shape)
}

// source returns the field that a member shows, or nil.
func (v view) source(of *model.Shape, member string, rivals []name) *field {
	n, shape := v.resource.noun, of.Field(member)
	if f := v.fields.closest(n.nameOf(member, shape), rivals); f != nil || v.level != part {
		return f
	}
	if home := n.home(v.op.topic, member, shape, rivals); home != nil {
		return v.resource.fields.get(home.name.exact)
	}
	if of == v.op.Output.Shape && member == v.op.results() {
		return v.fields.get(items)
	}
	return nil
}

// unwritten fills a structure that no field stands for as a whole, or returns nil.
func (v view) unwritten(of *model.Shape, member string, rivals []name, depth int) any {
	n, shape := v.resource.noun, of.Field(member)
	own := n.nameOf(member, shape)
	inner := v
	switch {
	case depth > maxWrappers || v.level == nested || shape.Union:
		return nil
	case v.level == part && (len(of.Members) == 1 || words(strings.Fields(own.loose)).within(v.op.topic)):
	case v.level == part && slices.ContainsFunc(shape.Fields(), func(inner string) bool { return offState(shape.Field(inner)) != "" }):
		inner.fields = nil
	case v.level == whole && isState(own):
		inner.level, inner.fields, inner.from = nested, nil, model.Anything
	default:
		// A reply may gather in a structure what the creation took one by one.
		inner.level, inner.from = nested, shape
		inner.fields = v.fields.where(func(f *field) bool {
			isShown := slices.ContainsFunc(rivals, func(rival name) bool { return distance(rival, f.name) < unlike })
			return !isShown && !isGeneric(f.name.exact) && !f.name.isOwnID() && depth > 0
		})
		lacks := func(inside string) bool { return inner.fields.get(n.nameOf(inside, shape.Field(inside)).exact) == nil }
		if slices.ContainsFunc(shape.Required, lacks) || !slices.ContainsFunc(shape.Fields(), func(inside string) bool { return !lacks(inside) }) {
			return nil
		}
	}
	if object := inner.structure(shape, depth+1); len(object) > 0 {
		return object
	}
	return nil
}

// convert returns a field's value in the shape of a member, or nil if it has no such form.
func (v view) convert(f *field, member string, to *model.Shape, depth int) any {
	object, isObject := f.value.(document.Object)
	list, isList := f.value.([]any)
	switch {
	case isObject && len(object) == 0 && isStructure(to):
		return unsetFlags(to)
	case f.shape == to && wordsOf(f.member).last() == wordsOf(member).last():
		return f.value
	case to.Document:
		return document.Expand(f.value)
	case to.Type == model.List:
		if !isList {
			list = []any{f.value}
		}
		converted := []any{}
		for _, item := range list {
			if value := v.convert(f.with(f.shape.Element(), item), member, to.Element(), depth); value != nil {
				converted = append(converted, value)
			}
		}
		return converted
	case isList:
		return nil
	case to.Type == model.Map && isObject:
		converted := document.Object{}
		for key, entry := range object {
			if value := v.convert(f.with(f.shape.Element(), entry), f.member, to.Element(), depth); value != nil {
				converted[key] = value
			}
		}
		return converted
	case to.Type == model.Structure:
		return v.nested(f, to, depth)
	case isObject && f.shape.Document && f.shape != model.Anything && to.Type == model.String:
		text, _ := json.Marshal(object) // It came from JSON.
		return string(text)
	case isObject && len(object) == 1 && !isListOfChanges(f.shape):
		return v.convert(f.with(model.Anything, slices.Collect(maps.Values(object))[0]), member, to, depth)
	default:
		return scalar(f, member, to)
	}
}

// nested fills a structure from a field. A single value is one of its members, or names a resource that it describes.
func (v view) nested(f *field, to *model.Shape, depth int) any {
	object, isObject := f.value.(document.Object)
	if f.shape == to {
		return object
	}
	inner := view{call: v.call, resource: v.resource, level: nested, fields: fields{f}, from: f.shape}
	if isObject {
		inner.fields = nil
		for _, member := range slices.Sorted(maps.Keys(object)) {
			shape := cmp.Or(f.shape.Field(member), model.Anything)
			if _, isStructure := object[member].(document.Object); isStructure && shape == model.Anything {
				shape = untyped
			}
			inner.fields = append(inner.fields, &field{name: v.resource.noun.nameOf(member, shape), member: member, shape: shape, value: object[member]})
		}
	}
	if n := v.nounNamed(wordsOf(to.Name)); n != nil && len(inner.fields) == 1 && depth <= maxWrappers {
		if other := v.called(n, inner.fields[0].text()); other != nil {
			return v.viewOf(other).structure(to, maxWrappers+1)
		}
	}
	if filled := inner.structure(to, depth+1); len(filled) > 0 || isObject {
		return filled
	}
	// A text that stands for a whole structure is its id.
	for _, id := range []string{"Arn", "Id", "Identifier", "Name"} {
		if member, shape := to.Find(id); shape != nil && scalar(f, member, shape) != nil {
			inner.fields = fields{{name: v.resource.noun.nameOf(member, shape), member: member, shape: shape, value: f.value}}
			return inner.structure(to, depth+1)
		}
	}
	return nil
}

// untyped is the shape of a structure whose members are not known.
var untyped = &model.Shape{Type: model.Map}

func scalar(f *field, member string, to *model.Shape) any {
	switch value := f.value.(type) {
	case string:
		wantsARN := wordsOf(member).last() == "arn" && wordsOf(f.member).last() != "arn"
		isTime := f.shape.Type == model.Timestamp
		switch {
		case to.JSONType() != model.JSONString, isTime != (to.Type == model.Timestamp), (f.shape.Type == model.Blob) != (to.Type == model.Blob):
		case wantsARN && !strings.HasPrefix(value, "arn:"), len(to.Enum) > 0 && !slices.Contains(to.Enum, value):
		default:
			return value
		}
	case float64:
		if to.JSONType() == model.JSONNumber || to.JSONType() == model.JSONInteger && value == float64(int64(value)) {
			return value
		}
	case bool:
		if to.Type == model.Boolean {
			return value
		}
	}
	return nil
}
