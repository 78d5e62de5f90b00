package gateway

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// maxReadsKept bounds the reads that a subject keeps. Under a short resync period, a fixture would gather
// them without end. Writes are all kept.
const maxReadsKept = 512

// Subject is a custom resource whose AWS calls the gateway keeps. Until Release it also holds the
// controller's calls about it, which only delays them, as a slow network could.
type Subject struct {
	gateway *Gateway
	// token is the session token that makes a call the subject's, whatever the call names.
	token string
	// backend names the one that answers its calls.
	backend string
	// resource is KIND/NAME.
	resource string

	waiting   chan *Turn
	heldCalls atomic.Int64
	// identified is closed, by identify, when AWS has given the resource an id, or the controller has used its token.
	identified chan struct{}
	identify   func()

	// The gateway's lock guards the rest.
	profile profile
	// released is closed while calls are not held.
	released chan struct{}
	// inRound follows SetReconciling. Unlike the profile, it does not count a new resource as being reconciled.
	inRound bool
	// spec is the id of the spec that has the resource, for the journal.
	spec  string
	calls Calls
	// reads counts the reads among calls.
	reads   int
	written time.Time
	fault   report.Fault
	habit   Habit
	// secrets are those of its specs and its calls, and secretFields are the top-level fields that have had one.
	secrets, secretFields map[string]bool
}

// Register starts to keep and hold the calls about a custom resource that is about to be created.
//
// The creations of two resources with no name and the same spec cannot be told apart, so Register
// waits until the earlier one has an id or uses its token.
func (g *Gateway) Register(ctx context.Context, kind Kind, name, backend string, spec document.Object) (*Subject, error) {
	s := &Subject{
		gateway: g, backend: backend, resource: kind.String() + "/" + name, profile: newProfile(kind, spec),
		waiting: make(chan *Turn), released: make(chan struct{}), identified: make(chan struct{}),
		secrets: map[string]bool{}, secretFields: map[string]bool{},
	}
	s.HideSpec(spec)
	s.identify = sync.OnceFunc(func() {
		s.profile.identified = true
		close(s.identified)
	})
	for {
		alike := g.addUnlessAmbiguous(s)
		if alike == nil {
			return s, nil
		}
		select {
		case <-alike.identified:
		case <-alike.whenReleased():
		case <-ctx.Done():
			return nil, fmt.Errorf("its calls could not be told from those of %s, which has the same spec and no id: %w", alike.resource, context.Cause(ctx))
		}
	}
}

// addUnlessAmbiguous adds s, or else returns the subject whose calls could not be told from those of s.
func (g *Gateway) addUnlessAmbiguous(s *Subject) (alike *Subject) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, other := range g.subjects {
		if s.profile.isAmbiguousWith(other.profile) {
			return other
		}
	}
	g.registered++
	s.token = "subject-" + strconv.Itoa(g.registered)
	if g.opts.Others[s.backend] != nil {
		s.token += "." + s.backend
	}
	g.subjects = append(g.subjects, s)
	return nil
}

// Update tells the gateway what the custom resource now holds.
func (s *Subject) Update(spec, status document.Object) {
	s.HideSpec(spec)
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.profile.setSpec(spec)
	s.addIDs(status)
}

// addIDs takes the resource's ids from its status, or from the reply to its creation. It needs the gateway's lock.
func (s *Subject) addIDs(reply document.Object) {
	for _, id := range s.profile.kind.IDsInReply(reply) {
		s.profile.ids[id] = true
		s.identify()
	}
}

// SetReconciling says whether a reconcile of the resource has been asked for, and has not ended.
func (s *Subject) SetReconciling(reconciling bool) {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.profile.reconciling, s.inRound = reconciling, reconciling
}

// SetSpec names the spec for the journal's lines about the subject, from now on.
func (s *Subject) SetSpec(id string) {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.spec = id
}

// Waiting yields a Turn for each of the controller's calls that is held.
func (s *Subject) Waiting() <-chan *Turn { return s.waiting }

// Release lets every call through from now on, those that wait included.
func (s *Subject) Release() {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	if s.profile.held {
		close(s.released)
	}
	s.profile.held, s.profile.reconciling = false, false
}

// HoldAgain undoes Release.
func (s *Subject) HoldAgain() {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	if !s.profile.held {
		s.profile.held, s.released = true, make(chan struct{})
	}
}

func (s *Subject) whenReleased() <-chan struct{} {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	return s.released
}

// Forget releases the subject, and attributes no more calls to it. The journal's file keeps its calls.
func (s *Subject) Forget() {
	s.Release()
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	s.gateway.subjects = slices.DeleteFunc(s.gateway.subjects, func(other *Subject) bool { return other == s })
}

// Calls returns the calls about the subject whose sequence is above after, oldest first. They must not be modified.
func (s *Subject) Calls(after int64) Calls {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	return s.calls.After(after)
}

// Written returns when the last write about the subject ended.
func (s *Subject) Written() time.Time {
	s.gateway.mu.Lock()
	defer s.gateway.mu.Unlock()
	return s.written
}

// keep adds a call that has been answered. It needs the gateway's lock.
func (s *Subject) keep(call *Call) {
	s.calls = append(s.calls, call)
	if call.Hidden != nil {
		for _, secret := range call.Hidden.secrets {
			s.secrets[secret] = true
		}
	}
	switch {
	case call.IsWrite():
		s.written = call.End
	case s.reads < maxReadsKept:
		s.reads++
	default:
		oldest := slices.IndexFunc(s.calls, func(c *Call) bool { return !c.IsWrite() })
		s.calls = slices.Delete(s.calls, oldest, oldest+1)
	}
	if call.Caller == Controller && s.profile.creates(call) {
		s.addIDs(call.Reply)
	}
}

type subjectKey struct{}

// Context makes the calls of a client from Gateway.Config count as being about the subject.
func (s *Subject) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, subjectKey{}, s.token)
}
