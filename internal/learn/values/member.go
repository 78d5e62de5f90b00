package values

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Member is a place in a spec, with all that is known of the values that fit it.
type Member struct {
	source *Source
	// Path is dotted, and Name is its last key.
	Kind, Name, Path string
	// Depth is 0 for the spec, and 1 for its own fields.
	Depth int
	// Schema is the CRD's description of it.
	Schema *model.Shape
	// shape is the service's own description of it, or an empty one.
	shape *model.Shape
	// Sample is what AWS has there although it was never set, if that is known.
	Sample any
}

// Field returns a top-level field of a kind's spec.
func (source *Source) Field(kind, field string) Member {
	schema := cmp.Or(source.Kinds[kind].Spec.Field(field), model.Anything)
	return Member{source: source, Kind: kind, Name: field, Path: field, Depth: 1, Schema: schema, shape: fieldShape(source.Service, kind, field, schema)}
}

// fieldShape finds a top-level field among the inputs of a service's operations, or returns an empty shape.
func fieldShape(service *model.Service, kind, field string, of *model.Shape) *model.Shape {
	best := &model.Shape{}
	// Several kinds may have the same attribute, and CloudFormation may know it for only one.
	for _, name := range slices.Sorted(maps.Keys(service.ResourceTypes)) {
		for property, shape := range service.ResourceTypes[name].Attributes {
			if strings.EqualFold(property, field) && of.Type == model.String {
				return shape
			}
		}
	}
	// The call that creates the kind is the likeliest to have the field. Any other that names the kind or the field comes next.
	actions := append([]string{"Create" + kind}, slices.Sorted(maps.Keys(service.Operations))...)
	names := []string{field, kind + field, strings.TrimSuffix(field, "s") + "List", field + "Configuration", kind + field + "Configuration", field + "Specification", field + "Action"}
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
	// A list may have an operation of its own for each item, as subscriptionFilters has PutSubscriptionFilter.
	for _, action := range actions {
		if best.Type == "" && of.Type == model.List && strings.EqualFold(action+"s", "Put"+field) {
			return service.Operations[action].Input.Shape
		}
	}
	return best
}

func sharedMembers(shape *model.Shape, s *model.Shape) int {
	count := 0
	for key := range s.Members {
		if memberShape(shape, key).Type != "" {
			count++
		}
	}
	return count
}

// memberShape returns the shape of the first of some members, or an empty one.
func memberShape(of *model.Shape, names ...string) *model.Shape {
	_, shape := of.Find(names...)
	return cmp.Or(shape, &model.Shape{})
}

// Field returns a field of an object, or any value of a map.
func (s Member) Field(key string) Member {
	if len(s.Schema.Members) == 0 {
		return s.Element()
	}
	samples, _ := s.Sample.(document.Object)
	return Member{
		source: s.source, Kind: s.Kind, Name: key, Path: s.Path + "." + key, Depth: s.Depth + 1,
		Schema: cmp.Or(s.Schema.Field(key), model.Anything), shape: memberShape(s.shape, key), Sample: samples[strings.ToLower(key)],
	}
}

// Element returns an item of a list or a value of a map, which goes by the name of the whole.
func (s Member) Element() Member {
	element := Member{source: s.source, Kind: s.Kind, Name: s.Name, Path: s.Path, Depth: s.Depth + 1, Schema: s.Schema.Element(), shape: &model.Shape{}}
	switch {
	case s.shape.Item != nil:
		element.shape = s.shape.Item.Shape
	case s.shape.Value != nil:
		element.shape = s.shape.Value.Shape
	case s.Schema.JSONType() == model.JSONArray:
		// The service takes the items one at a time, so the shape that was found is an item's.
		element.shape = s.shape
	}
	return element
}

// Enum lists the values to which the CRD or the service limits the member.
func (s Member) Enum() []any {
	var values []any
	for _, value := range slices.Concat(s.Schema.Enum, s.shape.Enum) {
		values = append(values, value)
	}
	return values
}

// Required lists the members of an object that the CRD or the service insists on.
func (s Member) Required() []string {
	return slices.DeleteFunc(s.Schema.Fields(), func(key string) bool {
		byService := slices.ContainsFunc(s.shape.Required, func(name string) bool { return strings.EqualFold(name, key) })
		return !byService && !slices.Contains(s.Schema.Required, key)
	})
}

// Pair returns the names of the two members of an object such as a tag, or "".
func (s Member) Pair() (key, value string) {
	names := s.Schema.Fields()
	if len(names) == 2 && model.EndsInWord(names[0], "key", "name") && model.EndsInWord(names[1], "value") {
		return names[0], names[1]
	}
	return "", ""
}

// IsReference reports whether the member names another custom resource, as ACK's …Ref fields do.
func (s Member) IsReference() bool {
	return memberShape(s.Schema, "from").Members["name"] != nil && model.EndsInWord(s.Name, "ref", "refs")
}

// isMarker reports whether the member is a structure without members, which only says something by being there.
// A CRD gives that as a map.
func (s Member) isMarker() bool {
	return s.Schema.JSONType() == model.JSONObject && s.shape.Type == model.Structure && len(s.shape.Members) == 0 && !s.shape.Document
}

// IsSecret reports whether the member names a key of a Secret.
func (s Member) IsSecret() bool {
	return slices.Equal(s.Schema.Fields(), []string{"key", "name", "namespace"})
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
