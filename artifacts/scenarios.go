package artifacts

import (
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
	// newScenariosDir has those whose place in ScenariosDir is taken by a file of the user's.
	newScenariosDir = "scenarios.new"
	// oldScenariosDir has those that are no longer learned, in a folder for each service. They are out of the
	// way of whoever copies ScenariosDir, and yet not lost if the run that failed to learn them was at fault.
	oldScenariosDir = "scenarios.old"
)

// ScenarioPath is where a learned scenario belongs.
func (f *Folder) ScenarioPath(name string) string { return f.path(scenarioFile(ScenariosDir, name)) }

// SaveScenario writes a learned scenario, and returns its path. That is not ScenarioPath if a file is there
// which the tester did not write, or which has been changed. It is safe for concurrent use.
func (f *Folder) SaveScenario(service, name string, content []byte) (path string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := f.readWritten()
	canReplace := func(file string) bool { return f.isUnchanged(w, file) || f.has(file, checksum(content)) }
	file := scenarioFile(ScenariosDir, name)
	if f.exists(file) && !canReplace(file) {
		file = f.firstName(scenarioFile(newScenariosDir, name), canReplace)
	}
	// A scenario of another service is not succeeded by one that only has its name.
	if f.isUnchanged(w, file) && w[file].Service != service {
		if _, err := f.retire(w, file, name); err != nil {
			return "", err
		}
	}
	if err := f.writeRecorded(w, file, service, content); err != nil {
		return "", err
	}
	// The user's file has gone, so its stand-by would only be mistaken for something newer.
	if standBy := scenarioFile(newScenariosDir, name); standBy != file && f.isUnchanged(w, standBy) && w[standBy].Service == service {
		err = f.removeRecorded(w, standBy)
	}
	return f.path(file), err
}

// RetireScenarios moves away the learned scenarios that are stale and that nobody has changed, and returns their new paths.
// It is safe for concurrent use.
func (f *Folder) RetireScenarios(isStale func(service, name string) bool) (paths []string, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := f.readWritten()
	for _, file := range slices.Sorted(maps.Keys(w)) {
		dir, name, _ := strings.Cut(strings.TrimSuffix(file, ".yaml"), "/")
		if dir != ScenariosDir && dir != newScenariosDir || !isStale(w[file].Service, name) || !f.isUnchanged(w, file) {
			continue
		}
		path, err := f.retire(w, file, name)
		if err != nil {
			return paths, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// retire copies the file, since a linked folder may be on another file system.
func (f *Folder) retire(w versions, file, name string) (path string, err error) {
	content, err := os.ReadFile(f.path(file))
	if err != nil {
		return "", err
	}
	service := w[file].Service
	old := scenarioFile(filepath.Join(oldScenariosDir, filepath.Join("/", service)), name)
	old = f.firstName(old, func(other string) bool { return f.isUnchanged(w, other) })
	if err := f.writeRecorded(w, old, service, content); err != nil {
		return "", err
	}
	return f.path(old), f.removeRecorded(w, file)
}

func (f *Folder) removeRecorded(w versions, file string) error {
	if err := os.Remove(f.path(file)); err != nil {
		return err
	}
	f.removeEmptyParents(file)
	delete(w, file)
	return f.saveWritten(w)
}

func (f *Folder) removeEmptyParents(name string) {
	for dir := filepath.Dir(name); dir != "."; dir = filepath.Dir(dir) {
		_ = syscall.Rmdir(f.path(dir)) // It fails, as it should, on a link or while anything is left in it.
	}
}

func scenarioFile(dir, name string) string { return filepath.Join(dir, name+".yaml") }
