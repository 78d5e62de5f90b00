// Package query is the emulator's half of the AWS Query protocol: it reads a form into one of the
// SDK's input structs, and writes an output struct as XML. It relies on a field having the same name in Go and on
// the wire, and on lists not being flattened, which holds for ELBv2 and STS.
package query

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"time"

	smithytime "github.com/aws/smithy-go/time"
)

var timeType = reflect.TypeFor[time.Time]()

// shape lists the fields of a struct type that travel on the wire.
type shape struct {
	names []string // in declaration order
	index map[string]int
}

var shapes sync.Map // reflect.Type to *shape

func shapeOf(t reflect.Type) *shape {
	if s, ok := shapes.Load(t); ok {
		return s.(*shape)
	}
	s := &shape{index: map[string]int{}}
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() && f.Name != "ResultMetadata" {
			s.names = append(s.names, f.Name)
			s.index[f.Name] = i
		}
	}
	shapes.Store(t, s)
	return s
}

// target returns the struct that a decoder is to fill.
func target(pointer any) (reflect.Value, error) {
	v := reflect.ValueOf(pointer)
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct {
		return v, fmt.Errorf("cannot decode into %T: want a pointer to a struct", pointer)
	}
	return v.Elem(), nil
}

// allocate returns what v points to, creating it if need be, or v if it is no pointer.
func allocate(v reflect.Value) reflect.Value {
	if v.Kind() != reflect.Pointer {
		return v
	}
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	return v.Elem()
}

// grow appends a zero element to list and returns it.
func grow(list reflect.Value) reflect.Value {
	n := list.Len()
	list.Grow(1)
	list.SetLen(n + 1)
	return list.Index(n)
}

// kindOf looks through a pointer, and reports a time as what it is on the wire: a scalar.
func kindOf(t reflect.Type) reflect.Kind {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t == timeType {
		return reflect.Invalid
	}
	return t.Kind()
}

func setScalar(v reflect.Value, text string) error {
	v = allocate(v)
	if v.Kind() == reflect.String {
		v.SetString(text)
		return nil
	}
	text = strings.TrimSpace(text)
	switch {
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		v.SetBool(b)
		return err
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		v.SetFloat(f)
		return err
	case v.Type() == timeType:
		t, err := smithytime.ParseDateTime(text)
		v.Set(reflect.ValueOf(t))
		return err
	}
	return fmt.Errorf("unsupported type %s", v.Type())
}
