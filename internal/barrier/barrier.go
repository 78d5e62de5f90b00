// Package barrier lets a controller reconcile a resource one time after another, and says when each has ended.
//
// The gateway holds the controller's calls to AWS about the resource, and a Proxy in front of the API server holds its writes
// to it. A hold only delays a request, as a slow network could. Nothing is written to the resource, so the controller sees
// and patches just what it would without the tester. docs/architecture.md has an example.
package barrier

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
)

// maxIdle is how long a round waits in silence before it triggers another reconcile, whose start shows the end of this one.
// Only a reconcile that patches no status and asks for no prompt retry takes that long.
const maxIdle = time.Second

// maxReplies is more than come between two turns. The first and the latest are kept.
const maxReplies = 8

// The ways in which a round can run out of time.
var (
	ErrNotStarted  = errors.New("did not start reconciling")
	ErrNotFinished = errors.New("did not finish reconciling")
)

// errOnlyRead means that a reconcile has read the object and ended, as the read of the next one shows.
var errOnlyRead = errors.New("only read the custom resource of")

// Barrier stands in the way of one resource's reconciles. Its methods are not for concurrent use.
type Barrier struct {
	proxy   *Proxy
	path    string
	subject *gateway.Subject
	// held is the first turn of the next reconcile, if it has been taken from the gateway already.
	held *gateway.Turn
	// due means that a change of the tester's will start the next reconcile, and likely that one of the controller's own should.
	due, likely bool
	// deleting follows SetDeleting.
	deleting bool
	// Adopting means that the object is to adopt a resource. A reconcile that lacks an id to look for then makes no request but its read.
	Adopting bool

	// mu guards the rest, which the proxy writes.
	mu sync.Mutex
	// replies are the API server's about the object since the last turn, and replied says that there is a new one.
	replies []reply
	replied chan struct{}
	watched watched
}

// reply is the API server's to a read of the object, or to a patch of its status.
type reply struct {
	isRead bool
	status int
	body   []byte
}

// object returns nil if the reply is an error.
func (r reply) object() *unstructured.Unstructured {
	var object unstructured.Unstructured
	if r.status != http.StatusOK || object.UnmarshalJSON(r.body) != nil {
		return nil
	}
	return &object
}

// Barrier starts to hold the controller's writes to an object that is about to be created, whose calls to AWS subject holds.
func (p *Proxy) Barrier(resource schema.GroupVersionResource, namespace, name string, subject *gateway.Subject) *Barrier {
	b := &Barrier{
		proxy: p, subject: subject, replied: make(chan struct{}, 1),
		path: objectPath(resource.GroupVersion().String(), namespace, resource.Resource, name),
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.barriers[b.path] = b
	return b
}

// Remove lets all of the resource's reconciles through from now on.
func (b *Barrier) Remove() {
	b.subject.Release()
	b.proxy.mu.Lock()
	defer b.proxy.mu.Unlock()
	if b.proxy.barriers[b.path] == b {
		delete(b.proxy.barriers, b.path)
	}
}

// Change makes a change to the object, and takes note if write says that this triggers a reconcile.
// That one then gets no trigger of the barrier's, since a spare reconcile would look like a retry of the controller's own.
func (b *Barrier) Change(write func() (triggers bool, err error)) error {
	b.takeWaiting() // A reconcile that has started by now is not the one that the change triggers.
	triggers, err := write()
	b.due = b.due || triggers
	return err
}

// SetDeleting says whether the object is about to be deleted, or else to be made. Only after the first does its absence end a round.
func (b *Barrier) SetDeleting(deleting bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replies = slices.DeleteFunc(b.replies, func(r reply) bool { return r.status == http.StatusNotFound })
	b.deleting = deleting
}

// open takes the first turn of a reconcile.
func (b *Barrier) open(turn *gateway.Turn) { b.held, b.due, b.likely = turn, false, false }

func (b *Barrier) takeWaiting() {
	if b.held != nil {
		return
	}
	select {
	case turn := <-b.subject.Waiting():
		b.open(turn)
	default:
	}
}

func (b *Barrier) note(r reply) {
	b.mu.Lock()
	defer b.mu.Unlock()
	// A fixture's reconciles go on with no round to take its replies.
	if len(b.replies) == maxReplies {
		b.replies = slices.Delete(b.replies, 1, 2)
	}
	b.replies = append(b.replies, r)
	select {
	case b.replied <- struct{}{}:
	default:
	}
}

// Reconcile is one that has ended.
type Reconcile struct {
	// Read is the object as the reconcile read it, or an older version, or nil if that is not known.
	Read *unstructured.Unstructured
	// Left is the object as the reconcile left it. It is nil if that patched no status.
	Left *unstructured.Unstructured
	// Gone means that the object has been deleted, and Failed that the reconcile patched no status and was retried at once.
	Gone, Failed bool
}

// Await reports whether the controller starts a reconcile in time, with no trigger. Its first turn stays held.
func (b *Barrier) Await(ctx context.Context) (started bool) {
	b.subject.SetReconciling(true)
	defer b.subject.SetReconciling(false)
	if b.held == nil {
		select {
		case turn := <-b.subject.Waiting():
			b.open(turn)
		case <-ctx.Done():
		}
	}
	return b.held != nil
}

// Start returns once the first turn of the next reconcile is held. That reconcile has read the object already.
func (b *Barrier) Start(ctx context.Context) error {
	b.subject.SetReconciling(true)
	defer b.subject.SetReconciling(false)
	return b.start(ctx)
}

// start also returns if the object has gone, and then holds nothing.
func (b *Barrier) start(ctx context.Context) error {
	b.takeWaiting()
	if b.held == nil && !b.due && !b.likely {
		b.trigger()
	}
	for b.held == nil && !b.isGone() {
		select {
		case turn := <-b.subject.Waiting():
			b.open(turn)
		case <-b.replied:
		case <-time.After(maxIdle):
			reads := b.countReads()
			if b.Adopting && reads > 1 {
				return errOnlyRead
			}
			if !b.due || b.Adopting && reads > 0 {
				b.trigger() // A watch may have broken with an event in it.
			}
		case <-ctx.Done():
			return ErrNotStarted
		}
	}
	return nil
}

// AdmitUntil lets the controller go on until it calls an operation, and holds that call.
func (b *Barrier) AdmitUntil(ctx context.Context, action string) (called bool) {
	for b.Await(ctx) && b.held.Action != action {
		b.admit()
	}
	return b.held != nil
}

// Round lets one whole reconcile through, and holds the next. Until the next round the controller can do nothing to the resource.
func (b *Barrier) Round(ctx context.Context) (Reconcile, error) {
	b.subject.SetReconciling(true)
	defer b.subject.SetReconciling(false)
	if err := b.start(ctx); errors.Is(err, errOnlyRead) {
		reconcile := Reconcile{Read: b.firstRead(), Failed: true}
		b.forgetReplies()
		b.due = false
		return reconcile, nil
	} else if err != nil {
		return Reconcile{}, err
	}
	reconcile, start := Reconcile{Read: b.firstRead()}, b.subject.Calls(0).LastSequence()

	var p progress
	for {
		calls := b.subject.Calls(start).ByController()
		if b.held != nil {
			if last := len(calls) - 1; last >= 0 {
				p.lastFailed = calls[last].Error != "" || calls[last].Injected != ""
			}
			var opensNext bool
			if p, opensNext = p.next(b.held, b.firstRead() != nil); opensNext {
				b.open(b.held)
				reconcile.Failed = !p.idle
				return reconcile, nil
			}
			turn := b.admit()
			select {
			case <-turn.Done:
			case <-ctx.Done():
				return reconcile, ErrNotFinished
			}
			// The runtime repeats a patch that has met a conflict.
			if patched, found := b.statusPatch(); found && patched.status != http.StatusConflict {
				reconcile.Left, reconcile.Gone = patched.object(), patched.status == http.StatusNotFound
				b.likely = reconcile.Read != nil && reconcile.Left != nil && reconcile.Read.GetGeneration() != reconcile.Left.GetGeneration()
				return reconcile, nil
			}
			continue
		}
		if reconcile.Gone = b.isGone(); reconcile.Gone {
			return reconcile, nil
		}
		select {
		case b.held = <-b.subject.Waiting():
		case <-b.replied:
		case <-time.After(maxIdle):
			// After an injected fault it is for the controller to try again.
			if p.idle = true; len(calls.Injected()) == 0 {
				b.trigger()
			}
		case <-ctx.Done():
			return reconcile, ErrNotFinished
		}
	}
}

// admit lets the held turn through.
func (b *Barrier) admit() *gateway.Turn {
	turn := b.held
	b.held = nil
	b.forgetReplies()
	turn.Admit()
	return turn
}

func (b *Barrier) forgetReplies() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.replies = nil
}

func (b *Barrier) countReads() (count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.replies {
		if r.isRead && r.status == http.StatusOK {
			count++
		}
	}
	return count
}

func (b *Barrier) find(matches func(reply) bool) (reply, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.replies, matches); i >= 0 {
		return b.replies[i], true
	}
	return reply{}, false
}

// firstRead returns the object as the controller first read it since the last turn, or nil.
func (b *Barrier) firstRead() *unstructured.Unstructured {
	read, _ := b.find(func(r reply) bool { return r.isRead && r.status == http.StatusOK })
	return read.object()
}

func (b *Barrier) statusPatch() (reply, bool) { return b.find(func(r reply) bool { return !r.isRead }) }

// isGone reports whether a reconcile has found the object deleted, which also shows that the one before has ended.
func (b *Barrier) isGone() bool {
	_, missing := b.find(func(r reply) bool { return r.isRead && r.status == http.StatusNotFound })
	return b.deleting && missing
}
