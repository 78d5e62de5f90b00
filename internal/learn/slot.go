package learn

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// slot is a place in a spec, with all that is known of the values that fit it.
type slot struct {
	kind, name string
	// depth is 0 for the spec, and 1 for its own fields.
	depth  int
	schema *schema
	// shape is the service's own description of it, or an empty one.
	shape *model.Shape
	// sample is what AWS has there although it was never set, if that is known.
	sample any
}

func (in *Input) fieldSlot(kind, field string) slot {
	property := in.Kinds[kind].SpecSchema.Properties[field]
	s := slot{kind: kind, name: field, depth: 1, schema: &property, shape: &model.Shape{}}
	// The call that creates the kind is the likeliest to have the field. Any other that names the kind or the field comes next.
	actions := append([]string{"Create" + kind}, sortedKeys(in.Service.Operations)...)
	singular := strings.TrimSuffix(field, "s")
	for _, action := range actions {
		operation := in.Service.Operations[action]
		names := func(name string) bool { return strings.Contains(strings.ToLower(action), strings.ToLower(name)) }
		if operation == nil || !names(kind) && !names(field) {
			continue
		}
		shape := memberShape(operation.Input.Shape, field, kind+field, singular+"List", field+"Configuration", kind+field+"Configuration")
		// A call such as PutThingEncryption has the field as its whole body, under whatever name.
		if shape.Type == "" && strings.EqualFold(action, "Put"+kind+field) {
			shape = memberShape(operation.Input.Shape, operation.Input.Shape.Payload)
		}
		if shape.Type != "" {
			s.shape = shape
			break
		}
	}
	return s
}

// memberShape returns the shape of the first of some members, or an empty one. ACK changes the case of names.
func memberShape(of *model.Shape, names ...string) *model.Shape {
	for _, name := range names {
		for member, use := range of.Members {
			if strings.EqualFold(member, name) {
				return use.Shape
			}
		}
	}
	return &model.Shape{}
}

// member returns a field of an object, or any value of a map.
func (s slot) member(key string) slot {
	if len(s.schema.Properties) == 0 {
		return s.element()
	}
	property := s.schema.Properties[key]
	samples, _ := s.sample.(object)
	return slot{kind: s.kind, name: key, depth: s.depth + 1, schema: &property, shape: memberShape(s.shape, key), sample: samples[strings.ToLower(key)]}
}

// element returns an item of a list or a value of a map, which goes by the name of the whole.
func (s slot) element() slot {
	element := slot{kind: s.kind, name: s.name, depth: s.depth + 1, schema: elementOf(s.schema), shape: &model.Shape{}}
	if s.shape.Item != nil {
		element.shape = s.shape.Item.Shape
	} else if s.shape.Value != nil {
		element.shape = s.shape.Value.Shape
	}
	return element
}

// says reports whether the slot's name has one of some words.
func (s slot) says(words ...string) bool {
	return slices.ContainsFunc(wordsOf(s.name), func(word string) bool { return slices.Contains(words, word) })
}

// endsIn reports whether the last word of the slot's name is one of some.
func (s slot) endsIn(words ...string) bool {
	own := wordsOf(s.name)
	return len(own) > 0 && slices.Contains(words, own[len(own)-1])
}

// required lists the members of an object that the CRD or the service insists on.
func (s slot) required() []string {
	return slices.DeleteFunc(sortedKeys(s.schema.Properties), func(key string) bool {
		byService := slices.ContainsFunc(s.shape.Required, func(name string) bool { return strings.EqualFold(name, key) })
		return !byService && !slices.Contains(s.schema.Required, key)
	})
}

// pair returns the names of the two members of an object such as a tag, or "".
func (s slot) pair() (key, value string) {
	names := sortedKeys(s.schema.Properties)
	if len(names) == 2 && s.member(names[0]).endsIn("key", "name") && s.member(names[1]).endsIn("value") {
		return names[0], names[1]
	}
	return "", ""
}

// isReference reports whether the slot names another custom resource, as ACK's …Ref fields do.
func (s slot) isReference() bool {
	return s.schema.Properties["from"].Properties["name"].Type != "" && s.endsIn("ref", "refs")
}

// isSecret reports whether the slot names a key of a Secret.
func (s slot) isSecret() bool {
	return slices.Equal(sortedKeys(s.schema.Properties), []string{"key", "name", "namespace"})
}
