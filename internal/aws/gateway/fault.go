package gateway

import (
	"net/http"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

// FaultKind is a way in which the gateway makes a call fail. The SDK retries neither, so each reaches the controller at once.
type FaultKind string

// The kinds of fault.
const (
	// Refused means that the call never reaches AWS, and is answered with AccessDenied.
	Refused FaultKind = "refused"
	// ReplyLost means that AWS carries the call out, and the connection breaks before the body of its reply.
	ReplyLost FaultKind = "reply lost"
)

// Fault spoils one of the controller's calls about a subject.
type Fault struct {
	Kind   FaultKind
	Action string
	// Skip is how many calls of that action go through first.
	Skip int
}

// Inject sets a fault for a call that has yet to be let through. It replaces any earlier one.
func (s *Subject) Inject(fault Fault) {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.fault = fault
}

// takeFault returns the fault that is meant for the call, or "".
func (s *Subject) takeFault(call *Call) FaultKind {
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
	s.fault = Fault{}
	return kind
}

func injectedRefusal(request *wire.Request) wire.Reply {
	return request.ErrorReply(forbidden("AccessDenied", "ackdrift refused this call on purpose"))
}

// loseReply promises a body and sends none, which makes the server close the connection.
func loseReply(w http.ResponseWriter) {
	w.Header().Set("Content-Length", "1")
	w.WriteHeader(http.StatusOK)
}
