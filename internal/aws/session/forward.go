package session

import (
	"bytes"
	"context"
	"fmt"
	"time"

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
		worthRetrying := expired || Throttled(code) || retryable(code)
		if !worthRetrying || attempt == maxAttempts {
			return reply, nil
		}
		select {
		case <-time.After(backoff(attempt)):
		case <-ctx.Done():
			// The refusal says more than that the caller has gone.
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
