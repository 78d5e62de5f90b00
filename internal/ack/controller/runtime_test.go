package controller

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
)

func TestRuntimeLacks(t *testing.T) {
	const runtime = "github.com/aws-controllers-k8s/runtime"
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	for name, tc := range map[string]struct {
		change func(fstest.MapFS)
		want   []string
	}{
		"one of the gates":     {func(fstest.MapFS) {}, []string{"New"}},
		"no gates at all":      {func(files fstest.MapFS) { delete(files, "runtime/pkg/featuregate/features.go") }, []string{"Old", "New"}},
		"no source of its own": {func(files fstest.MapFS) { delete(files, "runtime/pkg/runtime/runtime.go") }, nil},
	} {
		files := fstest.MapFS{
			"go.mod":                              file("module example.test/c\n\ngo 1.26\n\nrequire " + runtime + " v0.1.0\n\nreplace " + runtime + " => ./runtime\n"),
			"runtime/go.mod":                      file("module " + runtime + "\n"),
			"runtime/pkg/runtime/runtime.go":      file("package runtime\n"),
			"runtime/pkg/featuregate/features.go": file("package featuregate\n\n// New gates go here.\nconst Old = \"Old\"\n"),
		}
		tc.change(files)
		source := Source{Dir: t.TempDir()}
		if err := os.CopyFS(source.Dir, files); err != nil {
			t.Fatal(err)
		}
		if got := source.RuntimeLacks(t.Context(), []string{"Old", "New"}); !slices.Equal(got, tc.want) {
			t.Errorf("with %s it lacks %q; want %q", name, got, tc.want)
		}
	}
}

func TestBuildWithACheckoutOfTheRuntime(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	t.Setenv("ACKDRIFT_CACHE", t.TempDir())
	t.Setenv("GOPROXY", "off")
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	const goMod = "module example.test/c\n\ngo 1.26\n\nrequire " + RuntimeModule + " v0.1.0\n\nreplace " + RuntimeModule + " v0.1.0 => ./missing\n"
	g.Expect(os.CopyFS(dir, fstest.MapFS{
		"c/go.mod":                               file(goMod),
		"c/cmd/controller/main.go":               file("package main\n\nimport \"" + RuntimeModule + "/pkg/featuregate\"\n\nfunc main() { print(featuregate.Gate) }\n"),
		"my runtime/go.mod":                      file("module " + RuntimeModule + "\n"),
		"my runtime/pkg/featuregate/features.go": file(""),
	})).To(Succeed())
	_, err := FetchRuntime(t.Context(), filepath.Join(dir, "c"))
	g.Expect(err).To(MatchError(ErrNotRuntime))
	checkout, err := FetchRuntime(t.Context(), filepath.Join(dir, "my runtime"))
	g.Expect(err).NotTo(HaveOccurred())

	// The controller's version never changes, and the runtime's checkout does.
	source := Source{Dir: filepath.Join(dir, "c"), Module: "example.test/c", Version: "v1.0.0", Runtime: checkout}
	for _, gate := range []string{"Old", "New"} {
		features := "package featuregate\n\nconst Gate = \"" + gate + "\"\n"
		g.Expect(os.WriteFile(filepath.Join(checkout.Dir, "pkg/featuregate/features.go"), []byte(features), 0o644)).To(Succeed())
		binary := filepath.Join(t.TempDir(), "controller")
		g.Expect(source.Build(t.Context(), here, binary, quietly)).To(BeTrue())
		g.Expect(exec.Command(binary).CombinedOutput()).To(BeEquivalentTo(gate))
		g.Expect(source.RuntimeLacks(t.Context(), []string{"Old", "New"})).To(And(HaveLen(1), Not(ContainElement(gate))))
	}
	g.Expect(os.ReadFile(filepath.Join(source.Dir, "go.mod"))).To(BeEquivalentTo(goMod))
	g.Expect(os.ReadDir(source.Dir)).To(HaveLen(2))
}
