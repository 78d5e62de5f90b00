package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

const groupJSON = `{"apiVersion": "iam.services.k8s.aws\/v1alpha1", "kind": "Group", "spec": {"name": "a", "path": "\/\ud83d\ude80\/"}}`

func TestJSONInAFolderIsRead(t *testing.T) {
	g := NewWithT(t)
	in, err := readFolder(t, map[string]string{
		"one.json": groupJSON, "array.json": "[" + groupJSON + "]", "report.json": `{"formatVersion": 1}`,
		"hints.json": `{"formatVersion": 1, "service": "iam", "skip": {"Group.path": "slow"}}`,
	})
	must(t, err)
	g.Expect(in.All).To(HaveLen(2))
	g.Expect(in.All[0].Spec).To(HaveKeyWithValue("path", "/🚀/"))
	g.Expect(in.Hints.Skip).To(HaveKey("Group.path"))
	g.Expect(in.Notices).To(BeEmpty())
}

func TestALinkedFolderIsReadOnceAndANamedFileInItStaysNamed(t *testing.T) {
	g := NewWithT(t)
	sources := iam(t)
	dir, linked := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(linked, "group.yaml"), []byte(group), 0o644))
	must(t, os.WriteFile(filepath.Join(linked, "mine.yaml"), []byte(hintsHeader+"skip: {Group.path: slow}"), 0o644))
	must(t, os.Symlink(linked, filepath.Join(dir, "linked")))
	must(t, os.Symlink(dir, filepath.Join(linked, "loop")))
	sources.Paths = []string{dir, filepath.Join(linked, "mine.yaml")}
	in, err := Read(sources)
	must(t, err)
	g.Expect(in.All).To(HaveLen(1))
	g.Expect(in.Hints.Skip).To(HaveKey("Group.path"))
}

func TestReadingStopsAtTheLimit(t *testing.T) {
	// Hints are read last, so their mistake would show only if the reading went on.
	files := map[string]string{"hints.yaml": "neither: 1"}
	for i := range maxManifests + 1 {
		files[fmt.Sprintf("%d.yaml", i)] = group
	}
	_, err := readFolder(t, files)
	NewWithT(t).Expect(err).To(MatchError(HaveSuffix("more than the limit of 500; one of each kind is enough")))
}
