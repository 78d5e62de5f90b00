package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/gobuild"
	"github.com/ackdrift/ackdrift/internal/options"
	"github.com/ackdrift/ackdrift/internal/report"
)

// release is the path of something that the first release promised.
func (s *sandbox) release(name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", "release-1", name))
	s.must(err)
	return path
}

func (s *sandbox) releasedLines(name string) []string {
	return strings.Split(strings.TrimSpace(s.read(s.release(name))), "\n")
}

func (s *sandbox) releasedIDs() (ids []string) {
	for _, line := range s.releasedLines("verdicts.txt") {
		id, _, _ := strings.Cut(line, " ")
		ids = append(ids, id)
	}
	return ids
}

func TestReleasedFlags(t *testing.T) {
	g := newSandbox(t)
	for _, line := range g.releasedLines("command-lines.txt") {
		_, err := options.Parse(strings.Fields(line))
		g.Expect(err).NotTo(HaveOccurred(), line)
	}
	g.Expect([]int{options.ExitPassed, options.ExitFailed, options.ExitUsage, options.ExitEnvironment}).To(Equal([]int{0, 1, 2, 3}))
}

func TestReleasedSpecIDs(t *testing.T) {
	s := newSandbox(t)
	s.Expect(strings.Fields(s.start("--list").exits(0))).To(ContainElements(s.releasedIDs()))
}

// The stored scenarios and the stored list must give what they gave then, in the places where they gave it.
func TestReleasedFiles(t *testing.T) {
	s := newSandbox(t)
	s.startLocal(unhurried, "--scenarios="+s.release("scenarios"), "--known-defects="+s.release("known-defects.yaml")).exits(0)
	got := verdicts(s.report())
	for _, line := range s.releasedLines("verdicts.txt") {
		id, outcome, _ := strings.Cut(line, " ")
		if !strings.HasPrefix(id, "feature/") && !strings.HasPrefix(id, "traffic/") {
			s.Expect(got[id]).To(BeEquivalentTo(outcome), id)
		}
	}
	for _, path := range s.releasedLines("artifacts.txt") {
		s.Expect(filepath.Join(s.artifacts, path)).To(BeARegularFile())
	}
}

func TestReleasedReportOpensWhole(t *testing.T) {
	s := newSandbox(t)
	stored := s.read(s.release("report.json"))
	var r report.Report
	s.must(json.Unmarshal([]byte(stored), &r))
	again, err := json.Marshal(r)
	s.must(err)
	s.Expect(again).To(MatchJSON(stored))
}

func TestProgramOnReleasedNames(t *testing.T) {
	s := newSandbox(t)
	s.otherModule(s.release("program"))
	s.command("go", append(append([]string{"build"}, gobuild.Flags()...), "-o", s.path("program"), ".")...).exits(0)
	s.Expect(s.command(s.path("program"), s.temp).exits(0)).To(HaveSuffix(
		"local as asked ackdrift-0000abcd false false false\ntrue linux\n\"\"\ntrue\ntrue\n"))
}

// otherModule makes the working folder a module with the files of dir, which imports this one.
func (s *sandbox) otherModule(dir string) {
	root, err := filepath.Abs("..")
	s.must(err)
	s.must(os.CopyFS(s.work, os.DirFS(dir)))
	s.write("go.mod", "module example.test/other\n\ngo 1.26.0\n")
	s.write("go.work", fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", root))
	s.setenv("CGO_ENABLED=0", "GOPROXY=off")
}
