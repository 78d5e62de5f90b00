package session

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// Forward makes a call with the session's credentials, and returns AWS's last reply. It repeats
// the call after throttling, expired credentials, and any code for which retryable is true. An
// error means that there is no reply. The call may still have taken effect, so it is not repeated.
func (s *Session) Forward(ctx context.Context, to Endpoint, call *wire.Request, retryable func(code string) bool) (wire.Reply, error) {
	for attempt := 1; ; attempt++ {
		reply, err := s.send(ctx, to, call)
		if err != nil || !reply.Failed() {
			return reply, err
		}
		code := call.DecodeError(reply).Code
		expired := dropIfExpired(s.Config.Credentials, code)
		worthRetrying := expired || cloud.MayBeThrottling(code) || retryable(code)
		// If the caller goes during the pause, the refusal says more than that does.
		if again := worthRetrying && attempt < maxAttempts && Pause(ctx, attempt) == nil; !again {
			return reply, nil
		}
	}
}

func (s *Session) send(ctx context.Context, to Endpoint, call *wire.Request) (wire.Reply, error) {
	keys, err := s.Config.Credentials.Retrieve(ctx)
	if err != nil {
		return wire.Reply{}, fmt.Errorf("refreshing the AWS credentials: %w", err)
	}
	request, err := call.Readdress(ctx, to.URL, to.Region, keys)
	if err != nil {
		return wire.Reply{}, fmt.Errorf("signing a request: %w", err)
	}
	request.Header.Set("User-Agent", s.name) // No signature covers this header.
	response, err := s.Config.HTTPClient.Do(request)
	if err != nil {
		return wire.Reply{}, err
	}
	defer response.Body.Close()
	reply, err := wire.ReadReply(response)
	if err != nil {
		return wire.Reply{}, fmt.Errorf("reading the reply from %s: %w", to.URL, err)
	}
	// A complaint about a signature quotes the signed headers, and S3's does so in hex as well.
	if token := []byte(keys.SessionToken); len(token) > 0 && reply.Failed() {
		reply.Body = bytes.ReplaceAll(reply.Body, token, []byte("REDACTED"))
		reply.Body = bytes.ReplaceAll(reply.Body, fmt.Appendf(nil, "% x", token), []byte("REDACTED"))
	}
	return reply, nil
}

const (
	maxAttempts = 9
	firstPause  = 100 * time.Millisecond
	maxPause    = 5 * time.Second
)

// retryer makes the SDK's clients retry as Forward does.
func retryer(credentials aws.CredentialsProvider) func() aws.Retryer {
	expired := retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
		if dropIfExpired(credentials, cloud.Code(err)) {
			return aws.TrueTernary
		}
		return aws.UnknownTernary
	})
	return func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts = maxAttempts
			o.RateLimiter = ratelimit.None // a spent retry quota must not stop a clean-up
			o.Retryables = append([]retry.IsErrorRetryable{expired}, o.Retryables...)
			o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
				return backoff(attempt), nil
			})
		})
	}
}

// dropIfExpired reports whether code says that the credentials have expired, and if so makes the
// next call fetch new ones. AWS's clock decides, whatever expiry the cache holds.
func dropIfExpired(credentials aws.CredentialsProvider, code string) bool {
	if code != "ExpiredToken" && code != "ExpiredTokenException" && code != "RequestExpired" {
		return false
	}
	if cache, ok := credentials.(interface{ Invalidate() }); ok {
		cache.Invalidate()
	}
	return true
}

// backoff returns the pause after the given attempt, counted from 1.
func backoff(attempt int) time.Duration {
	limit := min(firstPause<<min(max(attempt-1, 0), 10), maxPause)
	return limit/2 + rand.N(limit/2)
}

// Pause waits for longer after each attempt, counted from 1, or until ctx ends.
func Pause(ctx context.Context, attempt int) error {
	select {
	case <-time.After(backoff(attempt)):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
