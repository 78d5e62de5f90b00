package workloads

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/internal/cluster/kube"
)

func connect(t *testing.T, handler http.Handler) *kube.Cluster {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	api, err := kube.Connect(&rest.Config{Host: server.URL})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(api.Close)
	return api
}

func TestADeletionStopsThoughTheAPIServerHangs(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	api := connect(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		stop()
		<-t.Context().Done()
	}))
	done := make(chan error, 1)
	go func() { done <- finishDeletion(ctx, api, "ns") }()
	NewWithT(t).Eventually(done, 10*time.Second).Should(Receive(MatchError(context.Canceled)))
}

// One `kubectl delete -f` can remove both a namespace and a CRD.
func TestAKindThatGoesDoesNotHoldUpTheNamespace(t *testing.T) {
	var finalized atomic.Bool
	replies := map[string]string{
		"/api":                           `{"versions": ["v1"]}`,
		"/apis":                          `{}`,
		"/api/v1":                        `{"groupVersion": "v1", "resources": [{"name": "things", "namespaced": true, "verbs": ["deletecollection", "list", "watch"]}]}`,
		"/api/v1/namespaces/ns":          `{"metadata": {"name": "ns"}}`,
		"/api/v1/namespaces/ns/finalize": `{}`,
	}
	api := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply, found := replies[r.URL.Path]
		if !found {
			http.NotFound(w, r)
			return
		}
		finalized.Store(r.Method == http.MethodPut)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, reply)
	}))
	g := NewWithT(t)
	g.Expect(finishDeletion(t.Context(), api, "ns")).To(Succeed())
	g.Expect(finalized.Load()).To(BeTrue())
}
