package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// resourceSchema is a resource type's schema, or a part of one.
type resourceSchema struct {
	Ref string `json:"$ref"`
	// Type is one name, or a list of them.
	Type                    json.RawMessage
	Format                  string
	InsertionOrder          *bool
	Default                 any
	Minimum, Maximum        *float64
	Items                   *resourceSchema
	Properties, Definitions map[string]*resourceSchema

	PrimaryIdentifier, CreateOnlyProperties, WriteOnlyProperties, ReadOnlyProperties []string
}

// typeEntry matches a line of cfn-lint's index, which gives the file of each type's schema.
var typeEntry = regexp.MustCompile(`"AWS::(\w+)::(\w+)": "(\w+)"`)

// readResourceTypes returns the types of one service, by ACK's name for each in lower case.
func readResourceTypes(cfnLint, service string, from source, members []string) (map[string]model.ResourceType, error) {
	schemas := filepath.Join(cfnLint, "data", "schemas")
	// This region gets every type first.
	index, err := os.ReadFile(filepath.Join(schemas, "providers", "us_east_1.py"))
	if err != nil {
		return nil, err
	}
	types := map[string]model.ResourceType{}
	for _, entry := range typeEntry.FindAllStringSubmatch(string(index), -1) {
		namespace, name, file := entry[1], entry[2], entry[3]
		isTaken := slices.Contains(slices.Collect(maps.Values(from.Kinds)), name)
		if isTaken || !strings.EqualFold(namespace, cmp.Or(from.CloudFormation, service)) {
			continue
		}
		var schema resourceSchema
		if err := readJSON(filepath.Join(schemas, "resources", file+".json"), &schema); err != nil {
			return nil, fmt.Errorf("AWS::%s::%s: %w", namespace, name, err)
		}
		resource := model.ResourceType{
			Identifier: dotted(schema.PrimaryIdentifier),
			CreateOnly: dotted(schema.CreateOnlyProperties),
			WriteOnly:  dotted(schema.WriteOnlyProperties),
			ReadOnly:   dotted(schema.ReadOnlyProperties),
			Defaults:   document.Object{},
			Attributes: map[string]*model.Shape{},
		}
		for property, described := range schema.Properties {
			if text, single := document.ValueOf(described.Default).Scalar(); single && text != "" {
				resource.Defaults[property] = described.Default
			}
			isMember := slices.ContainsFunc(members, func(member string) bool { return strings.EqualFold(member, property) })
			if of := model.Type(strings.Trim(string(described.Type), `"`)); !isMember && (of == model.Boolean || of == model.Integer) {
				resource.Attributes[property] = &model.Shape{Type: of, Min: described.Minimum, Max: described.Maximum}
			}
		}
		schema.collect(&resource, nil, schema.Definitions)
		types[strings.ToLower(cmp.Or(from.Kinds[name], name))] = resource
	}
	return types, nil
}

// dotted turns /properties/Rules/*/Id into Rules.Id.
func dotted(pointers []string) (paths []string) {
	for _, pointer := range pointers {
		paths = append(paths, strings.NewReplacer("/properties/", "", "/*", "", "/", ".").Replace(pointer))
	}
	return paths
}

// maxDepth ends the walk of schemas that contain themselves, and keeps out QuickSight's thousands of paths.
const maxDepth = 4

// collect adds the unordered lists and the documents that are at a path, or below it.
func (s *resourceSchema) collect(into *model.ResourceType, path []string, definitions map[string]*resourceSchema) {
	if s == nil || len(path) > maxDepth {
		return
	}
	if s.InsertionOrder != nil && !*s.InsertionOrder {
		into.Unordered = append(into.Unordered, strings.Join(path, "."))
	}
	takesObjectOrText := bytes.Contains(s.Type, []byte("object")) && bytes.Contains(s.Type, []byte("string"))
	if s.Format == "json" || takesObjectOrText {
		into.Documents = append(into.Documents, strings.Join(path, "."))
	}
	definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].collect(into, path, definitions)
	s.Items.collect(into, path, definitions)
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		s.Properties[name].collect(into, append(path, name), definitions)
	}
}

// readWaiters keeps the waiters that compare a member of a reply with a text. Most services have no such file.
func readWaiters(path string) (map[string]model.Waiter, error) {
	var file struct {
		Waiters map[string]struct {
			Operation string
			Acceptors []struct {
				State, Argument string
				// Expected is a text, a number or a boolean.
				Expected any
			}
		}
	}
	if err := readJSON(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	waiters := map[string]model.Waiter{}
	for name, from := range file.Waiters {
		states := map[string][]string{}
		for _, acceptor := range from.Acceptors {
			member := strings.ReplaceAll(acceptor.Argument, "[]", "")
			if value, isText := acceptor.Expected.(string); isText && member != "" && !strings.ContainsAny(member, "([|* ") {
				states[acceptor.State] = append(states[acceptor.State], member+"="+value)
			}
		}
		if len(states["success"]) > 0 {
			waiters[name] = model.Waiter{Operation: from.Operation, Success: states["success"], Retry: states["retry"]}
		}
	}
	return waiters, nil
}

// addPages keeps the paginators that have one token, which is a member of the input and of the output themselves.
func addPages(service *model.Service, path string) error {
	var file struct{ Pagination map[string]json.RawMessage }
	if err := readJSON(path, &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for name, text := range file.Pagination {
		var pages model.Pages
		if operation := service.Operations[name]; operation != nil && json.Unmarshal(text, &pages) == nil && !strings.ContainsAny(pages.OutputToken, ".[ ") {
			operation.Pages = &pages
		}
	}
	return nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}
