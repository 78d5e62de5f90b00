// Package controller fetches and builds an ACK controller, and renders its own manifests for a run.
package controller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/host/proc"
)

// ErrNotController marks a source that is not laid out as ACK's code generator does it.
var ErrNotController = errors.New("is not an ACK controller")

// TestDir is where a controller's source keeps its own scenarios, known defects and corrections to moto.
const TestDir = "test/ackdrift"

// Source is the code of a controller, or of ACK's runtime, on this machine.
type Source struct {
	Dir    string
	Module string
	// Version is empty for a checkout.
	Version string
	// Runtime, if set, is built in, in place of the runtime that go.mod names.
	Runtime *Source
}

// String is the value of --controller or --runtime that gives this source.
func (s Source) String() string {
	if s.Version == "" {
		return s.Dir
	}
	return s.Module + "@" + s.Version
}

// Parse reads MODULE@VERSION or a folder, and fetches nothing. Only a folder has a Dir yet.
func Parse(text string) (Source, error) {
	if info, err := os.Stat(text); err == nil && info.IsDir() {
		dir, err := filepath.Abs(text)
		if err != nil {
			return Source{}, err
		}
		source := Source{Dir: dir}
		return source, source.inspect()
	}
	path, version, _ := strings.Cut(text, "@")
	if version == "" || module.CheckPath(path) != nil {
		return Source{}, fmt.Errorf("%q is neither a folder nor MODULE@VERSION", text)
	}
	return Source{Module: path, Version: version}, nil
}

// Fetch downloads a module unless Go's cache has it, and resolves a branch or a commit to a version.
func (s *Source) Fetch(ctx context.Context) error {
	if s.Version == "" {
		return nil
	}
	if err := s.download(ctx); err != nil {
		return err
	}
	return s.inspect()
}

func (s *Source) download(ctx context.Context) error {
	// Away from the working folder, whose go.mod could replace the module or be rewritten.
	out, err := proc.Output(ctx, gobuild.Command("/", []string{"GOWORK=off", "GOFLAGS="}, "mod", "download", "-json", s.String()))
	var download struct{ Dir, Version, Error string }
	if json.Unmarshal([]byte(out), &download) == nil && download.Error != "" {
		err = errors.New(download.Error)
	}
	if err != nil {
		return fmt.Errorf("downloading %s: %w", s, err)
	}
	s.Dir, s.Version = download.Dir, download.Version
	return nil
}

func (s *Source) inspect() error {
	for _, name := range []string{"go.mod", "cmd/controller", "config/default"} {
		if _, err := os.Stat(filepath.Join(s.Dir, name)); err != nil {
			return fmt.Errorf("%s %w: it has no %s", s, ErrNotController, name)
		}
	}
	if s.Version != "" {
		return nil
	}
	goMod, err := os.ReadFile(filepath.Join(s.Dir, "go.mod"))
	s.Module = modfile.ModulePath(goMod)
	return err
}
