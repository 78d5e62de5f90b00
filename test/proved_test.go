package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/learn"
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
	s := newSandbox(t)
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/tags/ignored$").exits(options.ExitFailed))).To(
		Equal("FAIL 1 inconclusive, and nothing was proved about any field or lifecycle; proved 0 of 4 kinds and 0 of 32 fields"))
	s.Expect(lastLine(s.startLocal("--focus-regex=^listener/(tags|port)/reverted$").exits(options.ExitPassed))).To(
		Equal("PASS 1 passed, 1 known-defect; proved 1 of 4 kinds and 2 of 32 fields, 1 of them faulty"))
}

// The port of a target group says which fault the controller has with it, so that one build has them all.
const (
	soundPort = 7000 + iota
	restlessPort
	panickingPort
	uncreatablePort
	refusedUpdatePort
	destroyingUpdatePort
	panickingUpdatePort
)

func (s *sandbox) checkoutWithFaultsByPort() string {
	dir := s.checkout()
	const update = `exit := rlog.Trace("rm.sdkUpdate")`
	for _, fault := range []struct {
		port                 int
		file, before, object string
		code                 string
	}{
		{restlessPort, "delta.go", "return delta\n}", "a", `delta.Add("Spec.HealthCheckPath", nil, nil)`},
		{panickingPort, "delta.go", "return delta\n}", "a", `if a.ko.DeletionTimestamp == nil { panic("over the port") }`},
		{uncreatablePort, "sdk.go", `exit := rlog.Trace("rm.sdkCreate")`, "desired", `return nil, errors.New("not today")`},
		{refusedUpdatePort, "sdk.go", update, "latest", `_, err = rm.sdkapi.ModifyTargetGroup(ctx, &svcsdk.ModifyTargetGroupInput{
			TargetGroupArn: (*string)(latest.ko.Status.ACKResourceMetadata.ARN), HealthyThresholdCount: aws.Int32(99)}); return nil, err`},
		{destroyingUpdatePort, "sdk.go", update, "latest", `if _, err = rm.sdkDelete(ctx, latest); err != nil { return nil, err }; return rm.sdkCreate(ctx, desired)`},
		{panickingUpdatePort, "sdk.go", update, "latest", `panic("over an edit")`},
	} {
		path := filepath.Join(dir, "pkg/resource/target_group", fault.file)
		s.Expect(s.read(path)).To(ContainSubstring(fault.before))
		code := fmt.Sprintf("if port := %s.ko.Spec.Port; port != nil && *port == %d {\n%s\n}\n", fault.object, fault.port, fault.code)
		s.must(os.WriteFile(path, []byte(strings.Replace(s.read(path), fault.before, code+fault.before, 1)), 0o644))
	}
	return dir
}

// AWS refuses to create a load balancer with the values that are made up for two of its fields.
func TestLearningBlamesNoControllerForAMadeUpValue(t *testing.T) {
	s := newSandbox(t)
	s.startLocal(unhurried, "--learn="+filepath.Join(released.Dir, learn.ResourcesDir), "--focus-regex=^load-balancer/.*/edited$").exits(options.ExitFailed)
	s.Expect(s.failures()).To(Equal(map[string]string{
		"load-balancer/subnets/edited": "edit-not-pushed", "load-balancer/subnet-mappings/edited": "edit-not-pushed",
		"load-balancer/enable-prefix-for-ipv6-source-nat/edited": "edit-not-pushed",
	}))
}

func TestWhatLearningMeetsIsAFailingSpec(t *testing.T) {
	s := newSandbox(t)
	dir := s.checkoutWithFaultsByPort()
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
