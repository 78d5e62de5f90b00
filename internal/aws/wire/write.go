package wire

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/smithy-go"
	smithydocument "github.com/aws/smithy-go/document"
	smithytime "github.com/aws/smithy-go/time"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// writer gives an input to one of smithy-go's codecs. The input's numbers are json.Numbers.
type writer struct {
	shape  *model.Shape
	schema *smithy.Schema
	input  document.Object
	// isReply means that the input is an operation's output.
	isReply bool

	to smithy.ShapeSerializer
	// err is where the input first departed from its shape. Serialize cannot return it.
	err error
}

// Serialize implements smithy.Serializable.
func (w *writer) Serialize(to smithy.ShapeSerializer) {
	w.to = to
	w.err = w.structure(w.shape, w.schema, w.input)
}

func (w *writer) value(shape *model.Shape, schema *smithy.Schema, value any) error {
	object, isObject := value.(document.Object)
	items, isList := value.([]any)
	switch {
	case value == nil:
		w.to.WriteNil(schema)
		return nil
	case shape.Document:
		w.to.WriteDocument(schema, documentValue(value))
		return nil
	case shape.Type == model.Structure && isObject:
		return w.structure(shape, schema, object)
	case shape.Type == model.Map && isObject:
		return w.entries(shape, schema, object)
	case shape.Type == model.List && isList:
		return w.list(shape, schema, items)
	default:
		return w.scalar(shape, schema, value)
	}
}

func (w *writer) structure(shape *model.Shape, schema *smithy.Schema, object document.Object) error {
	w.to.WriteStruct(schema)
	defer w.to.CloseStruct()
	for name, member := range shape.Members {
		if member.IdempotencyToken && object[name] == nil && !w.isReply {
			object[name] = rand.Text() + rand.Text()[:10] // as long as a UUID, which every service takes
		}
		if object[name] == "" && member.Shape.Enum != nil {
			delete(object, name)
		}
		// An empty label would send the call to another operation's path.
		if object[name] == "" && member.Location == model.InPath {
			return fmt.Errorf("%s must not be empty", name)
		}
	}
	for _, name := range shape.Required {
		if object[name] == nil && !w.isReply {
			return fmt.Errorf("%s is required", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		member := shape.Members[name]
		if member == nil {
			return fmt.Errorf("there is no parameter %s", name)
		}
		if object[name] == nil {
			continue
		}
		if err := w.value(member.Shape, schema.Member(name), object[name]); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (w *writer) entries(shape *model.Shape, schema *smithy.Schema, object document.Object) error {
	w.to.WriteMap(schema)
	defer w.to.CloseMap()
	for _, key := range slices.Sorted(maps.Keys(object)) {
		w.to.WriteKey(schema.MapKey(), key)
		if err := w.value(shape.Value.Shape, schema.MapValue(), object[key]); err != nil {
			w.to.WriteNil(schema.MapValue()) // the codec can close a map only after each key has a value
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func (w *writer) list(shape *model.Shape, schema *smithy.Schema, items []any) error {
	w.to.WriteList(schema)
	defer w.to.CloseList()
	for i, item := range items {
		if err := w.value(shape.Item.Shape, schema.ListMember(), item); err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return nil
}

func (w *writer) scalar(shape *model.Shape, schema *smithy.Schema, value any) error {
	text, isText := value.(string)
	number, isNumber := value.(json.Number)
	truth, isBool := value.(bool)
	switch {
	case shape.Type == model.String && isText && shape.LastSegment && text != "":
		w.to.WriteString(schema, path.Base(text))
	case shape.EncodedJSON && isText && w.isReply:
		w.to.WriteString(schema, strings.ReplaceAll(url.PathEscape(text), "+", "%2B"))
	case shape.Type == model.String && isText:
		w.to.WriteString(schema, text)
	case shape.Type == model.Boolean && isBool:
		w.to.WriteBool(schema, truth)
	case shape.Type == model.Integer && isNumber:
		n, err := strconv.ParseInt(number.String(), 10, 32)
		return writeAs(w.to.WriteInt64, schema, n, err)
	case shape.Type == model.Long && isNumber:
		n, err := number.Int64()
		return writeAs(w.to.WriteInt64, schema, n, err)
	case (shape.Type == model.Float || shape.Type == model.Double) && isNumber:
		f, err := number.Float64()
		return writeAs(w.to.WriteFloat64, schema, f, err)
	case shape.Type == model.Timestamp && isText:
		t, err := smithytime.ParseDateTime(text)
		return writeAs(w.to.WriteTime, schema, t, err)
	case shape.Type == model.Blob && isText:
		blob, err := base64.StdEncoding.DecodeString(text)
		return writeAs(w.to.WriteBlob, schema, blob, err)
	default:
		return errors.New("want a value of the type " + string(shape.Type))
	}
	return nil
}

// writeAs writes a value that was parsed without an error.
func writeAs[T any](write func(*smithy.Schema, T), schema *smithy.Schema, value T, err error) error {
	if err == nil {
		write(schema, value)
	}
	return err
}

// documentValue passes a value on as it is: the codec writes a number's text unchanged.
func documentValue(value any) smithydocument.Value {
	text, _ := json.Marshal(value) // it came from JSON
	return smithydocument.Number(text)
}
