package test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ackdrift/ackdrift/deployer"
	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
	"github.com/ackdrift/ackdrift/suites"
)

// rig is a run's parts in the test's own process, so that a fault can sit between the gateway and the emulator.
type rig struct {
	*sandbox
	config    engine.Config
	manifests *controller.Manifests
	emulator  *emulator.Emulator
	plane     *countingPlane
	// fault is in the way of the controller's calls, and testerFault of the tester's.
	fault, testerFault atomic.Pointer[fault]
	runs               int
	// prefix, if set, starts the names of the next run's resources.
	prefix string
	// engine is that of the last run.
	engine *schedule.Run

	mu      sync.Mutex
	watched map[string]int
}

func newRig(t testing.TB, controllerGates gates.Gates) *rig {
	return newRigOf(t, controllerGates, func(binary string) error {
		_, err := released.Build(t.Context(), deployer.Platform("local"), binary, func(string) {})
		return err
	})
}

// newRigOf is newRig for the controller that build puts at a path.
func newRigOf(t testing.TB, controllerGates gates.Gates, build func(binary string) error) *rig {
	r := &rig{sandbox: newSandbox(t), emulator: emulator.New("us-west-2"), watched: map[string]int{}}
	t.Cleanup(func() { r.emulator.Close() })
	owner := r.sandbox // A test that borrows the rig brings its own.
	r.plane = &countingPlane{DataPlane: r.emulator, served: make(chan struct{})}
	ctx, quiet := context.Background(), func(string) {}

	cluster, err := deployer.Choose(ctx, deployer.Options{Mode: "local", RunID: "00000000", Dir: r.work})
	r.must(err)
	t.Cleanup(func() { owner.must(cluster.Down(ctx)) })
	r.must(cluster.Up(ctx, quiet))
	r.manifests, err = released.Render()
	r.must(err)
	r.must(cluster.Install(ctx, r.manifests))
	r.must(build(r.path("controller")))

	listener, endpoint, err := cluster.ListenGateway(ctx)
	r.must(err)
	proxy, listener, err := barrier.StartProxy(listener, cluster.API.Config)
	r.must(err)
	t.Cleanup(proxy.Close)
	redactor := &redact.Redactor{}
	g := gateway.Start(listener, gateway.Options{Service: elbv2.Service, Region: "us-west-2", Backend: r, Journal: io.Discard, Redactor: redactor})
	t.Cleanup(func() { owner.must(g.Close()) })

	cluster.API.Config.Wrap(r.countWatches)
	api, err := kube.Connect(cluster.API.Config)
	r.must(err)
	t.Cleanup(api.Close)
	r.config = engine.Config{
		Cluster: api, Namespace: cluster.Namespace(), RetainingNamespace: cluster.RetainingNamespace(), Gates: gates.Gates{gates.IgnoreFieldDrift: true},
		Service: elbv2.Service, Gateway: g, Proxy: proxy, Backends: []engine.Backend{{Name: "emulator", Network: r.emulator.Network(), DataPlane: r.plane}}, Parallel: 8, Wait: patience,
	}

	settings := controller.Settings{Gates: controllerGates, Region: "us-west-2", Endpoint: endpoint, Keys: g.Keys(gateway.Controller), Workers: 32, Resync: 5 * time.Second}
	if !controllerGates[gates.IgnoreFieldDrift] {
		settings.Resync = time.Second // The engine may be told that an annotation triggers a reconcile.
	}
	settings.Args = []string{"--enable-field-export-reconciler=false"}
	r.config.Resync = settings.Resync
	deployed, err := cluster.Deploy(ctx, deployer.Plan{
		APIServer: proxy.Cluster(endpoint), Manifests: r.manifests, Settings: settings, Binary: r.path("controller"), Artifacts: r.artifacts,
		Redactor: redactor, ReadyTimeout: patience, Fail: func(err error) { t.Error(err) },
	})
	if deployed != nil {
		t.Cleanup(func() { owner.must(deployed.Close(ctx)) })
	}
	r.must(err)
	r.config.Differences, r.config.Panics = deployed.Logbook.Differences, &engine.Panics{}
	deployed.Logbook.DivertPanics(r.config.Panics.Report)
	return r
}

// run runs the specs that match focus, with f, which may be nil, in the way of the controller's calls.
func (r *rig) run(f fault, focus string, scenarios ...string) (results []report.Spec) {
	kinds := ack.KindsOf(r.manifests.CRDs)
	r.must(kinds.Fill(elbv2.Service.Model(), released.Dir))
	suite, err := suites.Load(suites.Sources{Controller: released, Kinds: kinds, Scenarios: scenarios})
	r.must(err)
	r.must(suite.Select(focus, "", ""))
	r.fault.Store(&f)
	r.runs++
	r.config.Prefix = fmt.Sprint(cmp.Or(r.prefix, "run"), r.runs)
	r.engine = suite.Start(context.Background(), r.config)
	for _, id := range suite.IDs() {
		results = append(results, r.engine.Await(id))
	}
	r.engine.Trials() // It returns once the fixtures have gone too.
	return results
}

func (r *rig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	f := r.testerFault.Load()
	if strings.Contains(request.Header.Get("Authorization"), r.config.Gateway.Keys(gateway.Controller).AccessKeyID) {
		f = r.fault.Load()
	}
	if f == nil || *f == nil {
		r.emulator.ServeHTTP(w, request)
		return
	}
	body, _ := io.ReadAll(request.Body)
	form, _ := url.ParseQuery(string(body))
	reply := (*f)(form, ask(r.emulator, request))
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (r *rig) countWatches(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		if request.URL.Query().Get("watch") == "true" {
			r.mu.Lock()
			r.watched[path.Base(request.URL.Path)]++
			r.mu.Unlock()
		}
		return next.RoundTrip(request)
	})
}

// watches counts the engine's watch requests by resource.
func (r *rig) watches() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.watched)
}

// countingPlane lets a fault last for a number of requests.
type countingPlane struct {
	cloud.DataPlane
	served chan struct{}
}

func (p *countingPlane) Attach(address string, port int32, backend http.Handler) {
	p.DataPlane.Attach(address, port, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case p.served <- struct{}{}:
		default:
		}
		backend.ServeHTTP(w, r)
	}))
}

func (p *countingPlane) awaitRequests(n int) {
	for deadline := time.After(patience); n > 0; n-- {
		select {
		case <-p.served:
		case <-deadline:
			return
		}
	}
}
