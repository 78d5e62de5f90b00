// Command genmodels writes internal/aws/model/data from botocore's service models and CloudFormation's
// resource schemas. Its arguments are the folders of the botocore and cfnlint packages, as conda-forge builds them.
package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
)

const output = "internal/aws/model/data"

const notice = `The files in this folder are derived by hack/genmodels from the service models, waiters and paginators of botocore %s
(https://github.com/boto/botocore), Copyright Amazon.com, Inc. or its affiliates, which are licensed
under the Apache License, Version 2.0. LICENSE at the root of this repository has its text.

They were changed: documentation and unused traits are removed, the defaults that the documentation
states are kept as data, and the patches in hack/genmodels/services.yaml are applied.

Their resourceTypes are derived from AWS CloudFormation's resource schemas, as cfn-lint %s
(https://github.com/aws-cloudformation/cfn-lint) has them, Copyright Amazon.com, Inc. or its affiliates,
which is licensed under MIT No Attribution (MIT-0). Only some lists of property names, and
some defaults and types, are kept.
`

//go:embed services.yaml
var servicesFile []byte

// source is an entry of services.yaml.
type source struct {
	Botocore       string            `json:"botocore"`
	Patch          json.RawMessage   `json:"patch"`
	CloudFormation string            `json:"cloudformation"`
	Kinds          map[string]string `json:"kinds"`
}

// original holds what botocore says in another way than package model.
type original struct {
	Metadata struct {
		EndpointPrefix string
		Protocol       model.Protocol
	}
	Operations map[string]struct {
		HTTPChecksum  struct{ RequestChecksumRequired bool }
		Errors        []struct{ Shape string }
		Documentation string
	}
	Shapes map[string]struct {
		Error   model.Error
		Members map[string]struct{ Documentation string }
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: genmodels BOTOCORE_FOLDER CFNLINT_FOLDER")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(botocore, cfnLint string) error {
	var sources map[string]source
	if err := yaml.UnmarshalStrict(servicesFile, &sources); err != nil {
		return fmt.Errorf("services.yaml: %w", err)
	}
	botocoreVersion, err := readVersion(filepath.Join(botocore, "__init__.py"))
	if err != nil {
		return err
	}
	cfnLintVersion, err := readVersion(filepath.Join(cfnLint, "version.py"))
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(output), os.MkdirAll(output, 0o755)); err != nil {
		return err
	}
	// This comes first, because package model, and so this program, cannot be built with an empty folder.
	if err := os.WriteFile(filepath.Join(output, "NOTICE"), fmt.Appendf(nil, notice, botocoreVersion, cfnLintVersion), 0o644); err != nil {
		return err
	}
	for name, from := range sources {
		service, err := readService(filepath.Join(botocore, "data", cmp.Or(from.Botocore, name)), from.Patch)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		service.Metadata.Command = cmp.Or(service.Metadata.Command, from.Botocore)
		var members []string
		for _, shape := range service.Shapes {
			members = append(members, shape.Fields()...)
		}
		service.ResourceTypes, err = readResourceTypes(cfnLint, name, from, members)
		if err != nil {
			return err
		}
		if err := write(filepath.Join(output, name+".json.gz"), service); err != nil {
			return err
		}
	}
	return nil
}

func readVersion(module string) ([]byte, error) {
	text, err := os.ReadFile(module)
	if err != nil {
		return nil, err
	}
	version := regexp.MustCompile(`__version__ = ['"](.+)['"]`).FindSubmatch(text)
	if version == nil {
		return nil, fmt.Errorf("%s gives no version", module)
	}
	return version[1], nil
}

// readService reads the model of the latest API version in a service's folder.
func readService(folder string, patch []byte) (*model.Service, error) {
	versions, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	folder = filepath.Join(folder, versions[len(versions)-1].Name())
	text, err := os.ReadFile(filepath.Join(folder, "service-2.json"))
	if err != nil {
		return nil, err
	}
	service, err := convert(text, patch)
	if err != nil {
		return nil, err
	}
	if err := addPages(service, filepath.Join(folder, "paginators-1.json")); err != nil {
		return nil, err
	}
	service.Waiters, err = readWaiters(filepath.Join(folder, "waiters-2.json"))
	return service, err
}

// convert drops whatever package model has no field for, and that includes all documentation.
func convert(text, patch []byte) (*model.Service, error) {
	if patch != nil {
		var err error
		text, err = jsonpatch.MergePatch(text, patch)
		if err != nil {
			return nil, err
		}
	}
	var service model.Service
	var from original
	if err := errors.Join(json.Unmarshal(text, &service), json.Unmarshal(text, &from)); err != nil {
		return nil, err
	}
	metadata := &service.Metadata
	metadata.SigningName = cmp.Or(metadata.SigningName, from.Metadata.EndpointPrefix)
	metadata.Host = cmp.Or(metadata.Host, from.Metadata.EndpointPrefix+".{region}.amazonaws.com")
	if metadata.Protocols == nil {
		metadata.Protocols = []model.Protocol{from.Metadata.Protocol}
	}
	spoken := []model.Protocol{model.Query, model.EC2, model.JSON, model.RESTJSON, model.RESTXML}
	metadata.Protocols = slices.DeleteFunc(metadata.Protocols, func(p model.Protocol) bool { return !slices.Contains(spoken, p) })
	if len(metadata.Protocols) == 0 {
		return nil, fmt.Errorf("the tester does not speak %s", from.Metadata.Protocol)
	}
	used := map[string]*model.Shape{}
	service.Errors = map[string]model.Error{}
	for name, operation := range service.Operations {
		operation.ChecksumRequired = operation.ChecksumRequired || from.Operations[name].HTTPChecksum.RequestChecksumRequired
		for _, e := range from.Operations[name].Errors {
			operation.Errors = append(operation.Errors, e.Shape)
			service.Errors[e.Shape] = from.Shapes[e.Shape].Error
		}
		if cloud.IsCreation(name) && operation.Input != nil {
			from.addDocumented(name, operation, service.Shapes)
		}
		collect(operation.Input, service.Shapes, used)
		collect(operation.Output, service.Shapes, used)
	}
	service.Shapes = used
	return &service, nil
}

// collect copies the shapes that a member leads to from all into used.
func collect(member *model.Member, all, used map[string]*model.Shape) {
	if member == nil || used[member.ShapeName] != nil {
		return
	}
	used[member.ShapeName] = all[member.ShapeName]
	for _, child := range all[member.ShapeName].Children() {
		collect(child, all, used)
	}
}

func write(path string, service *model.Service) error {
	var compressed bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&compressed, gzip.BestCompression) // the level is valid
	if err := errors.Join(json.NewEncoder(zipper).Encode(service), zipper.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, compressed.Bytes(), 0o644)
}
