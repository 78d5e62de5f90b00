package test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

// The secrets are too short to be searched for in text, and the controller logs an edit before any call has it.
func TestShortSecretsReachNoArtifact(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	withSecrets := strings.NewReplacer("/tags", "/secret", "team", "DB_PASSWORD",
		": declared", ": q@1", ": drifted", ": q@2", ": edited", ": q@3")
	s.write("files/balancer.yaml", withSecrets.Replace(s.read("../suites/elbv2/load-balancer/tags.yaml")))
	// The controller never reads a group's tags, so these specs fail, and say what AWS has.
	group := s.write("files/group.yaml", withSecrets.Replace(s.read("../suites/elbv2/target-group/tags.yaml")))
	// AWS refuses this value, and quotes it.
	s.write("files/refused.yaml", strings.NewReplacer("/secret", "/refused", "q@1", "q@~").Replace(s.read(group)))
	output := s.startLocal("--scenarios=files", "--focus-regex=reverted|edit-retained", "-v").exits(1)

	s.Expect(output).NotTo(ContainSubstring("q@"))
	s.expectInNoArtifact("q@")
	s.Expect(specOf(s.report(), "load-balancer/secret/edit-retained").Outcome).To(BeEquivalentTo("passed"))
	s.Expect(specOf(s.report(), "target-group/secret/edit-retained").Reason).To(ContainSubstring(`"[redacted]"`))
	s.Expect(specOf(s.report(), "target-group/refused/reverted").Reason).To(ContainSubstring("The tag value '[redacted]' must match"))
	s.Expect(s.artifact(localLog)).To(ContainSubstring(`"key":"DB_PASSWORD","value":"[redacted]"`))
}

func TestLearningCopiesNoSecretFromAManifest(t *testing.T) {
	t.Parallel()
	const secret = "not-for-any-artifact"
	s := newSandbox(t)
	manifests := s.write("manifests.yaml", s.read("testdata/manifest-with-a-secret.yaml"))
	output := s.startLocal("--learn="+manifests, "--focus-regex=^listener/port/reverted").exits(0)

	s.Expect(output).NotTo(ContainSubstring(secret))
	s.expectInNoArtifact(secret)
	s.Expect(s.artifact("scenarios/listener/port.yaml")).To(ContainSubstring("clientSecret: Made-up-1"))
}
