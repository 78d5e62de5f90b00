package scenario

import (
	"reflect"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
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

func shapeOfType(t reflect.Type) *shape {
	switch t.Kind() {
	case reflect.Pointer:
		return shapeOfType(t.Elem())
	case reflect.Slice:
		return &shape{kind: listShape, element: shapeOfType(t.Elem())}
	case reflect.Map:
		return &shape{kind: mapShape, element: shapeOfType(t.Elem())}
	case reflect.String:
		return &shape{kind: stringShape}
	case reflect.Bool:
		return &shape{kind: booleanShape}
	case reflect.Int32, reflect.Int64:
		return &shape{kind: integerShape}
	case reflect.Float32, reflect.Float64:
		return &shape{kind: numberShape}
	case reflect.Struct:
		if t == reflect.TypeFor[time.Time]() {
			return &shape{kind: stringShape}
		}
		object := &shape{kind: objectShape, fields: map[string]*shape{}}
		for field := range t.Fields() {
			if field.IsExported() {
				object.fields[field.Name] = shapeOfType(field.Type)
			}
		}
		return object
	default:
		return anything
	}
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
