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
)

var configMaps = corev1.SchemeGroupVersion.WithResource("configmaps")

func has(name string) func([]*corev1.ConfigMap) bool {
	return func(all []*corev1.ConfigMap) bool {
		return slices.ContainsFunc(all, func(c *corev1.ConfigMap) bool { return c.Name == name })
	}
}

func watchConfigMaps(ctx context.Context, t *testing.T, cluster *Cluster) *Watch[*corev1.ConfigMap] {
	w, err := Start(ctx, cluster.CoreV1().ConfigMaps("ns"), &corev1.ConfigMap{}, Options[*corev1.ConfigMap]{Fill: FillTimeout})
	check(t, err)
	t.Cleanup(w.Stop)
	return w
}

func TestOneListAndOneWatchHoweverManyWait(t *testing.T) {
	var server apiServer
	ctx, cluster := server.connect(t)
	w := watchConfigMaps(ctx, t, cluster)
	var waiters sync.WaitGroup
	for i := range 50 {
		waiters.Go(func() {
			server.update(func() { server.apply("ADDED", fmt.Sprint(i)) })
			_, err := w.Await(ctx, has(fmt.Sprint(i)))
			if err == nil {
				_, err = w.Await(ctx, func(all []*corev1.ConfigMap) bool { return len(all) == 51 })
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
			if has("b")(w.List()) {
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
	err := cluster.AwaitNone(first, configMaps, "ns")
	if !apierrors.IsForbidden(err) || !strings.HasPrefix(err.Error(), "the cache of configmaps did not fill") {
		t.Errorf("got %v; want the server's refusal", err)
	}
	server.update(func() { server.apply("DELETED", "a") })
	check(t, cluster.AwaitNone(ctx, configMaps, "ns"))
}

func TestAwaitReturnsWhatItLastSaw(t *testing.T) {
	var server apiServer
	ctx, cluster := server.connect(t)
	short, cancel := context.WithCancelCause(ctx)
	w := watchConfigMaps(short, t, cluster)
	cause := errors.New("out of time")
	cancel(cause)
	last, err := w.Await(short, has("never"))
	if !errors.Is(err, cause) || !has("a")(last) {
		t.Errorf("got %v, %v; want the object and the context's cause", last, err)
	}

	// The watch outlives the context that started it.
	server.update(func() { server.apply("ADDED", "b") })
	_, err = w.Await(ctx, has("b"))
	check(t, err)
}
