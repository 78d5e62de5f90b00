package scripted

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/ackdrift/ackdrift/internal/document"
)

// apiServer keeps objects by their path, with versions, generations and finalizers. It takes an apply for a merge patch that may create.
type apiServer struct {
	// conflicts is how many patches of a status are yet to be answered with 409.
	conflicts atomic.Int64
	// authorizations has the header of that name from the last request for each path.
	authorizations sync.Map

	mu      sync.Mutex
	objects map[string]*unstructured.Unstructured
	version int
	// events are those of all widgets so far, and changed closes at the next.
	events  []document.Object
	changed chan struct{}
}

func newAPIServer() *apiServer {
	return &apiServer{objects: map[string]*unstructured.Unstructured{}, changed: make(chan struct{})}
}

func (a *apiServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a.authorizations.Store(r.URL.Path, r.Header.Get("Authorization"))
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Query().Get("watch") == "true" {
		a.watch(w, r)
		return
	}
	body, _ := io.ReadAll(r.Body)
	object, code := a.answer(r, body)
	w.WriteHeader(code)
	if object == nil {
		reason := metav1.StatusReason(strings.ReplaceAll(http.StatusText(code), " ", ""))
		_ = json.NewEncoder(w).Encode(metav1.Status{TypeMeta: metav1.TypeMeta{Kind: "Status", APIVersion: "v1"}, Status: metav1.StatusFailure, Reason: reason, Code: int32(code)})
		return
	}
	_ = json.NewEncoder(w).Encode(object)
}

func (a *apiServer) answer(r *http.Request, body []byte) (*unstructured.Unstructured, int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	path, isStatus := strings.CutSuffix(r.URL.Path, "/status")
	old, next := a.objects[path], &unstructured.Unstructured{}
	switch {
	case old == nil && r.Header.Get("Content-Type") == string(types.ApplyPatchType):
		old = &unstructured.Unstructured{Object: document.Object{}}
	case old == nil:
		return nil, http.StatusNotFound
	case r.Method == http.MethodGet:
		return old, http.StatusOK
	case isStatus && a.conflicts.Load() > 0:
		a.conflicts.Add(-1)
		return nil, http.StatusConflict
	case r.Method == http.MethodDelete:
		body = []byte(`{"metadata": {"deletionTimestamp": "2020-01-01T00:00:00Z"}}`)
	}
	text, _ := json.Marshal(old.Object)
	if merged, err := jsonpatch.MergePatch(text, body); err != nil || next.UnmarshalJSON(merged) != nil {
		return nil, http.StatusBadRequest
	}
	if !reflect.DeepEqual(old, next) {
		a.store(path, old, next)
	}
	return next, http.StatusOK
}

func (a *apiServer) store(path string, old, next *unstructured.Unstructured) {
	a.version++
	next.SetResourceVersion(strconv.Itoa(a.version))
	eventType, deleting := watch.Modified, next.GetDeletionTimestamp() != nil
	if a.objects[path] == nil {
		eventType = watch.Added
	}
	if eventType == watch.Added || !reflect.DeepEqual(old.Object["spec"], next.Object["spec"]) || deleting && old.GetDeletionTimestamp() == nil {
		next.SetGeneration(old.GetGeneration() + 1)
	}
	a.objects[path] = next
	if deleting && len(next.GetFinalizers()) == 0 {
		eventType = watch.Deleted
		delete(a.objects, path)
	}
	if next.GetKind() == "Widget" {
		a.events = append(a.events, document.Object{"type": eventType, "object": next})
		close(a.changed)
		a.changed = make(chan struct{})
	}
}

func (a *apiServer) watch(w http.ResponseWriter, r *http.Request) {
	for sent := 0; ; {
		a.mu.Lock()
		events, changed := a.events[sent:], a.changed
		a.mu.Unlock()
		for _, event := range events {
			_ = json.NewEncoder(w).Encode(event)
		}
		sent += len(events)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func (a *apiServer) paths() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Keys(a.objects))
}
