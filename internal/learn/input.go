package learn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// ResourcesDir is where an ACK controller keeps the manifests of its own tests.
const ResourcesDir = "test/e2e/resources"

// maxManifests bounds a run's time: each manifest is created once, and is a source of values for every field.
const maxManifests = 500

// ErrNoManifests means that there is nothing to learn from.
var ErrNoManifests = errors.New("no manifests to learn from")

// Sources says what to learn from.
type Sources struct {
	// Dir has the controller's source.
	Dir string
	// Paths are files and folders of manifests and hints.
	Paths []string
	// Hints is a file that is read too, if it exists.
	Hints   string
	Service *model.Service
	// Kinds are the controller's, with what scenario files say of them.
	Kinds map[string]scenario.Kind
}

// Input is the manifests and hints, read and checked.
type Input struct {
	Sources
	manifests  []*manifest
	hints      hints
	references references
	// notices say what was passed over.
	notices []string
}

// manifest is a custom resource as its author wrote it.
type manifest struct {
	position, kind, name, arn string
	spec                      object
}

// Read fails for a file that Paths names and that cannot be read. One that was only found in a folder gets a notice.
func Read(sources Sources) (*Input, error) {
	in := &Input{Sources: sources, hints: newHints()}
	var err error
	in.references, err = readReferences(sources.Dir)
	if err != nil {
		return nil, err
	}
	paths := slices.Clone(sources.Paths)
	hintFiles := []string{sources.Hints}
	for _, where := range paths {
		hintFiles = append(hintFiles, filepath.Join(where, scenario.HintsFile))
	}
	for _, file := range hintFiles {
		if _, err := os.Stat(file); err == nil {
			paths = append(paths, file)
		}
	}
	read := map[string]bool{}
	for _, where := range paths {
		files, err := scenario.Find(where)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: %w", ErrNoManifests, err)
		}
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if !read[filepath.Clean(file.Shown)] {
				read[filepath.Clean(file.Shown)] = true
				err = errors.Join(err, in.readFile(file, file.Shown == where))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	switch {
	case len(in.manifests) == 0:
		return nil, fmt.Errorf("%s: %w: none has a spec and one of the controller's kinds, which are %s%s",
			strings.Join(sources.Paths, ", "), ErrNoManifests, strings.Join(sortedKeys(in.Kinds), ", "), strings.Join(append([]string{""}, in.notices...), "\n"))
	case len(in.manifests) > maxManifests:
		return nil, fmt.Errorf("%d manifests are more than the limit of %d; one of each kind is enough", len(in.manifests), maxManifests)
	}
	return in, nil
}

func (in *Input) readFile(file scenario.File, named bool) error {
	documents, err := yamltree.Read(file.FS, file.Path, file.Shown)
	if err != nil && (named || errors.Is(err, fs.ErrPermission)) {
		return err
	}
	if err != nil {
		in.notices = append(in.notices, "passed over: "+err.Error())
	}
	for _, document := range documents {
		if named && document.Get("formatVersion") != nil {
			if err := in.readHints(document); err != nil {
				return err
			}
			continue
		}
		if filepath.Base(file.Path) == scenario.HintsFile && document.Get("apiVersion") == nil {
			return document.Errorf("this is neither hints, which have a formatVersion, nor a manifest, which has an apiVersion")
		}
		in.readManifest(document)
	}
	return nil
}

func (in *Input) readManifest(n *yamltree.Node) {
	kind := textIn(n.Get("kind"))
	if strings.HasSuffix(kind, "List") && n.Get("items") != nil {
		for _, item := range n.Get("items").Items {
			in.readManifest(item)
		}
		return
	}
	described, known := in.Kinds[kind]
	group, _, _ := strings.Cut(textIn(n.Get("apiVersion")), "/")
	spec := n.Get("spec")
	// Another group may have a kind of the same name, as RBAC has Role. A manifest for adoption has no spec.
	if !known || group != described.Resource.Group || spec == nil || spec.Kind == yamltree.Null {
		return
	}
	data, err := decode(spec, described.SpecSchema, kind+".spec", func(unknown error) {
		in.notices = append(in.notices, "passed over: "+unknown.Error())
	})
	if err != nil {
		in.notices = append(in.notices, "passed over: "+err.Error())
		return
	}
	m := &manifest{
		position: n.Position(), kind: kind, name: textIn(n.Get("metadata").Get("name")),
		arn: textIn(n.Get("status").Get("ackResourceMetadata").Get("arn")),
	}
	m.spec, _ = data.(object)
	in.manifests = append(in.manifests, m)
}

func textIn(n *yamltree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// decode gives a node the types that a schema wants. A variable stays text, whatever it stands for.
func decode(n *yamltree.Node, s *schema, path string, unknown func(error)) (any, error) {
	switch {
	case n.Kind == yamltree.Null:
		return nil, nil
	case n.Kind == yamltree.Scalar && strings.HasPrefix(n.Text, "$"):
		return n.Text, nil
	case n.Kind == yamltree.Scalar:
		return decodeScalar(n, s, path)
	case n.Kind == yamltree.List && (s.Type == "array" || s.Type == ""):
		list := []any{}
		for _, item := range n.Items {
			value, err := decode(item, elementOf(s), path+"[]", unknown)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
		return list, nil
	case n.Kind == yamltree.Mapping && (s.Type == "object" || s.Type == ""):
		fields := object{}
		for _, entry := range n.Entries {
			member, known := memberOf(s, entry.Key.Text)
			if !known {
				unknown(entry.Key.Errorf("%s has no field %q; %s", path, entry.Key.Text, yamltree.Suggest(entry.Key.Text, sortedKeys(s.Properties))))
				continue
			}
			value, err := decode(entry.Value, member, path+"."+entry.Key.Text, unknown)
			if err != nil {
				return nil, err
			}
			if value != nil {
				fields[entry.Key.Text] = value
			}
		}
		return fields, nil
	}
	return nil, n.Errorf("%s: want %s, found %s", path, s.Type, n.Kind)
}

func decodeScalar(n *yamltree.Node, s *schema, path string) (value any, err error) {
	switch s.Type {
	case "string", "":
		return n.Text, nil
	case "boolean":
		value, err = strconv.ParseBool(n.Text)
	case "integer", "number":
		value, err = strconv.ParseFloat(n.Text, 64)
	}
	if value == nil || err != nil {
		return nil, n.Errorf("%s: want %s, found %q", path, s.Type, n.Text)
	}
	return value, nil
}

// elementOf returns the schema of a list's items or a map's values.
func elementOf(s *schema) *schema {
	switch {
	case s.Items != nil && s.Items.Schema != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return s.AdditionalProperties.Schema
	default:
		return &schema{}
	}
}

func memberOf(s *schema, key string) (member *schema, known bool) {
	if len(s.Properties) == 0 {
		return elementOf(s), true
	}
	property, known := s.Properties[key]
	return &property, known
}
