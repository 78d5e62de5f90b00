package wire

import (
	"bytes"
	"context"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// connectionHeaders are about one connection, and so are not passed on to another.
var connectionHeaders = []string{"Connection", "Expect", "Keep-Alive", "Trailer", "Transfer-Encoding", "Upgrade"}

var credentialScope = regexp.MustCompile(`Credential=[^/]*/\d+/([^/]+)/([^/]+)/aws4_request`)

// ScopeOf returns the service and region that a request claims to be signed for. It verifies nothing.
func ScopeOf(request *http.Request) Scope {
	match := credentialScope.FindStringSubmatch(request.Header.Get("Authorization"))
	if match == nil {
		return Scope{}
	}
	return Scope{SigningName: match[2], Region: match[1]}
}

// For returns the codec of the service that a request is signed for. That is c, unless the request
// is for another, such as STS. The codec of a service with no model by that name knows no operation.
func (c *Codec) For(request *http.Request) *Codec {
	name := ScopeOf(request).SigningName
	if name == "" || name == c.service.Metadata.SigningName {
		return c
	}
	other, err := Load(name)
	if err == nil && other.service.Metadata.SigningName == name {
		return other
	}
	return NewCodec(&model.Service{
		Name:     name,
		Metadata: model.Metadata{SigningName: name, Protocols: []model.Protocol{model.JSON, model.Query}, JSONVersion: "1.1"},
	})
}

// DirectClient returns a client for the gateway or a stand-in. It uses no proxy, and follows no redirect.
func DirectClient() *http.Client {
	return &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// Readdress returns a copy of the request for another endpoint, signed with other keys.
func (r *Request) Readdress(ctx context.Context, endpoint, region string, keys aws.Credentials) (*http.Request, error) {
	address := strings.TrimSuffix(endpoint, "/") + r.received.URL.RequestURI()
	request, err := http.NewRequestWithContext(ctx, r.received.Method, address, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	request.Header = r.received.Header.Clone()
	// Without Accept-Encoding, the transport undoes any compression of the reply.
	for _, name := range append([]string{"Accept-Encoding", "Authorization", "Content-Length", "X-Amz-Security-Token"}, connectionHeaders...) {
		request.Header.Del(name)
	}
	return request, Sign(request, r.body, keys, Scope{r.codec.service.Metadata.SigningName, region, time.Now()})
}
