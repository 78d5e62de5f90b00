package wire

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// The limits on a body. Everything is held in memory, and goes to the journal.
const (
	MaxRequestBytes = 8 << 20
	MaxReplyBytes   = 16 << 20
)

// ErrReplyTooLarge is the error for a reply of more than MaxReplyBytes.
var ErrReplyTooLarge = fmt.Errorf("the reply is larger than the tester's limit of %d MiB", MaxReplyBytes>>20)

// Reply is an HTTP response that has been read in full.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// ReadReply reads a response, which the caller closes.
func ReadReply(response *http.Response) (Reply, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxReplyBytes+1))
	if err != nil {
		return Reply{}, err
	}
	if len(body) > MaxReplyBytes {
		return Reply{}, ErrReplyTooLarge
	}
	return Reply{response.StatusCode, response.Header, body}, nil
}

// Failed reports whether the reply is an error.
func (r Reply) Failed() bool { return r.Status < 200 || r.Status >= 300 }

// Send passes the reply on, without the headers that are about the connection that it came on.
func (r Reply) Send(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.Header)
	for _, name := range connectionHeaders {
		w.Header().Del(name)
	}
	// The reply to a HEAD has no body, and its length is that of the object.
	if len(r.Body) > 0 {
		w.Header().Set("Content-Length", strconv.Itoa(len(r.Body)))
	}
	w.WriteHeader(r.Status)
	_, _ = w.Write(r.Body) // it fails only when the caller has gone
}

// Reply words an output in the protocol of the request.
func (r *Request) Reply(output document.Object) (Reply, error) {
	codec := r.codec.protocols[r.protocol]
	if r.protocol == model.Query || r.protocol == model.EC2 {
		codec = anyRoot
	}
	encoded, body, err := serialize(codec, r.operation.mirrored(), &writer{shape: r.operation.Output.Shape, input: output, isReply: true})
	if err != nil {
		return Reply{}, fmt.Errorf("encoding the reply to %s: %w", r.Action, err)
	}
	if r.protocol == model.Query {
		if len(body) == 0 {
			body = QueryElement(r.Action+"Result", document.Object{}) // The SDK wants the element even if it is empty.
		}
		return queryReply("", r.Action, body), nil
	}
	encoded.Header.Set("X-Amzn-Requestid", rand.Text())
	return Reply{http.StatusOK, encoded.Header, body}, nil
}

// DecodeReply returns the output in the reply to a request. The error is an *Error if the
// service refused the call; any other means that the reply cannot be decoded. Members that the
// model lacks are left out.
func (r *Request) DecodeReply(reply Reply) (document.Object, error) {
	if reply.Failed() {
		return nil, r.DecodeError(reply)
	}
	if r.operation == nil {
		return nil, fmt.Errorf("the model of %s has no operation %.200q", r.codec.service.Name, r.Action)
	}
	if r.operation.UnwrappedOutput {
		reply.Body = slices.Concat([]byte("<Output>"), reply.Body, []byte("</Output>"))
	}
	output := document.Object{}
	if err := r.deserialize(r.operation.schema, r.operation.Output.Shape, reply, output); err != nil {
		return nil, fmt.Errorf("decoding the reply to %s: %w", r.Action, err)
	}
	return output, nil
}

// Output is DecodeReply for an output that is to go through Reply again. It leaves a document as the text that it was.
func (r *Request) Output(reply Reply) (document.Object, error) {
	verbatim := *r
	verbatim.keepsText = true
	return verbatim.DecodeReply(reply)
}

// DecodeError returns the error in a reply that has failed. If the reply names no code, as that
// to a HEAD cannot, the code is made from the status, such as NotFound.
func (r *Request) DecodeError(reply Reply) *Error {
	err := r.deserialize(&smithy.OperationSchema{}, nil, reply, nil)
	found, isAPIError := errors.AsType[*smithy.GenericAPIError](err)
	const unknown = "UnknownError" // the codecs' stand-in for a missing code or message
	if !isAPIError || found.Code == unknown {
		code := strings.ReplaceAll(http.StatusText(reply.Status), " ", "")
		return &Error{reply.Status, code, fmt.Sprintf("HTTP %d: %.200s", reply.Status, bytes.TrimSpace(reply.Body))}
	}
	if found.Message == unknown {
		found.Message = ""
	}
	return &Error{reply.Status, found.Code, found.Message}
}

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
	if known := c.service.Errors[e.Code]; known.Code != "" && c.service.Metadata.QueryCompatible != nil {
		reply.Header.Set("X-Amzn-Query-Error", known.Code+";"+party)
		detail["Code"] = known.Code
	}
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
