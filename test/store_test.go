//go:build moto

package test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// withoutMoto makes the sandbox a machine on which moto is not installed.
func (s *sandbox) withoutMoto() {
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		_, err := exec.LookPath(filepath.Join(folder, "moto_server"))
		return err == nil
	})
	s.setenv("MOTO_SERVER=", "PATH="+strings.Join(folders, string(filepath.ListSeparator)))
}

// expectSameVerdicts compares a run on the store with one on moto. They must differ in just the ways that testdata/store-differences.txt explains.
func (s *sandbox) expectSameVerdicts(service string, onStore, onMoto *report.Report) {
	s.t.Helper()
	s.Expect(onStore.Settings).To(And(HaveField("AWS", "store"), HaveField("Moto", "")))
	s.Expect(onStore.Specs).NotTo(ContainElement(HaveField("Blame", BeElementOf("scenario", "stand-in", "environment"))))
	want, got := verdicts(onMoto), verdicts(onStore)
	for line := range strings.Lines(s.read("testdata/store-differences.txt")) {
		words := strings.Fields(line)
		if words[0] != service {
			continue
		}
		differs := false
		for _, id := range slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(got)) {
			if strings.HasPrefix(id, words[1]) && want[id] != got[id] {
				differs = true
				delete(want, id)
				delete(got, id)
			}
		}
		s.Expect(differs).To(BeTrue(), "%s is no difference any more", words[1])
	}
	s.Expect(cmp.Diff(want, got)).To(BeEmpty())
}

func TestStandInsAgreeOnIAM(t *testing.T) {
	s := newSandbox(t)
	s.startLocal(unhurried, withIAM, "--aws=moto").exits(0)
	onMoto := s.report()

	s.withoutMoto()
	s.startLocal(unhurried, withIAM).exits(0)
	s.Expect(s.report().Notices).To(BeEmpty())
	s.expectSameVerdicts("iam", s.report(), onMoto)
	s.expectNothingLeft()
}

// SQS has no built-in scenarios, so each stand-in's run learns its own.
func TestStandInsAgreeOnSQS(t *testing.T) {
	s := newSandbox(t)
	s.Expect(os.Getenv("SQS_CONTROLLER")).NotTo(BeEmpty(), "set SQS_CONTROLLER to what `hack/tool sqs-controller` prints")
	withSQS := "--controller=" + os.Getenv("SQS_CONTROLLER")
	s.startLocal(unhurried, withSQS, "--aws=moto").exits(1)
	onMoto, learnedOnMoto := s.report(), s.keep("scenarios/queue/delay-seconds.yaml", "on-moto.yaml")

	// The controller never removes the policy, and writes for ever.
	s.Expect(specOf(onMoto, "queue/redrive-policy/unset").Fails).To(Equal("wrote"))

	s.withoutMoto()
	// The store cannot show that fault, and all else that fails is the runtime's.
	s.startLocal(unhurried, withSQS).exits(0)
	s.Expect(s.report().Proved).To(And(HaveField("Fields", 16), HaveField("OfFields", 16)))
	s.expectSameVerdicts("sqs", s.report(), onMoto)

	s.Expect(s.startLocal(withSQS, "--scenarios="+learnedOnMoto).exits(2)).To(ContainSubstring("queue/delay-seconds has `standIn: moto`, and moto is missing"))
	s.expectNothingLeft()
}
