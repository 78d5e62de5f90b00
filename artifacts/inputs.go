package artifacts

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Uses says what a run reads, and which of the folder's optional parts it writes.
type Uses struct {
	Inputs []Input
	// Learns means that the run writes scenarios.
	Learns bool
	// Baseline is set if a baseline's run writes its own folder inside this one.
	Baseline *BaselineUses
}

// BaselineUses is what differs in the run of a baseline, whose inputs are among those of the whole run.
type BaselineUses struct{ Learns bool }

// Input is a file or a folder that a run reads.
type Input struct {
	// Flag is the one that led to it.
	Flag, Path string
	// Searched are the folders in which each new YAML file would become part of the input.
	Searched []string
}

// Check fails if a run with dir as its artifacts folder would change or remove one of its own inputs. It writes nothing.
func (u Uses) Check(dir string) error {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	var o outputs
	o.add(&Folder{Dir: absolute}, u.Learns)
	if u.Baseline != nil {
		o.add(&Folder{Dir: filepath.Join(absolute, baselineDir)}, u.Baseline.Learns)
		o.addEntry(filepath.Join(absolute, BaselineLog))
	}
	for _, in := range u.Inputs {
		if _, passed := resolve(in.Path); slices.ContainsFunc(passed, o.replaces) {
			return fmt.Errorf("--%s: the run would replace %s; copy it out of %s and use the copy, or choose another folder with --artifacts", in.Flag, in.Path, dir)
		}
		if slices.ContainsFunc(o.folders, in.wouldFindFilesIn) {
			return fmt.Errorf("--%s: the run would write into %s, where its own files would be taken for scenarios; keep the scenarios apart from %s, or choose another folder with --artifacts", in.Flag, in.Path, dir)
		}
	}
	return nil
}

// outputs are what a run touches.
type outputs struct {
	// entries exist, and would be replaced or removed.
	entries []entry
	// folders would get YAML files.
	folders []string
}

func (o *outputs) add(f *Folder, learns bool) {
	ledger, _ := os.ReadFile(f.path(ledgerFile))
	for _, name := range slices.Concat(f.listed(strings.Fields(string(ledger))), ownFiles, []string{metadataFile, ledgerFile, writtenFile}) {
		o.addEntry(f.path(name))
	}
	o.folders = append(o.folders, f.Dir, f.path(filepath.Dir(deploymentFile)))
	if !learns {
		return
	}
	o.folders = append(o.folders, f.path(ScenariosDir), f.path(newScenariosDir), f.path(oldScenariosDir))
	w := f.readWritten()
	for name := range w {
		if f.isUnchanged(w, name) {
			o.addEntry(f.path(name))
		}
	}
}

func (o *outputs) addEntry(path string) {
	if e, exists := entryAt(path); exists {
		o.entries = append(o.entries, e)
	}
}

func (o *outputs) replaces(path string) bool {
	e, exists := entryAt(path)
	return exists && slices.ContainsFunc(o.entries, func(other entry) bool {
		return os.SameFile(e.file, other.file) && os.SameFile(e.folder, other.folder)
	})
}

// entry is a name in a folder, however its path is spelt. A hard link elsewhere is another entry, and outlives this one.
type entry struct{ folder, file fs.FileInfo }

func entryAt(path string) (e entry, exists bool) {
	var err error
	if e.file, err = os.Lstat(path); err == nil {
		e.folder, err = os.Stat(filepath.Dir(path))
	}
	return e, err == nil
}

// wouldFindFilesIn reports whether the search of the input would reach a folder, which need not exist yet.
func (in Input) wouldFindFilesIn(folder string) bool {
	for at, _ := resolve(folder); ; at = filepath.Dir(at) {
		if slices.ContainsFunc(in.Searched, func(searched string) bool { return isSameFolder(searched, at) }) {
			return true
		}
		// The search passes over hidden folders, and has listed all others that exist.
		if _, err := os.Stat(at); err == nil || strings.HasPrefix(filepath.Base(at), ".") {
			return false
		}
	}
}

// isSameFolder takes a resolved path as its second. Neither need exist.
func isSameFolder(path, resolved string) bool {
	first, err := os.Stat(path)
	if err != nil {
		end, _ := resolve(path)
		return end == resolved
	}
	second, err := os.Stat(resolved)
	return err == nil && os.SameFile(first, second)
}

// maxLinks ends a loop of links, as the kernel does.
const maxLinks = 40

// resolve returns where a path ends, and each folder, link and file on the way. The path breaks if any of those goes.
func resolve(path string) (end string, passed []string) {
	if !filepath.IsAbs(path) {
		cwd, _ := os.Getwd()
		path = cwd + "/" + path
	}
	end = "/"
	for rest, links := strings.Split(path, "/"), 0; len(rest) > 0 && links <= maxLinks; {
		next := filepath.Join(end, rest[0])
		rest, passed = rest[1:], append(passed, next)
		target, err := os.Readlink(next)
		if err != nil {
			end = next
			continue
		}
		if filepath.IsAbs(target) {
			end = "/"
		}
		rest, links = append(strings.Split(target, "/"), rest...), links+1
	}
	return end, passed
}
