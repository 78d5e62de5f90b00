package podlogs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// fakeKubelet serves one container's logs and its pod in memory, the way that a kubelet behind an
// API server does. It opens no socket, so it runs on synctest's clock.
type fakeKubelet struct {
	mu      sync.Mutex
	changed chan struct{}
	pod     *corev1.Pod // nil once deleted
	logs    map[string]*fakeLog
	follows []*fakeReply
	// faultFor decides the fate of each request for a log.
	faultFor func(follow bool) fault
}

type fakeLog struct {
	files  [][]chunk // only the last is served to a new request
	exited bool
}

// chunk is an entry of a log file. The runtime splits a long line into several.
type chunk struct {
	at   time.Time
	text string
}

type faultKind int

const (
	healthy faultKind = iota
	refused
	cutCleanly
	broken
	stalled
	errorText
)

type fault struct {
	kind  faultKind
	after int // bytes
	text  string
}

func (k *fakeKubelet) change(do func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	do()
	close(k.changed)
	k.changed = make(chan struct{})
}

func (k *fakeKubelet) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := context.Cause(req.Context()); err != nil {
		return nil, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.pod == nil {
		return respond(http.StatusNotFound, strings.NewReader("")), nil
	}
	if !strings.HasSuffix(req.URL.Path, "/log") {
		body, err := json.Marshal(k.pod)
		return respond(http.StatusOK, bytes.NewReader(body)), err
	}

	query := req.URL.Query()
	r := &fakeReply{k: k, ctx: req.Context(), follow: query.Get("follow") == "true"}
	r.since, _ = time.Parse(time.RFC3339, query.Get("sinceTime"))
	if k.faultFor != nil {
		r.fault = k.faultFor(r.follow)
	}
	status := k.pod.Status.ContainerStatuses[0]
	id := status.ContainerID
	if query.Get("previous") == "true" {
		if status.LastTerminationState.Terminated == nil {
			return respond(http.StatusBadRequest, strings.NewReader("")), nil
		}
		id = status.LastTerminationState.Terminated.ContainerID
	}
	switch r.log = k.logs[id]; {
	case r.fault.kind == refused:
		return respond(http.StatusServiceUnavailable, strings.NewReader("")), nil
	case r.log == nil:
		return respond(http.StatusOK, strings.NewReader("unable to retrieve container logs for "+id)), nil
	case r.fault.kind == errorText:
		return respond(http.StatusOK, strings.NewReader(r.fault.text)), nil
	case r.follow:
		k.follows = append(k.follows, r)
	}
	r.file = len(r.log.files) - 1
	return respond(http.StatusOK, r), nil
}

func respond(code int, body io.Reader) *http.Response {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(body)}
}

// fakeReply is the body of a log.
type fakeReply struct {
	k      *fakeKubelet
	ctx    context.Context
	log    *fakeLog
	follow bool
	since  time.Time
	fault  fault

	file, next int
	midLine    bool
	pending    string
}

func (r *fakeReply) Read(p []byte) (int, error) {
	for r.ctx.Err() == nil {
		r.k.mu.Lock()
		n, err := r.readNow(p)
		changed := r.k.changed
		r.k.mu.Unlock()
		if n > 0 || err != nil {
			return n, err
		}
		select {
		case <-changed:
		case <-r.ctx.Done():
		}
	}
	return 0, context.Cause(r.ctx)
}

func (r *fakeReply) readNow(p []byte) (int, error) {
	switch {
	case r.fault.kind == healthy:
	case r.fault.after > 0:
		p = p[:min(len(p), r.fault.after)]
	case r.fault.kind == cutCleanly:
		return 0, io.EOF
	case r.fault.kind == broken:
		return 0, errors.New("connection reset by peer")
	default:
		return 0, nil
	}
	for r.pending == "" {
		switch file := r.log.files[r.file]; {
		case r.next < len(file):
			r.render(file[r.next])
			r.next++
		case r.follow && r.file+1 < len(r.log.files):
			r.file, r.next = r.file+1, 0
		case r.follow && !r.log.exited:
			return 0, nil
		default:
			return 0, io.EOF
		}
	}
	n := copy(p, r.pending)
	r.pending, r.fault.after = r.pending[n:], r.fault.after-n
	return n, nil
}

// render tests each chunk against sinceTime, and stamps only one that starts a line.
func (r *fakeReply) render(c chunk) {
	switch {
	case c.at.Before(r.since):
	case r.midLine:
		r.pending = c.text
	default:
		r.pending = stamp(c.at) + c.text
	}
	r.midLine = !strings.HasSuffix(c.text, "\n")
}

func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000000000Z ") }
