//go:build long

package test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/services/elbv2/emulator"
)

// The tests in this file run a whole suite, or learn one. make test-long runs them.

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
	r.plane.DataPlane, r.config.Network = r.emulator, r.emulator.Network()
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
		specs := slices.DeleteFunc(s.report().Specs, func(spec report.Spec) bool { return spec.Scenario == "" })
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
	s.startLocal(unhurried, "--learn="+filepath.Join(released.Dir, learn.ResourcesDir), "--focus-regex=^load-balancer/.*/edited$").exits(options.ExitFailed)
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
