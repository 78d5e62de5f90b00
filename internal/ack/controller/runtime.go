package controller

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// RuntimeModule is ACK's runtime, over which every controller is generated.
const RuntimeModule = "github.com/aws-controllers-k8s/runtime"

// ErrNotRuntime marks a value of --runtime that is something else.
var ErrNotRuntime = errors.New("is not ACK's runtime")

// FetchRuntime reads MODULE@VERSION or a folder, and downloads a module unless Go's cache has it.
func FetchRuntime(ctx context.Context, text string) (*Source, error) {
	var s Source
	info, err := os.Stat(text)
	if err == nil && info.IsDir() {
		s.Dir, err = filepath.Abs(text)
	} else {
		s.Module, s.Version, _ = strings.Cut(text, "@")
		if s.Version == "" || module.CheckPath(s.Module) != nil {
			return nil, fmt.Errorf("%q %w: want a folder, or MODULE@VERSION such as %s@v0.68.0", text, ErrNotRuntime, RuntimeModule)
		}
		err = s.download(ctx)
	}
	if err != nil {
		return nil, err
	}
	goMod, _ := os.ReadFile(filepath.Join(s.Dir, "go.mod"))
	if modfile.ModulePath(goMod) != RuntimeModule {
		return nil, fmt.Errorf("%s %w: it has no go.mod for the module %s", s, ErrNotRuntime, RuntimeModule)
	}
	return &s, nil
}

// writeModFile copies go.mod and go.sum to dir, with s.Runtime in place of the controller's, and returns the copy of go.mod.
func (s Source) writeModFile(dir string) (string, error) {
	original := filepath.Join(s.Dir, "go.mod")
	text, err := os.ReadFile(original)
	if err != nil {
		return "", err
	}
	file, err := modfile.Parse(original, text, nil)
	if err != nil {
		return "", err
	}
	target := s.Runtime.Module
	if s.Runtime.Version == "" {
		target = s.Runtime.Dir
	}
	// With no old version, this takes the place of any replacement that the file has.
	if err := file.AddReplace(RuntimeModule, "", target, s.Runtime.Version); err != nil {
		return "", err
	}
	file.Cleanup()
	sums, err := os.ReadFile(filepath.Join(s.Dir, "go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	path := filepath.Join(dir, "runtime.mod")
	return path, errors.Join(os.WriteFile(path, modfile.Format(file.Syntax), 0o644), os.WriteFile(filepath.Join(dir, "runtime.sum"), sums, 0o644))
}

// FindRuntime returns the runtime that the controller is built with. It downloads
// nothing, and so may find none for a controller that has not been built here.
func (s Source) FindRuntime(ctx context.Context) (runtime Source, found bool) {
	if s.Runtime != nil {
		return *s.Runtime, true
	}
	env := []string{"GOPROXY=off"}
	if s.Version != "" {
		env = append(env, "GOWORK=off")
	}
	const format = "-f={{.Dir}}\n{{with .Module}}{{with or .Replace .}}{{.Path}}@{{.Version}}{{end}}{{end}}"
	out, err := proc.Output(ctx, gobuild.Command(s.Dir, env, "list", "-find", format, RuntimeModule+"/pkg/runtime"))
	if err != nil {
		return Source{}, false
	}
	dir, name, _ := strings.Cut(out, "\n")
	runtime.Dir = filepath.Join(dir, "..", "..")
	runtime.Module, runtime.Version, _ = strings.Cut(name, "@")
	return runtime, true
}

// RuntimeLacks returns those of gates that the controller's version of ACK's runtime does not have.
// Without the runtime's source, as for a prebuilt image, that is none: the controller then speaks for itself.
func (s Source) RuntimeLacks(ctx context.Context, gates []string) []string {
	runtime, found := s.FindRuntime(ctx)
	if !found {
		return nil
	}
	// The oldest runtimes have no such file, and no gates.
	definitions, _ := os.ReadFile(filepath.Join(runtime.Dir, "pkg", "featuregate", "features.go"))
	return slices.DeleteFunc(slices.Clone(gates), func(gate string) bool { return strings.Contains(string(definitions), strconv.Quote(gate)) })
}

// RuntimeHasFlag reports whether the controller is known to take one of the runtime's flags.
func (s Source) RuntimeHasFlag(ctx context.Context, name string) bool {
	runtime, found := s.FindRuntime(ctx)
	definitions, _ := os.ReadFile(filepath.Join(runtime.Dir, "pkg", "config", "config.go"))
	return found && strings.Contains(string(definitions), strconv.Quote(name))
}
