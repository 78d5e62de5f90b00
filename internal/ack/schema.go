package ack

import (
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

var scalarTypes = map[string]model.Type{"string": model.String, "integer": model.Long, "number": model.Double, "boolean": model.Boolean}

// shapeOf describes a part of a CRD as the services' models describe a call.
func shapeOf(schema *apiextensionsv1.JSONSchemaProps) *model.Shape {
	shape := &model.Shape{
		Type: scalarTypes[schema.Type], Description: schema.Description, Required: schema.Required,
		Pattern: schema.Pattern, Min: lengthOf(schema.MinLength), Max: lengthOf(schema.MaxLength),
	}
	for _, value := range schema.Enum {
		shape.Enum = append(shape.Enum, strings.Trim(string(value.Raw), `"`))
	}
	switch {
	case schema.Items != nil && schema.Items.Schema != nil:
		shape.Type, shape.Item = model.List, &model.Member{Shape: shapeOf(schema.Items.Schema)}
	case schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil:
		shape.Type, shape.Value = model.Map, &model.Member{Shape: shapeOf(schema.AdditionalProperties.Schema)}
		shape.Key = &model.Member{Shape: &model.Shape{Type: model.String}}
	case len(schema.Properties) > 0 || schema.Type == "object" && schema.XPreserveUnknownFields == nil && schema.AdditionalProperties == nil:
		shape.Type, shape.Members = model.Structure, map[string]*model.Member{}
		for name, property := range schema.Properties {
			shape.Members[name] = &model.Member{Shape: shapeOf(&property)}
		}
	case schema.Format == "byte":
		shape.Type = model.Blob
	}
	shape.Document = shape.Type == ""
	return shape
}

func lengthOf(bound *int64) *float64 {
	if bound == nil {
		return nil
	}
	return new(float64(*bound))
}

// inner returns what the lists and maps at a place hold, since a dotted path does not mention their positions and keys.
func inner(shape *model.Shape) *model.Shape {
	for shape.Item != nil || shape.Value != nil {
		shape = shape.Element()
	}
	return shape
}

// find follows a dotted path in any spelling. It returns the path as the shape spells it and what is there, or nil.
func find(shape *model.Shape, path string) (string, *model.Shape) {
	var keys []string
	// Some releases of ACK's generator write two dots where a path goes into a list.
	for key := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		if key, shape = inner(shape).Find(key); shape == nil {
			return "", nil
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, "."), shape
}

// Paths lists the dotted paths of the spec's members, at every depth.
func (k *Kind) Paths() []string { return pathsIn(k.Spec, "") }

func pathsIn(shape *model.Shape, prefix string) (paths []string) {
	shape = inner(shape)
	for _, field := range shape.Fields() {
		paths = append(paths, prefix+field)
		paths = append(paths, pathsIn(shape.Field(field), prefix+field+".")...)
	}
	return paths
}

// Leaves lists the Paths of the scalars, and of the lists and maps of scalars.
func (k *Kind) Leaves() []string {
	return slices.DeleteFunc(k.Paths(), func(path string) bool {
		_, shape := find(k.Spec, path)
		return inner(shape).Type == model.Structure
	})
}

// SecretsIn returns the values that a spec has at the kind's secret paths. A reference to a Secret only says where one is.
func (k *Kind) SecretsIn(spec document.Object) []document.Leaf {
	return slices.DeleteFunc(document.Leaves(spec), func(leaf document.Leaf) bool {
		return !k.Is(Secret, leaf.Path[1:]) || slices.Contains([]string{"name", "namespace", "key"}, leaf.Key()) && strings.Count(leaf.Path, ".") > 1
	})
}

// Kebab gives a kind or a field as the ids of specs have it: open-id-connect-provider for OpenIDConnectProvider.
func Kebab(name string) string { return strings.Join(model.Words(name), "-") }
