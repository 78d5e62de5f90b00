package suites

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// The default controller, and its CRDs.
var (
	released Sources
	crds     []apiextensionsv1.CustomResourceDefinition
)

func TestMain(m *testing.M) {
	if err := fetchReleased(); err != nil {
		fmt.Fprintln(os.Stderr, "reading the controller's CRDs:", err)
		os.Exit(1)
	}
	m.Run()
}

func fetchReleased() error {
	source, manifests, err := fetch(options.DefaultController)
	if err != nil {
		return err
	}
	released, crds = Sources{Controller: source, Kinds: ack.KindsOf(manifests.CRDs)}, manifests.CRDs
	return nil
}

func fetch(release string) (controller.Source, *controller.Manifests, error) {
	source, err := controller.Parse(release)
	if err != nil {
		return source, nil, err
	}
	if err := source.Fetch(context.Background()); err != nil {
		return source, nil, err
	}
	manifests, err := source.Render()
	return source, manifests, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, sources Sources) *Suite {
	t.Helper()
	suite, err := Load(sources)
	must(t, err)
	return suite
}

// checkout is a controller with the released CRDs and these files in test/ackdrift, which is dir.
func checkout(t *testing.T, files map[string]string) (sources Sources, dir string) {
	t.Helper()
	sources = Sources{Controller: controller.Source{Dir: t.TempDir()}, Kinds: released.Kinds}
	dir = filepath.Join(sources.Controller.Dir, "test", "ackdrift")
	must(t, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return sources, dir
}

const header = "formatVersion: 1\nservice: elbv2\n"

// named is a scenario with the label mine.
func named(name string) string {
	return header + "name: " + name + `
labels: [mine]
resource: {like: blue}
field: spec.port
observe: {call: DescribeTargetGroups, query: "TargetGroups[0].Port"}
declared: 8080
drift: {call: ModifyTargetGroup}
`
}
