package store

import (
	"slices"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// field is a value with the member that brought it, or that member alone. A value is replaced, and never changed.
type field struct {
	name   name
	member string
	shape  *model.Shape
	value  any

	// These are set for a member of an input. The path leads to its value there.
	path     []string
	required bool
}

func (f *field) text() string {
	if f == nil {
		return ""
	}
	text, _ := f.value.(string)
	return text
}

// with returns a copy that has another value.
func (f *field) with(shape *model.Shape, value any) *field {
	changed := *f
	changed.shape, changed.value = shape, value
	return &changed
}

// fields have one for each exact name.
type fields []*field

func (f fields) get(exact string) *field {
	if i := slices.IndexFunc(f, func(each *field) bool { return each.name.exact == exact }); i >= 0 {
		return f[i]
	}
	return nil
}

// add leaves a field of the same name as it is.
func (f *fields) add(added *field) {
	if f.get(added.name.exact) == nil {
		*f = append(*f, added)
	}
}

func (f *fields) set(changed *field) { *f = append(f.without(changed.name.exact), changed) }

func (f fields) without(exact string) fields {
	return f.where(func(each *field) bool { return each.name.exact != exact })
}

func (f fields) where(keep func(*field) bool) fields {
	return slices.DeleteFunc(slices.Clone(f), func(each *field) bool { return !keep(each) })
}

func (f fields) object() document.Object {
	object := document.Object{}
	for _, each := range f {
		object[each.name.exact] = each.value
	}
	return object
}

// given returns the members that the call has a value for.
func (c call) given(n *noun) (given fields) {
	for _, f := range n.membersOf(c.op) {
		var value any = c.input
		for _, member := range f.path {
			object, _ := value.(document.Object)
			value = object[member]
		}
		if value != nil {
			given = append(given, f.with(f.shape, value))
		}
	}
	return given
}

// resource is one thing that has been created.
type resource struct {
	noun   *noun
	fields fields
	// parts have what the noun's own replies do not show, by topic.
	parts map[string]fields
	tags  map[string]string
	// parent is the resource that its keys name besides itself, if that exists.
	parent  *resource
	created time.Time

	// identity is the same for two resources that cannot both exist. It is empty if any number can.
	identity string
	// token is that of its creation.
	token string
	// idleWrites counts, for each operation and input, the calls since the last change that have changed nothing.
	idleWrites map[string]int
}

func emptyResource(n *noun) *resource {
	return &resource{noun: n, parts: map[string]fields{}, tags: map[string]string{}, idleWrites: map[string]int{}, created: time.Now()}
}

// isCalled reports whether a text is the resource's name, or one of its ids.
func (r *resource) isCalled(text string) bool {
	return text != "" && slices.ContainsFunc(r.fields, func(f *field) bool { return f.name.isOwnID() && slices.Contains(textsIn(f.value), text) })
}

// called returns the newest resource of a noun that has a text as its name or id, or nil. The noun may be nil, for any.
func (s *service) called(n *noun, text string) *resource {
	for _, r := range slices.Backward(s.resources) {
		if (n == nil || r.noun == n) && r.isCalled(text) {
			return r
		}
	}
	return nil
}

// has reports whether a resource has a text as the value of a member. It may name a parent by another of its ids.
func (r *resource) has(member name, text string) bool {
	if member.isOwnID() {
		return r.isCalled(text)
	}
	own := r.fields.closest(member, nil).text()
	return own == text || r.parent != nil && r.parent.isCalled(own) && r.parent.isCalled(text)
}

// find returns the resource of a noun that some members name, or nil. An optional one that the resource was created
// without, such as the account, says nothing against it.
func (s *service) find(n *noun, given fields) *resource {
	keys := given.where(func(f *field) bool { return n.keys.get(f.name.exact) != nil || f.name.isOwnID() && f.required })
	for _, r := range slices.Backward(s.resources) {
		if r.noun != n {
			continue
		}
		matching := keys.where(func(f *field) bool { return r.has(f.name, f.text()) })
		unset := keys.where(func(f *field) bool { return !f.required && !f.name.isOwnID() && r.fields.closest(f.name, nil) == nil })
		if len(matching) > 0 && len(matching)+len(unset) >= len(keys) {
			return r
		}
	}
	return nil
}

// remove deletes a resource, and all that are under it.
func (s *service) remove(r *resource) {
	s.resources = slices.DeleteFunc(s.resources, func(other *resource) bool {
		for other != nil && other != r {
			other = other.parent
		}
		return other == r
	})
}

// state is all that a write can change.
func (r *resource) state() string {
	return document.Text([]any{r.fields.object(), r.partValues(), r.tags})
}

func (r *resource) partValues() document.Object {
	parts := document.Object{}
	for key, part := range r.parts {
		parts[key] = part.object()
	}
	return parts
}
