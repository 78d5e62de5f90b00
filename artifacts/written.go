package artifacts

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// writtenFile has the checksums of the files that users edit: the learned scenarios and the draft.
const writtenFile = ".ackdrift-written"

// versions describes those files as the tester wrote them, by their paths in the folder.
// A file that it lacks counts as the user's, as do all that a release without it wrote.
type versions map[string]version

type version struct {
	SHA256 string `json:"sha256"`
	// Service is that of a scenario.
	Service string `json:"service,omitempty"`
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// readWritten takes a damaged record for an empty one, which loses nothing.
func (f *Folder) readWritten() versions {
	var w versions
	text, _ := os.ReadFile(f.path(writtenFile))
	if json.Unmarshal(text, &w) != nil || w == nil {
		return versions{}
	}
	maps.DeleteFunc(w, func(name string, _ version) bool { return !filepath.IsLocal(name) || filepath.Clean(name) != name })
	return w
}

func (f *Folder) saveWritten(w versions) error {
	text, err := json.Marshal(w)
	if err != nil {
		return err
	}
	return f.write(writtenFile, text)
}

// writeRecorded writes the file before its record, so that a run which is killed in between only takes it for the user's.
func (f *Folder) writeRecorded(w versions, name, service string, content []byte) error {
	if err := f.write(name, content); err != nil {
		return err
	}
	w[name] = version{SHA256: checksum(content), Service: service}
	return f.saveWritten(w)
}

// has reports whether there is a regular file with a checksum. A link is always the user's.
func (f *Folder) has(name, sum string) bool {
	if info, err := os.Lstat(f.path(name)); err != nil || !info.Mode().IsRegular() {
		return false
	}
	content, err := os.ReadFile(f.path(name))
	return err == nil && checksum(content) == sum
}

func (f *Folder) isUnchanged(w versions, name string) bool { return f.has(name, w[name].SHA256) }

func (f *Folder) exists(name string) bool {
	_, err := os.Lstat(f.path(name))
	return err == nil
}

// firstName returns name, or else the first of NAME-2.EXT, NAME-3.EXT and so on, that is free or can be replaced.
func (f *Folder) firstName(name string, canReplace func(string) bool) string {
	extension := filepath.Ext(name)
	candidate := name
	for n := 2; f.exists(candidate) && !canReplace(candidate); n++ {
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, extension), n, extension)
	}
	return candidate
}
