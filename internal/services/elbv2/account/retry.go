package account

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/aws/query"
)

const (
	maxAttempts = 9
	firstPause  = 100 * time.Millisecond
	maxPause    = 5 * time.Second
	// maxLag is how long AWS is given to admit that a new resource exists.
	maxLag = 15 * time.Second
)

// retryer makes the SDK's clients as patient as forward is.
func retryer(credentials aws.CredentialsProvider) func() aws.Retryer {
	expired := retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
		if dropIfExpired(credentials, codeOf(err)) {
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

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// errNotYet is what a check gives to await while AWS does not show what it should.
var errNotYet = errors.New("AWS does not show it yet")

// await repeats try, for at most limit, while it gives errNotYet or a NotFound error.
func await(ctx context.Context, limit time.Duration, try func() error) error {
	deadline := time.Now().Add(limit)
	for attempt := 1; ; attempt++ {
		err := try()
		lagging := errors.Is(err, errNotYet) || notFound(err)
		if !lagging || time.Now().After(deadline) {
			return err
		}
		if err := pause(ctx, backoff(min(attempt, 4))); err != nil {
			return err
		}
	}
}

// codeOf returns the code with which AWS refused a call, or "".
func codeOf(err error) string {
	if refusal, ok := errors.AsType[*query.Error](err); ok {
		return refusal.Code
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

func notFound(err error) bool { return strings.HasSuffix(codeOf(err), "NotFound") }

func throttled(code string) bool {
	_, ok := retry.DefaultThrottleErrorCodes[code]
	return ok
}

// forbidden reports whether IAM refused a call, which no retry will change.
func forbidden(err error) bool {
	code := codeOf(err)
	return code == "AccessDenied" || code == "UnauthorizedOperation"
}
