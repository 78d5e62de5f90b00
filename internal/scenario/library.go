package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// The YAML files in a folder of scenarios that are not read as scenarios.
const (
	DefectsFile     = "known-defects.yaml"
	CorrectionsFile = "moto-corrections.yaml"
	HintsFile       = "hints.yaml"
)

// File is a scenario file. Shown is what errors call it.
type File struct {
	FS          fs.FS
	Path, Shown string
}

// Find lists the files at a path of the user's: the file itself, or a folder's YAML files at any depth.
func Find(where string) ([]File, error) {
	info, err := os.Stat(where)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []File{{os.DirFS(filepath.Dir(where)), filepath.Base(where), where}}, nil
	}
	return FindIn(os.DirFS(where), where)
}

// FindIn lists the YAML files of fsys, except hidden ones and those named above.
func FindIn(fsys fs.FS, shown string) ([]File, error) {
	var files []File
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", shown, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		extension := strings.ToLower(path.Ext(name))
		special := slices.Contains([]string{DefectsFile, CorrectionsFile, HintsFile}, entry.Name())
		if hidden && entry.IsDir() {
			return fs.SkipDir
		} else if !hidden && !entry.IsDir() && !special && (extension == ".yaml" || extension == ".yml") {
			files = append(files, File{fsys, name, filepath.Join(shown, name)})
		}
		return nil
	})
	return files, err
}

// Library reads sets of files. Each set can use, or replace, the shared fixtures of earlier ones.
type Library struct {
	service    string
	operations map[string]*model.Operation
	kinds      map[string]Kind
	shared     scope
}

// NewLibrary returns a library that checks files against a service's operations and a controller's kinds.
func NewLibrary(service *model.Service, kinds map[string]Kind) *Library {
	return &Library{service: service.Name, operations: service.Operations, kinds: kinds}
}

// Kinds returns the controller's kinds, with what the files that were loaded say of them.
func (l *Library) Kinds() map[string]Kind { return l.kinds }

// Fixture returns one of the shared fixtures that were loaded, or nil.
func (l *Library) Fixture(name string) *Fixture {
	if l.shared[name] == nil {
		return nil
	}
	return l.shared[name].fixture
}

// Load reads a set of files, and returns the first error of each. The fixtures of a document
// with no scenario are shared; those beside a scenario are its own.
func (l *Library) Load(files []File) ([]*Scenario, error) {
	var errs []error
	var libraries []*yamltree.Node
	documents := make([][]*yamltree.Node, len(files))
	for i, file := range files {
		all, err := yamltree.Read(file.FS, file.Path, file.Shown)
		if err == nil && len(all) == 0 {
			err = fmt.Errorf("%s: the file is empty", file.Shown)
		}
		p := parser{Reader: yamltree.Reader{Err: err}, Library: l}
		for _, document := range all {
			if p.header(document) {
				documents[i] = append(documents[i], document)
			} else {
				libraries = append(libraries, document)
			}
		}
		errs = append(errs, p.Err)
	}
	// A set with an error leaves the library as it was.
	next := *l
	p := parser{Reader: yamltree.Reader{Err: errors.Join(errs...)}, Library: &next}
	next.kinds = p.readKinds(slices.Concat(libraries, slices.Concat(documents...)))
	next.shared = p.define(l.shared, libraries)
	if p.Err != nil {
		return nil, p.Err
	}

	var scenarios []*Scenario
	positions := map[string]string{}
	for _, inFile := range documents {
		p := parser{Library: &next}
		for _, document := range inFile {
			s := p.scenario(document, p.define(next.shared, []*yamltree.Node{document}))
			if p.Err != nil {
				break
			}
			s.Collision = next.collision(s)
			p.Fail(next.checkFixtureNames(s))
			if other, repeated := positions[s.Name]; repeated {
				p.Fail(fmt.Errorf("%s: the scenario name %q is repeated; it is also at %s", s.Position, s.Name, other))
			}
			positions[s.Name] = s.Position
			scenarios = append(scenarios, s)
		}
		errs = append(errs, p.Err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	*l = next
	return scenarios, nil
}
