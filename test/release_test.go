package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/host/gobuild"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// A release is the folder in testdata that has what it promised.
type release string

const (
	firstRelease  release = "release-1"
	secondRelease release = "release-2"
)

var releases = []release{firstRelease, secondRelease}

func (s *sandbox) released(r release, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", string(r), name))
	s.must(err)
	return path
}

func (s *sandbox) releasedLines(r release, name string) []string {
	return strings.Split(strings.TrimSpace(s.read(s.released(r, name))), "\n")
}

func (s *sandbox) releasedIDs(r release) (ids []string) {
	for _, line := range s.releasedLines(r, "verdicts.txt") {
		id, _, _ := strings.Cut(line, " ")
		ids = append(ids, id)
	}
	return ids
}

func TestReleasedFlags(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, r := range releases {
		for _, line := range s.releasedLines(r, "command-lines.txt") {
			_, err := options.Parse(strings.Fields(line))
			s.Expect(err).NotTo(HaveOccurred(), line)
		}
	}
	s.Expect([]int{options.ExitPassed, options.ExitFailed, options.ExitUsage, options.ExitEnvironment}).To(Equal([]int{0, 1, 2, 3}))
}

func TestReleasedSpecIDs(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	listed := strings.Fields(s.start("--list").exits(0))
	for _, r := range releases {
		s.Expect(listed).To(ContainElements(s.releasedIDs(r)))
	}
}

func TestTheOtherReleasedFilesOpen(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	in := func(name string) string { return s.released(secondRelease, name) }
	s.Expect(s.start("--list", "--scenarios="+in("elbv2/adopted-nlb.yaml"), "--scenarios="+in("elbv2/vanishing.yaml"), "--scenarios="+in("elbv2/pasted.yaml")).exits(0)).
		To(And(ContainSubstring("adopted/subnets/applied"), ContainSubstring("vanishing/own/reverted"), ContainSubstring("pasted/attributes/resumed")))
	s.Expect(s.start("--list", withIAM, "--scenarios="+in("iam/scenarios"), "--known-defects="+in("iam/known-defects.yaml")).exits(0)).
		To(And(ContainSubstring("group/name/edited"), ContainSubstring("policy/policy-document/reverted")))

	manifest := s.write("group.yaml", "{apiVersion: elbv2.services.k8s.aws/v1alpha1, kind: TargetGroup, spec: {name: web, vpcID: $VPC_ID}}")
	s.start("--print-known-defects", "--learn="+in("elbv2/hints.yaml"), "--learn="+manifest).exits(0)
	for _, service := range []string{"elbv2", "iam", "s3"} {
		var corrections moto.Corrections
		s.must(corrections.Read(os.DirFS(in(service)), "moto-corrections.yaml", service))
		s.Expect(corrections).NotTo(BeZero())
	}
}

func TestReleasedReportsOpenWhole(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, r := range releases {
		stored := s.read(s.released(r, "report.json"))
		var opened report.Report
		s.must(json.Unmarshal([]byte(stored), &opened))
		again, err := json.Marshal(opened)
		s.must(err)
		s.Expect(again).To(MatchJSON(stored))
	}
}

func TestAReleasedReportIsStillABaseline(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const stored = "^(rule/oidc-action/(reverted|ignored)|listener/tags/edit-retained|target-group/target-port/(applied|reverted)|listener/port/quiet|feature/lost-create-rule)$"
	s.startLocal(unhurried, "--focus-regex="+stored, "--baseline="+s.released(secondRelease, "report.json")).exits(0)
	s.Expect(s.report().Comparison).To(And(HaveField("Compared", 7), HaveField("Regressed", BeEmpty()), HaveField("Fixed", BeEmpty())))
}

func TestReleasedNamesOfTheHarness(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.otherModule(s.released(secondRelease, "harness"))
	s.command("go", slices.Concat([]string{"build"}, gobuild.Flags(), []string{"."})...).exits(0)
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
