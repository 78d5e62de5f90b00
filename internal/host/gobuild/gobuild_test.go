package gobuild

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOutputSortsLinesHoweverTheyArrive(t *testing.T) {
	const text = "go: downloading a.test/b v1.0.0\ninternal/abi\na.test/b-c/v2\n# a.test/d\n./d.go:1:1: undefined: x\n"
	for _, size := range []int{1, 7, len(text)} {
		var progress []string
		o := &output{progress: func(text string) { progress = append(progress, text) }}
		for chunk := range slices.Chunk([]byte(text), size) {
			_, _ = o.Write(chunk)
		}
		if !slices.Equal(progress, []string{"downloading, 1 modules so far", "compiling, 1 packages so far", "compiling, 2 packages so far"}) ||
			!slices.Equal(o.complaints, []string{"# a.test/d", "./d.go:1:1: undefined: x"}) {
			t.Errorf("in pieces of %d: progress %q, complaints %q", size, progress, o.complaints)
		}
		if _, _ = o.Write([]byte(strings.Repeat("too many\n", 100))); len(o.complaints) != maxComplaints {
			t.Errorf("it kept %d complaints", len(o.complaints))
		}
	}
}

func TestBuild(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, tc := range []struct {
		name       string
		ctx        context.Context
		code, want string
	}{
		{"sound", t.Context(), "func main() {}", ""},
		{"broken", t.Context(), "func main() { missing() }", "main.go:2:15: undefined: missing"},
		{"cancelled", cancelled, "func main() {}", "context canceled"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir, scratch := t.TempDir(), t.TempDir()
			t.Setenv("TMPDIR", scratch)
			if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\n"+tc.code), 0o644); err != nil {
				t.Fatal(err)
			}
			err := Build(tc.ctx, dir, []string{"GOPROXY=off", "GOTOOLCHAIN=local"}, func(string) {}, "-o", "out", "main.go")
			if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v; want %q", err, tc.want)
			}
			if _, err := os.Stat(filepath.Join(dir, "out")); tc.want == "" && err != nil {
				t.Error(err)
			}
			if left, _ := os.ReadDir(scratch); len(left) > 0 {
				t.Errorf("it left %v", left)
			}
		})
	}
}

func TestCommandOverridesTheUsersVariables(t *testing.T) {
	t.Setenv("CGO_ENABLED", "1")
	t.Setenv("GOARCH", "386")
	t.Setenv("GOFLAGS", "-tags=mine")
	out, err := Command(t.TempDir(), []string{"GOARCH=arm64"}, "env", "CGO_ENABLED", "GOARCH", "GOFLAGS").Output()
	if string(out) != "0\narm64\n-tags=mine\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestBuildWithoutGoSaysWhatToDo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := Build(t.Context(), t.TempDir(), nil, nil); !errors.Is(err, exec.ErrNotFound) || !strings.Contains(err.Error(), "install it") {
		t.Errorf("got %v", err)
	}
}
