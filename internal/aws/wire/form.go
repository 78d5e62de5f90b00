package wire

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// formNode is the part of a form whose parameters' names start with the same dotted segments.
type formNode struct {
	// name is set if a parameter ends here.
	name     string
	children map[string]*formNode
	// shape is set if the model has a place for the node.
	shape *model.Shape
}

// formReader decodes a request in Query or EC2's Query. It takes each parameter that it can
// place out of unread.
type formReader struct {
	ec2    bool
	unread url.Values
}

// read fills in a request's Input, and says what is wrong with each parameter that is left.
func (f formReader) read(r *Request) {
	root := &formNode{shape: r.operation.Input.Shape}
	for name, values := range f.unread {
		if len(values) == 1 && strings.Count(name, ".") < maxDepth {
			root.add(name)
		}
	}
	r.Input = f.structure(root.shape, root)
	for _, name := range slices.Sorted(maps.Keys(f.unread)) {
		if problem := root.problem(name, f.unread[name]); problem != "" {
			r.Invalid = cmp.Or(r.Invalid, Errorf("ValidationError", "%s", problem))
		} else {
			r.Unknown = append(r.Unknown, name)
		}
	}
}

// problem says why a parameter was left unread. It is empty for a member that a newer model may have.
func (n *formNode) problem(name string, values []string) string {
	if len(values) != 1 {
		return fmt.Sprintf("The parameter %.200s must have exactly one value", name)
	}
	if strings.Count(name, ".") >= maxDepth {
		return fmt.Sprintf("The parameter %.200s is nested too deeply", name)
	}
	innermost := n.shape
	for segment := range strings.SplitSeq(name, ".") {
		n = n.children[segment]
		innermost = cmp.Or(n.shape, innermost)
	}
	switch {
	case n.shape != nil && isScalar(n.shape):
		return fmt.Sprintf("The parameter %s cannot have the value '%s'", name, values[0])
	case n.shape != nil:
		return fmt.Sprintf("The parameter %s is a list or a structure, and takes no value itself", name)
	case innermost.Type == model.Structure:
		return ""
	case innermost.Type == model.Map:
		return fmt.Sprintf("The parameter %s is in a map, where each numbered entry needs a key and a value", name)
	default:
		return "Unknown parameter " + name
	}
}

func isScalar(shape *model.Shape) bool {
	return shape.Type != model.Structure && shape.Type != model.List && shape.Type != model.Map
}

func (n *formNode) add(name string) {
	for segment := range strings.SplitSeq(name, ".") {
		if n.children == nil {
			n.children = map[string]*formNode{}
		}
		if n.children[segment] == nil {
			n.children[segment] = &formNode{}
		}
		n = n.children[segment]
	}
	n.name = name
}

// numbered returns the children 1, 2 and so on. The numbers give only the order, because the
// SDK leaves a gap for an empty item.
func (n *formNode) numbered() []*formNode {
	if n == nil {
		return nil
	}
	byNumber := map[int]*formNode{}
	for segment, child := range n.children {
		if number, err := strconv.Atoi(segment); err == nil && number > 0 && strconv.Itoa(number) == segment {
			byNumber[number] = child
		}
	}
	var ordered []*formNode
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		ordered = append(ordered, byNumber[number])
	}
	return ordered
}

func (f formReader) value(member *model.Member, node *formNode) any {
	if node == nil {
		return nil
	}
	shape := member.Shape
	node.shape = shape
	if isScalar(shape) {
		return takeScalar(f.unread, node.name, member)
	}
	// A bare name with no value is an empty list.
	if node.name != "" && f.unread.Get(node.name) == "" {
		f.unread.Del(node.name)
	}
	switch shape.Type {
	case model.List:
		return f.list(member, node)
	case model.Map:
		return f.entries(member, node)
	default:
		return f.structure(shape, node)
	}
}

func (f formReader) structure(shape *model.Shape, node *formNode) document.Object {
	object := document.Object{}
	for name, member := range shape.Members {
		if value := f.value(member, node.children[f.segment(name, member)]); value != nil {
			object[name] = value
		}
	}
	return object
}

func (f formReader) segment(name string, member *model.Member) string {
	name = wireName(name, member)
	if f.ec2 {
		return cmp.Or(member.QueryName, strings.ToUpper(name[:1])+name[1:])
	}
	return name
}

func (f formReader) list(member *model.Member, node *formNode) []any {
	item := member.Shape.Item
	if !f.ec2 && !isFlattened(member) {
		node = node.children[cmp.Or(item.LocationName, "member")]
	}
	items := []any{}
	for _, child := range node.numbered() {
		items = append(items, f.value(item, child))
	}
	return items
}

func (f formReader) entries(member *model.Member, node *formNode) document.Object {
	shape := member.Shape
	if !isFlattened(member) {
		node = node.children["entry"]
	}
	object := document.Object{}
	for _, entry := range node.numbered() {
		key, value := entry.children[cmp.Or(shape.Key.LocationName, "key")], entry.children[cmp.Or(shape.Value.LocationName, "value")]
		if value == nil {
			continue
		}
		if text, isText := f.value(shape.Key, key).(string); isText {
			object[text] = f.value(shape.Value, value)
		}
	}
	return object
}

// takeScalar takes a parameter out of unread, if it has one value and that fits the member.
func takeScalar(unread url.Values, name string, member *model.Member) any {
	if len(unread[name]) != 1 {
		return nil
	}
	value, err := parseScalar(member, unread.Get(name))
	if err != nil || value == nil && member.Shape.Type != model.String {
		return nil
	}
	unread.Del(name)
	return value
}
