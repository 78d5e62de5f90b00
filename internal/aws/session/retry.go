package session

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
)

const (
	maxAttempts = 9
	firstPause  = 100 * time.Millisecond
	maxPause    = 5 * time.Second
)

// retryer makes the SDK's clients retry as Forward does.
func retryer(credentials aws.CredentialsProvider) func() aws.Retryer {
	expired := retry.IsErrorRetryableFunc(func(err error) aws.Ternary {
		if dropIfExpired(credentials, Code(err)) {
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

// Code returns the code with which AWS refused a call, or "".
func Code(err error) string {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return refusal.ErrorCode()
	}
	return ""
}

// Throttled reports whether code asks the caller to slow down.
func Throttled(code string) bool {
	_, ok := retry.DefaultThrottleErrorCodes[code]
	return ok
}
