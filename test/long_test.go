//go:build long

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// The tests in this file run or learn a whole suite, or need many runs or a build of their own. make test-long runs them.

func TestLongDefaultRun(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("_artifacts/metadata.json", `{"deployer-version": "v1"}`)
	output := s.startLocal(unhurried).exits(0)
	s.expectDefaultRun()
	s.expectNothingLeft()

	s.Expect(s.metadata()).To(HaveKeyWithValue("deployer-version", "v1"))
	s.Expect(output).NotTo(ContainSubstring("\x1b"), "colour in a log")
	s.Expect(strings.Count(output, "\n")-strings.Count(output, "…")).To(BeNumerically("<=", 45), "a green run should fit on a screen")
	r := s.report()
	s.Expect(r.Coverage).To(ContainElement(report.Coverage{Kind: "TargetGroup", Field: "spec.name", State: report.Immutable}))
	s.Expect(r.Coverage).NotTo(ContainElement(HaveField("State", report.NotCovered)))
	// The filter for secrets passes over commands that are quoted already, and must leave each of them whole.
	for line := range strings.Lines(s.artifact(report.FindingsFile)) {
		if strings.Contains(line, redact.Mark) && (strings.HasPrefix(line, "aws ") || strings.HasPrefix(line, "kubectl ")) {
			s.command("sh", "-nc", line).exits(0)
		}
	}
	s.Expect(s.artifact(report.FindingsFile)).To(ContainSubstring(`"clientSecret":"` + redact.Mark))
	snapBack := r.Evidence(specOf(r, "traffic/scaling"))[1].Traffic
	s.Expect(snapBack[1].Failures).To(BeNumerically(">", 0), "the control's clients should have got 503")
}

// The first release's list must also keep the run green, although specs have been added since.
func TestLongIsolatedChecksGiveTheSameVerdicts(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.startLocal(unhurried, "--isolate", "--controller-log-level=info", "--known-defects="+s.released(firstRelease, "known-defects.yaml")).exits(0)
	s.Expect(cmp.Diff(s.expectedVerdicts(), verdicts(s.report()))).To(BeEmpty())
	s.Expect(s.artifact(localLog)).To(And(ContainSubstring(`"level":"info"`), Not(ContainSubstring(`"level":"debug"`))))
}

// The built-in specs must not rely on the emulator being quicker, tidier or more lenient than an account.
func TestLongVerdictsHoldWithTheQuirksOfAnAccount(t *testing.T) {
	t.Parallel()
	r := newRig(t, gates.Gates{gates.IgnoreFieldDrift: true})
	r.emulator = emulator.NewWithQuirks("us-west-2", emulator.Quirks{
		Provisioning: 2 * time.Second, MinimumDrain: time.Second, ReorderGroups: true, RequireSSLPolicy: true,
	})
	r.plane.DataPlane, r.config.Backends[0].Network = r.emulator, r.emulator.Network()
	r.config.Parallel = 24
	want := r.expectedVerdicts()
	for _, spec := range r.run(nil, "") {
		if spec.Outcome != want[spec.ID] {
			t.Errorf("%s is %s, not %s: %s", spec.ID, spec.Outcome, want[spec.ID], spec.Reason)
		}
	}
}

// The stored scenarios and the stored list must give what they gave then, in the places where they gave it.
func TestLongReleasedFiles(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		release
		scenarios, list, skip string
		specs                 int
	}{
		{firstRelease, "scenarios", "known-defects.yaml", "", 273},
		{secondRelease, "elbv2/scenarios", "elbv2/known-defects.yaml", "", 63},
		// That release left one of the two failures of this spec out of its draft.
		{secondRelease, "elbv2/scenarios", "elbv2/known-defects.draft.yaml", "two-ports/applied", 62},
	} {
		s := newSandbox(t)
		s.startLocal(unhurried, "--skip-regex="+c.skip, "--scenarios="+s.released(c.release, c.scenarios), "--known-defects="+s.released(c.release, c.list)).exits(0)
		specs := slices.DeleteFunc(s.report().Specs, func(spec report.Spec) bool { return spec.Scenario == "" || slices.Contains(spec.Labels, "edit") })
		s.Expect(specs).To(HaveLen(c.specs))
		for _, spec := range specs {
			s.Expect(s.releasedLines(c.release, "verdicts.txt")).To(ContainElement(spec.ID + " " + string(spec.Outcome)))
		}
		for _, path := range s.releasedLines(c.release, "artifacts.txt") {
			s.Expect(filepath.Join(s.artifacts, path)).To(BeARegularFile())
		}
	}
}

// The emulator has AWS's quota of 50 load balancers.
func TestLongAScenariosFixturesGoWithItsLastSpec(t *testing.T) {
	t.Parallel()
	b := newRig(t, gates.Gates{gates.IgnoreFieldDrift: true})
	scenario := b.read("../suites/elbv2/listener/port.yaml") + "fixtures: {own: {like: balancer}}\nneeds: [own]\n"
	for i := range 55 {
		b.write(fmt.Sprintf("many/%d.yaml", i), strings.Replace(scenario, "listener/port", fmt.Sprint("many/", i), 1))
	}
	results := b.run(nil, "/quiet$", b.path("work", "many"))
	b.Expect(results).To(And(HaveLen(55), HaveEach(HaveField("Outcome", report.Passed))))

	left, err := elb.NewFromConfig(b.config.Gateway.Config()).DescribeLoadBalancers(t.Context(), nil)
	b.must(err)
	b.Expect(left.LoadBalancers).To(BeEmpty())
}

// AWS refuses to create a load balancer with the values that are made up for two of its fields.
func TestLongLearningBlamesNoControllerForAMadeUpValue(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.startLocal(unhurried, "--learn="+filepath.Join(released.Dir, manifest.ResourcesDir), "--focus-regex=^load-balancer/.*/edited$").exits(options.ExitFailed)
	s.Expect(s.failures()).To(Equal(map[string]string{
		"load-balancer/subnets/edited": "edit-not-pushed", "load-balancer/subnet-mappings/edited": "edit-not-pushed",
		"load-balancer/enable-prefix-for-ipv6-source-nat/edited": "edit-not-pushed",
	}))
}

func TestLongWhatLearningMeetsIsAFailingSpec(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := s.faultyCheckout("")
	run := func(exit int, args ...string) {
		s.startLocal(append(args, unhurried, "--controller="+dir)...).exits(exit)
	}
	manifest := func(name string, port int) string {
		return "--learn=" + s.write(name+".yaml", fmt.Sprintf(`{apiVersion: elbv2.services.k8s.aws/v1alpha1, kind: TargetGroup, metadata: {name: %s},
  spec: {name: %[1]s, vpcID: vpc-0123456789abcdef0, protocol: HTTP, port: %d, targetType: ip}}`, name, port))
	}
	const (
		onePath   = "--focus-regex=^target-group/(health-check-path/(reverted|edited|panic/edited)|(created|at-rest)/.*)$"
		ofThePath = "target-group/health-check-path/"
	)

	run(options.ExitFailed, onePath, manifest("sound", soundPort), manifest("restless", restlessPort), manifest("panicking", panickingPort), manifest("uncreatable", uncreatablePort))
	s.Expect(s.failures()).To(Equal(map[string]string{
		"target-group/at-rest/restless/applied":    "wrote",
		"target-group/created/panicking/applied":   "panicked",
		"target-group/created/uncreatable/applied": "not-synced",
	}))
	s.Expect(s.report().Notices).NotTo(ContainElement(ContainSubstring(".yaml:1")))
	baseline := s.keep("report.json", "sound.json")

	t.Log("the two copies make the checkout green")
	own := filepath.Join(dir, controller.TestDir)
	s.must(os.CopyFS(own, os.DirFS(filepath.Join(s.artifacts, artifacts.ScenariosDir))))
	s.must(os.WriteFile(filepath.Join(own, "known-defects.yaml"), []byte(s.artifact(artifacts.DraftFile)), 0o644))
	run(options.ExitPassed, onePath)
	s.Expect(report.Tally(s.report().Specs)).To(Equal("1 passed, 3 known-defect"))
	s.must(os.RemoveAll(own))

	for port, want := range map[int]map[string]string{
		refusedUpdatePort:    {ofThePath + "edited": "refused"},
		destroyingUpdatePort: {ofThePath + "edited": "destroyed"},
		panickingUpdatePort:  {ofThePath + "panic/edited": "panicked"},
	} {
		run(options.ExitFailed, onePath, manifest("faulty", port))
		s.Expect(s.failures()).To(Equal(want))
	}

	t.Log("a filter that the baseline lacked hides no field that it selects")
	run(options.ExitFailed, "--baseline="+baseline, "--focus-regex=^target-group/", manifest("sound", uncreatablePort),
		manifest("restless", uncreatablePort), manifest("panicking", uncreatablePort), manifest("uncreatable", uncreatablePort))
	s.Expect(s.report().Comparison.Regressed).To(ContainElement(And(HaveField("ID", "TargetGroup.spec.matcher"), HaveField("Now", "not learned"))))
}

// The files in testdata/cases come from public bug reports.
func TestLongEachCaseGetsAVerdictOnTheController(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	args := []string{unhurried, "--focus-regex=/(reverted|resumed)$"}
	for _, file := range s.glob("testdata/cases/*.yaml") {
		path, err := filepath.Abs(file)
		s.must(err)
		args = append(args, "--scenarios="+path)
	}
	// Two checks side by side would share this one's name.
	s.startLocal(append(args, "--skip-regex=literal-name/resumed")...).exits(1)

	failures := map[string]string{}
	for _, spec := range s.report().Specs {
		if spec.Outcome != report.Passed {
			failures[strings.TrimPrefix(spec.ID, "case/")] = spec.Fails + ", " + spec.Reason
		}
	}
	want := map[string]string{
		"empty-attribute":  "not-reverted, controller: ",
		"oidc-rule":        "refused, controller: AWS refused ModifyRule: InvalidLoadBalancerAction: ",
		"refused-revert":   "not-reverted, controller: AWS refused ModifyRule: InvalidLoadBalancerAction: ",
		"sni-certificates": "never-read, controller: ",
		"two-headers":      "wrote, controller: ",
		"two-ports":        "wrote, controller: ",
	}
	for name, prefix := range want {
		s.Expect(failures).To(HaveKeyWithValue(name+"/reverted", HavePrefix(prefix)))
		s.Expect(failures).To(HaveKeyWithValue(name+"/resumed", HavePrefix(prefix)))
	}
	s.Expect(failures).To(HaveKeyWithValue("http-to-tcp-health-check/resumed", HavePrefix("wrote, controller: AWS refused ModifyTargetGroup: ")))
	s.Expect(failures).To(HaveLen(2*len(want) + 1))
}

func TestLongLearningLosesNoFile(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("group.json", s.read("testdata/manifests/target-group.json"))
	// A few fields are enough, and the others would take long.
	hints := "formatVersion: 1\nservice: elbv2\nskip:\n"
	for _, field := range strings.Fields(`attributes healthCheckEnabled healthCheckPort healthCheckProtocol healthCheckTimeoutSeconds ipAddressType
		matcher name port protocol protocolVersion tags targetType targets unhealthyThresholdCount vpcID`) {
		hints += "  TargetGroup." + field + ": not needed\n"
	}
	s.write("hints.yaml", hints)
	learn := func() *process {
		return s.shell(`exec "$0" -v --cluster=local --parallel=1 ` + unhurried + ` --learn=<(cat group.json) --learn=hints.yaml --focus-regex=health-check-path/reverted`)
	}
	learned := func() []string { return s.glob(s.artifacts, "scenarios", "target-group", "*.yaml") }

	p := learn()
	p.await("a learned field", func() bool { return strings.Contains(p.output(), "   learned ") })
	_ = p.cmd.Process.Signal(syscall.SIGINT) // If the run has ended by now, the rest holds all the same.
	s.Eventually(p.ended).Should(BeClosed())
	s.Expect(learned()).NotTo(BeEmpty())

	const edit = "# my own words\n"
	edited := learned()[0]
	s.must(os.WriteFile(edited, []byte(edit), 0o644))
	s.write("_artifacts/"+artifacts.DraftFile, edit)
	output := learn().exits(options.ExitPassed)
	s.Expect(learned()).To(HaveLen(3))
	s.Expect(s.read(edited)).To(Equal(edit))
	successor := filepath.Join(s.artifacts, "scenarios.new", "target-group", filepath.Base(edited))
	s.Expect(s.read(successor)).To(ContainSubstring("formatVersion"))
	s.Expect(output).To(And(ContainSubstring(edited), ContainSubstring(successor), ContainSubstring("known-defects.kept.yaml")))
	s.Expect(s.artifact("known-defects.kept.yaml")).To(Equal(edit))
	s.expectNothingLeft()
}

func TestLongABaselineExcusesOnlyWhatItProved(t *testing.T) {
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

func TestLongAnotherRuntime(t *testing.T) {
	t.Parallel()
	const runtime = controller.RuntimeModule + "@v0.67.0"
	s := newSandbox(t)
	const command = `go version -m "$ACKDRIFT_CACHE"/runs/*/controller; echo to stderr >&2`
	s.startLocal("--runtime="+runtime, "--exec="+command).exits(options.ExitPassed)
	r := s.report()
	s.Expect(r.Settings.Runtime).To(Equal(runtime))
	s.Expect(r.Command.Output).To(And(ContainSubstring("=>\t"+controller.RuntimeModule+"\tv0.67.0"), HaveSuffix("to stderr\n")))
	s.Expect(r.Command.Calls).To(ContainElement(HaveField("Text", "GetCallerIdentity")))

	s.startLocal("--runtime="+runtime, "--focus-regex=^target-group/matcher/ignored$").exits(options.ExitPassed)
	s.Expect(s.report().Specs).To(ConsistOf(HaveField("Outcome", report.Passed)))
}
