package artifacts

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// save returns the path that the scenario got in the folder.
func save(t *testing.T, f *Folder, service, name, text string) string {
	t.Helper()
	path, err := f.SaveScenario(service, name, []byte(text))
	must(t, err)
	path, err = filepath.Rel(f.Dir, path)
	must(t, err)
	return path
}

// visible has every file but the tester's records.
func visible(t *testing.T, dir string) map[string]string {
	files := contents(t, dir)
	delete(files, writtenFile)
	return files
}

func TestLearningReplacesOnlyItsOwnUnchangedFiles(t *testing.T) {
	g, f := NewWithT(t), open(t, t.TempDir())
	for _, name := range []string{"role/same", "role/edited", "user/other"} {
		save(t, f, "iam", name, "first")
	}
	put(t, f.Dir, "mine", "scenarios/role/edited.yaml", "scenarios/role/foreign.yaml", "scenarios.new/role/foreign.yaml")
	for _, text := range []string{"second", "third"} {
		g.Expect(save(t, f, "iam", "role/same", text)).To(Equal("scenarios/role/same.yaml"))
		g.Expect(save(t, f, "iam", "role/edited", text)).To(Equal("scenarios.new/role/edited.yaml"))
		g.Expect(save(t, f, "iam", "role/foreign", text)).To(Equal("scenarios.new/role/foreign-2.yaml"))
	}
	g.Expect(visible(t, f.Dir)).To(Equal(map[string]string{
		"scenarios/role/same.yaml": "third", "scenarios/user/other.yaml": "first",
		"scenarios/role/edited.yaml": "mine", "scenarios.new/role/edited.yaml": "third",
		"scenarios/role/foreign.yaml": "mine", "scenarios.new/role/foreign.yaml": "mine", "scenarios.new/role/foreign-2.yaml": "third",
	}))

	must(t, os.Remove(f.ScenarioPath("role/edited")))
	g.Expect(save(t, f, "iam", "role/edited", "fourth")).To(Equal("scenarios/role/edited.yaml"))
	g.Expect(f.path("scenarios.new/role/edited.yaml")).NotTo(BeAnExistingFile())
}

func TestFilesWithoutAChecksumAreTheUsers(t *testing.T) {
	for record, text := range map[string]string{".ackdrift-learned": "role/same\nrole/other\nrole/stale\n", writtenFile: "damaged"} {
		g, f := NewWithT(t), open(t, t.TempDir())
		put(t, f.Dir, text, record)
		put(t, f.Dir, "first", "scenarios/role/same.yaml", "scenarios/role/other.yaml", "scenarios/role/stale.yaml")
		g.Expect(f.RetireScenarios(func(_, _ string) bool { return true })).To(BeEmpty())
		g.Expect(save(t, f, "iam", "role/other", "second")).To(Equal("scenarios.new/role/other.yaml"))
		// A file that has what was learned is the tester's from then on.
		save(t, f, "iam", "role/same", "first")
		g.Expect(save(t, f, "iam", "role/same", "second")).To(Equal("scenarios/role/same.yaml"))
	}
}

func TestStaleScenariosAreMovedAndNotLost(t *testing.T) {
	g, f := NewWithT(t), open(t, t.TempDir())
	for _, name := range []string{"role/stale", "role/edited", "role/current", "policy/tags"} {
		save(t, f, "iam", name, name)
	}
	put(t, f.Dir, "mine", "scenarios/role/edited.yaml")
	save(t, f, "organizations", "policy/tags", "another")
	g.Expect(f.RetireScenarios(func(service, name string) bool { return service == "iam" && name != "role/current" })).To(HaveLen(1))
	g.Expect(visible(t, f.Dir)).To(Equal(map[string]string{
		"scenarios/role/current.yaml": "role/current", "scenarios/role/edited.yaml": "mine", "scenarios/policy/tags.yaml": "another",
		"scenarios.old/iam/role/stale.yaml": "role/stale", "scenarios.old/iam/policy/tags.yaml": "policy/tags",
	}))
}
