// Package scripted tests the barrier, the clean run and the learner against a scripted controller.
//
// The gateway, the proxy and the engine are the real ones. Around them, in the test's own process, are a
// controller for the made-up kind Widget that behaves as ACK's runtime does, an API server and an AWS.
package scripted

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/barrier"
	"github.com/ackdrift/ackdrift/internal/cluster/kube"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/suites"
)

// No wait in these tests is a measure of speed.
const patience = time.Minute

const namespace, retainingNamespace = "tests", "retaining"

// A service is known only by the name of a built-in model, so Widget's model takes the place of one that has no suite.
var (
	service = cloud.Service{Name: "athena"}
	widgets = schema.GroupVersionResource{Group: "athena.services.k8s.aws", Version: "v1alpha1", Resource: "widgets"}
)

func TestMain(m *testing.M) {
	klog.SetLogger(logr.Discard())
	if err := replaceModel(); err != nil {
		fmt.Fprintln(os.Stderr, "reading Widget's model:", err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func replaceModel() error {
	text, err := os.ReadFile("testdata/model.json")
	if err != nil {
		return err
	}
	own, err := model.Parse(service.Name, bytes.NewReader(text))
	if err != nil {
		return err
	}
	builtIn, err := model.Load(service.Name)
	if err == nil {
		*builtIn = *own
	}
	return err
}

// script says how a world differs from the plainest one.
type script struct {
	aws awsHabits
	// store, if set, is a second stand-in of that name, beside which the first is called moto.
	store      *awsHabits
	controller habits
	// generator is the controller's generator.yaml.
	generator string
	// unpublished leaves all that there is to know of the kind to the clean run.
	unpublished bool
	// fields are added to the CRD's spec.
	fields map[string]apiextensionsv1.JSONSchemaProps
}

// world is a run's environment.
type world struct {
	*WithT
	t testing.TB
	// ctx ends a test that hangs.
	ctx        context.Context
	api        *apiServer
	aws, store *fakeAWS
	config     engine.Config
	journal    bytes.Buffer
	// viaProxy is how the controller reaches the API server.
	viaProxy       *rest.Config
	stopController func()
	// learned are the paths that count as this run's own work.
	learned []string
	// fieldLines counts the fields of which the learner has told the run.
	fieldLines atomic.Int64
	// defects is the path of a known-defect list. Suite and trials are those of the last run.
	defects string
	suite   *suites.Suite
	trials  []report.Trial
}

func newWorld(t testing.TB, s script) *world {
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	w := &world{WithT: NewWithT(t), t: t, ctx: ctx, api: newAPIServer(), aws: newFakeAWS(s.aws)}
	server := httptest.NewServer(w.api)
	t.Cleanup(server.Close)
	cluster, err := kube.Connect(&rest.Config{Host: server.URL, BearerToken: "tester"})
	w.must(err)
	t.Cleanup(cluster.Close)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	proxy, listener, err := barrier.StartProxy(listener, cluster.Config)
	w.must(err)
	t.Cleanup(proxy.Close)
	backends, others := []engine.Backend{{Name: "scripted"}}, map[string]http.Handler{}
	if s.store != nil {
		w.store = newFakeAWS(*s.store)
		backends, others[cloud.Store] = []engine.Backend{{Name: cloud.Moto}, {Name: cloud.Store}}, w.store
	}
	g := gateway.Start(listener, gateway.Options{Service: service, Region: "us-west-2", Backend: w.aws, Others: others, Journal: &w.journal, Redactor: &redact.Redactor{}})
	t.Cleanup(func() { _ = g.Close() })
	described := proxy.Cluster(g.URL())
	w.viaProxy = &rest.Config{Host: described.Server, BearerToken: "controller",
		TLSClientConfig: rest.TLSClientConfig{ServerName: described.TLSServerName, CAData: described.CertificateAuthorityData}}

	w.config = engine.Config{
		Prefix: "run", Cluster: cluster, Namespace: namespace, RetainingNamespace: retainingNamespace, Kinds: w.kinds(s),
		Service: service, Gateway: g, Proxy: proxy, Backends: backends, Parallel: 8, Wait: patience,
		Gates: gates.Gates{gates.IgnoreFieldDrift: true, "ReadOnlyResources": true, "ResourceAdoption": true, gates.IAMRoleSelector: s.controller.assumesRoles},
	}
	w.stopController = w.startController(s.controller)
	t.Cleanup(w.stopController)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	w.Expect(err).NotTo(HaveOccurred())
}

func (w *world) kinds(s script) ack.Kinds {
	text, err := os.ReadFile("testdata/crd.yaml")
	w.must(err)
	crds := make([]apiextensionsv1.CustomResourceDefinition, 1)
	w.must(yaml.Unmarshal(text, &crds[0]))
	maps.Copy(crds[0].Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties, s.fields)
	kinds := ack.KindsOf(crds)
	if !s.unpublished {
		w.must(kinds.Fill(service.Model(), w.folderWith("generator.yaml", s.generator)))
	}
	return kinds
}

func (w *world) folderWith(name, content string) string {
	dir := w.t.TempDir()
	w.must(os.WriteFile(dir+"/"+name, []byte(content), 0o644))
	return dir
}

func widget(name string) *unstructured.Unstructured {
	manifest := &unstructured.Unstructured{Object: document.Object{"spec": document.Object{"name": name, "description": "declared"}}}
	manifest.SetGroupVersionKind(widgets.GroupVersion().WithKind("Widget"))
	manifest.SetName(name)
	return manifest
}

// run runs the specs that match focus, of some scenarios or else of testdata/description.yaml.
func (w *world) run(focus string, scenarios ...string) (results []report.Spec) {
	if len(scenarios) == 0 {
		scenarios = []string{"testdata/description.yaml"}
	}
	suite, err := suites.Load(suites.Sources{Kinds: w.config.Kinds, Scenarios: scenarios, Learned: w.learned, KnownDefects: w.defects, Lifecycle: true})
	w.must(err)
	w.must(suite.Select(focus, "", ""))
	run := suite.Start(w.ctx, w.config)
	for _, id := range suite.IDs() {
		results = append(results, run.Await(id))
	}
	w.suite, w.trials = suite, run.Trials() // It returns once all has been cleaned up.
	return append(results, run.Unplanned()...)
}

// unpassed gives a line for each spec that has not passed.
func unpassed(results []report.Spec) (lines []string) {
	for _, spec := range results {
		if spec.Outcome != report.Passed {
			lines = append(lines, fmt.Sprintf("%s %s %s: %s", spec.ID, spec.Outcome, spec.Fails, spec.Reason))
		}
	}
	return lines
}

// calls closes the gateway, and reads its journal.
func (w *world) calls() (calls gateway.Calls) {
	w.must(w.config.Gateway.Close())
	for line := range strings.Lines(w.journal.String()) {
		calls = append(calls, &gateway.Call{})
		w.must(json.Unmarshal([]byte(line), calls[len(calls)-1]))
	}
	return calls
}
