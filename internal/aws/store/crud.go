package store

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

func (c call) read() (document.Object, error) {
	r := c.find(c.op.noun, c.given(c.op.noun))
	if r == nil {
		return nil, c.notFound(c.op.noun)
	}
	return c.show(r), nil
}

func (c call) update() (document.Object, error) {
	n := c.op.noun
	given := c.given(n)
	r := c.find(n, given)
	if r == nil {
		// An update may have the new name beside the id, or beside the old name.
		r = c.find(n, given.where(func(f *field) bool { return f.required && n.keys.get(f.name.exact) != nil }))
	}
	if r == nil {
		return nil, c.notFound(n)
	}
	changes := given.where(func(f *field) bool { return !f.name.isOwnID() || !r.isCalled(f.text()) })
	for i, f := range changes {
		changes[i] = c.inFull(r, f)
	}
	label := r.label()
	r.merge(changes, n.namesIn(c.op.Input.Shape))
	if rest, goesByName := strings.CutPrefix(r.identity, label+"\n"); goesByName {
		r.identity = r.label() + "\n" + rest
	}
	return c.show(r), nil
}

// inFull returns a member of an update with the whole value that the resource is to have. As a rule it is that already. One that is
// named as SettingsUpdates is, or that a rule says is merged, has only the members that change.
func (c call) inFull(r *resource, f *field) *field {
	changes, isObject := f.value.(document.Object)
	all := wordsOf(f.member)
	old := r.fields.closest(r.noun.nameOf(strings.Join(all.without("update"), " "), f.shape), nil)
	if !isObject || old == nil || !isStructure(f.shape) || all.last() != "update" && !c.op.rule.merges || isListOfChanges(f.shape) {
		return f
	}
	return old.with(untyped, merged(old.value, changes))
}

func (c call) delete() (document.Object, error) {
	n := c.op.noun
	found := []*resource{c.find(n, c.given(n))}
	if c.op.plural && found[0] == nil {
		var named bool
		if found, named = c.selected(); !named {
			found = nil
		}
	}
	if len(found) == 0 || found[0] == nil {
		// A deletion that has no error for it succeeds.
		if c.op.notFoundError(n) == "" && c.op.rule.notFound == "" {
			return view{call: c, resource: emptyResource(n)}.output(), nil
		}
		return nil, c.notFound(n)
	}
	for _, r := range found {
		c.remove(r)
	}
	return c.show(found[0]), nil
}

func (c call) list() (document.Object, error) {
	found, named := c.selected()
	if len(found) == 0 && named && c.op.notFoundError(c.op.noun) != "" && !strings.HasPrefix(c.op.verb, "Batch") {
		return nil, c.notFound(c.op.noun)
	}
	member := c.op.results()
	element := c.op.Output.Shape.Field(member).Element()
	items := []any{}
	for _, r := range found {
		if isStructure(element) {
			items = append(items, c.viewOf(r).structure(element, 1))
		} else if id := r.fields.get(wordsOf(member).without(fillers...).last()); id != nil && id.name.isOwnID() {
			items = append(items, id.value)
		} else if keys := r.keys(); r.label() == "" && len(keys) > 0 {
			items = append(items, keys[len(keys)-1].value)
		} else {
			items = append(items, r.label())
		}
	}
	output := view{call: c, resource: emptyResource(c.op.noun)}.output()
	output[member] = items
	return c.page(output)
}

// selected returns the resources that pass each filter of the input. Named means that it asks for some by their names or ids.
func (c call) selected() (found []*resource, named bool) {
	n := c.op.noun
	found = slices.DeleteFunc(slices.Clone(c.resources), func(r *resource) bool { return r.noun != n })
	keep := func(test func(*resource) bool) {
		found = slices.DeleteFunc(found, func(r *resource) bool { return !test(r) })
	}
	for _, f := range c.given(n) {
		all, texts := wordsOf(f.member), textsIn(f.value)
		one := n.nameOf(strings.Join(all.without("list"), " "), model.Anything)
		isKey := one.isOwnID() || n.keys.closest(one, nil) != nil
		switch {
		case len(texts) == 0 && all.has("filter"):
			filters, _ := f.value.([]any)
			for _, filter := range filters {
				keep(func(r *resource) bool { return r.passes(filter) })
			}
		case len(texts) == 0:
		case all.last() == "prefix" && !isKey:
			of := n.nameOf(strings.Join(all[:len(all)-1], " "), model.Anything)
			keep(func(r *resource) bool {
				own := r.fields.closest(of, nil)
				return own == nil || strings.HasPrefix(own.text(), texts[0])
			})
		default:
			named = named || one.isOwnID() || isKey && f.shape.Type == model.List
			keep(func(r *resource) bool {
				if one.isOwnID() || r.fields.closest(one, nil) != nil {
					return slices.ContainsFunc(texts, func(text string) bool { return r.has(one, text) })
				}
				// The resource may refer to another under any name, as an alias does to its key as TargetKeyId.
				other := c.called(c.nounOf(f.member), texts[0])
				return other == nil || c.nounOf(f.member) == nil || slices.ContainsFunc(r.fields, func(own *field) bool { return other.isCalled(own.text()) })
			})
		}
	}
	return found, named
}

// passes takes a filter such as {Name: …, Values: […]}. If that spells no field, any may have the value.
func (r *resource) passes(filter any) bool {
	members, _ := filter.(document.Object)
	candidates := r.fields
	if spelt := r.fields.closest(r.noun.nameOf(idOf(filter), model.Anything), nil); spelt != nil && !spelt.name.isOwnID() {
		candidates = fields{spelt}
	} else if spelt != nil {
		candidates = r.fields.where(func(f *field) bool { return f.name.isOwnID() })
	}
	for _, value := range members {
		if wanted, isList := value.([]any); isList {
			return slices.ContainsFunc(candidates, func(f *field) bool { return f.text() != "" && slices.Contains(wanted, any(f.text())) })
		}
	}
	return true
}

// page cuts the list in an output down to the page that the call asks for. A token is the position of a page's first item.
func (c call) page(output document.Object) (document.Object, error) {
	pages, member := c.op.Pages, c.op.results()
	items, _ := output[member].([]any)
	if pages == nil || len(items) == 0 {
		return output, nil
	}
	start, end := 0, len(items)
	if token, given := c.input[pages.InputToken].(string); given {
		var err error
		if start, err = strconv.Atoi(token); err != nil || start < 0 {
			return nil, c.invalid("%s is not a token that an earlier page gave", pages.InputToken)
		}
	}
	start = min(start, end)
	if limit, _ := c.input[pages.Limit].(float64); limit >= 1 && float64(start)+limit < float64(end) {
		end = start + int(limit)
		output[pages.OutputToken] = strconv.Itoa(end)
	}
	if c.op.Output.Shape.Members[pages.More] != nil {
		output[pages.More] = end < len(items)
	}
	output[member] = items[start:end]
	return output, nil
}

// merge writes some members of an input to the resource. Rivals are the names of all of that input's members.
func (r *resource) merge(given fields, rivals []name) {
	if key := given.get("attributename"); key != nil && slices.ContainsFunc(rivals, func(n name) bool { return n.exact == "attributevalue" }) {
		given = fields{oneAttribute(key.text(), given.get("attributevalue").text())}
	}
	for _, f := range given {
		switch {
		case r.noun.isTags(f.member, f.shape):
			maps.Copy(r.tags, tagsIn(f.value))
		case r.changeList(f), r.applyChanges(f):
		default:
			r.set(f, rivals)
		}
	}
}

const attributes = "attributes"

// oneAttribute returns a map of attributes that has one entry.
func oneAttribute(key, value string) *field {
	return &field{name: name{exact: attributes, loose: "attribute"}, member: "Attributes", shape: untyped, value: document.Object{key: value}}
}

// set replaces the field that a member stands for. Attributes are changed one by one, and an empty one is removed.
func (r *resource) set(f *field, rivals []name) {
	if same := r.noun.written.closest(f.name, rivals); same != nil && rivals != nil {
		f = same.with(f.shape, f.value)
	}
	old := r.fields.get(f.name.exact)
	if old != nil && f.name.exact == attributes {
		switch changes := f.value.(type) {
		case document.Object:
			all := merged(old.value, changes)
			maps.DeleteFunc(all, func(_ string, value any) bool { return value == "" })
			f = old.with(old.shape, all)
		case []any:
			f = f.with(f.shape, withItems(old, changes))
		}
	}
	r.fields.set(f)
}
