package query

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// maxDepth bounds the dotted segments of a parameter's name. ELBv2's deepest has ten.
const maxDepth = 32

// DecodeForm fills input, a pointer to one of the SDK's input structs, from a request's
// parameters. It ignores Action and Version. A parameter that input has no place for, or whose
// value does not fit, gives a *wire.Error that names it.
func DecodeForm(form url.Values, input any) error {
	v, err := target(input)
	if err != nil {
		return err
	}
	root := &param{}
	for name, values := range form {
		if name == "Action" || name == "Version" {
			continue
		}
		if strings.Count(name, ".") >= maxDepth {
			return invalid("The parameter %.200s is nested too deeply", name)
		}
		if len(values) != 1 {
			return invalid("The parameter %s must have exactly one value", name)
		}
		root.insert(name, values[0])
	}
	return root.decode(v)
}

// param is a node in the tree that the parameters' dotted names form.
type param struct {
	name     string // in full, for errors
	value    *string
	children map[string]*param
}

func (p *param) insert(name, value string) {
	end := -1
	for segment := range strings.SplitSeq(name, ".") {
		end += 1 + len(segment)
		if p.children == nil {
			p.children = map[string]*param{}
		}
		if p.children[segment] == nil {
			p.children[segment] = &param{name: name[:end]}
		}
		p = p.children[segment]
	}
	p.value = &value
}

func (p *param) decode(v reflect.Value) error {
	kind := kindOf(v.Type())
	if kind != reflect.Struct && kind != reflect.Slice && kind != reflect.Map {
		if err := p.allow(); err != nil {
			return err
		}
		if setScalar(v, *p.value) != nil {
			return invalid("The parameter %s cannot have the value '%s'", p.name, *p.value)
		}
		return nil
	}
	if p.value != nil && *p.value != "" {
		return invalid("The parameter %s is a list or a structure, and takes no value itself", p.name)
	}
	v = allocate(v)
	switch kind {
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		return p.each("member", func(member *param) error { return member.decode(grow(v)) })
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		return p.each("entry", func(entry *param) error { return entry.decodeEntry(v) })
	default:
		return p.decodeStruct(v)
	}
}

func (p *param) decodeStruct(v reflect.Value) error {
	s := shapeOf(v.Type())
	for name, child := range p.children {
		// A caller's SDK can be newer than ours, so AWS may well know this parameter.
		if _, known := s.index[name]; !known {
			return wire.Errorf(cloud.NotImplemented, "The emulator does not implement the parameter %s", child.leaf().name)
		}
	}
	for _, name := range s.names {
		if child := p.children[name]; child != nil {
			if err := child.decode(v.Field(s.index[name])); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *param) decodeEntry(m reflect.Value) error {
	if err := p.allow("key", "value"); err != nil {
		return err
	}
	if len(p.children) != 2 {
		return invalid("The parameter %s needs a key and a value", p.name)
	}
	key, value := reflect.New(m.Type().Key()).Elem(), reflect.New(m.Type().Elem()).Elem()
	if err := p.children["key"].decode(key); err != nil {
		return err
	}
	if err := p.children["value"].decode(value); err != nil {
		return err
	}
	m.SetMapIndex(key, value)
	return nil
}

// each visits NAME.label.1, NAME.label.2 and so on. Indexes give only the order: the SDK
// leaves a gap for an empty member, and a huge index must not size an allocation.
func (p *param) each(label string, visit func(*param) error) error {
	if err := p.allow(label); err != nil {
		return err
	}
	list := p.children[label]
	if list == nil {
		return nil
	}
	if list.value != nil {
		return list.unknown()
	}
	members := make(map[int]*param, len(list.children))
	for index, member := range list.children {
		n, err := strconv.Atoi(index)
		if err != nil || n < 1 || strconv.Itoa(n) != index {
			return member.unknown()
		}
		members[n] = member
	}
	for _, n := range slices.Sorted(maps.Keys(members)) {
		if err := visit(members[n]); err != nil {
			return err
		}
	}
	return nil
}

// allow refuses any child that is not named.
func (p *param) allow(names ...string) error {
	for name, child := range p.children {
		if !slices.Contains(names, name) {
			return child.unknown()
		}
	}
	return nil
}

func (p *param) unknown() error { return invalid("Unknown parameter %s", p.leaf().name) }

// leaf returns a parameter at or below p, whose name is as the caller spelled it.
func (p *param) leaf() *param {
	for p.value == nil {
		p = p.children[slices.Min(slices.Collect(maps.Keys(p.children)))]
	}
	return p
}

func invalid(format string, args ...any) error {
	return wire.Errorf("ValidationError", format, args...)
}
