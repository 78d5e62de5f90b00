package wire

import (
	"cmp"
	"maps"
	"net/http"
	"strings"
	"sync"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

var shapeTypes = map[model.Type]smithy.ShapeType{
	model.Structure: smithy.ShapeTypeStructure, // a union has the same form on the wire
	model.List:      smithy.ShapeTypeList,
	model.Map:       smithy.ShapeTypeMap,
	model.String:    smithy.ShapeTypeString,
	model.Boolean:   smithy.ShapeTypeBoolean,
	model.Integer:   smithy.ShapeTypeInteger,
	model.Long:      smithy.ShapeTypeLong,
	model.Float:     smithy.ShapeTypeFloat,
	model.Double:    smithy.ShapeTypeDouble,
	model.Timestamp: smithy.ShapeTypeTimestamp,
	model.Blob:      smithy.ShapeTypeBlob,
}

// timestampFormats turns botocore's names into Smithy's.
var timestampFormats = map[string]string{"iso8601": "date-time", "rfc822": "http-date", "unixTimestamp": "epoch-seconds"}

// operation is a modelled operation with its schemas.
type operation struct {
	*model.Operation
	schema *smithy.OperationSchema
	// reversed has the input as its output, so that a client's codec can read a request.
	reversed *smithy.OperationSchema
	// mirrored has the output as its input, so that a client's codec can write a reply.
	mirrored func() *smithy.OperationSchema
}

// operation returns nil for an action that the model lacks.
func (c *Codec) operation(action string) *operation {
	modelled := c.service.Operations[action]
	if modelled == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.operations[modelled] == nil {
		route := &traits.HTTP{Method: modelled.HTTP.Method, URI: uriByMemberNames(modelled)}
		schema := smithy.NewSchema(smithy.ShapeID{Name: action}, smithy.ShapeTypeOperation, 0, route)
		input := c.rootSchema(modelled.Input)
		var output *smithy.Schema
		// Query has no result element for an empty output, and the codec accepts that only with no schema.
		if len(modelled.Output.Shape.Members) > 0 {
			output = c.rootSchema(modelled.Output)
		}
		c.operations[modelled] = &operation{
			Operation: modelled,
			schema:    smithy.NewOperationSchema(schema, input, output),
			reversed:  smithy.NewOperationSchema(schema, nil, c.rootSchema(withoutURL(modelled.Input))),
			mirrored:  sync.OnceValue(func() *smithy.OperationSchema { return c.mirror(modelled) }),
		}
	}
	return c.operations[modelled]
}

// mirror names the root element as a Query reply does, which no other protocol looks at.
func (c *Codec) mirror(modelled *model.Operation) *smithy.OperationSchema {
	c.mu.Lock()
	defer c.mu.Unlock()
	schema := smithy.NewSchema(smithy.ShapeID{Name: modelled.Name}, smithy.ShapeTypeOperation, 0, &traits.HTTP{Method: http.MethodPost, URI: "/"})
	output := smithy.NewSchema(smithy.ShapeID{Name: modelled.Output.Shape.Name}, smithy.ShapeTypeStructure, 0, &traits.XMLName{Name: modelled.Name + "Result"})
	c.addMembers(output, modelled.Output.Shape)
	return smithy.NewOperationSchema(schema, output, nil)
}

// withoutURL leaves out the members in the path and the query. A reply has neither, so the codec
// would look for them in the body, where another member may have the same name.
func withoutURL(input *model.Member) *model.Member {
	root, shape := *input, *input.Shape
	root.Shape, shape.Members = &shape, maps.Clone(shape.Members)
	maps.DeleteFunc(shape.Members, func(_ string, member *model.Member) bool {
		return member.Location == model.InPath || member.Location == model.InQuery
	})
	return &root
}

// uriByMemberNames renames a URI's labels, which botocore calls by their location names.
func uriByMemberNames(operation *model.Operation) string {
	var renames []string
	for name, member := range operation.Input.Shape.Members {
		if member.Location == model.InPath {
			label := wireName(name, member)
			renames = append(renames, "{"+label+"}", "{"+name+"}", "{"+label+"+}", "{"+name+"+}")
		}
	}
	return strings.NewReplacer(renames...).Replace(operation.HTTP.URI)
}

// rootSchema builds the schema of an input or output, which in REST-XML names the root element.
func (c *Codec) rootSchema(root *model.Member) *smithy.Schema {
	var rootTraits []smithy.Trait
	if c.preferred() == model.RESTXML {
		rootTraits = append(namespaceTraits(root), &traits.XMLName{Name: rootElement(root)})
	}
	schema := smithy.NewSchema(smithy.ShapeID{Name: root.Shape.Name}, smithy.ShapeTypeStructure, 0, rootTraits...)
	c.addMembers(schema, root.Shape)
	return schema
}

// shapeSchema needs c.mu. All traits go on members, because Smithy would let a member inherit
// some that botocore does not.
func (c *Codec) shapeSchema(shape *model.Shape) *smithy.Schema {
	if schema := c.schemas[shape]; schema != nil {
		return schema
	}
	shapeType := shapeTypes[shape.Type]
	if shape.Document {
		shapeType = smithy.ShapeTypeDocument
	}
	schema := smithy.NewSchema(smithy.ShapeID{Name: shape.Name}, shapeType, len(shape.Members))
	c.schemas[shape] = schema // before its members, which may lead back to it
	c.addMembers(schema, shape)
	return schema
}

func (c *Codec) addMembers(schema *smithy.Schema, shape *model.Shape) {
	for name, member := range shape.Children() {
		memberTraits := encodingTraits(name, member)
		if isREST(c.preferred()) {
			memberTraits = append(memberTraits, bindingTraits(name, member, shape)...)
		}
		schema.AddMember(name, c.shapeSchema(member.Shape), memberTraits...)
	}
}

func encodingTraits(name string, member *model.Member) []smithy.Trait {
	all := namespaceTraits(member)
	if renamed := wireName(name, member); renamed != name && member.Location == model.InBody {
		all = append(all, &traits.XMLName{Name: renamed}, &traits.JSONName{Name: renamed})
	}
	if member.QueryName != "" {
		all = append(all, &traits.EC2QueryName{Name: member.QueryName})
	}
	if isFlattened(member) {
		all = append(all, &traits.XMLFlattened{})
	}
	if member.XMLAttribute {
		all = append(all, &traits.XMLAttribute{})
	}
	if format := timestampFormat(member); format != "" {
		all = append(all, &traits.TimestampFormat{Format: format})
	}
	return all
}

func bindingTraits(name string, member *model.Member, parent *model.Shape) []smithy.Trait {
	switch {
	case name == parent.Payload:
		return []smithy.Trait{&traits.HTTPPayload{}, &traits.XMLName{Name: rootElement(member)}}
	case member.Location == model.InPath:
		return []smithy.Trait{&traits.HTTPLabel{}}
	case member.Location == model.InQuery && member.Shape.Type == model.Map:
		return []smithy.Trait{&traits.HTTPQueryParams{}}
	case member.Location == model.InQuery:
		return []smithy.Trait{&traits.HTTPQuery{Name: wireName(name, member)}}
	case member.Location == model.InHeader:
		return []smithy.Trait{&traits.HTTPHeader{Name: wireName(name, member)}}
	case member.Location == model.InHeaderPrefix:
		return []smithy.Trait{&traits.HTTPPrefixHeaders{Prefix: member.LocationName}}
	case member.Location == model.InStatus:
		return []smithy.Trait{&traits.HTTPResponseCode{}}
	}
	return nil
}

func namespaceTraits(member *model.Member) []smithy.Trait {
	namespace := cmp.Or(member.XMLNamespace, member.Shape.XMLNamespace)
	if namespace == nil {
		return nil
	}
	return []smithy.Trait{&traits.XMLNamespace{URI: namespace.URI, Prefix: namespace.Prefix}}
}

func rootElement(member *model.Member) string {
	return cmp.Or(member.LocationName, member.Shape.LocationName, member.Shape.Name)
}

// wireName gives a flattened list the name of its items, since only they appear.
func wireName(name string, member *model.Member) string {
	if member.Shape.Type == model.List && member.Location == model.InBody && isFlattened(member) {
		return cmp.Or(member.Shape.Item.LocationName, member.LocationName, name)
	}
	return cmp.Or(member.LocationName, name)
}

func isFlattened(member *model.Member) bool { return member.Flattened || member.Shape.Flattened }

// timestampFormat is empty where the protocol's default applies.
func timestampFormat(member *model.Member) string {
	return timestampFormats[cmp.Or(member.TimestampFormat, member.Shape.TimestampFormat)]
}
