package learn

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ResourcesDir is where an ACK controller keeps the manifests of its own tests.
const ResourcesDir = "test/e2e/resources"

// maxManifests bounds a run's time: each manifest is created once, and is a source of values for every field.
const maxManifests = 500

// ErrNoManifests means that there is nothing to learn from.
var ErrNoManifests = errors.New("no manifests to learn from")

// Sources says what to learn from.
type Sources struct {
	// Paths are files and folders of manifests and hints.
	Paths []string
	// AllKinds means that a kind with no manifest is learned too. Paths may then be empty.
	AllKinds bool
	// Hints is a file that is read too, if it exists.
	Hints   string
	Service *model.Service
	// Kinds are the controller's, with what scenario files say of them.
	Kinds ack.Kinds
}

// Input is the manifests and hints, read and checked.
type Input struct {
	Sources
	// Used are the paths of the files that had manifests or hints.
	Used []string
	// Only, if set, has the kinds to learn, each with its fields. Stored are then the scenarios that the controller has already.
	Only   map[string][]string
	Stored []*scenario.Scenario

	manifests []*manifest
	hints     hints
	// notices say what was passed over.
	notices []string
}

// manifest is a custom resource as its author wrote it.
type manifest struct {
	position, kind, name, arn string
	spec                      document.Object
	// isMadeUp means that nobody wrote it, and that it has no spec. LostField means that it has one which the CRD lacks.
	isMadeUp, lostField bool
}

// Read fails for a file that Paths names and that cannot be read. One that was only found in a folder gets a notice.
func Read(sources Sources) (*Input, error) {
	in := &Input{Sources: sources, hints: hints{variables: map[string]string{}, values: map[string][]any{}, skip: map[string]string{}}}
	if err := in.readFiles(); err != nil {
		return nil, err
	}
	if len(in.manifests) == 0 && !sources.AllKinds {
		cause := "none has a spec and one of the controller's kinds, which are " + strings.Join(slices.Sorted(maps.Keys(in.Kinds)), ", ")
		lines := append([]string{cause}, in.notices...)
		return nil, fmt.Errorf("%s: %w: %s", strings.Join(sources.Paths, ", "), ErrNoManifests, strings.Join(lines, "\n"))
	}
	if sources.AllKinds {
		in.addSmallestManifests()
	}
	return in, nil
}

// inputFile is a file of manifests or hints.
type inputFile struct {
	scenario.File
	// isNamed means that the user named the file, and not only its folder.
	isNamed bool
}

// readFiles reads each file once, and the files of hints last. It stops at the first manifest past the limit.
func (in *Input) readFiles() error {
	paths := slices.Concat(in.Paths, in.hintFiles())
	named := map[string]bool{}
	for _, where := range paths {
		named[scenario.Resolve(where)] = true
	}
	var search scenario.Search
	var errs []error
	for _, where := range paths {
		for file, err := range search.Files(where) {
			if errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%w: %w", ErrNoManifests, err)
			}
			if err != nil {
				return err
			}
			before, isNamed := len(in.manifests), named[scenario.Resolve(file.Shown)]
			errs = append(errs, in.readFile(inputFile{file, isNamed}))
			if len(in.manifests) > maxManifests {
				return fmt.Errorf("with %s, the manifests are more than the limit of %d; one of each kind is enough", file.Shown, maxManifests)
			}
			if isNamed || len(in.manifests) > before {
				in.Used = append(in.Used, file.Shown)
			}
		}
	}
	return errors.Join(errs...)
}

// hintFiles returns the controller's and each folder's, if they exist.
func (s Sources) hintFiles() []string {
	files := []string{s.Hints}
	for _, where := range s.Paths {
		files = append(files, filepath.Join(where, scenario.HintsFile), filepath.Join(where, "hints.json"))
	}
	return slices.DeleteFunc(files, func(file string) bool {
		_, err := os.Stat(file)
		return err != nil
	})
}

func (in *Input) readFile(file inputFile) error {
	documents, err := yamltree.Read(file.FS, file.Path, file.Shown)
	if err != nil && (file.isNamed || errors.Is(err, fs.ErrPermission)) {
		return err
	}
	if err != nil {
		in.passOver(err)
	}
	for _, root := range documents {
		switch {
		case file.isNamed && root.Get("formatVersion") != nil:
			if err := in.readHints(root); err != nil {
				return err
			}
		case filepath.Base(file.Path) == scenario.HintsFile && root.Get("apiVersion") == nil:
			return root.Errorf("this is neither hints, which have a formatVersion, nor a manifest, which has an apiVersion")
		default:
			in.readManifest(root)
		}
	}
	return nil
}

func (in *Input) passOver(err error) { in.notices = append(in.notices, "passed over: "+err.Error()) }

func (in *Input) readManifest(n *yamltree.Node) {
	kind := textIn(n.Get("kind"))
	if strings.HasSuffix(kind, "List") && n.Get("items") != nil {
		n = n.Get("items")
	}
	if n.Kind == yamltree.List {
		for _, item := range n.Items {
			in.readManifest(item)
		}
		return
	}
	described, known := in.Kinds[kind]
	group, _, _ := strings.Cut(textIn(n.Get("apiVersion")), "/")
	spec := n.Get("spec")
	switch {
	case spec == nil || spec.Kind == yamltree.Null:
		return // A manifest for adoption has no spec.
	case known && group == "":
		in.passOver(n.Errorf("this %s has no apiVersion", kind))
		return
	case !in.isOwnGroup(group):
		return // Another group may have a kind of the same name, as RBAC has Role.
	case !known:
		in.passOver(cmp.Or(n.Get("kind"), n).Unknown("kind", slices.Sorted(maps.Keys(in.Kinds))))
		return
	}
	lostField := false
	passOverField := func(err error) {
		lostField = true
		in.passOver(err)
	}
	data, err := decoder{onUnknown: passOverField}.decode(spec, described.Spec, kind+".spec")
	if err != nil {
		in.passOver(err)
		return
	}
	m := &manifest{
		position:  n.Position(),
		kind:      kind,
		lostField: lostField,
		name:      textIn(n.Get("metadata").Get("name")),
		arn:       textIn(n.Get("status").Get("ackResourceMetadata").Get("arn")),
	}
	m.spec, _ = data.(document.Object)
	in.manifests = append(in.manifests, m)
}

func (in *Input) isOwnGroup(group string) bool {
	for _, kind := range in.Kinds {
		if kind.Resource.Group == group {
			return true
		}
	}
	return false
}

func textIn(n *yamltree.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// hints are what the learner cannot find out. docs/learning.md gives the format.
type hints struct {
	// variables give the $VARIABLES of manifests their values.
	variables map[string]string
	// values and skip are by KIND.FIELD.
	values map[string][]any
	skip   map[string]string
}

func (in *Input) readHints(root *yamltree.Node) error {
	var r yamltree.Reader
	r.Version(root, scenario.FormatVersion)
	r.Keys(root, "formatVersion", "service", "variables", "values", "skip")
	service := r.Need(root, "service")
	name := r.Text(service)
	if service != nil && name != in.Service.Name {
		r.Fail(service.Errorf("the hints are for the service %q, and the controller is for %s", name, in.Service.Name))
	}
	secrets := in.newSecretReplacer("")
	for _, entry := range r.Entries(root.Get("variables")) {
		variable := scenario.VariableName(entry.Key.Text)
		in.hints.variables[variable] = secrets.variable(variable, r.Text(entry.Value))
	}
	for _, entry := range r.Entries(root.Get("skip")) {
		in.hintedField(&r, entry.Key)
		in.hints.skip[entry.Key.Text] = r.Text(entry.Value)
	}
	for _, entry := range r.Entries(root.Get("values")) {
		in.hints.values[entry.Key.Text] = in.readValues(&r, entry)
	}
	return r.Err
}

func (in *Input) readValues(r *yamltree.Reader, entry yamltree.Entry) []any {
	name := entry.Key.Text
	field := in.hintedField(r, entry.Key)
	if field == nil {
		return nil
	}
	if len(entry.Value.Items) < 2 {
		r.Fail(entry.Value.Errorf("%s needs a list of two or three values: to declare, to drift to, and to edit to", name))
	}
	kind, fieldName, _ := strings.Cut(name, ".")
	secrets := in.newSecretReplacer(kind)
	var values []any
	for _, item := range entry.Value.Items {
		value, err := decoder{onUnknown: r.Fail}.decode(item, field, name)
		r.Fail(err)
		values = append(values, secrets.field(fieldName, value))
	}
	return values
}

// hintedField returns the schema of the field that a key names as KIND.FIELD, or fails and returns nil.
func (in *Input) hintedField(r *yamltree.Reader, key *yamltree.Node) *model.Shape {
	var known []string
	for name, kind := range in.Kinds {
		for _, field := range kind.Fields() {
			if name+"."+field == key.Text {
				return kind.Spec.Field(field)
			}
			known = append(known, name+"."+field)
		}
	}
	r.Fail(key.Unknown("field", known))
	return nil
}
