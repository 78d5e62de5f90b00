package scenario

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// foundIn makes files and links in a new working folder, and returns what FindAll finds at paths.
func foundIn(t *testing.T, files, links map[string]string, paths ...string) (shown []string) {
	g := NewWithT(t)
	t.Chdir(t.TempDir())
	for name, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(name), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(name, []byte(text), 0o644)).To(Succeed())
	}
	for name, target := range links {
		g.Expect(os.Symlink(target, name)).To(Succeed())
	}
	found, err := FindAll(paths)
	g.Expect(err).NotTo(HaveOccurred())
	for _, file := range found {
		shown = append(shown, file.Shown)
	}
	return shown
}

func TestLinkedFoldersAreSearchedOnce(t *testing.T) {
	files := map[string]string{"mine/a.yaml": "", "common/b.yaml": "", "unrelated.yaml": ""}
	links := map[string]string{
		"mine/linked": "../common", "mine/twice": "../common", "mine/same.yaml": "a.yaml", "mine/dangling": "absent",
		"mine/self": ".", "mine/up": "..", "common/back": "../mine", "mine/knot": "knot", "alias": "mine",
	}
	NewWithT(t).Expect(foundIn(t, files, links, "mine", "alias")).To(Equal([]string{"mine/a.yaml", "mine/linked/b.yaml"}))
}

func TestOnlyJSONThatIsAScenarioIsFound(t *testing.T) {
	NewWithT(t).Expect(foundIn(t, map[string]string{
		"s/a.json":             "\ufeff" + `{"formatVersion": 1, "service": "toys", "fixtures": {}}`,
		"s/broken.JSON":        `{"formatVersion": 1, "name": "a" "field"`,
		"s/no-version.json":    `{"service": "toys", "resource": {}, "field": "spec.port"}`,
		"s/report.json":        `{"formatVersion": 1, "runId": "a", "specs": [{"name": "a", "service": "toys"}]}`,
		"s/package.json":       `{"name": "a", "service": "b"}`,
		"s/settings.json":      "// a comment\n{}",
		"s/list.json":          `["formatVersion", 1, "service", 1]`,
		"s/known-defects.json": `{"formatVersion": 1, "defects": []}`,
		"s/hints.json":         `{"formatVersion": 1, "service": "toys", "values": {}}`,
	}, nil, "s")).To(Equal([]string{"s/a.json", "s/broken.JSON", "s/no-version.json"}))
}
