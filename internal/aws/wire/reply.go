package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/smithy-go"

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
