package gateway

import (
	"net/http"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/wire"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Habit answers one of the controller's calls as AWS may, with an output or a refusal. If it returns neither, the back end's own
// reply stands. The function forward makes the call, once, and returns the back end's output, or nil after an error.
type Habit func(call *Call, forward func() document.Object) (document.Object, *wire.Error)

// Stage has a habit answer the controller's calls about the subject from now on. Nil ends that. The tester's own calls never meet one.
func (s *Subject) Stage(habit Habit) {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	if s.habit = nil; habit == nil {
		return
	}
	// A controller may make several calls at once, and a habit keeps count.
	var mu sync.Mutex
	s.habit = func(call *Call, forward func() document.Object) (document.Object, *wire.Error) {
		mu.Lock()
		defer mu.Unlock()
		return habit(call, forward)
	}
}

// habitFor returns the one that is to answer a call, or nil. The subject may be nil too.
func (g *Gateway) habitFor(call *Call, subject *Subject) Habit {
	g.mu.Lock()
	defer g.mu.Unlock()
	if subject == nil || call.Caller != Controller || call.Injected != "" {
		return nil
	}
	return subject.habit
}

func (g *Gateway) answerByHabit(habit Habit, r *http.Request, request *wire.Request, call *Call) wire.Reply {
	own := sync.OnceValue(func() wire.Reply { return g.answer(r, request, call) })
	output, refusal := habit(call, func() document.Object {
		output, _ := request.Output(own()) // A habit leaves alone what it cannot read.
		return output
	})
	switch {
	case refusal != nil:
		call.Staged, call.Injected = true, report.CallRefused
		return request.ErrorReply(refusal)
	case output == nil:
		return own()
	}
	reply, err := request.Reply(output)
	if err != nil {
		return request.ErrorReply(cloud.Lacks("the tester cannot stage this reply: %v", err))
	}
	call.Staged = true
	return reply
}
