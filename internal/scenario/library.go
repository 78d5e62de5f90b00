package scenario

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Library reads sets of files. Each set can use, or replace, the shared fixtures of earlier ones.
type Library struct {
	service    string
	operations map[string]*model.Operation
	kinds      ack.Kinds
	shared     scope
}

// NewLibrary returns a library that checks files against a service's operations and a controller's kinds.
func NewLibrary(service *model.Service, kinds ack.Kinds) *Library {
	return &Library{service: service.Name, operations: service.Operations, kinds: kinds}
}

// Kinds returns the controller's kinds, with what the files that were loaded say of them.
func (l *Library) Kinds() ack.Kinds { return l.kinds }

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
	shared, byFile, err := l.readDocuments(files)
	if err != nil {
		return nil, err
	}
	// The work is done on a copy, so that a set with an error leaves the library as it was.
	next := *l
	p := parser{Library: &next}
	next.kinds = p.readKinds(slices.Concat(shared, slices.Concat(byFile...)))
	next.shared = p.define(l.shared, shared)
	if p.Err != nil {
		return nil, p.Err
	}
	scenarios, err := next.readScenarios(byFile)
	if err != nil {
		return nil, err
	}
	*l = next
	return scenarios, nil
}

// readDocuments returns the documents that have no scenario, and for each file those that have one.
func (l *Library) readDocuments(files []File) (shared []*yamltree.Node, byFile [][]*yamltree.Node, err error) {
	var errs []error
	byFile = make([][]*yamltree.Node, len(files))
	for i, file := range files {
		documents, err := yamltree.Read(file.FS, file.Path, file.Shown)
		if err == nil && len(documents) == 0 {
			err = fmt.Errorf("%s: the file is empty", file.Shown)
		}
		p := parser{Reader: yamltree.Reader{Err: err}, Library: l}
		for _, document := range documents {
			p.checkHeader(document)
			if isScenario(document) {
				byFile[i] = append(byFile[i], document)
			} else {
				shared = append(shared, document)
			}
		}
		errs = append(errs, p.Err)
	}
	return shared, byFile, errors.Join(errs...)
}

func (l *Library) readScenarios(byFile [][]*yamltree.Node) ([]*Scenario, error) {
	var scenarios []*Scenario
	var errs []error
	positions := map[string]string{}
	for _, documents := range byFile {
		p := parser{Library: l}
		for _, document := range documents {
			fixtures := p.define(l.shared, []*yamltree.Node{document})
			s := p.scenario(document, fixtures)
			if p.Err != nil {
				break
			}
			s.Collision = l.collision(s)
			p.Fail(l.checkFixtureNames(s))
			if other, repeated := positions[s.Name]; repeated {
				p.Fail(fmt.Errorf("%s: the scenario name %q is repeated; it is also at %s", s.Position, s.Name, other))
			}
			positions[s.Name] = s.Position
			scenarios = append(scenarios, s)
		}
		errs = append(errs, p.Err)
	}
	return scenarios, errors.Join(errs...)
}
