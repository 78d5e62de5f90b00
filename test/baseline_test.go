package test

import (
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func TestReviewOfAnEditedController(t *testing.T) {
	t.Parallel()
	const focus = "--focus-regex=^target-group/(target-port|health-check-path|tags|matcher)/reverted$"
	s := newSandbox(t)
	dir := s.faultyCheckout(pullRequest)

	output := s.startLocal(focus, "--controller="+dir, "--baseline="+options.DefaultController).exits(options.ExitFailed)
	r := s.report()
	s.Expect(r.Verdict).To(Equal("2 regressed, 1 fixed, 1 changed"))
	s.Expect(r.Comparison.Differences).To(BeEmpty())
	s.Expect(r.Comparison.Settings.Seed).To(Equal(r.Settings.Seed))
	s.Expect(output).To(And(
		ContainSubstring("regressed  target-group/health-check-path/reverted: passes → fails as not-reverted\n"),
		ContainSubstring("regressed  target-group/tags/reverted: fails as never-read → fails as not-reverted\n"),
		ContainSubstring("fixed      target-group/target-port/reverted: fails as not-reverted (RegisterTargets) → passes\n"),
		ContainSubstring("changed    target-group/matcher/reverted: other writes\n       ModifyTargetGroup\n     -   HealthCheckEnabled: true\n"),
		ContainSubstring("--baseline="+options.DefaultController),
	))
	s.Expect(s.junit().Cases[0].Failure).To(ContainSubstring("fixed target-group/target-port/reverted"))
	s.Expect(s.junit().Cases[1].Failure).To(HavePrefix("regressed (passes → "))
	s.Expect(s.glob(s.artifacts, "baseline", "junit*")).To(BeEmpty())
	s.Expect(s.artifact("specs/target-group/tags/reverted.log")).To(And(
		ContainSubstring(`"spec":"target-group/tags/reverted","action":"DescribeTags"`), ContainSubstring(`"msg":"created new resource"`), Not(ContainSubstring("target-group/matcher"))))
	s.Expect(r.Settings.Runtime).To(Equal(controller.RuntimeModule + "@v0.68.0"))
	s.Expect(r.Settings.Kubernetes).To(HavePrefix("v1."))
	s.Expect(r.Settings.ControllerCheckout.String()).To(MatchRegexp("^[0-9a-f]{40}, with changes$"))

	t.Log("with its own report as the baseline, the same failures fail nothing")
	s.write("stored.json", s.artifact("report.json"))
	s.startLocal(focus, "--controller="+dir, "--baseline=stored.json").exits(options.ExitPassed)
	s.Expect(s.report().Specs).To(HaveEach(HaveField("Trend", report.Same)))
	s.Expect(s.junit().failures()).To(BeEmpty())
	s.expectNothingLeft()
}

func TestASignalEndsTheBaselineToo(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	p := s.startLocal("--baseline=" + options.DefaultController)
	p.await("the baseline's cluster", func() bool { return len(s.glob(s.artifacts, "baseline", "cluster", "etcd.log")) > 0 })
	p.signal(syscall.SIGTERM)
	s.Expect(p.exits(options.ExitEnvironment)).To(ContainSubstring("FAIL interrupted by SIGTERM"))
	s.expectNothingLeft()

	refusal := s.startLocal("--baseline=_artifacts/baseline/report.json").exits(options.ExitUsage)
	s.Expect(refusal).To(ContainSubstring("cannot be a baseline: its environment failed: interrupted by SIGTERM"))
}

func TestThePrintedListIsTheOneInForce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("short.yaml", "formatVersion: 1\nextends: built-in\nremove: [feature/draining-target]\n")
	printed := s.start("--print-known-defects", "--known-defects=short.yaml").exits(options.ExitPassed)
	s.Expect(printed).To(And(ContainSubstring("listener/tags/reverted"), Not(ContainSubstring("feature/draining-target"))))
	s.write("printed.yaml", printed)
	s.Expect(s.start("--print-known-defects", "--known-defects=printed.yaml").exits(options.ExitPassed)).To(Equal(printed))
	s.Expect(s.artifacts).NotTo(BeAnExistingFile())
}
