package test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestFailureIsExplainedAndRepeatable(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	port := s.read("../suites/elbv2/listener/port.yaml")
	s.write("it's $mine/idle.yml", strings.NewReplacer("listener/port", "mine/idle", `Port: "${port2}"`, `Port: "${port}"`).Replace(port))
	s.write("it's $mine/subnets.yaml", s.read("../suites/elbv2/load-balancer/subnets.yaml"))
	s.write("defects.yaml", `{formatVersion: 1, defects: [{title: t, cause: c, specs: [
  {id: load-balancer/subnets/reverted, fails: never-read}, {id: load-balancer/subnets/quiet, fails: wrote}]}]}`)
	output := s.startLocal("--scenarios=it's $mine", "--known-defects=defects.yaml", "--focus-regex=quiet|reverted",
		"--feature-gates=ResourceAdoption=false", "--controller-arg=--resource-tags=a=one two,b=c").exits(1)

	first := s.report()
	s.Expect(verdicts(first)).To(Equal(map[string]report.Outcome{
		"mine/idle/quiet": "failed", "mine/idle/reverted": "failed", "load-balancer/subnets/quiet": "passed",
		"load-balancer/subnets/reverted": "failed", // it is listed, but as failing in another way
	}))
	s.Expect(specOf(first, "mine/idle/reverted").Reason).To(ContainSubstring("the drift changes nothing"))
	s.Expect(s.artifact("aws_calls.jsonl")).To(ContainSubstring(`"Value":"one two"`))
	for _, want := range []string{
		`declared  {"second":true,"third":false}`, `drifted   {"second":false,"third":true}`, `observed  {"second":false,"third":true}`,
		"controller DescribeLoadBalancers", "info: created new resource", "it saw the drift of spec.subnets", "load-balancer/subnets/quiet now passes; remove its entry at defects.yaml:2", first.Repeat,
	} {
		s.Expect(output).To(ContainSubstring(want))
	}

	s.command("/bin/sh", "-c", first.Repeat).exits(1)
	again := s.report()
	s.Expect(again.RunID).NotTo(Equal(first.RunID))
	s.Expect(again.Settings).To(Equal(first.Settings))
	s.Expect(verdicts(again)).To(Equal(map[string]report.Outcome{"mine/idle/quiet": "failed", "mine/idle/reverted": "failed", "load-balancer/subnets/reverted": "failed"}))
}

// A pull request fixes one defect, and its checkout lists only the other.
func TestCheckoutWithItsOwnFiles(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := s.faultyCheckout(portFix)
	s.writeIn(dir, "test/ackdrift/own.yaml", strings.Replace(s.read("../suites/elbv2/rule/tags.yaml"), "rule/tags", "own/tags", 1))
	s.writeIn(dir, "test/ackdrift/known-defects.yaml",
		"{formatVersion: 1, defects: [{title: t, cause: c, specs: [{id: own/tags/reverted, fails: never-read}]}]}")

	args := []string{"--controller=" + dir, "--focus-regex=(target-port|own/tags)/(reverted|ignored)"}
	s.startLocal(args...).exits(0)
	s.Expect(verdicts(s.report())).To(Equal(map[string]report.Outcome{
		"own/tags/reverted": "known-defect", "own/tags/ignored": "inconclusive",
		"target-group/target-port/reverted": "passed", "target-group/target-port/ignored": "passed",
	}))
	s.startLocal(append(args, "--strict")...).exits(1)
	s.Expect(s.junit().failures()).To(And(HaveKey("own/tags/reverted"), HaveKey("own/tags/ignored")))

	// The fix removes a declared target when an address has two ports. The entries for that scenario, which the list inherits, must not excuse it.
	s.startLocal("--controller="+dir, "--focus-regex=two-ports/reverted").exits(1)
	s.Expect(specOf(s.report(), "target-group/two-ports/reverted")).To(And(HaveField("Outcome", report.Failed), HaveField("Blame", "controller")))
}

const oidcSecret = "s3cret-of-the-identity-provider"

func TestOIDCSecretReachesNoArtifact(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	output := s.startLocal("--scenarios="+s.write("oidc.yaml", s.read("testdata/oidc.yaml")), "--focus-regex=reverted", "-v").exits(0)
	s.Expect(s.artifact(localLog)).To(MatchRegexp(`clientSecret\\*":\\*"\[redacted\]`), "the controller should have logged it")
	s.Expect(output).NotTo(ContainSubstring(oidcSecret))
	s.expectInNoArtifact(oidcSecret)
}

func TestExec(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.setenv("AWS_PROFILE=production", "AWS_SESSION_TOKEN=the-users-own-token")
	output := s.startLocal(`--exec=env >env; cp "$KUBECONFIG" kubeconfig; echo "from $ACKDRIFT_VPC"; tail -f /dev/null & exit 7`).exits(1)
	s.Expect(output).To(And(ContainSubstring("from vpc-"), ContainSubstring("the command failed: exit status 7")))
	s.Expect(s.read(filepath.Join(s.work, "kubeconfig"))).To(ContainSubstring("https://127.0.0.1:"))
	env := map[string]string{}
	for line := range strings.Lines(s.read(filepath.Join(s.work, "env"))) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		env[name] = value
	}
	s.Expect(env["AWS_PROFILE"] + env["AWS_SESSION_TOKEN"]).To(BeEmpty())
	s.Expect(env["AWS_ENDPOINT_URL"]).To(HavePrefix("http://127.0.0.1:"))
	s.expectInNoArtifact(env["AWS_ACCESS_KEY_ID"], env["AWS_SECRET_ACCESS_KEY"])
	s.Expect(s.artifact(localLog)).NotTo(BeEmpty())
	s.expectNothingLeft()
}
