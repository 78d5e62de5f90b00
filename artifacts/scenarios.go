package artifacts

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

const (
	// ScenariosDir has the learned scenarios. Only a run that learns touches it, so another can run them from there.
	ScenariosDir = "scenarios"
	// learnedLedger lists them, so that the next run that learns removes those and nothing else.
	learnedLedger = ".ackdrift-learned"
	// DraftFile is the known-defect list that would have made the run green.
	DraftFile = "known-defects.draft.yaml"
)

// WriteDraft writes DraftFile.
func (f *Folder) WriteDraft(list []byte) error { return f.write(DraftFile, f.redactor.Bytes(list)) }

// ClearScenarios removes what an earlier run learned. It fails if the folder has a file that a new scenario of one of these names would replace.
func (f *Folder) ClearScenarios(names []string) error {
	ledger, err := os.ReadFile(f.path(learnedLedger))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	earlier := slices.DeleteFunc(strings.Fields(string(ledger)), func(name string) bool { return !filepath.IsLocal(name) })
	for _, name := range names {
		if _, err := os.Lstat(f.path(scenarioFile(name))); err == nil && !slices.Contains(earlier, name) {
			return fmt.Errorf("%s was not written by the tester, and learning would replace it; move it, or choose another folder with --artifacts", f.path(scenarioFile(name)))
		}
	}
	for _, name := range earlier {
		path := f.path(scenarioFile(name))
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		_ = syscall.Rmdir(filepath.Dir(path)) // It fails, as it should, while anything is left.
	}
	return f.write(learnedLedger, nil)
}

// WriteScenarios writes files by their scenarios' names, after ClearScenarios. It returns their paths.
func (f *Folder) WriteScenarios(files map[string][]byte) ([]string, error) {
	names := slices.Sorted(maps.Keys(files))
	if err := f.write(learnedLedger, []byte(strings.Join(names, "\n")+"\n")); err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range names {
		if err := f.write(scenarioFile(name), files[name]); err != nil {
			return nil, err
		}
		paths = append(paths, f.path(scenarioFile(name)))
	}
	return paths, nil
}

func scenarioFile(name string) string { return filepath.Join(ScenariosDir, name+".yaml") }
