package variation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Sparse is a value of a top-level field that has one member, at some depth, and otherwise only what the CRD requires.
// Its scalars are made up, since it is not meant to reach AWS.
type Sparse struct {
	// Path is that of the member, as in spec.logging.level.
	Path  string
	Value document.Value
	// IsEmpty means that the member is itself a structure, or a list of them, and so has nothing in it.
	IsEmpty bool
}

// SparseValues returns those of a field: each of its structures with no member, and with each member alone. A field that has no structure has none.
func SparseValues(kind *ack.Kind, field string) (values []Sparse) {
	leaves := kind.Leaves()
	for _, path := range kind.Paths() {
		isInside := strings.HasPrefix(path+".", field+".") && kind.LeafOf(path) == path
		if isInside {
			value := alone(kind.Spec.Field(field), strings.Split(path, ".")[1:])
			values = append(values, Sparse{"spec." + path, document.ValueOf(value), !slices.Contains(leaves, path)})
		}
	}
	if len(values) < 2 {
		return nil
	}
	return values
}

// alone returns the smallest value of a shape that has some keys.
func alone(shape *model.Shape, keys []string) any {
	switch shape.JSONType() {
	case model.JSONArray:
		return []any{alone(shape.Element(), keys)}
	case model.JSONBoolean:
		return true
	case model.JSONInteger, model.JSONNumber:
		return int64(1)
	case model.JSONString:
		// The word is valid base64 too.
		return cmp.Or(slices.Concat(shape.Enum, []string{shape.Example(0), "word"})...)
	}
	if shape.Type == model.Map {
		return document.Object{anotherKey: alone(shape.Element(), keys)}
	}
	object := document.Object{}
	for _, key := range shape.Required {
		object[key] = alone(cmp.Or(shape.Field(key), model.Anything), nil)
	}
	if len(keys) > 0 {
		object[keys[0]] = alone(shape.Field(keys[0]), keys[1:])
	}
	return object
}
