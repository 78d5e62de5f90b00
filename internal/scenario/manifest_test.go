package scenario

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/document"
)

func manifestOf(t *testing.T, r Resource) string {
	t.Helper()
	manifest, err := r.Manifest(echo)
	if err != nil {
		t.Fatal(err)
	}
	return document.JSON(manifest.Object)
}

// This is what `kubectl get -o yaml` prints.
var pasted = with(`  kind: Widget
  spec: {name: "${name}", port: 80}
`, `  apiVersion: toys.example/v1
  kind: Widget
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"spec":{"name":"${of another tool}"}}'
      services.k8s.aws/ignore-field-drift: spec.ratio, spec.port
      services.k8s.aws/read-only: false
    creationTimestamp: "2025-01-02T03:04:05Z"
    finalizers: [finalizers.toys.example/Widget]
    generation: 2
    labels: {tier: 1}
    name: api
    namespace: production
    resourceVersion: "7"
    uid: 0b5e
  spec: {name: orders-api, port: 80}
  status: {id: w-1}
`)

func TestPastedManifest(t *testing.T) {
	s := load(t, pasted)[0]
	want := `{"apiVersion":"toys.example/v1","kind":"Widget",` +
		`"metadata":{"annotations":{"services.k8s.aws/read-only":"false"},"labels":{"tier":"1"}},"spec":{"name":"(name)","port":80}}`
	if got := manifestOf(t, s.Resource); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got, want := fmt.Sprint(s.Paths, s.Collision), "[spec.port spec.ratio] <nil>"; got != want {
		t.Errorf("the paths and the collision are %s; want %s", got, want)
	}
}

func TestLikeMergesMetadataByKey(t *testing.T) {
	s := load(t, with("kind: Widget", "like: f\n  metadata: {labels: {b: '${name}', c: null}}")+
		"fixtures: {f: {kind: Widget, spec: {name: x}, metadata: {labels: {a: 1, b: 1, c: 1}}}}")[0]
	manifest, err := s.Resource.Manifest(echo)
	if got, want := fmt.Sprint(manifest.GetLabels(), err), "map[a:1 b:(name)] <nil>"; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

func TestSecretAsAFixture(t *testing.T) {
	s := load(t, with("port: 80", `parent: "${password.name}"`)+"fixtures: {password: {kind: Secret, stringData: {pin: 1234}}}")[0]
	secret := s.Fixtures[0].Resource
	want := `{"apiVersion":"v1","kind":"Secret","metadata":{"annotations":{},"labels":{}},"stringData":{"pin":"1234"}}`
	if got := manifestOf(t, secret); got != want || !secret.IsSecret() {
		t.Errorf("got %s at %s; want %s", got, secret.API, want)
	}
}

func TestAPIVersionTellsASecretFromAControllersOwn(t *testing.T) {
	kinds := widgetKinds(t)
	kinds["Secret"] = kinds["Widget"]
	scenarios, err := NewLibrary(toys, kinds).Load(files(with("kind: Widget", "kind: Secret") + "needs: s\nfixtures: {s: {apiVersion: v1, kind: Secret}}"))
	if err != nil {
		t.Fatal(err)
	}
	if s := scenarios[0]; s.Resource.IsSecret() || !s.Fixtures[0].Resource.IsSecret() {
		t.Errorf("the resource is of %s, and the fixture of %s", s.Resource.API, s.Fixtures[0].Resource.API)
	}
}

func TestStatusVariables(t *testing.T) {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON([]byte(`{"kind": "Widget", "metadata": {"name": "w"}, "status": {"owner": {"number": 12345678}}}`)); err != nil {
		t.Fatal(err)
	}
	for variable, want := range map[string]string{
		"${self.status.owner.number}": "12345678 <nil>",
		"${f.status.owner.number}":    "12345678 <nil>",
		"${self.status.id}":           "null a.yaml:12: the controller has set no status.id on Widget/w",
	} {
		s := load(t, with("declared: 80", "declared: "+variable)+"fixtures: {f: {kind: Widget, spec: {name: x}}}")[0]
		if got := fmt.Sprint(s.Declared.Value(func(v Variable) (string, error) { return v.In(object) })); got != want {
			t.Errorf("%s gives %s; want %s", variable, got, want)
		}
	}
}
