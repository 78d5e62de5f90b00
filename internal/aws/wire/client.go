package wire

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// ErrBadInput marks a call that was not sent, because it does not fit the model.
var ErrBadInput = errors.New("bad input")

// Client calls a service's operations by name. It makes one attempt at each call.
type Client struct {
	codec  *Codec
	config aws.Config
}

// Client returns a client that needs config's BaseEndpoint, Region and Credentials, and uses its
// HTTPClient if it has one. It addresses S3's buckets by path.
func (c *Codec) Client(config aws.Config) *Client {
	if config.HTTPClient == nil {
		config.HTTPClient = DirectClient()
	}
	return &Client{c, config}
}

// Call calls an operation, with anything that marshals to the JSON that the AWS CLI would take.
// If the service refuses, the error is an *Error.
func (c *Client) Call(ctx context.Context, action string, input document.Object) (document.Object, error) {
	call := &Request{Action: action, codec: c.codec, protocol: c.codec.preferred(), operation: c.codec.operation(action)}
	if call.operation == nil {
		return nil, fmt.Errorf("%w: %s has no operation %q", ErrBadInput, c.codec.service.Name, action)
	}
	request, body, err := call.encode(ctx, aws.ToString(c.config.BaseEndpoint), input)
	if err != nil {
		return nil, fmt.Errorf("%w for %s: %w", ErrBadInput, action, err)
	}
	keys, err := c.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("getting the keys for %s: %w", action, err)
	}
	scope := Scope{SigningName: c.codec.service.Metadata.SigningName, Region: c.config.Region, Time: time.Now()}
	if err := Sign(request, body, keys, scope); err != nil {
		return nil, fmt.Errorf("signing %s: %w", action, err)
	}
	response, err := c.config.HTTPClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := ReadReply(response)
	if err != nil {
		return nil, fmt.Errorf("reading the reply to %s: %w", action, err)
	}
	return call.DecodeReply(reply)
}

// encode returns the unsigned request for an input, and its body.
func (r *Request) encode(ctx context.Context, endpoint string, input document.Object) (*http.Request, []byte, error) {
	encoded, body, err := serialize(r.codec.protocols[r.protocol], r.operation.schema, &writer{shape: r.operation.Input.Shape, input: input})
	if err != nil {
		return nil, nil, err
	}
	address := strings.TrimSuffix(endpoint, "/") + encoded.URL.RequestURI()
	request, err := http.NewRequestWithContext(ctx, encoded.Method, address, bytes.NewReader(body))
	if err != nil {
		return nil, nil, err
	}
	request.Header = encoded.Header
	if r.protocol == model.RESTJSON {
		request.Header.Set("Accept", "application/json") // API Gateway answers in HAL without it
	}
	if r.operation.ChecksumRequired {
		// Every such operation takes MD5. An input that was copied from a journal may name another
		// algorithm, or hold the sum of another body.
		sum := md5.Sum(body)
		request.Header.Set("Content-Md5", base64.StdEncoding.EncodeToString(sum[:]))
		request.Header.Del("X-Amz-Sdk-Checksum-Algorithm")
	}
	return request, body, nil
}

// serialize has a codec write the schema's input, which from holds, and returns the request with its body.
func serialize(codec smithyhttp.ClientProtocol, schema *smithy.OperationSchema, from *writer) (_ *smithyhttp.Request, body []byte, err error) {
	from.schema = schema.Input
	from.input, err = normalize(from.input)
	if err != nil {
		return nil, nil, err
	}
	encoded := smithyhttp.NewStackRequest().(*smithyhttp.Request)
	err = codec.SerializeRequest(context.Background(), schema, from, encoded)
	if err := cmp.Or(from.err, err); err != nil {
		return nil, nil, err
	}
	if stream := encoded.GetStream(); stream != nil {
		body, _ = io.ReadAll(stream) // it is in memory
	}
	return encoded, body, nil
}

// normalize returns a copy of an input that has only JSON's own types.
func normalize(input document.Object) (document.Object, error) {
	normal := document.Object{}
	if input == nil {
		return normal, nil
	}
	text, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&normal)
	return normal, err
}

const (
	payloadHashHeader = "X-Amz-Content-Sha256"
	unsignedPayload   = "UNSIGNED-PAYLOAD"
	streamingPrefix   = "STREAMING-"
	// s3SigningName selects S3's variant of Signature Version 4. It escapes the path only once,
	// and wants the hash of the body in a header.
	s3SigningName = "s3"
)

// Scope is what a signature is valid for.
type Scope struct {
	SigningName, Region string
	Time                time.Time
}

// Sign adds Signature Version 4 to a request that has the given body. It leaves the body out if
// the request's headers say that it is unsigned.
func Sign(request *http.Request, body []byte, keys aws.Credentials, scope Scope) error {
	isS3 := scope.SigningName == s3SigningName
	hash := request.Header.Get(payloadHashHeader)
	if hash != unsignedPayload && !strings.HasPrefix(hash, streamingPrefix) {
		sum := sha256.Sum256(body)
		hash = hex.EncodeToString(sum[:])
	}
	if isS3 {
		request.Header.Set(payloadHashHeader, hash)
	}
	// A shared signer would cache what it derives by the key's id alone, whatever its secret.
	return v4.NewSigner().SignHTTP(request.Context(), keys, request, hash, scope.SigningName, scope.Region, scope.Time,
		func(options *v4.SignerOptions) { options.DisableURIPathEscaping = isS3 })
}
