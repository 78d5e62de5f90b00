package artifacts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLearningReplacesOnlyWhatWasLearned(t *testing.T) {
	f := &Folder{Dir: t.TempDir()}
	if _, err := f.WriteScenarios(map[string][]byte{"role/old": nil}); err != nil {
		t.Fatal(err)
	}
	mine := f.path(scenarioFile("role/mine"))
	if err := os.WriteFile(mine, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := f.ClearScenarios([]string{"role/old", "role/mine"}); err == nil || !strings.Contains(err.Error(), "mine.yaml was not written by the tester") {
		t.Errorf("got %v", err)
	}
	if err := f.ClearScenarios([]string{"role/old"}); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(f.path(scenarioFile("*/*"))); len(left) != 1 || left[0] != mine {
		t.Errorf("left are %q", left)
	}
}
