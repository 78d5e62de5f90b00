package gateway

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Turn is one of the controller's requests, which waits to be let through.
type Turn struct {
	Action     string
	Parameters document.Object
	// Done closes when the call is in the journal, or its caller has given up.
	Done     <-chan struct{}
	admitted chan struct{}
}

// Admit lets the call through.
func (t *Turn) Admit() { close(t.admitted) }

// delay returns when a call about the subject may go to the back end, or when ctx has ended.
func (s *Subject) delay(ctx context.Context, call *Call) {
	if call.Caller == Controller {
		s.Hold(ctx, call.Action, call.Parameters)
	}
	if !call.IsWrite() {
		s.awaitFreshReads(ctx)
	}
}

// Hold offers a request to the barrier, and waits until that admits it or releases the subject. The context is the request's.
func (s *Subject) Hold(ctx context.Context, action string, parameters document.Object) {
	turn := &Turn{Action: action, Parameters: parameters, Done: ctx.Done(), admitted: make(chan struct{})}
	released := s.whenReleased()
	s.heldCalls.Add(1)
	defer s.heldCalls.Add(-1)
	select {
	case s.waiting <- turn:
	case <-released:
	case <-ctx.Done():
	}
	select {
	case <-turn.admitted:
	case <-released:
	case <-ctx.Done():
	}
}

// Parked counts the other resources of a kind that have a call held, and of which no reconcile has been asked for.
func (g *Gateway) Parked(kind string, except *Subject) (count int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, s := range g.subjects {
		if s != except && s.profile.kind.String() == kind && !s.inRound && s.heldCalls.Load() > 0 {
			count++
		}
	}
	return count
}

// awaitFreshReads waits until ReadLag has passed since the last write. It looks again after each wait, since
// another write may have come during it.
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

// Inject sets a fault for a call that has yet to be let through. It replaces any earlier one.
func (s *Subject) Inject(fault report.Fault) {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.fault = fault
}

// takeFault returns the fault that is meant for the call, or "".
func (s *Subject) takeFault(call *Call) report.FaultKind {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	if call.Caller != Controller || call.Action != s.fault.Action {
		return ""
	}
	if s.fault.Skip > 0 {
		s.fault.Skip--
		return ""
	}
	kind := s.fault.Kind
	s.fault = report.Fault{}
	return kind
}

// loseReply sends a reply whose body cannot be read. If the body only broke off, the caller's error would depend on
// who closes the connection first, and the SDK retries one of the two errors.
func loseReply(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nlost\r\n") // The reply is meant to be lost.
}
