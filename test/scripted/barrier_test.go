package scripted

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
)

// held is a widget behind a barrier, with no engine.
type held struct {
	*world
	*barrier.Barrier
	subject *gateway.Subject
	client  dynamic.ResourceInterface
}

func (w *world) hold(manifest *unstructured.Unstructured) *held {
	subject, err := w.config.Gateway.Register(w.ctx, w.config.Kinds["Widget"], manifest.GetName(), "", ack.Object{Unstructured: manifest}.Spec())
	w.must(err)
	h := &held{w, w.config.Proxy.Barrier(widgets, namespace, manifest.GetName(), subject), subject, w.config.Cluster.Dynamic.Resource(widgets).Namespace(namespace)}
	manifest.SetNamespace(namespace)
	w.must(h.Change(func() (bool, error) {
		_, err := h.client.Apply(w.ctx, manifest.GetName(), manifest, metav1.ApplyOptions{})
		return true, err
	}))
	return h
}

// expectRound fails unless the next round has just these calls.
func (h *held) expectRound(actions ...string) barrier.Reconcile {
	h.t.Helper()
	before := h.subject.Calls(0).LastSequence()
	reconcile, err := h.Round(h.ctx)
	h.must(err)
	var made []string
	for _, call := range h.subject.Calls(before) {
		made = append(made, call.Action)
	}
	h.Expect(made).To(Equal(actions))
	return reconcile
}

func isSynced(object *unstructured.Unstructured) bool {
	return object != nil && ack.Object{Unstructured: object}.Synced()
}

func TestARoundEndsAtTheStatusPatch(t *testing.T) {
	for name, c := range map[string]struct {
		habits
		conflicts int64
	}{
		"a whole one":      {},
		"an empty one":     {habits: habits{patchesOnlyChanges: true}},
		"after a conflict": {conflicts: 2},
	} {
		t.Run(name, func(t *testing.T) {
			h := newWorld(t, script{controller: c.habits}).hold(widget("a"))
			for _, calls := range [][]string{{"DescribeWidget", "CreateWidget"}, {"DescribeWidget"}, {"DescribeWidget"}} {
				h.api.conflicts.Store(c.conflicts)
				reconcile := h.expectRound(calls...)
				h.Expect(reconcile.Read).NotTo(BeNil())
				h.Expect(reconcile.Left).To(Satisfy(isSynced))
				h.Expect(h.api.conflicts.Load()).To(BeZero())
			}
		})
	}
}

func TestARoundEndsWithNoStatusPatch(t *testing.T) {
	onlyOnSuccess := script{controller: habits{patchesStatus: func(err error) bool { return err == nil }}}
	t.Run("the resource to adopt is not found", func(t *testing.T) {
		manifest := widget("a")
		manifest.SetAnnotations(map[string]string{ack.AdoptionPolicyAnnotation: "adopt", ack.AdoptionFieldsAnnotation: `{"name": "a"}`})
		h := newWorld(t, onlyOnSuccess).hold(manifest)
		for range 3 {
			h.Expect(h.expectRound("DescribeWidget").Left).To(BeNil())
		}
	})
	t.Run("a fault is injected", func(t *testing.T) {
		h := newWorld(t, onlyOnSuccess).hold(widget("a"))
		h.subject.Inject(report.Fault{Kind: report.CallRefused, Action: "CreateWidget"})
		h.Expect(h.expectRound("DescribeWidget", "CreateWidget").Left).To(BeNil())
		h.Expect(h.expectRound("DescribeWidget", "CreateWidget").Left).To(Satisfy(isSynced))
	})
	t.Run("the controller never patches", func(t *testing.T) {
		t.Parallel() // Each round waits for the barrier to find the controller idle.
		h := newWorld(t, script{controller: habits{patchesStatus: func(error) bool { return false }}}).hold(widget("a"))
		h.Expect(h.expectRound("DescribeWidget", "CreateWidget").Left).To(BeNil())
		h.Expect(h.expectRound("DescribeWidget").Left).To(BeNil())
	})
}

// The controller reads the object for another that refers to it, just before the reconcile repeats its first call.
func TestAReferencesReadDoesNotEndARound(t *testing.T) {
	var viaProxy atomic.Pointer[dynamic.DynamicClient]
	resolve := func(r *http.Request, _ string) {
		if client := viaProxy.Swap(nil); client != nil {
			_, err := client.Resource(widgets).Namespace(namespace).Get(r.Context(), "a", metav1.GetOptions{})
			NewWithT(t).Expect(err).NotTo(HaveOccurred())
		}
	}
	h := newWorld(t, script{aws: awsHabits{before: resolve}, controller: habits{readsTwice: true}}).hold(widget("a"))
	h.expectRound("DescribeWidget", "CreateWidget")
	viaProxy.Store(dynamic.NewForConfigOrDie(h.viaProxy))
	h.Expect(h.expectRound("DescribeWidget", "DescribeWidget").Left).To(Satisfy(isSynced))
	h.Expect(viaProxy.Load()).To(BeNil())
}

func TestRoundsLeaveTheObjectAlone(t *testing.T) {
	h := newWorld(t, script{}).hold(widget("a"))
	created := h.expectRound("DescribeWidget", "CreateWidget").Left
	for range 3 {
		h.Expect(h.expectRound("DescribeWidget").Read).To(Equal(created))
	}
	h.Expect(h.client.Get(h.ctx, "a", metav1.GetOptions{})).To(Equal(created))
}

// create makes a widget through the engine.
func (w *world) create(name string) *engine.Resource {
	trial := engine.New(w.config).NewTrial(name)
	r, err := trial.Create(w.ctx, widget(name))
	w.must(err)
	return r
}

func TestARequeueAfterAnHourIsNotWaitedFor(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{creating: 2, deleting: 2}, controller: habits{awaitsDeletion: true}})
	r := w.create("a")
	w.Expect(r.Seen.Synced()).To(BeTrue())
	w.must(r.Delete(w.ctx))
	w.Expect(r.Calls().Writes().Actions()).To(Equal([]string{"CreateWidget", "DeleteWidget"}))
	w.Expect(r.Calls()[len(r.Calls())-1].Code()).To(Equal("ResourceNotFoundException"))
}

func TestAReconcileFromBeforeAnEditDoesNotCount(t *testing.T) {
	w := newWorld(t, script{controller: habits{resync: time.Millisecond}})
	r := w.create("a")
	w.Expect(r.AwaitReconcile(w.ctx, patience)).To(BeTrue())
	w.must(r.Edit(w.ctx, document.Object{"description": "edited"}))
	w.must(r.Reconcile(w.ctx))
	w.Expect(r.LastRound.Writes()).To(ConsistOf(HaveField("Parameters", HaveKeyWithValue("Description", "edited"))))
}

func TestARoundEndsAtItsDeadline(t *testing.T) {
	t.Run("no reconcile starts", func(t *testing.T) {
		w := newWorld(t, script{})
		w.stopController()
		ctx, cancel := context.WithTimeout(w.ctx, 10*time.Millisecond)
		defer cancel()
		w.Expect(w.hold(widget("a")).Round(ctx)).Error().To(MatchError(barrier.ErrNotStarted))
	})
	t.Run("the reconcile hangs", func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		hang := func(r *http.Request, _ string) {
			cancel()
			<-r.Context().Done()
		}
		w := newWorld(t, script{aws: awsHabits{before: hang}})
		_, err := w.hold(widget("a")).Round(ctx)
		w.Expect(err).To(MatchError(barrier.ErrNotFinished))
	})
}

func TestTheWaitToTellTwoResourcesApartHasADeadline(t *testing.T) {
	w := newWorld(t, script{})
	w.config.Wait = 10 * time.Millisecond
	nameless := widget("second")
	delete(ack.Object{Unstructured: nameless}.Spec(), "name")
	_, err := w.config.Gateway.Register(w.ctx, w.config.Kinds["Widget"], "first", "", ack.Object{Unstructured: nameless}.Spec())
	w.must(err)
	_, err = engine.New(w.config).NewTrial("a").Create(w.ctx, nameless)
	w.Expect(err).To(MatchError(ContainSubstring("its calls could not be told from those of Widget/first")))
	w.Expect(w.ctx.Err()).To(Succeed())
}

func TestTheProxyAddsNoCredentials(t *testing.T) {
	w := newWorld(t, script{})
	for want, config := range map[string]*rest.Config{"Bearer controller": w.viaProxy, "": rest.AnonymousClientConfig(w.viaProxy)} {
		client, err := rest.HTTPClientFor(config)
		w.must(err)
		response, err := client.Get(config.Host + "/version")
		w.must(err)
		_, _ = io.Copy(io.Discard, response.Body)
		w.must(response.Body.Close())
		got, _ := w.api.authorizations.Load("/version")
		w.Expect(got).To(Equal(want))
	}
}
