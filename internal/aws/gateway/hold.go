package gateway

import (
	"context"
	"time"
)

// Turn is one of the controller's calls, which waits to be let through.
type Turn struct {
	Action   string
	admitted chan struct{}
}

// Admit lets the call through.
func (t *Turn) Admit() { close(t.admitted) }

// delay returns when a call about the subject may go to the back end, or when ctx has ended.
func (s *Subject) delay(ctx context.Context, call *Call) {
	if call.Caller == Controller {
		s.hold(ctx, call.Action)
	}
	if !call.IsWrite() {
		s.awaitFreshReads(ctx)
	}
}

func (s *Subject) hold(ctx context.Context, action string) {
	turn := &Turn{action, make(chan struct{})}
	select {
	case s.waiting <- turn:
	case <-s.released:
	case <-ctx.Done():
	}
	select {
	case <-turn.admitted:
	case <-s.released:
	case <-ctx.Done():
	}
}

// awaitFreshReads looks again after each wait, since another write may have come during it.
func (s *Subject) awaitFreshReads(ctx context.Context) {
	for ctx.Err() == nil {
		stale := time.Until(s.Written().Add(s.gateway.opts.ReadLag))
		if stale <= 0 {
			return
		}
		select {
		case <-time.After(stale):
		case <-ctx.Done():
		}
	}
}
