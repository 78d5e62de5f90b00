package elbv2

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

const (
	requestPeriod  = 10 * time.Millisecond
	requestTimeout = 30 * time.Second
	// However soon a step ends, its verdict rests on this many requests.
	minRequests = 10
)

// split is the share of requests that each back end should answer, in lowest terms.
type split map[string]int

// unavailable stands in a split for the load balancer's own 503.
const unavailable = "HTTP 503"

// client keeps requests flowing through a listener, one at a time, so that a run of them splits exactly. Each script has its own.
type client struct {
	// startedAt is the journal's sequence number at the first request.
	startedAt int64
	url       string
	http      *http.Client

	mu      sync.Mutex
	answers split
	sent    int
}

// start sends requests until the script ends.
func (c *client) start(f *step.Field, listenerARN, path string) error {
	endpoint, err := f.Trial.Engine.Backend.DataPlane.Endpoint(listenerARN)
	if err != nil {
		return err
	}
	c.startedAt, c.url, c.answers = f.Calls().LastSequence(), endpoint+path, split{}
	c.http = &http.Client{Transport: &http.Transport{}, Timeout: requestTimeout}
	stop := make(chan struct{})
	var flowing sync.WaitGroup
	flowing.Go(func() { c.flow(stop) })
	f.Trial.Defer(func(context.Context) {
		close(stop)
		flowing.Wait()
		c.http.CloseIdleConnections()
	})
	return nil
}

func (c *client) flow(stop <-chan struct{}) {
	for tick := time.Tick(requestPeriod); ; {
		select {
		case <-stop:
			return
		case <-tick:
			c.mu.Lock()
			c.count(c.get(""))
			c.mu.Unlock()
		}
	}
}

// get returns the name of the back end that answered, or else how the request failed.
func (c *client) get(slow string) string {
	request, err := http.NewRequest(http.MethodGet, c.url, nil)
	if err != nil {
		return "HTTP " + err.Error()
	}
	request.Header.Set(slowHeader, slow)
	response, err := c.http.Do(request)
	if err != nil {
		return "HTTP " + err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return fmt.Sprintf("HTTP %d", response.StatusCode)
	}
	return string(body)
}

// count needs c.mu.
func (c *client) count(answer string) {
	c.answers[answer]++
	c.sent++
}

// take returns the answers since the last take, after sending enough to make whole cycles of period.
func (c *client) take(atLeast, period int) (answers split, cycles int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.sent < atLeast || c.sent%period != 0 {
		c.count(c.get(""))
	}
	answers = c.answers
	cycles = c.sent / period
	c.answers = split{}
	c.sent = 0
	return answers, cycles
}

// expect demands that every request follows want from now until the steps in meanwhile have run. An earlier request,
// from when a change was being made, may have gone to any back end. It may have failed only if want has failures.
func (c *client) expect(name string, want split, meanwhile ...step.Func) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		during, _ := c.take(0, 1)
		if err := f.Run(ctx, meanwhile...); err != nil {
			return err
		}
		got, cycles := c.take(minRequests, want.total())
		_, failedDuring := during.divide()
		answered, failedAfter := got.divide()
		f.Trial.Record(func(record *report.Trial) {
			record.Traffic = append(record.Traffic, report.Traffic{Step: name, Requests: answered, Failures: failedDuring.total() + failedAfter.total()})
		})
		switch {
		case !maps.EqualFunc(got, want, func(n, share int) bool { return n == share*cycles }):
			return c.failure(f, fmt.Sprintf("%s: requests were to split as %s, and went %s", name, want, got))
		case len(failedDuring) > 0 && want[unavailable] == 0:
			return c.failure(f, fmt.Sprintf("%s: requests failed during the change: %s", name, failedDuring))
		default:
			return nil
		}
	}
}

// failure blames the controller's writes since the first request.
func (c *client) failure(f *step.Field, what string) error {
	writes := f.Calls().After(c.startedAt).Writes()
	if len(writes) == 0 {
		return f.Failf(verdict.WrongTraffic, "%s; the controller made no write, so see the journal for another's", what)
	}
	return f.Blame(verdict.Failf(verdict.WrongTraffic, "%s; the controller called %s", what, writes).Calling(writes.Actions()...))
}

// divide separates the back ends' answers from the failures.
func (s split) divide() (answered, failures split) {
	answered, failures = split{}, split{}
	for answer, n := range s {
		if strings.HasPrefix(answer, "HTTP ") {
			failures[answer] = n
		} else {
			answered[answer] = n
		}
	}
	return answered, failures
}

func (s split) total() (total int) {
	for _, n := range s {
		total += n
	}
	return total
}

func (s split) String() string { return strings.TrimPrefix(fmt.Sprint(map[string]int(s)), "map") }

// startSlowRequest leaves a request in a back end. Finish lets it go, and returns its answer.
func (c *client) startSlowRequest(b *backends, backend string) (finish func() string) {
	id := c.url + backend
	slow := &slowRequest{backend, make(chan struct{}), make(chan struct{})}
	b.slow.Store(id, slow)
	defer b.slow.Delete(id)
	c.mu.Lock()
	defer c.mu.Unlock()
	for range 2 * targetCount { // The targets take turns.
		answer := make(chan string, 1)
		go func() { answer <- c.get(id) }()
		select {
		case <-slow.arrived:
			return func() string {
				close(slow.finished)
				return <-answer
			}
		case other := <-answer:
			c.count(other)
		}
	}
	return func() string { return "no request reaching it" }
}
