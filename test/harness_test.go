package test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/gobuild"
)

func TestAnotherModuleRunsAGinkgoSuiteOnTheHarness(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir, err := filepath.Abs("testdata/harness")
	s.must(err)
	s.otherModule(dir)
	s.must(buildInCache("harness-suite", s.path("suite"), func(binary string) error {
		s.command("go", append(append([]string{"test", "-c", "-vet=off"}, gobuild.Flags()...), "-o", binary, ".")...).exits(0)
		return nil
	}))
	s.Expect(s.command(s.path("suite"), "-ginkgo.no-color").exits(0)).To(ContainSubstring("12 Passed | 0 Failed"))
	s.Expect(s.artifact(localLog)).To(ContainSubstring("created new resource"))
	s.Expect(s.artifact("aws_calls.jsonl")).To(ContainSubstring("DeleteTargetGroup"))
	s.expectNothingLeft()
}
