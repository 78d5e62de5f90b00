// Package wire speaks AWS's protocols for any service that has a model: Query, EC2's Query,
// JSON 1.0 and 1.1, REST-JSON and REST-XML. It also reads and answers calls in RPC v2 CBOR.
// Inputs and outputs are JSON objects, as the AWS CLI shows them. Numbers are float64, which is all
// that JMESPath knows. Times are in RFC 3339, and blobs in base64.
//
// smithy-go's codecs do the work, from schemas that are built from the model when an operation
// is first used. They are a client's half: they write requests and read replies. A JSON or REST
// request is read as if it were a reply whose shape is the input, and a reply is written as if it were a request. What that leaves is done
// here: finding a request's operation, and reading its form, path and query.
package wire

import (
	"net/http"
	"sync"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/traits"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"
	"github.com/aws/smithy-go/transport/http/protocol/awsquery"
	"github.com/aws/smithy-go/transport/http/protocol/ec2query"
	"github.com/aws/smithy-go/transport/http/protocol/restjson1"
	"github.com/aws/smithy-go/transport/http/protocol/restxml"
	"github.com/aws/smithy-go/transport/http/protocol/rpcv2"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// rpcV2CBOR is what the Go SDK sends to CloudWatch. No model lists it, since a request says so itself in protocolHeader.
const rpcV2CBOR model.Protocol = "rpc-v2-cbor"

const protocolHeader = "Smithy-Protocol"

// IsCBOR reports whether the header of a request or a reply says that it is in RPC v2 CBOR.
func IsCBOR(header http.Header) bool { return header.Get(protocolHeader) == string(rpcV2CBOR) }

// Codec reads and writes the calls of one service. It is safe for concurrent use.
type Codec struct {
	service   *model.Service
	protocols map[model.Protocol]smithyhttp.ClientProtocol
	routes    func() []*route

	mu         sync.Mutex
	schemas    map[*model.Shape]*smithy.Schema
	operations map[*model.Operation]*operation
}

// Load returns a codec for a service, by ACK's name for it.
func Load(name string) (*Codec, error) {
	if codec, found := loaded.Load(name); found {
		return codec.(*Codec), nil
	}
	service, err := model.Load(name)
	if err != nil {
		return nil, err
	}
	codec, _ := loaded.LoadOrStore(name, NewCodec(service))
	return codec.(*Codec), nil
}

// loaded maps names to codecs, so that each schema is built once.
var loaded sync.Map

// MustLoad is Load for a name that is a constant.
func MustLoad(name string) *Codec {
	codec, err := Load(name)
	if err != nil {
		panic(err)
	}
	return codec
}

// NewCodec returns a codec for a model.
func NewCodec(service *model.Service) *Codec {
	c := &Codec{
		service:    service,
		protocols:  map[model.Protocol]smithyhttp.ClientProtocol{rpcV2CBOR: newProtocol(rpcV2CBOR, service.Metadata)},
		routes:     sync.OnceValue(func() []*route { return routesOf(service) }),
		schemas:    map[*model.Shape]*smithy.Schema{},
		operations: map[*model.Operation]*operation{},
	}
	for _, protocol := range service.Metadata.Protocols {
		c.protocols[protocol] = newProtocol(protocol, service.Metadata)
	}
	return c
}

// Service returns the codec's model.
func (c *Codec) Service() *model.Service { return c.service }

func (c *Codec) preferred() model.Protocol { return c.service.Metadata.Protocols[0] }

func newProtocol(protocol model.Protocol, metadata model.Metadata) smithyhttp.ClientProtocol {
	var serviceTraits []smithy.Trait
	if metadata.QueryCompatible != nil {
		serviceTraits = append(serviceTraits, &traits.AWSQueryCompatible{})
	}
	schema := smithy.NewSchema(smithy.ShapeID{Name: metadata.TargetPrefix}, smithy.ShapeTypeService, 0, serviceTraits...)
	service := smithy.NewServiceSchema(schema, metadata.APIVersion)
	switch {
	case protocol == model.Query:
		return awsquery.New(service)
	case protocol == model.EC2:
		return ec2query.New(service)
	case protocol == model.RESTJSON:
		return restjson1.New(service)
	case protocol == model.RESTXML:
		return restxml.New(service)
	case protocol == rpcV2CBOR:
		return rpcv2.NewCBOR(service)
	case metadata.JSONVersion == "1.0":
		return awsjson.New10(service)
	default:
		return awsjson.New11(service)
	}
}

func isREST(protocol model.Protocol) bool {
	return protocol == model.RESTJSON || protocol == model.RESTXML
}

func isJSON(protocol model.Protocol) bool {
	return protocol == model.JSON || protocol == model.RESTJSON
}
