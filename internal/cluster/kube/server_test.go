package kube

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"k8s.io/client-go/rest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	expired   = `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Expired","code":410}`
	forbidden = `{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"Forbidden","code":403,"message":"no RBAC"}`
)

// apiServer serves one namespace's ConfigMaps. An object's resource version is its place in events.
type apiServer struct {
	// onList, if set, runs first, and says whether to serve the list or forbid it.
	onList func(*http.Request) bool

	mu        sync.Mutex
	objects   map[string]string
	events    []string
	compacted int
	breaks    int
	requests  []string
	changed   chan struct{}
}

// connect returns a context that ends a test that hangs.
func (s *apiServer) connect(t *testing.T) (context.Context, *Cluster) {
	t.Helper()
	s.objects, s.changed = map[string]string{}, make(chan struct{})
	s.update(func() { s.apply("ADDED", "a") })
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	cluster, err := Connect(&rest.Config{Host: server.URL})
	check(t, err)
	t.Cleanup(cluster.Close)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, cluster
}

// update makes changes that watches see all at once.
func (s *apiServer) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// apply is for use within update.
func (s *apiServer) apply(event, name string) {
	s.objects[name] = fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"ns","name":%q,"resourceVersion":"%d"}}`, name, len(s.events)+1)
	s.events = append(s.events, fmt.Sprintf(`{"type":%q,"object":%s}`, event, s.objects[name]))
	if event == "DELETED" {
		delete(s.objects, name)
	}
}

func (s *apiServer) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.requests, ", ")
}

func (s *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	query := r.URL.Query()
	selectors := query.Get("labelSelector") + query.Get("fieldSelector")
	switch {
	case query.Has("watch"):
		s.watch(w, r, selectors)
	case s.onList != nil && !s.onList(r):
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, forbidden)
	default:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, "list"+selectors)
		fmt.Fprintf(w, `{"apiVersion":"v1","kind":"ConfigMapList","metadata":{"resourceVersion":"%d"},"items":[%s]}`,
			len(s.events), strings.Join(slices.Sorted(maps.Values(s.objects)), ","))
	}
}

func (s *apiServer) watch(w http.ResponseWriter, r *http.Request, selectors string) {
	sent, _ := strconv.Atoi(r.URL.Query().Get("resourceVersion"))
	s.mu.Lock()
	s.requests = append(s.requests, "watch"+selectors)
	breaks := s.breaks
	s.mu.Unlock()
	for {
		s.mu.Lock()
		events, changed, broken, tooOld := s.events[sent:], s.changed, s.breaks != breaks, sent < s.compacted
		s.mu.Unlock()
		if broken {
			panic(http.ErrAbortHandler)
		}
		if tooOld {
			fmt.Fprintf(w, `{"type":"ERROR","object":%s}`, expired)
			return
		}
		sent += len(events)
		fmt.Fprint(w, strings.Join(events, "\n"))
		_ = http.NewResponseController(w).Flush()
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
