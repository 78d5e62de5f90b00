package health

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/ackdrift/ackdrift/internal/report"
)

const (
	probeInterval = 250 * time.Millisecond
	probeTimeout  = 4 * time.Second
	// A refused connection means that nothing listens. Silence may only mean a busy machine.
	maxRefusals = 3
)

// Check is a program that a Heartbeat asks.
type Check struct {
	// Name is the subject of a diagnosis, as in "etcd last answered 20 s ago".
	Name  string
	Probe Probe
	// Timeout is for how long the probe may fail.
	Timeout time.Duration
	// Log, if set, is the program's log inside the artifacts folder.
	Log string
	// Fail is told if the program has failed for too long.
	Fail func(*report.Diagnosis)
}

// Heartbeat notices programs that have hung or gone, which watches would go on retrying in silence.
//
// It asks its checks in order, and stops a round at the first that fails. So a program that is
// reached through another, as etcd is through the API server, is not blamed for that one's silence.
type Heartbeat struct {
	stop context.CancelFunc
	done chan struct{}

	mu     sync.Mutex
	checks []Check
	// answered is closed when every check has answered in a round that has not yet begun.
	answered chan struct{}
	// past holds the outages that have ended.
	past []outage
}

// outage is a run of failures of one check.
type outage struct {
	check              Check
	from, to           time.Time
	failures, refusals int
	err                error
}

func (o outage) length() time.Duration { return o.to.Sub(o.from) }

// fatal wants two failures, since one may only mean that the tester itself was suspended.
func (o outage) fatal() bool {
	return o.refusals >= maxRefusals || o.failures >= 2 && o.length() > o.check.Timeout
}

func (o outage) report() {
	o.check.Fail(&report.Diagnosis{
		Summary: fmt.Sprintf("%s gave no healthy answer for %.1f s", o.check.Name, o.length().Seconds()),
		Quotes:  []string{clip([]byte(o.err.Error()))},
		Log:     o.check.Log,
	})
}

// StartHeartbeat asks the checks until Stop, or until one has failed for too long.
func StartHeartbeat(checks ...Check) *Heartbeat {
	ctx, stop := context.WithCancel(context.Background())
	h := &Heartbeat{stop: stop, done: make(chan struct{}), checks: checks, answered: make(chan struct{})}
	go h.run(ctx)
	return h
}

// Add appends a check, and returns a function that removes it again.
func (h *Heartbeat) Add(check Check) (remove func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.checks = append(h.checks, check)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.checks = slices.DeleteFunc(h.checks, func(c Check) bool { return c.Name == check.Name })
	}
}

func (h *Heartbeat) run(ctx context.Context) {
	defer close(h.done)
	var current outage
	var waiting []chan struct{}
	lastRound := time.Now()
	for tick := time.Tick(probeInterval); ; lastRound = time.Now() {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		checks, answered := h.beginRound()
		waiting = append(waiting, answered)
		failed, err := firstFailure(ctx, checks)
		if ctx.Err() != nil {
			return
		}
		if failed.Name != current.check.Name {
			h.remember(current)
			current = outage{check: failed, from: lastRound}
		}
		if err == nil {
			for _, answered := range waiting {
				close(answered)
			}
			waiting = nil
			continue
		}
		current.to, current.err = time.Now(), err
		current.failures++
		if utilnet.IsConnectionRefused(err) {
			current.refusals++
		}
		if current.fatal() {
			current.report()
			return
		}
	}
}

func (h *Heartbeat) beginRound() (checks []Check, answered chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	answered, h.answered = h.answered, make(chan struct{})
	return slices.Clone(h.checks), answered
}

func (h *Heartbeat) remember(ended outage) {
	if ended.failures == 0 {
		return
	}
	ended.to = time.Now()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.past = append(h.past, ended)
}

func firstFailure(ctx context.Context, checks []Check) (Check, error) {
	for _, check := range checks {
		ctx, cancel := context.WithTimeout(ctx, min(probeTimeout, check.Timeout/4))
		err := check.Probe(ctx)
		cancel()
		if err != nil {
			return check, err
		}
	}
	return Check{}, nil
}

// Confirm is for a caller whose wait of length waited has timed out. It returns once every check has
// answered afresh, or the heartbeat has ended. An outage that is over, but took up nearly all of
// that wait, is reported too: it is the likely cause of the time-out.
func (h *Heartbeat) Confirm(ctx context.Context, waited time.Duration) {
	began := time.Now().Add(-waited)
	h.mu.Lock()
	answered := h.answered
	h.mu.Unlock()
	select {
	case <-answered:
	case <-h.done:
		return
	case <-ctx.Done():
		return
	}
	h.mu.Lock()
	past := slices.Clone(h.past)
	h.mu.Unlock()
	for _, o := range past {
		overlap := min(o.length(), o.to.Sub(began))
		if overlap >= waited*4/5 {
			o.report()
			return
		}
	}
}

// Stop ends the heartbeat, and waits for it.
func (h *Heartbeat) Stop() {
	h.stop()
	<-h.done
}
