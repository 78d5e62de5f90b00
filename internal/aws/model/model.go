// Package model describes AWS's services: their operations, and the shapes of their inputs and
// outputs. The models are botocore's and CloudFormation's, cut down by hack/genmodels to the fields declared here.
package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ackdrift/ackdrift/internal/document"
)

// Service is the model of one service. It is shared, and must not be modified.
type Service struct {
	// Name is ACK's name for the service.
	Name       string                `json:"-"`
	Metadata   Metadata              `json:"metadata"`
	Operations map[string]*Operation `json:"operations"`
	Shapes     map[string]*Shape     `json:"shapes"`
	// Errors are by the name of their shape.
	Errors map[string]Error `json:"errors,omitempty"`
	// Waiters are by botocore's name, and ResourceTypes by the name of ACK's kind in lower case.
	Waiters       map[string]Waiter       `json:"waiters,omitempty"`
	ResourceTypes map[string]ResourceType `json:"resourceTypes,omitempty"`

	// fieldPlaces has what FieldPlace has found, which is asked for with every reconcile.
	fieldPlaces *sync.Map
}

// Protocol is a wire format.
type Protocol string

// The protocols. JSON has two versions, which differ only in their content type.
const (
	Query    Protocol = "query"
	EC2      Protocol = "ec2"
	JSON     Protocol = "json"
	RESTJSON Protocol = "rest-json"
	RESTXML  Protocol = "rest-xml"
)

// Metadata says how to address a service.
type Metadata struct {
	APIVersion string `json:"apiVersion"`
	// ServiceID is the name in variables such as AWS_ENDPOINT_URL_IAM.
	ServiceID string `json:"serviceId"`
	// Command is the service's in the AWS CLI, where that is not ACK's name for it.
	Command string `json:"command,omitempty"`
	// Host serves the service in AWS's commercial partition. It may hold {region}.
	Host string `json:"host"`
	// GlobalRegion is the region that a global service wants in a signature.
	GlobalRegion string `json:"globalRegion,omitempty"`
	// SigningName is the service in a signature's scope.
	SigningName string `json:"signingName"`
	// Protocols are those of the five above that the service takes, the preferred one first.
	Protocols    []Protocol `json:"protocols"`
	JSONVersion  string     `json:"jsonVersion,omitempty"`
	TargetPrefix string     `json:"targetPrefix,omitempty"`
	// QueryCompatible is set for a service that moved from Query to JSON, and kept its error codes.
	QueryCompatible *struct{} `json:"awsQueryCompatible,omitempty"`
	// BareErrors is set for a service whose XML errors are not wrapped in an ErrorResponse.
	BareErrors bool `json:"bareErrors,omitempty"`
}

// Operation is one call of a service. Input and Output are never nil, but may have no members.
type Operation struct {
	Name             string  `json:"-"`
	HTTP             Route   `json:"http"`
	Input            *Member `json:"input,omitempty"`
	Output           *Member `json:"output,omitempty"`
	Deprecated       bool    `json:"deprecated,omitempty"`
	ChecksumRequired bool    `json:"httpChecksumRequired,omitempty"`
	// UnwrappedOutput says that the root of the XML reply is itself the output's one member.
	UnwrappedOutput bool `json:"unwrappedOutput,omitempty"`

	// Errors are keys of the service's.
	Errors []string `json:"errorNames,omitempty"`
	// Pages is set for a read that botocore has a paginator for.
	Pages *Pages `json:"pages,omitempty"`
	// Defaults are the values that the documentation of a creation gives for the members that a call leaves out.
	Defaults document.Object `json:"defaults,omitempty"`
	// Repeatable means that the documentation of a creation calls it idempotent.
	Repeatable bool `json:"repeatable,omitempty"`
}

// Error says how an error goes on the wire. Either member may be unset.
type Error struct {
	// Code is the one that the Query protocol has for it.
	Code   string `json:"code,omitempty"`
	Status int    `json:"httpStatusCode,omitempty"`
}

// Pages names the members by which a listing is read in parts. Limit and More may be empty.
type Pages struct {
	InputToken  string `json:"input_token"`
	OutputToken string `json:"output_token"`
	Limit       string `json:"limit_key,omitempty"`
	More        string `json:"more_results,omitempty"`
}

// PagedList names the list that an operation gives in pages. It returns "" if there is none, or no operation.
func (o *Operation) PagedList() string {
	if o == nil || o.Pages == nil || o.Input.Shape.Members[o.Pages.InputToken] == nil || o.Output.Shape.Members[o.Pages.OutputToken] == nil {
		return ""
	}
	lists := slices.DeleteFunc(o.Output.Shape.Fields(), func(name string) bool { return o.Output.Shape.Field(name).Type != List })
	if len(lists) != 1 {
		return ""
	}
	return lists[0]
}

// Route is where a REST protocol sends an operation.
type Route struct {
	Method string `json:"method"`
	// URI has labels in braces, and may have a query, as in /{Bucket}/{Key+}?acl.
	URI string `json:"requestUri"`
}

// Type is the kind of a shape.
type Type string

// The types.
const (
	Structure Type = "structure"
	List      Type = "list"
	Map       Type = "map"
	String    Type = "string"
	Boolean   Type = "boolean"
	Integer   Type = "integer"
	Long      Type = "long"
	Float     Type = "float"
	Double    Type = "double"
	Timestamp Type = "timestamp"
	Blob      Type = "blob"
)

// Shape is a named type. Shapes can contain themselves.
type Shape struct {
	Name string `json:"-"`
	Type Type   `json:"type"`
	// Description is set only in the shapes that are made from a CRD.
	Description string `json:"-"`

	Members  map[string]*Member `json:"members,omitempty"`
	Required []string           `json:"required,omitempty"`
	// Document marks a structure that stands for any JSON value.
	Document bool `json:"document,omitempty"`
	// Union marks a structure of which only one member may be set.
	Union bool `json:"union,omitempty"`
	// Payload names the member that is the whole body in a REST protocol.
	Payload string `json:"payload,omitempty"`

	Item  *Member `json:"member,omitempty"` // of a list
	Key   *Member `json:"key,omitempty"`    // of a map
	Value *Member `json:"value,omitempty"`  // of a map

	Enum []string `json:"enum,omitempty"`
	// Min and Max bound a number, or the length of anything else.
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
	// Pattern is a regular expression in Java's dialect, which Go may not understand.
	Pattern string `json:"pattern,omitempty"`
	// Sensitive marks what must not be logged, with all that is inside it. Much that is harmless has it too, such as descriptions.
	Sensitive bool `json:"sensitive,omitempty"`

	// EncodedJSON marks a string that replies hold URL-encoded, and the AWS CLI shows as JSON.
	EncodedJSON bool `json:"encodedJSON,omitempty"`
	// LastSegment marks an id that replies give as a path, and requests take only the end of.
	LastSegment bool `json:"lastSegment,omitempty"`

	Encoding
}

// Location is the part of an HTTP message that holds a member in a REST protocol.
type Location string

// The locations.
const (
	InBody         Location = ""
	InPath         Location = "uri"
	InQuery        Location = "querystring"
	InHeader       Location = "header"
	InHeaderPrefix Location = "headers"
	InStatus       Location = "statusCode"
)

// Member is a use of a shape: in a structure, a list, a map or an operation.
type Member struct {
	ShapeName string `json:"shape"`
	Shape     *Shape `json:"-"`
	// IdempotencyToken marks a string that clients fill with a random value.
	IdempotencyToken bool     `json:"idempotencyToken,omitempty"`
	Location         Location `json:"location,omitempty"`
	// QueryName is the member's name in a request to EC2.
	QueryName    string `json:"queryName,omitempty"`
	XMLAttribute bool   `json:"xmlAttribute,omitempty"`

	Encoding
}

// Encoding holds the traits that a shape or a member can have. The member's win.
type Encoding struct {
	// LocationName is the name on the wire, where that differs.
	LocationName    string     `json:"locationName,omitempty"`
	Flattened       bool       `json:"flattened,omitempty"`
	TimestampFormat string     `json:"timestampFormat,omitempty"`
	XMLNamespace    *Namespace `json:"xmlNamespace,omitempty"`
}

// Namespace is an XML namespace.
type Namespace struct {
	URI    string `json:"uri"`
	Prefix string `json:"prefix,omitempty"`
}

// Children returns the members of a structure, the item of a list, or the key and value of a map.
func (s *Shape) Children() map[string]*Member {
	switch s.Type {
	case List:
		return map[string]*Member{"member": s.Item}
	case Map:
		return map[string]*Member{"key": s.Key, "value": s.Value}
	default:
		return s.Members
	}
}

// Waiter is what one of botocore's waiters looks for in the replies to a read.
// A state is a dotted path without the positions in lists, an equals sign and a value.
type Waiter struct {
	Operation string `json:"operation"`
	// Success has the states that end the wait well, and Retry those in which it is said to go on.
	Success []string `json:"success,omitempty"`
	Retry   []string `json:"retry,omitempty"`
}

// ResourceType is what CloudFormation's schema says of a resource's properties.
// Each is a dotted path without the positions in lists.
type ResourceType struct {
	// Identifier has several properties if only all of them together identify a resource.
	Identifier []string `json:"identifier,omitempty"`
	CreateOnly []string `json:"createOnly,omitempty"`
	WriteOnly  []string `json:"writeOnly,omitempty"`
	ReadOnly   []string `json:"readOnly,omitempty"`
	Unordered  []string `json:"unordered,omitempty"`
	Documents  []string `json:"documents,omitempty"`
	// Defaults are those of the top-level properties that hold a single value.
	Defaults document.Object `json:"defaults,omitempty"`
	// Attributes are the flags and numbers among them that no operation has a member for, since they are texts in a map.
	Attributes map[string]*Shape `json:"attributes,omitempty"`
}

// The AWS CLI starts a word at a capital that a small letter follows or comes after, except in a plural such as ACLs.
var (
	capitalised = regexp.MustCompile(`(.)([A-Z][a-z]+)`)
	afterSmall  = regexp.MustCompile(`([a-z\d])([A-Z])`)
	plural      = regexp.MustCompile(`[A-Z]{2,}s$`)
)

// Command gives the words after `aws` that call an operation.
func (s *Service) Command(action string) string {
	action = plural.ReplaceAllStringFunc(action, func(word string) string { return "-" + strings.ToLower(word) })
	action = afterSmall.ReplaceAllString(capitalised.ReplaceAllString(action, "$1-$2"), "$1-$2")
	return cmp.Or(s.Metadata.Command, s.Name) + " " + strings.ToLower(action)
}
