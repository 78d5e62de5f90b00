package test

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/host/gobuild"
)

func TestAnotherModuleRunsAGinkgoSuiteOnTheHarness(t *testing.T) {
	s := newSandbox(t)
	dir, err := filepath.Abs("testdata/harness")
	s.must(err)
	s.otherModule(dir)
	s.command("go", append(append([]string{"test", "-c", "-vet=off"}, gobuild.Flags()...), "-o", s.path("suite"), ".")...).exits(0)
	s.Expect(s.command(s.path("suite"), "-ginkgo.no-color").exits(0)).To(ContainSubstring("8 Passed | 0 Failed"))
	s.Expect(s.artifact(localLog)).To(ContainSubstring("created new resource"))
	s.Expect(s.artifact("aws_calls.jsonl")).To(ContainSubstring("DeleteTargetGroup"))
	s.expectNothingLeft()
}
