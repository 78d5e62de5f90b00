package scenario

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// The YAML files in a folder of scenarios that are not read as scenarios.
const (
	DefectsFile     = "known-defects.yaml"
	CorrectionsFile = "moto-corrections.yaml"
	HintsFile       = "hints.yaml"
)

// File is a scenario file. Shown is what errors call it.
type File struct {
	FS          fs.FS
	Path, Shown string
}

// FindAll lists the files at several paths, each file once. It refuses a folder that has none.
func FindAll(paths []string) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	for _, where := range paths {
		found, err := Find(where)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s has no .yaml or .yml file", where)
		}
		for _, file := range found {
			name := filepath.Clean(file.Shown)
			if !seen[name] {
				files = append(files, file)
			}
			seen[name] = true
		}
	}
	return files, nil
}

// Find lists the files at a path of the user's: the file itself, or a folder's YAML files at any depth.
func Find(where string) ([]File, error) {
	info, err := os.Stat(where)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []File{{os.DirFS(filepath.Dir(where)), filepath.Base(where), where}}, nil
	}
	return FindIn(os.DirFS(where), where)
}

// FindIn lists the scenario files of fsys, except hidden ones.
func FindIn(fsys fs.FS, shown string) ([]File, error) {
	var files []File
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", shown, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if !hidden && !entry.IsDir() && isScenarioFile(entry.Name()) {
			files = append(files, File{fsys, name, filepath.Join(shown, name)})
		}
		return nil
	})
	return files, err
}

func isScenarioFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	isYAML := extension == ".yaml" || extension == ".yml"
	return isYAML && !slices.Contains([]string{DefectsFile, CorrectionsFile, HintsFile}, name)
}
