package wire

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"time"

	"github.com/aws/smithy-go"
	smithydocument "github.com/aws/smithy-go/document"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// maxDepth bounds the nesting of a value, since some shapes contain themselves.
const maxDepth = 64

var errTooDeep = fmt.Errorf("it is nested more than %d deep", maxDepth)

// reader builds an object from what one of smithy-go's codecs finds in a message.
type reader struct {
	shape  *model.Shape
	schema *smithy.Schema
	// textual is set for XML, in which every scalar is text.
	textual bool
	// keepsText leaves an encoded document as the text that it is.
	keepsText bool

	from   smithy.ShapeDeserializer
	depth  int
	result document.Object
}

// Deserialize implements smithy.Deserializable.
func (r *reader) Deserialize(from smithy.ShapeDeserializer) error {
	if r.schema == nil {
		return nil
	}
	r.from = from
	return r.structure(r.shape, r.schema, r.result)
}

func (r *reader) value(member *model.Member, schema *smithy.Schema) (any, error) {
	r.depth++
	defer func() { r.depth-- }()
	switch shape := member.Shape; {
	case r.depth > maxDepth:
		return nil, errTooDeep
	case shape.Document:
		return r.document(schema)
	case shape.Type == model.Structure:
		object := document.Object{}
		return object, r.structure(shape, schema, object)
	case shape.Type == model.List:
		return r.list(shape, schema)
	case shape.Type == model.Map:
		return r.entries(shape, schema)
	default:
		return r.scalar(member, schema)
	}
}

func (r *reader) structure(shape *model.Shape, schema *smithy.Schema, object document.Object) error {
	return smithy.ReadStruct(r.from, schema, func(memberSchema *smithy.Schema) error {
		name := memberSchema.MemberName()
		value, err := r.value(shape.Members[name], memberSchema)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		// Other elements can stand between the items of a flattened list.
		earlier, _ := object[name].([]any)
		if items, isList := value.([]any); isList && earlier != nil {
			earlier = append(earlier, items...)
			value = earlier
		}
		if value != nil {
			object[name] = value
		}
		return nil
	})
}

// list has its own loop, as entries does, because smithy.ReadList drops an error between items.
func (r *reader) list(shape *model.Shape, schema *smithy.Schema) ([]any, error) {
	if err := r.from.ReadList(schema); err != nil {
		return nil, err
	}
	items := []any{}
	for {
		more, err := r.from.ReadListItem(schema.ListMember())
		if err != nil || !more {
			return items, err
		}
		item, err := r.nullable(shape.Item, schema.ListMember())
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
}

func (r *reader) entries(shape *model.Shape, schema *smithy.Schema) (document.Object, error) {
	if err := r.from.ReadMap(schema); err != nil {
		return nil, err
	}
	object := document.Object{}
	for {
		key, more, err := r.from.ReadMapKey(schema.MapKey())
		if err != nil || !more {
			return object, err
		}
		object[key], err = r.nullable(shape.Value, schema.MapValue())
		if err != nil {
			return nil, err
		}
	}
}

func (r *reader) nullable(member *model.Member, schema *smithy.Schema) (any, error) {
	null, err := r.from.ReadNil(schema)
	if err != nil || null {
		return nil, err
	}
	return r.value(member, schema)
}

// document goes through JSON again, so that its numbers are float64 whatever the codec chose.
func (r *reader) document(schema *smithy.Schema) (any, error) {
	read, err := readAs(r.from.ReadDocument, schema)
	if err != nil {
		return nil, err
	}
	opaque, _ := read.(smithydocument.Opaque)
	text, err := json.Marshal(opaque.Value)
	if err != nil {
		return nil, err
	}
	var value any
	err = json.Unmarshal(text, &value)
	return value, err
}

func (r *reader) scalar(member *model.Member, schema *smithy.Schema) (any, error) {
	switch shape := member.Shape; {
	case shape.Type == model.Blob:
		blob, err := readAs(r.from.ReadBlob, schema)
		return base64.StdEncoding.EncodeToString(blob), err
	case member.Location == model.InStatus:
		status, err := readAs(r.from.ReadInt32, schema)
		return float64(status), err
	case r.textual || shape.Type == model.String:
		text, err := readAs(r.from.ReadString, schema)
		if err != nil {
			return nil, err
		}
		if unescaped, err := url.PathUnescape(text); shape.EncodedJSON && r.keepsText && err == nil {
			return unescaped, nil
		} else if shape.EncodedJSON {
			return decodeEmbeddedJSON(text), nil
		}
		return parseScalar(member, text)
	case shape.Type == model.Boolean:
		return readAs(r.from.ReadBool, schema)
	case shape.Type == model.Timestamp:
		t, err := readAs[time.Time](r.from.ReadTime, schema)
		return timeValue(t), err
	default:
		number, err := readAs(r.from.ReadFloat64, schema)
		return floatValue(number), err
	}
}

func readAs[T any](read func(*smithy.Schema, *T) error, schema *smithy.Schema) (T, error) {
	var value T
	err := read(schema, &value)
	return value, err
}
