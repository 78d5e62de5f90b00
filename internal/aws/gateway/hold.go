package gateway

import (
	"context"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

// Hold makes each of the controller's calls about one subject wait for its turn.
// It only ever delays a call, as a slow network could.
type Hold struct {
	waiting  chan *Turn
	released chan struct{}
	release  func()
}

// Turn is one waiting call.
type Turn struct {
	Action   string
	admitted chan struct{}
}

// Admit lets the call through.
func (t *Turn) Admit() { close(t.admitted) }

// Hold starts to hold the controller's calls about a subject.
func (g *Gateway) Hold(name string) *Hold {
	h := &Hold{waiting: make(chan *Turn), released: make(chan struct{})}
	h.release = sync.OnceFunc(func() { close(h.released) })
	g.mu.Lock()
	defer g.mu.Unlock()
	g.subject(name).hold = h
	return h
}

// Waiting yields a Turn for each call that waits.
func (h *Hold) Waiting() <-chan *Turn { return h.waiting }

// Release lets every call through from now on, those that wait included.
func (h *Hold) Release() { h.release() }

func (h *Hold) wait(ctx context.Context, action string) {
	turn := &Turn{action, make(chan struct{})}
	select {
	case h.waiting <- turn:
	case <-h.released:
	case <-ctx.Done():
	}
	select {
	case <-turn.admitted:
	case <-h.released:
	case <-ctx.Done():
	}
}

// admit returns when the call may go to the back end, or false if it is to be dropped.
func (g *Gateway) admit(ctx context.Context, call *Call, subjects []string) bool {
	for _, name := range subjects {
		if hold := g.peek(name).hold; hold != nil && call.Caller == Controller {
			hold.wait(ctx, call.Action)
		}
	}
	// Look again after each wait, since another write may have come during it.
	for cloud.IsRead(call.Action) && ctx.Err() == nil {
		var stale time.Duration
		for _, name := range subjects {
			stale = max(stale, time.Until(g.peek(name).written.Add(g.opts.ReadLag)))
		}
		if stale == 0 {
			break
		}
		select {
		case <-time.After(stale):
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}

func (g *Gateway) peek(name string) subject {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.subjects[name]; s != nil {
		return *s
	}
	return subject{}
}
