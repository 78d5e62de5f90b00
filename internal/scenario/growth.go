package scenario

import (
	"reflect"

	"github.com/jmespath/go-jmespath"
)

// This file estimates the work of a JMESPath query from its syntax tree. A short query can double its input
// at each step, and the library cannot be stopped once it runs.

// valueBytes is what any JSON value counts for, besides its text and its members.
const valueBytes = 16

// sizeOf is about the memory that decoded JSON would take if none of its parts were shared.
func sizeOf(v reflect.Value) float64 {
	size := float64(valueBytes)
	switch v.Kind() {
	case reflect.Interface:
		return sizeOf(v.Elem())
	case reflect.String:
		size += float64(v.Len())
	case reflect.Slice:
		for _, item := range v.Seq2() {
			size += sizeOf(item)
		}
	case reflect.Map:
		for key, member := range v.Seq2() {
			size += float64(key.Len()) + sizeOf(member)
		}
	}
	return size
}

// estimate adds up the most bytes that each step of a query could produce.
type estimate struct{ work float64 }

// growth returns the most that e can multiply the size of an input of up to size bytes.
// A factor holds for each item of a list as it does for the whole, so a projection needs no count of them.
func (c *estimate) growth(e expression, size float64) float64 {
	factor := 1.0
	switch e.kind {
	case int64(jmespath.ASTLiteral):
		factor = e.bytes / valueBytes
	case int64(jmespath.ASTPipe), int64(jmespath.ASTSubexpression), int64(jmespath.ASTIndexExpression),
		int64(jmespath.ASTProjection), int64(jmespath.ASTValueProjection):
		for _, step := range e.children {
			factor *= c.growth(step, size*factor)
		}
	case int64(jmespath.ASTFilterProjection):
		list, item, condition := e.children[0], e.children[1], e.children[2]
		factor = c.growth(list, size)
		c.growth(condition, size*factor)
		factor *= c.growth(item, size*factor)
	case int64(jmespath.ASTKeyValPair):
		factor = c.growth(e.children[0], size) + float64(len(e.name))/valueBytes
	case int64(jmespath.ASTFunctionExpression):
		factor = c.growthOfCall(e, size)
	default:
		factor = c.growthOfAll(e.children, size)
	}
	c.work += size * factor
	return factor
}

// growthOfAll is for expressions that are given the same input, and whose results may all be kept.
func (c *estimate) growthOfAll(expressions []expression, size float64) float64 {
	sum := 0.0
	for _, e := range expressions {
		sum += c.growth(e, size)
	}
	return max(sum, 1)
}

func (c *estimate) growthOfCall(call expression, size float64) float64 {
	arguments := call.children
	switch call.name {
	case "map":
		list := c.growth(arguments[1], size)
		return list * c.growth(arguments[0], size*list)
	case "sort_by", "min_by", "max_by":
		list := c.growth(arguments[0], size)
		c.growth(arguments[1], size*list)
		return list
	case "join": // The separator is repeated for each item.
		separator := arguments[0].bytes
		if arguments[0].kind != int64(jmespath.ASTLiteral) {
			separator = size * c.growth(arguments[0], size)
		}
		return c.growth(arguments[1], size) * separator / valueBytes
	case "to_string": // Escaping doubles each backslash and quote.
		return 2 * c.growth(arguments[0], size)
	}
	return c.growthOfAll(arguments, size)
}
