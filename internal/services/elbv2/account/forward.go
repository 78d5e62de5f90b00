package account

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

// endpoint is where a service listens, and its name in a signature.
type endpoint struct{ url, service string }

// resolveEndpoints returns the endpoints that the SDK's own clients use.
func resolveEndpoints(ctx context.Context, e elb.Options, s sts.Options) (forELB, forSTS endpoint, err error) {
	fips := e.EndpointOptions.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled
	dual := e.EndpointOptions.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled
	balancing, err := e.EndpointResolverV2.ResolveEndpoint(ctx,
		elb.EndpointParameters{Region: &e.Region, Endpoint: e.BaseEndpoint, UseFIPS: &fips, UseDualStack: &dual})
	if err != nil {
		return forELB, forSTS, err
	}
	tokens, err := s.EndpointResolverV2.ResolveEndpoint(ctx,
		sts.EndpointParameters{Region: &s.Region, Endpoint: s.BaseEndpoint, UseFIPS: &fips, UseDualStack: &dual})
	return endpoint{balancing.URI.String(), "elasticloadbalancing"}, endpoint{tokens.URI.String(), "sts"}, err
}

// reply is AWS's answer to a call.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r *reply) err() error {
	if r.status == http.StatusOK {
		return nil
	}
	refusal := query.DecodeError(r.body)
	if refusal == nil {
		return fmt.Errorf("AWS answered with status %d", r.status)
	}
	refusal.Status = r.status
	return refusal
}

func (r *reply) writeTo(w http.ResponseWriter) {
	for _, name := range []string{"Content-Type", "X-Amzn-Requestid"} {
		if value := r.header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
	w.WriteHeader(r.status)
	_, _ = w.Write(r.body) // it fails only when the caller has gone
}

// forward sends call, and repeats it after refusals that will pass. If AWS refuses for good, it
// returns both that reply and an error. What may have taken effect is the caller's to repeat.
func (a *Account) forward(ctx context.Context, to endpoint, call request) (*reply, error) {
	body := call.Encode()
	for attempt := 1; ; attempt++ {
		answer, err := a.send(ctx, to, body)
		if err != nil {
			return nil, err
		}
		err = answer.err()
		code := codeOf(err)
		passing := dropIfExpired(a.config.Credentials, code) || throttled(code) || a.lagging(call, code)
		if !passing || attempt == maxAttempts || pause(ctx, backoff(attempt)) != nil {
			return answer, err
		}
	}
}

var missingKinds = map[string]kind{
	"LoadBalancerNotFound": loadBalancer,
	"TargetGroupNotFound":  targetGroup,
	"ListenerNotFound":     listener,
	"RuleNotFound":         rule,
}

// lagging reports whether code denies the existence of something that the run has just created.
func (a *Account) lagging(call request, code string) bool {
	missing, ok := missingKinds[code]
	if !ok {
		return false
	}
	named := call.resources()
	if len(a.ledger.withoutDeleted(slices.Clone(named))) < len(named) {
		return false
	}
	return slices.ContainsFunc(named, func(r resource) bool { return r.kind() == missing && a.ledger.young(r) })
}

// send signs afresh, and passes on none of the caller's headers.
func (a *Account) send(ctx context.Context, to endpoint, body string) (*reply, error) {
	credentials, err := a.config.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("refreshing the AWS credentials: %w", err)
	}
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(to.url, "/")+"/", strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	out.Header.Set("User-Agent", a.name())
	sum := sha256.Sum256([]byte(body))
	err = v4.NewSigner().SignHTTP(ctx, credentials, out, hex.EncodeToString(sum[:]), to.service, a.Region(), time.Now())
	if err != nil {
		return nil, fmt.Errorf("signing a request: %w", err)
	}
	in, err := a.config.HTTPClient.Do(out)
	if err != nil {
		return nil, err
	}
	defer in.Body.Close()
	text, err := io.ReadAll(in.Body)
	if err != nil {
		return nil, fmt.Errorf("reading the reply from %s: %w", to.url, err)
	}
	// A complaint about a signature quotes the signed headers.
	if token := credentials.SessionToken; token != "" && in.StatusCode != http.StatusOK {
		text = bytes.ReplaceAll(text, []byte(token), []byte("REDACTED"))
	}
	return &reply{in.StatusCode, in.Header, text}, nil
}
