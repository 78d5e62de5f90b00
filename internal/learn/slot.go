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
	return slot{kind: kind, name: field, depth: 1, schema: &property, shape: fieldShape(in.Service, kind, field, &property)}
}

// fieldShape finds a top-level field among the inputs of a service's operations, or returns an empty shape.
func fieldShape(service *model.Service, kind, field string, of *schema) *model.Shape {
	best := &model.Shape{}
	// The call that creates the kind is the likeliest to have the field. Any other that names the kind or the field comes next.
	actions := append([]string{"Create" + kind}, sortedKeys(service.Operations)...)
	names := []string{field, kind + field, strings.TrimSuffix(field, "s") + "List", field + "Configuration", kind + field + "Configuration"}
	for _, action := range actions {
		operation := service.Operations[action]
		if operation == nil || !containsFold(action, kind) && !containsFold(action, field) {
			continue
		}
		input := operation.Input.Shape
		shape := memberShape(input, names...)
		// A call such as PutThingEncryption has the field as its whole body, under whatever name.
		if shape.Type == "" && strings.EqualFold(action, "Put"+kind+field) {
			shape = memberShape(input, input.Payload)
		}
		// A service may keep an older operation, whose shape lacks some of the members.
		if best.Type == "" || sharedMembers(shape, of) > sharedMembers(best, of) {
			best = shape
		}
	}
	return best
}

func sharedMembers(shape *model.Shape, s *schema) int {
	count := 0
	for key := range s.Properties {
		if memberShape(shape, key).Type != "" {
			count++
		}
	}
	return count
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
	switch {
	case s.shape.Item != nil:
		element.shape = s.shape.Item.Shape
	case s.shape.Value != nil:
		element.shape = s.shape.Value.Shape
	case s.schema.Type == "array":
		// The service takes the items one at a time, so the shape that was found is an item's.
		element.shape = s.shape
	}
	return element
}

func (s slot) enum() []any {
	var values []any
	for _, raw := range s.schema.Enum {
		values = append(values, strings.Trim(string(raw.Raw), `"`))
	}
	for _, value := range s.shape.Enum {
		values = append(values, value)
	}
	return values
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
	if len(names) == 2 && endsIn(names[0], "key", "name") && endsIn(names[1], "value") {
		return names[0], names[1]
	}
	return "", ""
}

// isReference reports whether the slot names another custom resource, as ACK's …Ref fields do.
func (s slot) isReference() bool {
	return s.schema.Properties["from"].Properties["name"].Type != "" && endsIn(s.name, "ref", "refs")
}

// isMarker reports whether the slot is a structure without members, which only says something by being there.
// A CRD gives that as a map.
func (s slot) isMarker() bool {
	return s.schema.Type == "object" && s.shape.Type == model.Structure && len(s.shape.Members) == 0 && !s.shape.Document
}

// isSecret reports whether the slot names a key of a Secret.
func (s slot) isSecret() bool {
	return slices.Equal(sortedKeys(s.schema.Properties), []string{"key", "name", "namespace"})
}
