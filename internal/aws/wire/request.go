package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ErrAmbiguous marks a request that a service might read in another way than DecodeRequest does.
// No SDK sends one.
var ErrAmbiguous = errors.New("the request is ambiguous")

// Request is a call as a server received it.
type Request struct {
	// Action is the operation's name. For a call that names none, it is the method and path.
	Action string
	// Input has all that could be decoded. A parameter of a form or a query that the model has no
	// place for is there as text, under its name on the wire.
	Input document.Object
	// Err says why Input may be incomplete.
	Err error

	// Form has the parameters of a request in one of the Query protocols, as they were sent.
	Form url.Values
	// Invalid is how a service refuses a form that is wrong whatever its model. Identify finds only those that name no action or do not parse.
	Invalid *Error
	// Unknown are the form's parameters for members that the model lacks. The caller's SDK can be newer, so AWS may know them.
	Unknown []string

	// keepsText is set only in the copy that Output makes.
	keepsText bool
	received  *http.Request
	body      []byte
	codec     *Codec
	protocol  model.Protocol
	operation *operation // nil if the model lacks it
}

// Service returns the model of the request's service.
func (r *Request) Service() *model.Service { return r.codec.service }

// Operation returns the model of the request's operation, or nil if there is none.
func (r *Request) Operation() *model.Operation {
	if r.operation == nil {
		return nil
	}
	return r.operation.Operation
}

// ReadBody reads the body of a request to a server, up to MaxRequestBytes, and leaves it to be read again.
func ReadBody(w http.ResponseWriter, request *http.Request) ([]byte, *Error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, MaxRequestBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, Errorf("InvalidRequest", "the request is larger than the tester's limit of %d MiB", MaxRequestBytes>>20)
	}
	if err != nil {
		return nil, Errorf("InvalidRequest", "reading the request: %v", err)
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	return body, nil
}

// Identify finds out only the Action of a request, which is enough to answer it.
func (c *Codec) Identify(request *http.Request, body []byte) *Request {
	r, _ := c.identify(request, body)
	return r
}

// DecodeRequest reads a request whose body has been read already. Whatever it is given, the
// result can decode the reply and write an error.
func (c *Codec) DecodeRequest(request *http.Request, body []byte) *Request {
	r, readInput := c.identify(request, body)
	unread, err := readInput()
	for name := range unread {
		if r.Input[name] == nil {
			r.Input[name] = unread.Get(name)
		}
	}
	switch {
	case err != nil:
		r.Err = err
	case r.operation == nil:
		r.Err = fmt.Errorf("the model of %s has no operation %.200q", c.service.Name, r.Action)
	case len(unread) > 0:
		r.Err = fmt.Errorf("the model of %s has no place for %.200s", r.Action, strings.Join(slices.Sorted(maps.Keys(unread)), ", "))
	}
	return r
}

// inputReader fills in a request's Input, and returns the parameters that it cannot place.
type inputReader func() (url.Values, error)

func (c *Codec) identify(request *http.Request, body []byte) (*Request, inputReader) {
	r := &Request{Input: document.Object{}, received: request, body: body, codec: c, protocol: c.preferred()}
	target := request.Header.Get("X-Amz-Target")
	operation := target[strings.LastIndexByte(target, '.')+1:]
	if IsCBOR(request.Header) {
		r.protocol = rpcV2CBOR
		_, operation, _ = strings.Cut(request.URL.Path, "/operation/")
	} else if target == "" && c.protocols[model.Query] != nil {
		// The older SDKs of a service that has moved to JSON still send forms.
		r.protocol = model.Query
	}
	line := fmt.Sprintf("%s %.200s", request.Method, request.URL.EscapedPath())
	var readInput inputReader
	switch r.protocol {
	case model.Query, model.EC2:
		r.parseForm()
		r.Action = cmp.Or(r.Form.Get("Action"), line)
		readInput = r.readForm
	case model.JSON, rpcV2CBOR:
		r.Action = cmp.Or(operation, line)
		readInput = func() (url.Values, error) { return nil, r.readBody(request.Header, body) }
	default:
		found := findRoute(c.routes(), request)
		if found == nil {
			r.Action = line
			return r, func() (url.Values, error) { return request.URL.Query(), nil }
		}
		r.Action = found.Name
		readInput = func() (url.Values, error) {
			return found.readURL(request.URL, r.Input), r.readBody(request.Header, body)
		}
	}
	r.operation = c.operation(r.Action)
	return r, readInput
}

func (r *Request) parseForm() {
	var err error
	if r.Form, err = url.ParseQuery(string(r.body)); err != nil {
		r.Invalid = Errorf("MalformedQueryString", "%v", err)
	} else if r.Form.Get("Action") == "" {
		r.Invalid = Errorf("MissingAction", "The request must contain the parameter Action")
	}
}

func (r *Request) readForm() (url.Values, error) {
	if r.received.URL.Path != "/" && r.Form.Get("Action") == "" {
		return nil, fmt.Errorf("%s is in no protocol that the tester speaks", r.Action)
	}
	err := r.checkForm()
	unread := maps.Clone(r.Form)
	unread.Del("Action")
	unread.Del("Version")
	if r.operation != nil {
		formReader{ec2: r.protocol == model.EC2, unread: unread}.read(r)
	}
	return unread, err
}

func (r *Request) checkForm() error {
	if r.Invalid != nil || r.received.Method != http.MethodPost || r.received.URL.RawQuery != "" {
		return fmt.Errorf("%w: it must be a POST of a form that has an Action, with no query", ErrAmbiguous)
	}
	for name, values := range r.Form {
		if len(values) > 1 {
			return fmt.Errorf("%w: the parameter %.200s is repeated", ErrAmbiguous, name)
		}
	}
	return nil
}

func (r *Request) readBody(header http.Header, body []byte) error {
	if r.operation == nil {
		return nil
	}
	// aws-chunked has the syntax of HTTP's chunks, with signatures as their extensions.
	if strings.HasPrefix(header.Get(payloadHashHeader), streamingPrefix) {
		var err error
		body, err = io.ReadAll(httputil.NewChunkedReader(bytes.NewReader(body)))
		if err != nil {
			return fmt.Errorf("reading the aws-chunked body: %w", err)
		}
	}
	return r.deserialize(r.operation.reversed, r.operation.Input.Shape, Reply{http.StatusOK, header, body}, r.Input)
}

// anyRoot reads an XML document whatever its root element is called.
var anyRoot = newProtocol(model.RESTXML, model.Metadata{})

// deserialize reads a message into result. For a status that is a failure, the error is the service's.
func (r *Request) deserialize(schema *smithy.OperationSchema, shape *model.Shape, message Reply, result document.Object) error {
	response := &smithyhttp.Response{Response: &http.Response{
		StatusCode:    message.Status,
		Header:        message.Header,
		Body:          io.NopCloser(bytes.NewReader(message.Body)),
		ContentLength: int64(len(message.Body)),
	}}
	into := &reader{shape: shape, schema: schema.Output, textual: !isJSON(r.protocol) && r.protocol != rpcV2CBOR, keepsText: r.keepsText, result: result}
	codec := r.codec.protocols[r.protocol]
	// EC2's own codec insists on the root element's name, which botocore ignores and moto can get wrong.
	if r.protocol == model.EC2 && !message.Failed() {
		codec = anyRoot
	}
	return codec.DeserializeResponse(context.Background(), schema, &smithy.TypeRegistry{}, response, into)
}
