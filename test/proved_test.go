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

func TestABaselineExcusesOnlyWhatItProved(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	good := s.read("../suites/elbv2/target-group/matcher.yaml")
	s.write("scenarios/good.yaml", good)
	undrifted, _, _ := strings.Cut(strings.Replace(good, "name: target-group/matcher", "name: bad", 1), "drift:")
	s.write("scenarios/bad.yaml", undrifted+"drift: {call: ModifyTargetGroup, input: {TargetGroupArn: absent}}\n")
	run := func(exit int, args ...string) string {
		return s.startLocal(append(args, unhurried, "--scenarios=scenarios")...).exits(exit)
	}
	run(options.ExitFailed, "--focus-regex=/(reverted|ignored)$")
	baseline := "--baseline=" + s.keep("report.json", "baseline.json")

	t.Log("a failure with no verdict")
	s.Expect(run(options.ExitFailed, baseline, "--focus-regex=/reverted$")).To(ContainSubstring("✗ bad/reverted: scenario: "))
	s.Expect(s.junit().failures()).To(HaveKey("bad/reverted"))

	t.Log("a pass that is now skipped")
	output := run(options.ExitFailed, baseline, "--focus-regex=matcher/(reverted|ignored)$", "--feature-gates=IgnoreFieldDrift=false")
	s.Expect(output).To(ContainSubstring("regressed  target-group/matcher/ignored: passes → is skipped\n"))

	t.Log("nothing in common")
	s.Expect(lastLine(run(options.ExitFailed, baseline, "--focus-regex=matcher/quiet$"))).To(HavePrefix("FAIL no spec has a verdict both in this run and in the baseline"))

}

func TestARunThatProvesNothingIsNotGreen(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/tags/ignored$").exits(options.ExitFailed))).To(
		Equal("FAIL 1 inconclusive, and nothing was proved about any field or lifecycle; proved 0 of 4 kinds and 0 of 32 fields"))
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/(tags|port)/reverted$").exits(options.ExitPassed))).To(
		Equal("PASS 1 passed, 1 known-defect; proved 1 of 4 kinds and 2 of 32 fields, 1 of them faulty"))
}
