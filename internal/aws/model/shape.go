package model

import (
	"maps"
	"slices"
	"strings"
)

// JSONType is the type of a value in JSON, by JSON Schema's name for it.
type JSONType string

// The types of JSON.
const (
	JSONAny     JSONType = ""
	JSONObject  JSONType = "object"
	JSONArray   JSONType = "array"
	JSONString  JSONType = "string"
	JSONInteger JSONType = "integer"
	JSONNumber  JSONType = "number"
	JSONBoolean JSONType = "boolean"
)

// The AWS CLI takes times and blobs as text.
var jsonTypes = map[Type]JSONType{
	Structure: JSONObject, Map: JSONObject, List: JSONArray, String: JSONString, Timestamp: JSONString, Blob: JSONString,
	Boolean: JSONBoolean, Integer: JSONInteger, Long: JSONInteger, Float: JSONNumber, Double: JSONNumber,
}

// Anything is the shape of a value of which nothing is known.
var Anything = &Shape{Document: true}

// JSONType returns the type that a value of the shape has in a spec or in a call's input.
func (s *Shape) JSONType() JSONType {
	if s.Document {
		return JSONAny
	}
	return jsonTypes[s.Type]
}

// Fields lists the names of a structure's members.
func (s *Shape) Fields() []string { return slices.Sorted(maps.Keys(s.Members)) }

// Field returns the shape of what an object has under a key. It returns nil if a structure has no such member.
func (s *Shape) Field(key string) *Shape {
	if member := s.Members[key]; member != nil {
		return member.Shape
	}
	if s.Type == Structure && !s.Document {
		return nil
	}
	return s.Element()
}

// Element returns the shape of a list's items or of a map's values, and otherwise Anything.
func (s *Shape) Element() *Shape {
	switch {
	case s.Item != nil:
		return s.Item.Shape
	case s.Value != nil:
		return s.Value.Shape
	default:
		return Anything
	}
}

// Find returns the first of some names that a structure has as a member, in the structure's spelling, with its shape.
// It ignores case, which ACK changes, and the underscore that ACK puts after a keyword of Go's. It returns nil for none.
func (s *Shape) Find(names ...string) (string, *Shape) {
	for _, name := range names {
		for _, field := range s.Fields() {
			if strings.EqualFold(strings.TrimSuffix(field, "_"), strings.TrimSuffix(name, "_")) {
				return field, s.Members[field].Shape
			}
		}
	}
	return "", nil
}

// MemberNames lists the names of the members of every structure in some shapes, at any depth.
func MemberNames(shapes ...*Shape) []string {
	var names []string
	for _, shape := range reachable(shapes...) {
		names = slices.AppendSeq(names, maps.Keys(shape.Members))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// reachable returns some shapes and all that are inside them, each once.
func reachable(shapes ...*Shape) (all []*Shape) {
	seen := map[*Shape]bool{}
	for queue := slices.Clone(shapes); len(queue) > 0; queue = queue[1:] {
		if shape := queue[0]; !seen[shape] {
			seen[shape] = true
			all = append(all, shape)
			for _, child := range shape.Children() {
				queue = append(queue, child.Shape)
			}
		}
	}
	return all
}

// OutputMembers lists the MemberNames of the outputs of some operations. It passes over one that the model lacks.
func (s *Service) OutputMembers(actions ...string) []string {
	var outputs []*Shape
	for _, action := range actions {
		if operation := s.Operations[action]; operation != nil {
			outputs = append(outputs, operation.Output.Shape)
		}
	}
	return MemberNames(outputs...)
}
