package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// The YAML files in a folder of scenarios that are not read as scenarios.
const (
	DefectsFile     = "known-defects.yaml"
	CorrectionsFile = "moto-corrections.yaml"
	StoreRulesFile  = "store-rules.yaml"
	HintsFile       = "hints.yaml"
)

// File is a scenario file. Shown is what errors call it.
type File struct {
	FS          fs.FS
	Path, Shown string
}

// FindAll lists the scenario files at several paths, each file once. It refuses a folder that has none.
func FindAll(paths []string) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	for _, where := range paths {
		found, err := Find(where)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no .yaml or .yml file, and no scenario in a .json file", where)
		}
		for _, file := range found {
			resolved := Resolve(file.Shown)
			if !seen[resolved] {
				files = append(files, file)
			}
			seen[resolved] = true
		}
	}
	return files, nil
}

// Find lists the scenario files at a path of the user's: the file itself, or those in a folder at any depth.
func Find(where string) ([]File, error) { return new(Search).Scenarios(where) }

// FindIn lists the scenario files of a file system that has no links and no hidden files, as the built-in one.
func FindIn(fsys fs.FS, shown string) ([]File, error) {
	var files []File
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && isDocument(name) {
			files = append(files, File{fsys, name, filepath.Join(shown, name)})
		}
		return err
	})
	return files, err
}

// Search finds each file once, however many paths and links lead to it. The zero value is ready for use.
type Search struct {
	// Folders are those that have been searched, as Resolve gives them.
	Folders []string
	seen    map[string]bool
}

// Scenarios is Files without the JSON files that are something else, such as a report.
func (s *Search) Scenarios(where string) ([]File, error) {
	var files []File
	for file, err := range s.Files(where) {
		if err != nil {
			return nil, err
		}
		if file.Shown == where || !yamltree.IsJSONName(file.Path) || isScenarioJSON(file) {
			files = append(files, file)
		}
	}
	return files, nil
}

// Files yields the file at where, or a folder's YAML and JSON files at any depth, except hidden ones.
// It searches only as far as the caller reads.
func (s *Search) Files(where string) iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		info, err := os.Stat(where)
		switch {
		case err != nil:
			yield(File{}, err)
		case !s.isNew(Resolve(where)):
		case info.IsDir():
			s.walk(where, []string{Resolve(where)}, yield)
		default:
			yield(File{os.DirFS(filepath.Dir(where)), filepath.Base(where), where}, nil)
		}
	}
}

// walk searches the last of folders, to which the others led. It returns false once the caller has stopped.
func (s *Search) walk(shown string, folders []string, yield func(File, error) bool) bool {
	dir := folders[len(folders)-1]
	s.Folders = append(s.Folders, dir)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return yield(File{}, fmt.Errorf("%s: %w", shown, errors.Unwrap(err)))
	}
	for _, entry := range entries {
		name := entry.Name()
		resolved, isDir := follow(dir, entry)
		// A link to a folder above is a loop. Following it would also bring in all that is beside the folder.
		isLoop := isDir && slices.ContainsFunc(folders, func(folder string) bool { return isWithin(folder, resolved) })
		if strings.HasPrefix(name, ".") || isLoop || !isDir && !isDocument(name) || !s.isNew(resolved) {
			continue
		}
		if isDir && !s.walk(filepath.Join(shown, name), append(folders, resolved), yield) {
			return false
		}
		if !isDir && !yield(File{os.DirFS(dir), name, filepath.Join(shown, name)}, nil) {
			return false
		}
	}
	return true
}

func (s *Search) isNew(resolved string) bool {
	if s.seen == nil {
		s.seen = map[string]bool{}
	}
	isNew := !s.seen[resolved]
	s.seen[resolved] = true
	return isNew
}

// follow returns where an entry of a resolved folder leads. A broken link counts as a file, so that reading it gives the error.
func follow(dir string, entry fs.DirEntry) (resolved string, isDir bool) {
	resolved = filepath.Join(dir, entry.Name())
	if entry.Type() != fs.ModeSymlink {
		return resolved, entry.IsDir()
	}
	info, err := os.Stat(resolved)
	return Resolve(resolved), err == nil && info.IsDir()
}

// Resolve returns one name for all the spellings of a path: absolute and, if the path exists, without links.
func Resolve(path string) string {
	absolute, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		return resolved
	}
	return absolute
}

func isWithin(path, folder string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

func isDocument(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	hasExtension := extension == ".yaml" || extension == ".yml" || yamltree.IsJSONName(name)
	return hasExtension && !slices.Contains([]string{DefectsFile, CorrectionsFile, StoreRulesFile, HintsFile}, path.Base(name))
}

// isScenarioJSON goes by a file's keys, and is lenient, so that a scenario with a mistake gets its error.
func isScenarioJSON(file File) bool {
	keys := yamltree.JSONKeys(file.FS, file.Path)
	has := func(key string) bool { return slices.Contains(keys, key) }
	hasContent := has("fixtures") || has("kinds") || slices.ContainsFunc(scenarioKeys, has)
	return has("formatVersion") && hasContent || has("resource") && has("field")
}
