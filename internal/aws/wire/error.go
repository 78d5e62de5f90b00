package wire

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// Error is a refusal as a service words it. It is a smithy.APIError.
type Error struct {
	Status        int
	Code, Message string
}

// Errorf returns an error that is the caller's fault, with status 400.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Status: http.StatusBadRequest, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Unavailable returns the error for a call that could not be forwarded, with status 503. The SDK retries it.
func Unavailable(format string, args ...any) *Error {
	return &Error{Status: http.StatusServiceUnavailable, Code: "ServiceUnavailable", Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// ErrorCode implements smithy.APIError.
func (e *Error) ErrorCode() string { return e.Code }

// ErrorMessage implements smithy.APIError.
func (e *Error) ErrorMessage() string { return e.Message }

// ErrorFault implements smithy.APIError.
func (e *Error) ErrorFault() smithy.ErrorFault {
	if e.Status >= http.StatusInternalServerError {
		return smithy.FaultServer
	}
	return smithy.FaultClient
}

// HTTPStatusCode is the method by which the SDK's retry rules find the status.
func (e *Error) HTTPStatusCode() int { return cmp.Or(e.Status, http.StatusBadRequest) }

// ErrorReply words an error in the protocol of the request.
func (r *Request) ErrorReply(e *Error) Reply { return r.codec.errorReply(r.protocol, e) }

// ErrorReply words an error in the service's preferred protocol.
func (c *Codec) ErrorReply(e *Error) Reply { return c.errorReply(c.preferred(), e) }

func (c *Codec) errorReply(protocol model.Protocol, e *Error) Reply {
	id := rand.Text()
	reply := Reply{Status: e.HTTPStatusCode(), Header: http.Header{"X-Amzn-Requestid": {id}, "Content-Type": {"text/xml"}}}
	party := "Sender"
	if e.ErrorFault() == smithy.FaultServer {
		party = "Receiver"
	}
	detail := document.Object{"Code": e.Code, "Message": e.Message}
	switch metadata := c.service.Metadata; {
	case isJSON(protocol):
		reply.Header.Set("Content-Type", "application/json")
		if protocol == model.JSON {
			reply.Header.Set("Content-Type", "application/x-amz-json-"+metadata.JSONVersion)
		}
		reply.Header.Set("X-Amzn-Errortype", e.Code)
		reply.Body, _ = json.Marshal(document.Object{"__type": e.Code, "message": e.Message}) // Strings always marshal.
	case protocol == rpcV2CBOR:
		reply.Header.Set("Content-Type", "application/cbor")
		reply.Header.Set(protocolHeader, string(rpcV2CBOR))
		reply.Body = cbor.Encode(cbor.Map{"__type": cbor.String(e.Code), "message": cbor.String(e.Message)})
	case protocol == model.EC2:
		reply.Body = QueryElement("Response", document.Object{"Errors": document.Object{"Error": detail}, "RequestID": id})
	case metadata.BareErrors:
		detail["RequestId"] = id
		reply.Body = QueryElement("Error", detail)
	default:
		detail["Type"] = party
		reply.Body = QueryElement("ErrorResponse", document.Object{"Error": detail, "RequestId": id})
	}
	return reply
}
