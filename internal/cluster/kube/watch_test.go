package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var configMaps = corev1.SchemeGroupVersion.WithResource("configmaps")

func exists[T Object](_ T, exists bool) bool { return exists }

func TestOneListAndOneWatchHoweverManyWait(t *testing.T) {
	var server apiServer
	ctx, cluster := server.connect(t)
	var waiters sync.WaitGroup
	for i := range 50 {
		waiters.Go(func() {
			w, err := cluster.Watch(ctx, configMaps, "ns")
			if err == nil {
				server.update(func() { server.apply("ADDED", fmt.Sprint(i)) })
				_, err = w.Await(ctx, fmt.Sprint("ns/", i), exists)
			}
			if err == nil {
				_, err = w.AwaitAll(ctx, func(all []*unstructured.Unstructured) bool { return len(all) == 51 })
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	waiters.Wait()
	if got := server.log(); got != "list, watch" {
		t.Errorf("the requests were %s; want one list and one watch", got)
	}
}

func TestWatchResumesWithoutMissingAChange(t *testing.T) {
	for name, tc := range map[string]struct {
		interrupt func(*apiServer)
		requests  string
	}{
		"broken":  {func(s *apiServer) { s.breaks++ }, "list, watch, watch"},
		"expired": {func(s *apiServer) { s.compacted = len(s.events) }, "list, watch, list, watch"},
	} {
		t.Run(name, func(t *testing.T) {
			var server apiServer
			ctx, cluster := server.connect(t)
			changes := make(chan string, 100)
			w, err := Start(ctx, cluster.CoreV1().ConfigMaps("ns"), &corev1.ConfigMap{}, Options[*corev1.ConfigMap]{
				Fill: FillTimeout, LabelSelector: " l=1", FieldSelector: " f=1",
				OnChange: func(c *corev1.ConfigMap, deleted bool) {
					if deleted {
						changes <- c.Name + " deleted"
					} else {
						changes <- c.Name + "@" + c.ResourceVersion
					}
				},
			})
			check(t, err)
			defer w.Stop()
			expect := func(want ...string) {
				t.Helper()
				var got []string
				for len(got) < len(want) && ctx.Err() == nil {
					select {
					case change := <-changes:
						got = append(got, change)
					case <-ctx.Done():
					}
				}
				if slices.Sort(got); !slices.Equal(got, want) {
					t.Fatalf("the changes were %q; want %q", got, want)
				}
			}

			server.update(func() { server.apply("ADDED", "b") })
			expect("a@1", "b@2")
			server.update(func() {
				server.apply("MODIFIED", "a")
				server.apply("DELETED", "b")
				server.apply("ADDED", "c")
				tc.interrupt(&server)
			})
			expect("a@3", "b deleted", "c@5")
			server.update(func() { server.apply("ADDED", "d") })
			expect("d@6")
			if _, found, _ := w.Get("ns/b"); found {
				t.Error("the cache still has the deleted object")
			}
			if got := strings.ReplaceAll(server.log(), " l=1 f=1", ""); got != tc.requests || strings.Count(server.log(), "l=1") != strings.Count(got, ",")+1 {
				t.Errorf("the requests were %s; want %s, each with the selectors", server.log(), tc.requests)
			}
		})
	}
}

func TestACacheThatCannotFillSaysSo(t *testing.T) {
	server := apiServer{onList: func(r *http.Request) bool { <-r.Context().Done(); return false }}
	ctx, cluster := server.connect(t)
	_, err := Start(ctx, cluster.CoreV1().ConfigMaps("ns"), &corev1.ConfigMap{}, Options[*corev1.ConfigMap]{What: "settings", Fill: time.Millisecond})
	if want := "the cache of settings did not fill: no list within 1ms"; err == nil || err.Error() != want {
		t.Errorf("got %v; want %s", err, want)
	}
}

func TestAFailedFillGivesItsCauseAndCanBeTriedAgain(t *testing.T) {
	var server apiServer
	ctx, cluster := server.connect(t)
	first, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var lists atomic.Int32
	server.onList = func(*http.Request) bool {
		n := lists.Add(1)
		if n == 2 { // so the first refusal has been noted
			giveUp()
		}
		return n > 2
	}
	_, err := cluster.Watch(first, configMaps, "ns")
	if !apierrors.IsForbidden(err) || !strings.HasPrefix(err.Error(), "the cache of configmaps did not fill") {
		t.Errorf("got %v; want the server's refusal", err)
	}
	_, err = cluster.Watch(ctx, configMaps, "ns")
	check(t, err)
}

// waitingContext tells when somebody first waits on it.
type waitingContext struct {
	context.Context
	waiting func()
}

func (c waitingContext) Done() <-chan struct{} { c.waiting(); return c.Context.Done() }

func TestCallersThatShareAFillKeepTheirOwnContexts(t *testing.T) {
	listing := make(chan struct{})
	var lists atomic.Int32
	server := apiServer{onList: func(r *http.Request) bool {
		if lists.Add(1) == 1 {
			close(listing)
			<-r.Context().Done()
		}
		return true
	}}
	ctx, cluster := server.connect(t)
	first, giveUp := context.WithCancel(ctx)
	defer giveUp()
	firstErr := make(chan error, 1)
	go func() { _, err := cluster.Watch(first, configMaps, "ns"); firstErr <- err }()
	<-listing

	impatient, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := cluster.Watch(impatient, configMaps, "ns"); !errors.Is(err, context.Canceled) {
		t.Fatalf("a caller that gave up got %v", err)
	}
	if _, err := cluster.Watch(waitingContext{ctx, giveUp}, configMaps, "ns"); err != nil {
		t.Errorf("the first caller gave up, and another got %v", err)
	}
	if err := <-firstErr; !errors.Is(err, context.Canceled) {
		t.Errorf("the first caller got %v", err)
	}
}

func TestAwaitReturnsWhatItLastSaw(t *testing.T) {
	var server apiServer
	ctx, cluster := server.connect(t)
	short, cancel := context.WithCancelCause(ctx)
	w, err := cluster.Watch(short, configMaps, "ns")
	check(t, err)
	cause := errors.New("out of time")
	cancel(cause)
	last, err := w.Await(short, "ns/a", func(*unstructured.Unstructured, bool) bool { return false })
	if !errors.Is(err, cause) || last.GetName() != "a" {
		t.Errorf("got %v, %v; want the object and the context's cause", last, err)
	}

	// The watch outlives the context that started it.
	server.update(func() { server.apply("ADDED", "b") })
	_, err = w.Await(ctx, "ns/b", exists)
	check(t, err)
}
