package controller

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

var here = Platform{runtime.GOOS, runtime.GOARCH}

func quietly(string) {}

func build(t *testing.T, source Source) (binary string, compiled bool) {
	t.Helper()
	binary = filepath.Join(t.TempDir(), "controller")
	compiled, err := source.Build(t.Context(), here, binary, quietly)
	must(t, err)
	return binary, compiled
}

func expectWord(t *testing.T, binary, want string) {
	t.Helper()
	if got, err := exec.Command(binary).CombinedOutput(); string(got) != want {
		t.Errorf("the controller says %q, %v; want %q", got, err, want)
	}
}

func TestBuildFollowsACheckoutAndItsReplaceLines(t *testing.T) {
	source, library := checkout(t), t.TempDir()
	writeFiles(t, source.Dir, map[string]string{
		"go.mod":                 toyFiles()["go.mod"] + fmt.Sprintf("require example.test/lib v1.0.0\nreplace example.test/lib => %q\n", library),
		"cmd/controller/more.go": "package main\nimport `example.test/lib`\nfunc init() { word = lib.Word }\n",
	})
	binaries := map[string]string{}
	for _, word := range []string{"first", "edited"} {
		writeFiles(t, library, map[string]string{"go.mod": "module example.test/lib\n", "lib.go": "package lib\nconst Word = `" + word + "`\n"})
		binaries[word], _ = build(t, source)
	}
	// A later build must not change the binary of a run that is still going.
	for word, binary := range binaries {
		expectWord(t, binary, word)
	}
}

func TestBuildCachesAVersionForEachGOFLAGS(t *testing.T) {
	source := checkout(t)
	source.Version = "v1.0.0"
	for _, step := range []struct {
		flags, word string
		compiles    bool
	}{
		{"", "plain", true},
		{"-tags=tagged", "tagged", true},
		{"-ldflags=-X=main.word=linked", "linked", true},
		{"", "plain", false},
	} {
		t.Setenv("GOFLAGS", step.flags)
		binary, compiled := build(t, source)
		if expectWord(t, binary, step.word); compiled != step.compiles {
			t.Errorf("with GOFLAGS=%s, compiled is %t", step.flags, compiled)
		}
	}
}

func TestConcurrentBuildsCompileOnce(t *testing.T) {
	source := checkout(t)
	source.Version = "v1.0.0"
	var builds sync.WaitGroup
	var compilations atomic.Int32
	for range 2 {
		binary := filepath.Join(t.TempDir(), "controller")
		builds.Go(func() {
			if compiled, err := source.Build(t.Context(), here, binary, quietly); err != nil {
				t.Error(err)
			} else if compiled {
				compilations.Add(1)
			}
			expectWord(t, binary, "plain")
		})
	}
	if builds.Wait(); compilations.Load() != 1 {
		t.Errorf("%d builds compiled; want 1", compilations.Load())
	}
}

func TestAFailedBuildIsNotCached(t *testing.T) {
	source := checkout(t)
	source.Version = "v1.0.0"
	fails := func(platform Platform, want string) {
		t.Helper()
		if _, err := source.Build(t.Context(), platform, filepath.Join(t.TempDir(), "controller"), quietly); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
	writeFiles(t, source.Dir, map[string]string{"cmd/controller/main.go": "package main\nfunc main() { missing() }\n"})
	fails(here, "main.go:2:15: undefined: missing")
	writeFiles(t, source.Dir, toyFiles())
	binary, _ := build(t, source)
	expectWord(t, binary, "plain")
	// Nor does another platform get this one's binary.
	fails(Platform{"linux", "abacus"}, "linux/abacus")
}

func TestADamagedBinaryIsRebuilt(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"missing":        os.Remove,
		"empty":          func(path string) error { return os.Truncate(path, 0) },
		"truncated":      func(path string) error { return os.Truncate(path, 100_000) },
		"not executable": func(path string) error { return os.Chmod(path, 0o644) },
		"zeros at its end": func(path string) error {
			info, err := os.Stat(path)
			must(t, err)
			return errors.Join(os.Truncate(path, 100_000), os.Truncate(path, info.Size()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			source := checkout(t)
			for _, source.Version = range []string{"", "v1.0.0"} {
				build(t, source)
				cached, err := filepath.Glob(filepath.Join(os.Getenv("ACKDRIFT_CACHE"), "controllers/*/controller"))
				must(t, err)
				for _, path := range cached {
					must(t, damage(path))
				}
				binary, compiled := build(t, source)
				expectWord(t, binary, "plain")
				if !compiled {
					t.Errorf("version %q is said to come from the cache", source.Version)
				}
			}
		})
	}
}
