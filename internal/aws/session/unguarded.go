package session

import (
	"context"
	"net/http"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// Unguarded is the gateway's back end for a service that has no rules for an account. It lets every
// call through, whatever that touches, and only keeps a list of what seems to have been created.
type Unguarded struct {
	session  *Session
	codec    *wire.Codec
	endpoint Endpoint

	mu     sync.Mutex
	ledger ledger
}

// Unguarded returns the back end for a service, whose controller has these kinds.
func (s *Session) Unguarded(ctx context.Context, codec *wire.Codec, kinds map[string]Kind) (*Unguarded, error) {
	endpoint, err := s.EndpointOf(ctx, codec.Service())
	if err != nil {
		return nil, err
	}
	return &Unguarded{session: s, codec: codec, endpoint: endpoint, ledger: ledger{effects: effects{codec.Service(), kinds}}}, nil
}

// ServeHTTP takes calls to the service, and GetCallerIdentity. The caller's signature is not checked.
func (u *Unguarded) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	codec := u.codec.For(r)
	body, refusal := wire.ReadBody(w, r)
	call := codec.DecodeRequest(r, body)
	if refusal != nil {
		call.ErrorReply(refusal).Send(w)
		return
	}
	to := u.endpoint
	if codec != u.codec {
		to = u.session.STS
	}
	u.mu.Lock()
	u.ledger.sent(call)
	u.mu.Unlock()

	// The call goes on even if its caller leaves, so that the ledger learns what it made.
	reply, err := u.session.Forward(context.WithoutCancel(r.Context()), to, call, func(string) bool { return false })
	if err != nil {
		reply = call.ErrorReply(wire.Unavailable("ackdrift: %v", err))
	}

	u.mu.Lock()
	u.ledger.answered(call, reply)
	u.mu.Unlock()
	reply.Send(w)
}

// Left describes what was seen to be created and not to be deleted, oldest first. A creation that
// AWS has yet to answer counts too, since a run can end in the middle of one.
func (u *Unguarded) Left() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.ledger.left()
}
