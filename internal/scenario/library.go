package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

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
