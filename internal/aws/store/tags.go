package store

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// isTags reports whether a member has the resource's own tags.
func (n *noun) isTags(member string, shape *model.Shape) bool {
	return wordsOf(member).withoutPhrase(n.words).without("list", "set").set() == "tag" && (shape.Type == model.Map || isTagList(shape))
}

func isTagList(shape *model.Shape) bool {
	key, value := tagMembers(shape.Element().Fields())
	return shape.Type == model.List && key != "" && value != ""
}

func tagMembers(members []string) (key, value string) {
	for _, member := range members {
		switch wordsOf(member).last() {
		case "key":
			key = member
		case "value":
			value = member
		}
	}
	return key, value
}

func (op *operation) isAboutTags() bool {
	if op.verb == "Tag" || op.verb == "Untag" {
		return true
	}
	at := op.object.index(words{"tag"})
	return at >= 0 && (op.plural && at == len(op.object)-1 || at < len(op.object)-1 && prepositions.has(op.object[at+1]))
}

func (op *operation) performOnTags() {
	switch {
	case readVerbs.has(op.verb):
		op.perform = call.readTags
	case op.verb == "Untag" || opposites[op.verb] != nil:
		op.perform = call.untag
	default:
		op.perform = call.tag
	}
}

// tagged returns the resources that a call about tags names.
func (c call) tagged() (found []*resource, err error) {
	for _, member := range c.op.Input.Shape.Fields() {
		all := wordsOf(member).without("list")
		if all.has("tag", "key", "token") && c.nounOf(member) == nil {
			continue
		}
		for _, text := range textsIn(c.input[member]) {
			if r := c.called(c.nounOf(member), text); r != nil {
				found = append(found, r)
			}
		}
	}
	if len(found) == 0 {
		return nil, c.notFound(nil)
	}
	return found, nil
}

func (c call) tag() (document.Object, error) {
	found, err := c.tagged()
	if err != nil {
		return nil, err
	}
	for _, r := range found {
		for member, value := range c.input {
			if wordsOf(member).has("tag") {
				maps.Copy(r.tags, tagsIn(value))
			}
		}
	}
	return c.show(found[0]), nil
}

func (c call) untag() (document.Object, error) {
	found, err := c.tagged()
	if err != nil {
		return nil, err
	}
	for member, value := range c.input {
		if !wordsOf(member).has("tag", "key") || c.nounOf(member) != nil {
			continue
		}
		for _, key := range slices.AppendSeq(textsIn(value), maps.Keys(tagsIn(value))) {
			for _, r := range found {
				delete(r.tags, key)
			}
		}
	}
	return c.show(found[0]), nil
}

func (c call) readTags() (document.Object, error) {
	found, err := c.tagged()
	if err != nil {
		return nil, err
	}
	output := c.show(found[0])
	for member, described := range c.op.Output.Shape.Members {
		switch shape := described.Shape; {
		case shape.Type == model.Map || isTagList(shape):
			output[member] = found[0].showTags(shape)
		case isStructure(shape):
			output[member] = c.tagsWithARN(found[0], shape)
		case shape.Type == model.List && isStructure(shape.Element()):
			var items []any
			for _, r := range found {
				items = append(items, c.tagsWithARN(r, shape.Element()))
			}
			output[member] = items
		}
	}
	return c.page(output)
}

// tagsWithARN fills a structure that names a resource, and has its tags.
func (c call) tagsWithARN(r *resource, shape *model.Shape) document.Object {
	filled := c.viewOf(r).structure(shape, 1)
	for _, member := range shape.Fields() {
		if wordsOf(member)[0] == "resource" && shape.Field(member).Type == model.String {
			filled[member] = r.fields.get("arn").value
		}
	}
	return filled
}

// tagsIn reads a map, or a list of keys with their values.
func tagsIn(value any) map[string]string {
	tags := map[string]string{}
	entries, _ := value.(document.Object)
	for key, value := range entries {
		tags[key], _ = value.(string)
	}
	items, _ := value.([]any)
	for _, item := range items {
		members, _ := item.(document.Object)
		keyMember, valueMember := tagMembers(slices.Collect(maps.Keys(members)))
		if key, isText := members[keyMember].(string); isText {
			tags[key] = document.Text(cmp.Or(members[valueMember], ""))
		}
	}
	return tags
}

func (r *resource) showTags(shape *model.Shape) any {
	entries, items := document.Object{}, []any{}
	keyMember, valueMember := tagMembers(shape.Element().Fields())
	for _, key := range slices.Sorted(maps.Keys(r.tags)) {
		entries[key] = r.tags[key]
		items = append(items, document.Object{keyMember: key, valueMember: r.tags[key]})
	}
	if shape.Type == model.Map {
		return entries
	}
	return items
}
