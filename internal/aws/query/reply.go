package query

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"reflect"
	"strings"
)

// DecodeReply fills output, a pointer to one of the SDK's output structs, from a successful
// reply. It skips elements that it does not know, since a service can be newer than the SDK.
func DecodeReply(body []byte, output any) error {
	v, err := target(output)
	if err != nil {
		return err
	}
	if err := (decoder{xml.NewDecoder(bytes.NewReader(body))}).reply(v); err != nil {
		return fmt.Errorf("decoding a reply into %T: %w", output, err)
	}
	return nil
}

// decoder's methods each consume the rest of the element that was last opened.
type decoder struct{ *xml.Decoder }

func (d decoder) reply(v reflect.Value) error {
	for {
		token, err := d.Token()
		if err != nil {
			return err
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		action, ok := strings.CutSuffix(root.Name.Local, "Response")
		if !ok || action == "Error" {
			return fmt.Errorf("<%s> holds no result", root.Name.Local)
		}
		return d.each(action+"Result", func() error { return d.value(v) })
	}
}

func (d decoder) value(v reflect.Value) error {
	switch kindOf(v.Type()) {
	case reflect.Struct:
		v = allocate(v)
		fields := shapeOf(v.Type()).index
		return d.children(func(name string) error {
			if i, ok := fields[name]; ok {
				return d.value(v.Field(i))
			}
			return d.Skip()
		})
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return d.each("member", func() error { return d.value(grow(v)) })
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		return d.each("entry", func() error { return d.entry(v) })
	default:
		return d.scalar(v)
	}
}

func (d decoder) entry(m reflect.Value) error {
	key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	err := d.children(func(name string) error {
		switch name {
		case "key":
			return d.value(key)
		case "value":
			return d.value(value)
		}
		return d.Skip()
	})
	m.SetMapIndex(key, value)
	return err
}

func (d decoder) scalar(v reflect.Value) error {
	var text []byte
	for {
		token, err := d.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			text = append(text, token...)
		case xml.StartElement:
			if err := d.Skip(); err != nil {
				return err
			}
		case xml.EndElement:
			// Templated servers write an unset number as an empty element.
			if kindOf(v.Type()) != reflect.String && len(bytes.TrimSpace(text)) == 0 {
				return nil
			}
			return setScalar(v, string(text))
		}
	}
}

// children calls consume just after each child element opens.
func (d decoder) children(consume func(name string) error) error {
	for {
		token, err := d.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := consume(token.Name.Local); err != nil {
				return fmt.Errorf("%s: %w", token.Name.Local, err)
			}
		case xml.EndElement:
			return nil
		}
	}
}

// each is children for the elements of one name.
func (d decoder) each(want string, consume func() error) error {
	return d.children(func(name string) error {
		if name != want {
			return d.Skip()
		}
		return consume()
	})
}
