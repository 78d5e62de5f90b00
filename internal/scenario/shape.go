package scenario

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

type shapeKind int

const (
	anyShape shapeKind = iota
	objectShape
	mapShape
	listShape
	stringShape
	integerShape
	numberShape
	booleanShape
)

// shape is the type that a CRD or an operation wants. It decides whether 80 is a number or text.
type shape struct {
	kind     shapeKind
	fields   map[string]*shape
	required []string
	element  *shape
}

var anything = &shape{}

// The AWS CLI takes times and blobs as text.
var scalarKinds = map[model.Type]shapeKind{
	model.String: stringShape, model.Timestamp: stringShape, model.Blob: stringShape, model.Boolean: booleanShape,
	model.Integer: integerShape, model.Long: integerShape, model.Float: numberShape, model.Double: numberShape,
}

// shapeOfModel converts a shape from a service's model. Done holds those converted so far, since
// a shape can contain itself. Required members are left to the client, which names one that is
// missing: a file that lacks one has always loaded, and its other scenarios have run.
func shapeOfModel(from *model.Shape, done map[*model.Shape]*shape) *shape {
	if done[from] != nil {
		return done[from]
	}
	s := &shape{kind: scalarKinds[from.Type]}
	done[from] = s
	switch {
	case from.Document:
		s.kind = anyShape
	case from.Type == model.List:
		s.kind, s.element = listShape, shapeOfModel(from.Item.Shape, done)
	case from.Type == model.Map:
		s.kind, s.element = mapShape, shapeOfModel(from.Value.Shape, done)
	case from.Type == model.Structure:
		s.kind, s.fields = objectShape, map[string]*shape{}
		for name, member := range from.Members {
			s.fields[name] = shapeOfModel(member.Shape, done)
		}
	}
	return s
}

func shapeOfSchema(schema *apiextensionsv1.JSONSchemaProps) *shape {
	switch {
	case schema.Type == "array" && schema.Items != nil && schema.Items.Schema != nil:
		return &shape{kind: listShape, element: shapeOfSchema(schema.Items.Schema)}
	case schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil:
		return &shape{kind: mapShape, element: shapeOfSchema(schema.AdditionalProperties.Schema)}
	case len(schema.Properties) > 0:
		object := &shape{kind: objectShape, fields: map[string]*shape{}, required: schema.Required}
		for name, property := range schema.Properties {
			object.fields[name] = shapeOfSchema(&property)
		}
		return object
	}
	scalars := map[string]shapeKind{"string": stringShape, "integer": integerShape, "number": numberShape, "boolean": booleanShape}
	return &shape{kind: scalars[schema.Type]}
}
