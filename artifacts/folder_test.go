package artifacts

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/ackdrift/ackdrift/internal/document/redact"
)

const secret = "s3cr3t/<key>"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open takes dir for a run of the Deployment ctl.
func open(t *testing.T, dir string) *Folder {
	t.Helper()
	redactor := &redact.Redactor{}
	redactor.Add(secret)
	f, err := Open(dir, "ctl", redactor)
	must(t, err)
	t.Cleanup(f.Close)
	return f
}

func put(t *testing.T, dir, text string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

// contents has every file but the ledger, by path.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || name == ledgerFile {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	}))
	return files
}

func wholeRun(t *testing.T, dir string) {
	t.Helper()
	f := open(t, dir)
	defer f.Close()
	journal, err := f.Journal()
	must(t, err)
	must(t, journal.Close())
	must(t, f.WriteReports(reportV1(t)))
	must(t, f.DumpCluster(t.Context(), fake.NewSimpleClientset(), "ack", "ctl", "run"))
}

func TestASecondRunClearsOnlyTheTestersFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "folder")
	wholeRun(t, dir)
	if diff := cmp.Diff([]string{
		"aws_calls.jsonl", "cluster/deployment.yaml", "cluster/events.txt", "cluster/pods.yaml",
		"findings.md", "junit_ackdrift.xml", "metadata.json", "report.html", "report.json",
		"specs/listener/port/ignored.log", "specs/rule/tags/ignored.log", "specs/rule/tags/reverted.log",
	}, slices.Sorted(maps.Keys(contents(t, dir)))); diff != "" {
		t.Errorf("the first run's files (-want +got):\n%s", diff)
	}
	put(t, dir, "ours", "controller_logs/ctl/controller.0.log", "controller_logs/ctl-1/init.12.log", "controller_logs/ctl-2/controller.0.log", reportFile+partialSuffix)
	theirs := []string{"cluster/notes.txt", "controller_logs/ctl-2/notes.log", "controller_logs/ctl2/controller.0.log", "junit_runner.xml", "metadata.json"}
	put(t, dir, "{}", theirs...)

	// The ledger, not this run's Deployment, says whose logs to clear.
	f, err := Open(dir, "another", &redact.Redactor{})
	must(t, err)
	defer f.Close()
	if diff := cmp.Diff(theirs, slices.Sorted(maps.Keys(contents(t, dir)))); diff != "" {
		t.Errorf("what is left (-want +got):\n%s", diff)
	}
	if _, err := os.Stat(filepath.Join(dir, "controller_logs/ctl-1")); err == nil {
		t.Error("an earlier pod's folder is left")
	}
}

func TestASecondRunKeepsALinkToAFolder(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Symlink(t.TempDir(), filepath.Join(dir, "cluster")))
	wholeRun(t, dir)
	open(t, dir)
	if _, err := os.Readlink(filepath.Join(dir, "cluster")); err != nil {
		t.Error(err)
	}
}

func TestADamagedLedgerRemovesNothingElse(t *testing.T) {
	parent := t.TempDir()
	put(t, parent, "theirs", "outside", "out/notes.txt")
	put(t, parent, "../outside\nnotes.txt\n", "out/"+ledgerFile)
	open(t, filepath.Join(parent, "out"))
	if left := contents(t, parent); left["outside"] == "" || left["out/notes.txt"] == "" {
		t.Errorf("only these are left: %q", left)
	}
}

func TestForeignFilesAreRefused(t *testing.T) {
	for _, name := range append([]string{"cluster", "controller_logs", "controller_logs/ctl-1/controller.0.log", metadataFile}, ownFiles...) {
		dir := t.TempDir()
		put(t, dir, "theirs", name)
		for try := range 2 { // a refusal must neither adopt the file nor keep the lock
			if _, err := Open(dir, "ctl", &redact.Redactor{}); !strings.Contains(fmt.Sprint(err), " "+name) {
				t.Errorf("%s, try %d: got %v", name, try, err)
			}
		}
		if left := contents(t, dir); !maps.Equal(left, map[string]string{name: "theirs"}) {
			t.Errorf("%s: the folder now has %q", name, left)
		}
	}
}

func TestALiveRunKeepsItsFolder(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	must(t, first.WriteReports(reportV1(t)))
	if _, err := Open(dir, "ctl", &redact.Redactor{}); !strings.Contains(fmt.Sprint(err), "another run is writing") || contents(t, dir)[reportFile] == "" {
		t.Errorf("a second run gives %v, and leaves %q", err, slices.Collect(maps.Keys(contents(t, dir))))
	}
	first.Close()
	open(t, dir)
}

func TestALossIsReportedAndTheNextRunWorks(t *testing.T) {
	const log = "controller_logs/ctl/controller.0.log"
	for deleted, want := range map[string]string{
		"nothing":         "<nil>",
		"":                "lost: " + log + ", " + journalFile,
		"controller_logs": "lost: " + log,
		journalFile:       "lost: " + journalFile,
		ledgerFile:        "was deleted in mid-run",
	} {
		dir := filepath.Join(t.TempDir(), "out")
		f := open(t, dir)
		journal, err := f.Journal()
		must(t, err)
		must(t, journal.Close())
		put(t, dir, "a line", log)
		must(t, os.RemoveAll(filepath.Join(dir, deleted)))

		must(t, f.DumpCluster(t.Context(), fake.NewClientset(), "ack", "ctl", "run"))
		if err := f.CheckLoss([]string{log}); !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("without %q: got %v; want %s", deleted, err, want)
		}
		f.Close()
		open(t, dir)
	}
}

func TestADeletedFolderIsNotTakenBackFromAnotherRun(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "out")
	first := open(t, dir)
	must(t, os.RemoveAll(dir))
	open(t, dir)
	err := first.DumpCluster(t.Context(), fake.NewClientset(), "ack", "ctl", "run")
	if !strings.Contains(fmt.Sprint(err), "another run is writing") || len(contents(t, dir)) > 0 {
		t.Errorf("got %v, and the files %v", err, contents(t, dir))
	}
}

func TestKindsLogsAreClearedOnlyIfARunWroteThem(t *testing.T) {
	const log = "cluster/kind/node/kubelet.log"
	ours, theirs := t.TempDir(), t.TempDir()
	open(t, ours).Close()
	put(t, ours, "a line", log)
	open(t, ours)
	if left := contents(t, ours); len(left) > 0 {
		t.Errorf("left: %v", left)
	}
	put(t, theirs, "a line", log)
	if _, err := Open(theirs, "ctl", nil); err == nil || len(contents(t, theirs)) != 1 {
		t.Errorf("got %v, and the files %v", err, contents(t, theirs))
	}
}
