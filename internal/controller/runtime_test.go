package controller

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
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
