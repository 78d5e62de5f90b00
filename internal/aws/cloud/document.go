package cloud

import (
	"reflect"
	"time"
)

// Document is a JSON object whose shape depends on an operation or a CRD, and so is not known here.
type Document = map[string]any

// DocumentOf turns one of the SDK's input or output structs into what the AWS CLI would print.
func DocumentOf(v reflect.Value) Document {
	document, _ := plain(v).(Document)
	return document
}

// plain returns nil for whatever is unset.
func plain(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Pointer && v.Type().Elem().Kind() == reflect.String && !v.IsNil():
		return v.Elem().String() // set, even if empty
	case v.Kind() == reflect.Pointer:
		return plain(v.Elem())
	case v.Kind() == reflect.Struct:
		return plainStruct(v)
	case v.Kind() == reflect.Slice && !v.IsNil():
		list := make([]any, v.Len())
		for i := range list {
			list[i] = plain(v.Index(i))
		}
		return list
	case v.Kind() == reflect.Map && !v.IsNil():
		object := Document{}
		for key, value := range v.Seq2() {
			object[key.String()] = plain(value)
		}
		return object
	case v.Kind() == reflect.String && v.Len() > 0:
		return v.String()
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return float64(v.Int()) // JMESPath knows no other number
	case v.CanFloat():
		return v.Float()
	}
	return nil
}

func plainStruct(v reflect.Value) any {
	if t, ok := reflect.TypeAssert[time.Time](v); ok {
		return t.UTC().Format(time.RFC3339Nano)
	}
	object := Document{}
	for i := range v.NumField() {
		if field := v.Type().Field(i); field.IsExported() && field.Name != "ResultMetadata" {
			if value := plain(v.Field(i)); value != nil {
				object[field.Name] = value
			}
		}
	}
	return object
}
