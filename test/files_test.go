package test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// files returns all that is in the working folder, by path.
func (s *sandbox) files() map[string]string {
	files := map[string]string{}
	s.must(filepath.WalkDir(s.work, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = s.read(path)
		}
		return err
	}))
	return files
}

// shell runs a command of bash in which $0 is the tester.
func (s *sandbox) shell(command string) *process { return s.command("bash", "-c", command, testerPath) }

func TestARunThatWouldChangeItsInputIsRefused(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	folder, err := artifacts.Open(s.artifacts, deployment, nil)
	s.must(err)
	folder.Close()
	s.write("_artifacts/report.json", s.read(s.released(firstRelease, "report.json")))
	draft := s.write("_artifacts/"+artifacts.DraftFile, "formatVersion: 1\ndefects: []\n")
	s.write("mine/path.yaml", s.read("testdata/harness/path.yaml"))
	s.write("list.yaml", s.read(draft))
	checkout := s.checkout()
	s.must(os.MkdirAll(filepath.Join(checkout, "test/ackdrift"), 0o755))
	s.must(os.Symlink(draft, filepath.Join(checkout, "test/ackdrift/known-defects.yaml")))
	s.must(os.Symlink("../_artifacts/cluster/kind", filepath.Join(s.work, "mine/.manifests")))
	s.write("_artifacts/cluster/kind/group.json", s.read("testdata/manifests/target-group.json"))
	before := s.files()

	for args, want := range map[string]string{
		"--known-defects=_artifacts/known-defects.draft.yaml":                                                    "--known-defects: the run would replace _artifacts/known-defects.draft.yaml; copy it",
		"--known-defects=/dev/stdin <_artifacts/known-defects.draft.yaml":                                        "--known-defects: the run would replace /dev/stdin; copy it",
		"--baseline=_artifacts/report.json --timeout=1ns":                                                        "--baseline: the run would replace _artifacts/report.json; copy it",
		"--controller=elbv2-controller":                                                                          "test/ackdrift/known-defects.yaml; copy it",
		"--scenarios=mine --artifacts=mine/out":                                                                  "--scenarios: the run would write into mine, ",
		"--controller=elbv2-controller --known-defects=list.yaml --artifacts=elbv2-controller/test/ackdrift/out": "--controller: the run would write into ",
		"--learn=mine/.manifests":                                                                                "--learn: the run would replace mine/.manifests",
		"--scenarios=absent":                                                                                     "absent",
	} {
		// The filter keeps a run short that is wrongly let through.
		s.Expect(s.shell(`exec "$0" --cluster=local --focus-regex=path/ignored ` + args).exits(options.ExitUsage)).To(ContainSubstring(want))
		s.Expect(s.files()).To(Equal(before), args)
	}
	s.expectNothingLeft()

	t.Log("with another folder the report is safe, and the repeat command keeps it so")
	s.startLocal("--baseline=_artifacts/report.json", "--artifacts=out", "--timeout=1ns").exits(options.ExitEnvironment)
	s.artifacts = filepath.Join(s.work, "out")
	s.shell(s.report().Repeat).exits(options.ExitEnvironment)
	s.Expect(s.artifact("../_artifacts/report.json")).To(Equal(s.read(s.released(firstRelease, "report.json"))))
}

func TestPipesReachTheBaselineAndTheRepeatCommand(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("path.yaml", s.read("testdata/harness/path.yaml"))
	s.write("list.json", `{"formatVersion": 1, "defects": [], "controller": "a\/b@v1"}`)
	const piped = ` --scenarios <(cat path.yaml) --known-defects=<(cat list.json) --focus-regex=/ignored`
	s.Expect(s.shell(`exec "$0" --list` + piped).exits(options.ExitPassed)).To(Equal("path/ignored\n"))
	s.Expect(s.glob(s.path("cache", "pipes", "*-*"))).To(BeEmpty())

	p := s.shell(`exec "$0" --cluster=local --baseline=` + options.DefaultController + piped)
	p.await("the baseline's cluster", func() bool { return len(s.glob(s.artifacts, "baseline", "cluster", "etcd.log")) > 0 })
	p.signal(syscall.SIGTERM)
	p.exits(options.ExitEnvironment)
	s.Expect(s.shell(s.report().Repeat + " --list").exits(options.ExitPassed)).To(Equal("path/ignored\n"))
	s.expectNothingLeft()
	s.Expect(s.start("--sweep").exits(options.ExitPassed)).To(ContainSubstring("removed " + s.path("cache", "pipes", "scenarios-")))
	s.Expect(s.glob(s.path("cache", "pipes", "*-*"))).To(BeEmpty())
}
