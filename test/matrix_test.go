package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/report"
)

func TestOneScenarioIsProved(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.startLocal(unhurried, weights).exits(0)
	s.Expect(s.report().Specs).To(And(HaveLen(7), HaveEach(HaveField("Outcome", report.Passed))))
	s.expectWeightsProven(s.report())
	s.expectNothingLeft()
}

// expectDefaultRun holds on every kind of cluster.
func (s *sandbox) expectDefaultRun() {
	s.t.Helper()
	r := s.report()
	s.Expect(cmp.Diff(s.expectedVerdicts(), verdicts(r))).To(BeEmpty())
	s.Expect(r.Notices).NotTo(ContainElement(Not(HavePrefix("kind warns: "))), "only kind may have something to say of this machine")
	s.expectWeightsProven(r)
}

// expectWeightsProven reads the journal itself, rather than trust the verdict.
func (s *sandbox) expectWeightsProven(r *report.Report) {
	s.t.Helper()
	s.Expect(r.Settings.Generation).To(BeEquivalentTo(1))
	s.Expect(r.Instances).To(HaveLen(1))
	s.Expect(strings.Count(s.artifact(r.Instances[0].Path), "\n")).To(BeEquivalentTo(r.Instances[0].Lines))
	s.Expect(s.artifact("cluster/deployment.yaml")).To(ContainSubstring("IgnoreFieldDrift=true"))

	journal := s.journal()
	// afterDrift lists the controller's calls about a trial's listener, from the last drift before the trial's end until that end.
	afterDrift := func(trial report.Trial) (actions []string) {
		end := slices.MaxFunc(trial.Events, func(a, b report.Event) int { return int(a.Sequence - b.Sequence) }).Sequence
		for _, call := range journal[:end] {
			switch {
			case call.Resource != trial.Resource:
			case call.Caller == gateway.Controller:
				actions = append(actions, call.Action)
			case call.Action == "ModifyListener":
				actions = nil
			}
		}
		return actions
	}
	evidence := r.Evidence(specOf(r, "listener/weights/ignored"))
	s.Expect(evidence).To(HaveEach(HaveField("Events", ContainElement(HaveField("Type", report.DriftEvent)))), "each timeline should show its drift")
	s.Expect(afterDrift(evidence[0])).To(And(ContainElement("DescribeListeners"), Not(ContainElement(BeElementOf("CreateListener", "ModifyListener")))))
	s.Expect(afterDrift(evidence[1])).To(And(ContainElement("ModifyListener"), Not(ContainElement("CreateListener"))))
	s.Expect(s.artifact(r.Instances[0].Path)).To(ContainSubstring(strings.TrimPrefix(evidence[1].Resource, "Listener/")))
}

func TestGateOff(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("FEATURE_GATES=IgnoreFieldDrift=false,ResourceAdoption=true")
	s.startLocal("--focus-regex=^listener/weights/|gate-off|/targets/applied").exits(0)
	r := s.report()
	s.Expect(r.Notices).To(BeEmpty(), "the entry for target-group/targets/applied is about the annotation")
	s.Expect(r.Settings.FeatureGates).To(Equal("IgnoreFieldDrift=false,ResourceAdoption=true"))
	s.Expect(verdicts(r)).To(Equal(map[string]report.Outcome{
		"listener/weights/applied": "passed", "listener/weights/quiet": "passed", "listener/weights/reverted": "passed",
		"listener/weights/ignored": "skipped", "listener/weights/edit-retained": "skipped",
		"listener/weights/unrelated-edit": "skipped", "listener/weights/resumed": "skipped", "feature/gate-off": "passed",
		"target-group/targets/applied": "passed",
	}))
}

func TestADanglingReferenceIsTheScenariosFault(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dangling := strings.Replace(s.read("../suites/elbv2/listener/weights.yaml"), "${green.name}", "absent", 1)
	// With the gate off nothing can ask for a second reconcile, which a time-out would show as no-reconcile.
	s.startLocal("--scenarios="+s.write("a.yaml", dangling), "--focus-regex=quiet", "--feature-gates=IgnoreFieldDrift=false").exits(1)
	s.Expect(s.report().Specs).To(HaveExactElements(And(HaveField("Fails", "bad-scenario"), HaveField("Reason", ContainSubstring("refers to something that is not there")))))
}

func TestOnlySkippedSpecsFailTheRun(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Expect(s.startLocal("--focus-regex=gate-off").exits(1)).To(ContainSubstring("every selected spec was skipped"))
}

func TestCallsAreAttributedByToken(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.startLocal(unhurried, weights, "--feature-gates=IAMRoleSelector=true").exits(0)
	s.Expect(s.report().Specs).To(HaveEach(HaveField("Outcome", report.Passed)))
	s.Expect(s.artifact(localLog)).To(ContainSubstring(":role/ackdrift/subject-"), "the controller should have assumed a role for each resource")
}
