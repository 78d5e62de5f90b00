package suites

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/report"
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
	trial *drift.Trial
	url   string
	http  *http.Client

	mu      sync.Mutex
	answers split
	sent    int
}

// startClient sends requests until the trial ends.
func startClient(t *drift.Trial, listenerARN, path string) *client {
	c := &client{trial: t, answers: split{}, http: &http.Client{Transport: &http.Transport{}, Timeout: requestTimeout}}
	t.Do("start sending requests", func(context.Context) error {
		endpoint, err := t.DataPlane().Endpoint(listenerARN)
		if err != nil {
			return err
		}
		c.url = endpoint + path
		stop := make(chan struct{})
		var flowing sync.WaitGroup
		flowing.Go(func() { c.flow(stop) })
		t.Defer(func(context.Context) { close(stop); flowing.Wait(); c.http.CloseIdleConnections() })
		return nil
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

func failed(answer string) bool { return strings.HasPrefix(answer, "HTTP ") }

// count needs c.mu.
func (c *client) count(answer string) { c.answers[answer]++; c.sent++ }

// take returns the answers since the last take, after sending enough to make whole rounds of period.
func (c *client) take(atLeast, period int) (answers split, rounds int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.sent < atLeast || c.sent%period != 0 {
		c.count(c.get(""))
	}
	answers, rounds = c.answers, c.sent/period
	c.answers, c.sent = split{}, 0
	return answers, rounds
}

// step makes a change, and demands that from then until the end of hold every request follows want.
// A request during the change may go either way, but may fail only if failures are wanted.
func (c *client) step(name string, change, hold func(), want split) {
	t := c.trial
	if change(); t.Failed() {
		return
	}
	period := 0
	for _, share := range want {
		period += share
	}
	during, _ := c.take(0, 1)
	hold()
	got, rounds := c.take(minRequests, period)

	traffic := report.Traffic{Step: name, Requests: maps.Clone(got)}
	maps.DeleteFunc(traffic.Requests, func(answer string, _ int) bool { return failed(answer) })
	maps.DeleteFunc(during, func(answer string, _ int) bool { return !failed(answer) })
	for _, answers := range []split{during, got} {
		for answer, n := range answers {
			if failed(answer) {
				traffic.Failures += n
			}
		}
	}
	t.AddTraffic(traffic)
	if !maps.EqualFunc(got, want, func(n, share int) bool { return n == share*rounds }) {
		t.Failf(drift.WrongTraffic, "%s: requests were to split as %s, and went %s%s", name, want, got, blame(t))
	} else if len(during) > 0 && want[unavailable] == 0 {
		t.Failf(drift.WrongTraffic, "%s: requests failed during the change: %s%s", name, during, blame(t))
	}
}

func blame(t *drift.Trial) string {
	if writes := t.Wrote(); writes != "" {
		return "; the controller called " + writes
	}
	return "; the controller made no write, so see the journal for another's"
}

func (s split) String() string { return strings.TrimPrefix(fmt.Sprint(map[string]int(s)), "map") }

// park leaves a request in a back end. Finish lets it go, and returns its answer.
func (c *client) park(b *backends, backend string) (finish func() string) {
	if c.trial.Failed() {
		return func() string { return "" }
	}
	id, slow := c.url+backend, &slowRequest{backend, make(chan struct{}), make(chan struct{})}
	b.slow.Store(id, slow)
	defer b.slow.Delete(id)
	c.mu.Lock()
	defer c.mu.Unlock()
	for range 2 * fleet { // the targets take turns
		answer := make(chan string, 1)
		go func() { answer <- c.get(id) }()
		select {
		case <-slow.arrived:
			return func() string { close(slow.finished); return <-answer }
		case other := <-answer:
			c.count(other)
		}
	}
	return func() string { return "no request reaching it" }
}
