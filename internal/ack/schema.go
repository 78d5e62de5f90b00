package ack

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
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

// ShapeAt returns the CRD's schema of one of the Paths, or nil for any other text.
func (k *Kind) ShapeAt(path string) *model.Shape {
	shape := k.Spec
	for key := range strings.SplitSeq(path, ".") {
		member := inner(shape).Members[key]
		if member == nil {
			return nil
		}
		shape = member.Shape
	}
	return shape
}

// IsSecretReference reports whether one of the Paths names a key of a Secret.
func (k *Kind) IsSecretReference(path string) bool {
	shape := k.ShapeAt(path)
	return shape != nil && slices.Equal(inner(shape).Fields(), []string{"key", "name", "namespace"})
}

// LeafOf returns the member that one of the Paths gives a value to. That is the path itself, unless it is part of a reference.
func (k *Kind) LeafOf(path string) string {
	keys := strings.Split(path, ".")
	for i := range keys {
		start := strings.Join(keys[:i+1], ".")
		if k.IsSecretReference(start) {
			return start
		}
		if target := k.Target(start); target != "" {
			return target
		}
	}
	return path
}

// Leaves lists the Paths of the scalars, of the lists and maps of scalars, and of the references to Secrets.
// A reference to another resource is none, since it only fills in a leaf.
func (k *Kind) Leaves() []string {
	return slices.DeleteFunc(k.Paths(), func(path string) bool {
		return k.LeafOf(path) != path || inner(k.ShapeAt(path)).Type == model.Structure && !k.IsSecretReference(path)
	})
}

// LeafAt returns the leaf that a scalar of a spec belongs to, or "". The path is the scalar's, and so has the keys of maps in it.
func (k *Kind) LeafAt(path string) string {
	var members []string
	shape := k.Spec
	for key := range strings.SplitSeq(strings.TrimPrefix(path, "."), ".") {
		for shape.Item != nil {
			shape = shape.Element()
		}
		if shape.Members[key] != nil {
			members = append(members, key)
		}
		if shape = shape.Field(key); shape == nil {
			return ""
		}
	}
	return k.LeafOf(strings.Join(members, "."))
}

// Needs reports whether the CRD requires a top-level field, or AWS does in the creation.
// The CRD leaves a field optional if a reference can take its place.
func (k *Kind) Needs(field string, service *model.Service) bool {
	field = cmp.Or(k.Target(field), field)
	isField := func(member string) bool { return k.IsNamedAs(member, field) }
	return slices.Contains(k.Spec.Required, field) || slices.ContainsFunc(k.Values(Creation), func(action string) bool {
		return service.Operations[action] != nil && slices.ContainsFunc(service.Operations[action].Input.Shape.Required, isField)
	})
}

// IsInCreation reports whether a call that creates the kind may take a top-level field: under a like name at any depth, or in a map of attributes.
// It does if no such call is known.
func (k *Kind) IsInCreation(field string, service *model.Service) bool {
	name := strings.ToLower(strings.TrimSuffix(strings.TrimSuffix(cmp.Or(k.Target(field), field), "_"), "s"))
	return len(k.Values(Creation)) == 0 || slices.ContainsFunc(k.Values(Creation), func(action string) bool {
		operation := service.Operations[action]
		if operation == nil {
			return true
		}
		input := operation.Input.Shape
		isLike := func(member string) bool {
			return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(member), "list"), "s"), name)
		}
		isAttributes := func(member string) bool {
			return input.Field(member).Type == model.Map && !strings.EqualFold(member, "tags")
		}
		return slices.ContainsFunc(model.MemberNames(input), isLike) || slices.ContainsFunc(input.Fields(), isAttributes)
	})
}

// HasUpdate reports whether the service has any write that is named after the kind, and that neither creates nor removes one.
func (k *Kind) HasUpdate(service *model.Service) bool {
	for action := range service.Operations {
		removes := cloud.IsDeletion(action) || cloud.IsRemoval(action)
		if strings.Contains(strings.ToLower(action), strings.ToLower(k.Name)) && !cloud.IsRead(action) && !k.Creates(action) && !removes {
			return true
		}
	}
	return false
}

// IsNamedAs reports whether a member of a call is a field of the spec. ACK puts an underscore after a keyword of Go's.
func (k *Kind) IsNamedAs(member, field string) bool {
	field = strings.TrimSuffix(field, "_")
	return strings.EqualFold(member, field) || strings.EqualFold(member, k.Name+field)
}

// IsRespelled reports whether AWS is known to give the document at a path back in a spelling of its own. It does so with the
// policy of a resource, and with what the controller's authors or a file call a document. It keeps some others as they were sent.
func (k *Kind) IsRespelled(path string) bool {
	isDeclared := func(f Fact) bool {
		return f.Topic == Documents && f.Source != FromCloudFormation && slices.Contains(f.Values, path)
	}
	return k.ShapeAt(path).Type == model.String && (endsIn(path, "policy") || slices.ContainsFunc(k.Facts(), isDeclared))
}

// SecretsIn returns the values that a spec has at the kind's secret paths. A reference to a Secret only says where one is.
func (k *Kind) SecretsIn(spec document.Object) []document.Leaf {
	return slices.DeleteFunc(document.Leaves(spec), func(leaf document.Leaf) bool {
		return !k.Is(Secret, leaf.Path[1:]) || slices.Contains([]string{"name", "namespace", "key"}, leaf.Key()) && strings.Count(leaf.Path, ".") > 1
	})
}

// Kebab gives a kind or a field as the ids of specs have it: open-id-connect-provider for OpenIDConnectProvider.
func Kebab(name string) string { return strings.Join(model.Words(name), "-") }
