package artifacts

import (
	"os"
	"testing"
)

func TestARunMayNotChangeItsInputs(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{root + "/out", root + "/out/baseline"} {
		wholeRun(t, dir)
		save(t, &Folder{Dir: dir}, "iam", "role/tags", "learned")
	}
	t.Chdir(root)
	put(t, ".", "mine", "mine/a.yaml", "out/notes.yaml", "out/scenarios/role/mine.yaml", "out/cluster/kind/kind.yaml")
	for link, target := range map[string]string{
		"alias": "out", "deep": "out/scenarios", "latest.json": "alias/report.json", "out/" + DraftFile: "../mine/a.yaml", "knot": "knot", "into": "mine/new",
	} {
		must(t, os.Symlink(target, link))
	}
	must(t, os.Link("out/report.json", "hard.json"))

	plain, learning := Uses{}, Uses{Learns: true}
	compared, bothLearning := Uses{Baseline: &BaselineUses{}}, Uses{Baseline: &BaselineUses{Learns: true}}
	file := func(path string) Input { return Input{Path: path} }
	folder := func(path string) Input { return Input{Path: path, Searched: []string{path}} }
	for _, tc := range []struct {
		uses    Uses
		input   Input
		dir     string
		refused bool
	}{
		{plain, file("out/report.json"), "out", true},
		{plain, file("out/report.json"), "alias/.", true},
		{plain, file("latest.json"), "out", true},
		{plain, file("deep/../report.json"), "out", true},
		{plain, file("out/" + DraftFile), "out", true},
		{plain, file("out/metadata.json"), "out", true},
		{plain, file("out/specs/rule/tags/ignored.log"), "out", true},
		{plain, file("out/cluster/kind/kind.yaml"), "out", true},
		{plain, file("out/report.json"), "other", false},
		{plain, file("hard.json"), "out", false},
		{plain, file("mine/a.yaml"), "out", false},
		{plain, file("knot"), "out", false},
		{plain, file("out/notes.yaml"), "out", false},

		{plain, file("out/baseline/report.json"), "out", false},
		{compared, file("out/baseline/report.json"), "out", true},
		{compared, folder("out/baseline/scenarios"), "out", false},
		{bothLearning, folder("out/baseline/scenarios"), "out", true},

		{plain, folder("out/scenarios"), "out", false},
		{plain, file("out/scenarios/role/tags.yaml"), "out", false},
		{learning, folder("deep"), "out", true},
		{learning, file("out/scenarios/role/tags.yaml"), "out", true},
		{learning, file("out/scenarios/role/mine.yaml"), "out", false},

		{plain, folder("mine"), "mine", true},
		{plain, folder("mine"), "mine/new/out", true},
		{plain, folder("mine"), "into", true},
		{plain, folder("absent"), "absent/out", true},
		{plain, folder("mine"), "mine/.hidden/out", false},
		{plain, folder("mine"), ".", false},
	} {
		tc.uses.Inputs = []Input{tc.input}
		if err := tc.uses.Check(tc.dir); (err != nil) != tc.refused {
			t.Errorf("%+v in %s gives %v", tc.uses, tc.dir, err)
		}
	}
}
