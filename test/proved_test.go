package test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

// keep copies one of the last run's artifacts into the working folder, and returns the copy's path.
func (s *sandbox) keep(artifact, name string) string { return s.write(name, s.artifact(artifact)) }

// failures gives the way in which each of the last run's failed specs has failed.
func (s *sandbox) failures() map[string]string {
	fails := map[string]string{}
	for _, spec := range s.report().Specs {
		if spec.Outcome == report.Failed {
			fails[spec.ID] = spec.Fails
		}
	}
	return fails
}

func lastLine(output string) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return lines[len(lines)-1]
}

func TestARunThatProvesNothingIsNotGreen(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/tags/ignored$").exits(options.ExitFailed))).To(
		Equal("FAIL 1 inconclusive, and nothing was proved about any field or lifecycle; proved 0 of 4 kinds and 0 of 32 fields; 0 of 134 leaves"))
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/(tags|port)/reverted$").exits(options.ExitPassed))).To(
		Equal("PASS 1 passed, 1 known-defect; proved 1 of 4 kinds and 2 of 32 fields, 1 of them faulty; 1 of 134 leaves"))
}
