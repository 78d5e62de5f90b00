package gospecs

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/harness"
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

// client keeps requests flowing through a listener, one at a time, so that a run of them splits exactly.
type client struct {
	trial *harness.Trial
	// field is the one under test.
	field *harness.Field
	// writesBefore counts the controller's writes before the first request.
	writesBefore int
	url          string
	http         *http.Client

	mu      sync.Mutex
	answers split
	sent    int
}

// startClient sends requests until the script ends.
func startClient(trial *harness.Trial, field *harness.Field, listenerARN, path string) *client {
	c := &client{
		trial: trial, field: field, writesBefore: len(field.Journal().Writes()), url: must(trial.Endpoint(listenerARN)) + path,
		http: &http.Client{Transport: &http.Transport{}, Timeout: requestTimeout}, answers: split{},
	}
	stop := make(chan struct{})
	var flowing sync.WaitGroup
	flowing.Go(func() { c.flow(stop) })
	trial.Defer(func() {
		close(stop)
		flowing.Wait()
		c.http.CloseIdleConnections()
	})
	return c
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

// expectAcrossReconcile follows a change. It demands that every request follows want from now until a whole reconcile has ended.
func (c *client) expectAcrossReconcile(ctx context.Context, step string, want split) {
	c.expectWhile(step, want, func() { must(c.field.Reconcile(ctx)) })
}

// expect is the same without a reconcile. It is for a drift that a reconcile would undo, and for the state after that.
func (c *client) expect(step string, want split) { c.expectWhile(step, want, func() {}) }

// expectWhile demands that the requests follow want while meanwhile runs. A request from before the call, when the
// change was being made, may have gone to any back end. It may have failed only if want has failures.
func (c *client) expectWhile(step string, want split, meanwhile func()) {
	during, _ := c.take(0, 1)
	meanwhile()
	got, cycles := c.take(minRequests, want.total())

	_, failedDuring := during.divide()
	answered, failedAfter := got.divide()
	c.trial.RecordTraffic(step, answered, failedDuring.total()+failedAfter.total())
	if !maps.EqualFunc(got, want, func(n, share int) bool { return n == share*cycles }) {
		c.fail(fmt.Sprintf("%s: requests were to split as %s, and went %s", step, want, got))
	}
	if len(failedDuring) > 0 && want[unavailable] == 0 {
		c.fail(fmt.Sprintf("%s: requests failed during the change: %s", step, failedDuring))
	}
}

// fail blames the controller's writes since the first request.
func (c *client) fail(what string) {
	writes := writesAfter(c.field.Resource, c.writesBefore)
	if len(writes) == 0 {
		check(c.field.Failf(wrongTraffic, "%s; the controller made no write, so see the journal for another's", what))
	}
	check(c.field.Failf(wrongTraffic, "%s; the controller called %s", what, writes))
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
