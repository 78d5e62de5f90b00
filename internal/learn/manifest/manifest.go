// Package manifest reads the manifests and the hints that scenarios are learned from, and makes each manifest independent of its author's account.
package manifest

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
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ResourcesDir is where an ACK controller keeps the manifests of its own tests.
const ResourcesDir = "test/e2e/resources"

// maxManifests bounds a run's time: each manifest is created once, and is a source of values for every field.
const maxManifests = 500

// Sources says what to learn from.
type Sources struct {
	// Paths are files and folders of manifests and hints.
	Paths []string
	// AllKinds means that a kind with no manifest is learned too. Paths may then be empty.
	AllKinds bool
	// HintsFile is read too, if it exists.
	HintsFile string
	Service   *model.Service
	// Kinds are the controller's, with what scenario files say of them.
	Kinds ack.Kinds
}

// Set is the manifests and hints, read and checked.
type Set struct {
	Sources
	// Used are the paths of the files that had manifests or hints.
	Used []string

	// All are the manifests, in the order of their files.
	All   []*Manifest
	Hints Hints
	// Notices say what was passed over.
	Notices []string
}

// Manifest is a custom resource as its author wrote it.
type Manifest struct {
	Position, Kind string
	name, arn      string
	Spec           document.Object
	// IsMadeUp means that nobody wrote it, and that it has no spec. LostField means that it has one which the CRD lacks.
	IsMadeUp, LostField bool
}

// Read fails for a file that Paths names and that cannot be read. One that was only found in a folder gets a notice.
func Read(sources Sources) (*Set, error) {
	set := &Set{Sources: sources, Hints: Hints{variables: map[string]string{}, Values: map[string][]any{}, Skip: map[string]string{}}}
	if err := set.readFiles(); err != nil {
		return nil, err
	}
	if len(set.All) == 0 && !sources.AllKinds {
		cause := "none has a spec and one of the controller's kinds, which are " + strings.Join(slices.Sorted(maps.Keys(set.Kinds)), ", ")
		lines := append([]string{cause}, set.Notices...)
		return nil, fmt.Errorf("%s: no manifests to learn from: %s", strings.Join(sources.Paths, ", "), strings.Join(lines, "\n"))
	}
	if sources.AllKinds {
		set.addSmallestManifests()
	}
	return set, nil
}

// inputFile is a file of manifests or hints.
type inputFile struct {
	scenario.File
	// isNamed means that the user named the file, and not only its folder.
	isNamed bool
}

// readFiles reads each file once, and the files of hints last. It stops at the first manifest past the limit.
func (set *Set) readFiles() error {
	paths := slices.Concat(set.Paths, set.hintFiles())
	named := map[string]bool{}
	for _, where := range paths {
		named[scenario.Resolve(where)] = true
	}
	var search scenario.Search
	var errs []error
	for _, where := range paths {
		for file, err := range search.Files(where) {
			if errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("no manifests to learn from: %w", err)
			}
			if err != nil {
				return err
			}
			before, isNamed := len(set.All), named[scenario.Resolve(file.Shown)]
			errs = append(errs, set.readFile(inputFile{file, isNamed}))
			if len(set.All) > maxManifests {
				return fmt.Errorf("with %s, the manifests are more than the limit of %d; one of each kind is enough", file.Shown, maxManifests)
			}
			if isNamed || len(set.All) > before {
				set.Used = append(set.Used, file.Shown)
			}
		}
	}
	return errors.Join(errs...)
}

// hintFiles returns the controller's and each folder's, if they exist.
func (s Sources) hintFiles() []string {
	files := []string{s.HintsFile}
	for _, where := range s.Paths {
		files = append(files, filepath.Join(where, scenario.HintsFile), filepath.Join(where, "hints.json"))
	}
	return slices.DeleteFunc(files, func(file string) bool {
		_, err := os.Stat(file)
		return err != nil
	})
}

func (set *Set) readFile(file inputFile) error {
	documents, err := yamltree.Read(file.FS, file.Path, file.Shown)
	if err != nil && (file.isNamed || errors.Is(err, fs.ErrPermission)) {
		return err
	}
	if err != nil {
		set.passOver(err)
	}
	for _, root := range documents {
		switch {
		case file.isNamed && root.Get("formatVersion") != nil:
			if err := set.readHints(root); err != nil {
				return err
			}
		case filepath.Base(file.Path) == scenario.HintsFile && root.Get("apiVersion") == nil:
			return root.Errorf("this is neither hints, which have a formatVersion, nor a manifest, which has an apiVersion")
		default:
			set.readManifest(root)
		}
	}
	return nil
}

func (set *Set) passOver(err error) { set.Notices = append(set.Notices, "passed over: "+err.Error()) }

func (set *Set) readManifest(n *yamltree.Node) {
	kind := textIn(n.Get("kind"))
	if strings.HasSuffix(kind, "List") && n.Get("items") != nil {
		n = n.Get("items")
	}
	if n.Kind == yamltree.List {
		for _, item := range n.Items {
			set.readManifest(item)
		}
		return
	}
	described, known := set.Kinds[kind]
	group, _, _ := strings.Cut(textIn(n.Get("apiVersion")), "/")
	spec := n.Get("spec")
	switch {
	case spec == nil || spec.Kind == yamltree.Null:
		return // A manifest for adoption has no spec.
	case known && group == "":
		set.passOver(n.Errorf("this %s has no apiVersion", kind))
		return
	case !set.isOwnGroup(group):
		return // Another group may have a kind of the same name, as RBAC has Role.
	case !known:
		set.passOver(cmp.Or(n.Get("kind"), n).Unknown("kind", slices.Sorted(maps.Keys(set.Kinds))))
		return
	}
	lostField := false
	passOverField := func(err error) {
		lostField = true
		set.passOver(err)
	}
	data, err := decoder{onUnknown: passOverField}.decode(spec, described.Spec, kind+".spec")
	if err != nil {
		set.passOver(err)
		return
	}
	m := &Manifest{
		Position:  n.Position(),
		Kind:      kind,
		LostField: lostField,
		name:      textIn(n.Get("metadata").Get("name")),
		arn:       textIn(n.Get("status").Get("ackResourceMetadata").Get("arn")),
	}
	m.Spec, _ = data.(document.Object)
	set.All = append(set.All, m)
}

func (set *Set) isOwnGroup(group string) bool {
	for _, kind := range set.Kinds {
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

// HasKind reports whether some manifest is of a kind.
func (set *Set) HasKind(kind string) bool {
	return slices.ContainsFunc(set.All, func(m *Manifest) bool { return m.Kind == kind })
}

// addSmallestManifests gives each kind that has no manifest one whose spec is yet to be made up.
func (set *Set) addSmallestManifests() {
	for _, kind := range slices.Sorted(maps.Keys(set.Kinds)) {
		if !set.HasKind(kind) {
			set.All = append(set.All, &Manifest{Position: "the smallest " + kind + " that its CRD allows", Kind: kind, name: "smallest", IsMadeUp: true})
		}
	}
}

// Source returns what makes up values for the kinds. The network has the run's own things, by the names of their variables.
func (set *Set) Source(network map[string]string) *values.Source {
	fixtures := slices.DeleteFunc(slices.Sorted(maps.Keys(set.Kinds)), func(kind string) bool { return !set.HasKind(kind) })
	return &values.Source{Service: set.Service, Kinds: set.Kinds, Fixtures: fixtures, Network: network}
}

// FixtureName names the fixture that stands for one manifest, for the others that refer to it.
func (m *Manifest) FixtureName() string {
	name, prefix := ack.Kebab(m.name), ack.Kebab(m.Kind)+"-"
	return prefix + strings.TrimPrefix(name, prefix)
}

// maxSlug leaves room for a kind in a scenario's name.
const maxSlug = 40

// Slug names a manifest in the same way on every run, wherever its file is. The name that ACK's own tests give is
// a $VARIABLE which many of them share, so theirs go by the file.
func (m *Manifest) Slug() string {
	name := m.name
	if name == "" || strings.Contains(name, "$") {
		name, _, _ = strings.Cut(filepath.Base(m.Position), ".")
	}
	name = ack.Kebab(strings.ToLower(name))
	return cmp.Or(strings.Trim(name[:min(len(name), maxSlug)], "-"), "manifest")
}
