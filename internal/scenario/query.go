package scenario

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/jmespath/go-jmespath"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Limits on a query. The library cannot be stopped once it runs, so the work is estimated beforehand:
// for a reply of typicalReply bytes when the file is read, and then for each real reply.
const (
	maxQueryBytes  = 16 << 10
	maxQueryWork   = 256 << 20
	maxResultBytes = 4 << 20
	typicalReply   = 16 << 10
)

// search runs a JMESPath query on a reply.
func search(query string, reply any) (result any, err error) {
	defer recoverAsError(&err)
	if err := checkQuery(query, sizeOf(reflect.ValueOf(reply))); err != nil {
		return nil, err
	}
	// sort_by sorts in place, and the journal's replies are shared.
	result, err = jmespath.Search(query, runtime.DeepCopyJSONValue(reply))
	if sizeOf(reflect.ValueOf(result)) > maxResultBytes {
		return nil, fmt.Errorf("its result is larger than the limit of %d MiB; select less", maxResultBytes>>20)
	}
	return result, err
}

// checkQuery finds what the library would find only when it reached that part of the query, or never.
func checkQuery(query string, replyBytes float64) (err error) {
	defer recoverAsError(&err)
	if len(query) > maxQueryBytes {
		return fmt.Errorf("the query is longer than the limit of %d KiB", maxQueryBytes>>10)
	}
	parsed, err := jmespath.NewParser().Parse(query)
	if err != nil {
		return fmt.Errorf("the query is not valid JMESPath: %w", err)
	}
	root := expressionOf(reflect.ValueOf(parsed))
	if err := root.check(); err != nil {
		return err
	}
	var cost estimate
	cost.growth(root, replyBytes)
	if cost.work > maxQueryWork {
		return fmt.Errorf("the query could grow past the limit of %d MiB, because its steps multiply what they are given; use fewer steps that copy a value, as [@,@] does", maxQueryWork>>20)
	}
	return nil
}

// recoverAsError is needed because the library panics on some odd queries.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the query is not valid JMESPath: %v", cause)
	}
}

// expression is a node of a query's syntax tree.
type expression struct {
	kind int64
	// name is a function's name or a hash's key. bytes is the size of that, or of a literal.
	name     string
	bytes    float64
	children []expression
}

// expressionOf copies a jmespath.ASTNode. The library exports the type and its kinds, but not its fields.
func expressionOf(node reflect.Value) expression {
	value := node.FieldByName("value").Elem()
	e := expression{kind: node.FieldByName("nodeType").Int(), bytes: sizeOf(value)}
	if value.Kind() == reflect.String {
		e.name = value.String()
	}
	for _, child := range node.FieldByName("children").Seq2() {
		e.children = append(e.children, expressionOf(child))
	}
	return e
}

const oneOrMore = -1

// arities gives the number of arguments of each function in JMESPath's specification.
var arities = map[string]int{
	"abs": 1, "avg": 1, "ceil": 1, "contains": 2, "ends_with": 2, "floor": 1, "join": 2, "keys": 1, "length": 1,
	"map": 2, "max": 1, "max_by": 2, "merge": oneOrMore, "min": 1, "min_by": 2, "not_null": oneOrMore, "reverse": 1,
	"sort": 1, "sort_by": 2, "starts_with": 2, "sum": 1, "to_array": 1, "to_number": 1, "to_string": 1, "type": 1, "values": 1,
}

func (e expression) check() error {
	switch e.kind {
	case int64(jmespath.ASTEmpty): // The parser returns this, and no error, for some unclosed brackets.
		return errors.New("the query is not valid JMESPath: a [ is not closed")
	case int64(jmespath.ASTFunctionExpression):
		want, known := arities[e.name]
		switch given := len(e.children); {
		case !known:
			return fmt.Errorf("the query has the unknown function %q; %s", e.name, yamltree.Suggest(e.name, slices.Collect(maps.Keys(arities))))
		case want == oneOrMore && given == 0:
			return fmt.Errorf("the query gives %s no arguments; it takes one or more", e.name)
		case want != oneOrMore && given != want:
			return fmt.Errorf("the query gives %s the wrong number of arguments, %d; it takes %d", e.name, given, want)
		}
	}
	for _, child := range e.children {
		if err := child.check(); err != nil {
			return err
		}
	}
	return nil
}

// The rest of this file estimates the work of a JMESPath query from its syntax tree. A short query can double its input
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
