package learn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// reference says which value of which kind a field holds.
type reference struct {
	Kind string `yaml:"resource"`
	// Path is as in Status.ACKResourceMetadata.ARN.
	Path string `yaml:"path"`
	// Service is set if the kind is another controller's.
	Service string `yaml:"service_name"`
}

// references are by KIND.NAME in lower case, where NAME is the field's own, at any depth.
type references map[string]reference

// readReferences reads the configuration from which ACK generated the controller. A CRD does not say what a field refers to.
func readReferences(dir string) (references, error) {
	file := filepath.Join(dir, "generator.yaml")
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var generator struct {
		Resources map[string]struct {
			Fields map[string]struct{ References *reference }
		}
	}
	if err := yaml.Unmarshal(text, &generator); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	all := references{}
	for kind, resource := range generator.Resources {
		for _, path := range sortedKeys(resource.Fields) {
			to := resource.Fields[path].References
			if to != nil {
				all[strings.ToLower(kind+"."+lastKey(path))] = *to
			}
		}
	}
	return all, nil
}

// sibling returns the controller's own kind that a field refers to, and the attribute of a fixture that it takes.
func (in *Input) sibling(kind, field string) (sibling, attribute string) {
	to, declared := in.references[strings.ToLower(kind+"."+field)]
	if !declared {
		to = in.guessReference(kind, field)
	}
	described, known := in.Kinds[to.Kind]
	if !known || to.Service != "" && to.Service != in.Service.Name {
		return "", ""
	}
	if strings.HasPrefix(to.Path, "Spec.") {
		return to.Kind, "name"
	}
	for _, name := range sortedKeys(described.StatusSchema.Properties) {
		if strings.EqualFold(to.Path, "Status."+name) {
			return to.Kind, "status." + name
		}
	}
	return to.Kind, "arn"
}

// guessReference takes a field such as topicARN or vpcID for a reference, if the controller has that kind.
func (in *Input) guessReference(kind, field string) reference {
	name := strings.TrimSuffix(strings.ToLower(field), "s")
	for _, other := range sortedKeys(in.Kinds) {
		stem := strings.ToLower(other)
		switch {
		case other == kind:
		case strings.HasSuffix(name, stem+"arn"):
			return reference{Kind: other}
		case strings.HasSuffix(name, stem+"name"):
			return reference{Kind: other, Path: "Spec.Name"}
		case strings.HasSuffix(name, stem+"id"):
			status := sortedKeys(in.Kinds[other].StatusSchema.Properties)
			i := slices.IndexFunc(status, func(f string) bool { return strings.EqualFold(f, stem+"id") || f == "id" })
			if i >= 0 {
				return reference{Kind: other, Path: "Status." + status[i]}
			}
		}
	}
	return reference{}
}

// referredKind returns the kind of the object that a field such as policyRefs names, or "".
func (in *Input) referredKind(kind, field string) string {
	stem := strings.TrimSuffix(strings.TrimSuffix(field, "s"), "Ref")
	plural := strings.TrimSuffix(stem, "y") + "ies"
	for _, target := range []string{stem, stem + "s", stem + "ID", stem + "IDs", stem + "ARN", stem + "ARNs", stem + "Name", plural} {
		sibling, _ := in.sibling(kind, target)
		if sibling != "" {
			return sibling
		}
	}
	return ""
}
