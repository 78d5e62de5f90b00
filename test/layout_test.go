package test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const module = "github.com/ackdrift/ackdrift/"

// layers are the folders of the design, from the top. A package may import its own layer, and those below.
var layers = [][]string{
	{"kubetest2-tester-ackdrift", "hack", "test"},
	{"internal/run"},
	{"suites", "harness"},
	{"internal/run/environment"},
	{"deployer", "artifacts", "config/prow"},
	{"internal/learn", "internal/checks"},
	{"internal/engine/schedule"},
	{"internal/engine/step"},
	{"internal/engine"},
	{"internal/barrier"},
	{"internal/verdict"},
	{"internal/scenario"},
	{"internal/ack"},
	{"internal/services"},
	{"internal/aws"},
	{"internal/cluster", "internal/run/options", "internal/run/prow", "internal/ack/gates"},
	{"internal/host"},
	{"internal/report"},
	{"internal/document"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

// layerOf goes by the longest folder that the package is in.
func layerOf(path string) int {
	for ; path != "."; path = filepath.Dir(path) {
		if layer := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, path) }); layer >= 0 {
			return layer
		}
	}
	return -1
}

// objection says why one package may not import another, or is empty. Ours are named without the module.
func objection(from, to string, ours bool) string {
	serviceOwn := within(from, "internal/services") || within(from, "test")
	switch {
	case !ours && strings.Contains(to, "aws-sdk-go-v2/service/") && !strings.Contains(to, "/service/sts") && !serviceOwn:
		return "only a service's own folder may link its SDK client"
	case !ours:
		return ""
	case strings.HasPrefix(to, "internal/services/") && !within(from, "internal/services"):
		return "only the table in internal/services may name a service"
	case to == "internal/services" && from != "internal/run/environment" && !within(from, "hack"):
		return "only the environment looks a service up"
	case from == "deployer" && (to == "internal/scenario" || within(to, "internal/engine")):
		return "the deployer knows nothing of scenarios"
	case layerOf(to) < layerOf(from):
		return "imports point down"
	}
	return ""
}

// imports maps each of our packages to what its source imports, without its tests.
func imports(t *testing.T) map[string][]string {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f={{if .GoFiles}}{{.ImportPath}} {{join .Imports \" \"}}{{end}}", module+"...").Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		all[strings.TrimPrefix(paths[0], module)] = paths[1:]
	}
	NewWithT(t).Expect(all).To(HaveKey("internal/engine"))
	return all
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	for from, imported := range imports(t) {
		for _, path := range imported {
			to, ours := strings.CutPrefix(path, module)
			if why := objection(from, to, ours); why != "" {
				t.Errorf("%s imports %s: %s", from, to, why)
			}
		}
	}
}

func TestTheDocsNameEveryPackage(t *testing.T) {
	t.Parallel()
	page := newSandbox(t).read("../docs/architecture.md")
	for path := range imports(t) {
		if !strings.Contains(page, "`"+path+"/`") {
			t.Errorf("docs/architecture.md has no row for %s", path)
		}
	}
}
