package model

import (
	"cmp"
	"compress/gzip"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed data
var data embed.FS

// loaders has a function for each service, which reads its model on the first call.
var loaders = sync.OnceValue(func() map[string]func() (*Service, error) {
	files, _ := fs.Glob(data, "data/*.json.gz") // The pattern is valid.
	all := map[string]func() (*Service, error){}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json.gz")
		all[name] = sync.OnceValues(func() (*Service, error) { return read(name) })
	}
	return all
})

// Names lists the services that Load knows.
func Names() []string { return slices.Sorted(maps.Keys(loaders())) }

// Load returns the model of a service by ACK's name for it: the first word of its CRDs' group.
func Load(name string) (*Service, error) {
	load := loaders()[name]
	if load == nil {
		return nil, fmt.Errorf("the tester has no model of the AWS service %q: add it to hack/genmodels/services.yaml and run `make models`; it has %s",
			name, strings.Join(Names(), ", "))
	}
	return load()
}

func read(name string) (*Service, error) {
	file, err := data.Open("data/" + name + ".json.gz")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("the model of %s: %w", name, err)
	}
	return Parse(name, text)
}

// noMembers names the shape of an input or output that a model leaves out.
const noMembers = "Unit_"

// Parse reads a model in botocore's format, and links its members to their shapes.
func Parse(name string, text io.Reader) (*Service, error) {
	service := &Service{Name: name, fieldPlaces: &sync.Map{}}
	if err := json.NewDecoder(text).Decode(service); err != nil {
		return nil, fmt.Errorf("the model of %s: %w", name, err)
	}
	if service.Shapes == nil {
		return nil, fmt.Errorf("the model of %s has no shapes", name)
	}
	service.Shapes[noMembers] = &Shape{Type: Structure}
	var members []*Member
	for name, shape := range service.Shapes {
		shape.Name = name
		members = slices.AppendSeq(members, maps.Values(shape.Children()))
	}
	for name, operation := range service.Operations {
		operation.Name = name
		operation.Input = cmp.Or(operation.Input, &Member{ShapeName: noMembers})
		operation.Output = cmp.Or(operation.Output, &Member{ShapeName: noMembers})
		members = append(members, operation.Input, operation.Output)
	}
	for _, member := range members {
		member.Shape = service.Shapes[member.ShapeName]
		if member.Shape == nil {
			return nil, fmt.Errorf("the model of %s lacks the shape %s", name, member.ShapeName)
		}
	}
	return service, nil
}
