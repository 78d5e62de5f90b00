package wire

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/ackdrift/ackdrift/internal/aws/model"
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

type errorDetail struct {
	Type          string `xml:",omitempty"`
	Code, Message string
}

type wrappedError struct {
	XMLName   xml.Name `xml:"ErrorResponse"`
	Error     errorDetail
	RequestID string `xml:"RequestId"`
}

type bareError struct {
	XMLName       xml.Name `xml:"Error"`
	Code, Message string
	RequestID     string `xml:"RequestId"`
}

type ec2Error struct {
	XMLName   xml.Name    `xml:"Response"`
	Error     errorDetail `xml:"Errors>Error"`
	RequestID string
}

type jsonError struct {
	Type    string `json:"__type"`
	Message string `json:"message"`
}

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
	// These types hold only strings, which always marshal.
	switch metadata := c.service.Metadata; {
	case isJSON(protocol):
		reply.Header.Set("Content-Type", "application/json")
		if protocol == model.JSON {
			reply.Header.Set("Content-Type", "application/x-amz-json-"+metadata.JSONVersion)
		}
		reply.Header.Set("X-Amzn-Errortype", e.Code)
		reply.Body, _ = json.Marshal(jsonError{e.Code, e.Message})
	case protocol == rpcV2CBOR:
		reply.Header.Set("Content-Type", "application/cbor")
		reply.Header.Set(protocolHeader, string(rpcV2CBOR))
		reply.Body = cbor.Encode(cbor.Map{"__type": cbor.String(e.Code), "message": cbor.String(e.Message)})
	case protocol == model.EC2:
		reply.Body, _ = xml.Marshal(ec2Error{Error: errorDetail{Code: e.Code, Message: e.Message}, RequestID: id})
	case metadata.BareErrors:
		reply.Body, _ = xml.Marshal(bareError{Code: e.Code, Message: e.Message, RequestID: id})
	default:
		reply.Body, _ = xml.Marshal(wrappedError{Error: errorDetail{party, e.Code, e.Message}, RequestID: id})
	}
	return reply
}
