package account

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/ackdrift/ackdrift/internal/aws/wire"
)

var errClosed = errors.New("the run is being cleaned up")

// ledger is the run's own record of what it created and deleted, which AWS's reads may lag behind.
type ledger struct {
	mu       sync.Mutex
	created  map[resource]time.Time
	deleted  map[resource]bool
	creating int
	// lastUnanswered is when a create last ended without saying whether it had made anything.
	lastUnanswered time.Time
	closed         bool
}

func newLedger() *ledger {
	return &ledger{created: map[resource]time.Time{}, deleted: map[resource]bool{}}
}

// track runs create and records what it made, so that no clean-up can end in between.
func (l *ledger) track(create func() (resource, error)) error {
	l.mu.Lock()
	if l.closed {
		l.mu.Unlock()
		return errClosed
	}
	l.creating++
	l.mu.Unlock()

	made, err := create()
	if err == nil {
		l.add(made)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.creating--
	if err != nil && !refused(err) {
		l.lastUnanswered = time.Now()
	}
	return err
}

// refused reports whether err proves that a call had no effect, as a lost reply does not.
func refused(err error) bool {
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return refusal.Status < 500
	}
	_, worded := errors.AsType[smithy.APIError](err)
	reply, replied := errors.AsType[*smithyhttp.ResponseError](err)
	return worded && replied && reply.HTTPStatusCode() < 500
}

func (l *ledger) add(r resource) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.created[r]; !ok {
		l.created[r] = time.Now()
	}
}

func (l *ledger) markDeleted(r resource) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.deleted[r] = true
}

// has stays true after a deletion, so that a late write gets AWS's own NotFound.
func (l *ledger) has(r resource) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, ok := l.created[r]
	return ok
}

// mayLag reports whether a NotFound for r is more likely lag than the truth.
func (l *ledger) mayLag(r resource) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.created[r]) < maxLag && !l.deleted[r] && !l.deleted[r.root()]
}

// close refuses further creates.
func (l *ledger) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
}

// settled reports whether all that the run created is by now in the ledger or in AWS's listings.
func (l *ledger) settled() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.creating == 0 && time.Since(l.lastUnanswered) >= maxLag
}

// roots returns what the run created, other than listeners and rules.
func (l *ledger) roots() []resource {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.created)), func(r resource) bool { return r.root() != r })
}

// withoutDeleted filters resources in place.
func (l *ledger) withoutDeleted(resources []resource) []resource {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(resources, func(r resource) bool { return l.deleted[r] })
}
