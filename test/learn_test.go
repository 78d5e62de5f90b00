//go:build moto

package test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/report"
)

// iamSource returns the folder of the released IAM controller.
func (s *sandbox) iamSource() string {
	source, err := controller.Parse(strings.TrimPrefix(withIAM, "--controller="))
	s.must(err)
	s.must(source.Fetch(s.t.Context()))
	return source.Dir
}

// The two kinds have a fixture, a look-up, tags, a leak and dropped edits among them.
func TestStandInLearnsTheBuiltInScenariosOfIAMAgain(t *testing.T) {
	s := newSandbox(t)
	resources := filepath.Join(s.iamSource(), manifest.ResourcesDir)
	output := s.startLocal(unhurried, withIAM, "-v", "--learn="+resources, "--focus-regex=^(instance-profile|policy)/.*/(reverted|edited)$").exits(0)
	s.Expect(output).To(ContainSubstring("learned      Policy.spec.policyDocument"))

	files := func(root string) map[string]string {
		found := map[string]string{}
		for _, kind := range []string{"instance-profile", "policy"} {
			for _, path := range s.glob(root, kind, "*") {
				// A built-in scenario that names no stand-in runs on either.
				found[kind+"/"+filepath.Base(path)] = strings.Replace(s.read(path), "standIn: moto\n", "", 1)
			}
		}
		return found
	}
	learned := files(filepath.Join(s.artifacts, artifacts.ScenariosDir))
	s.Expect(learned).To(HaveLen(7))
	s.Expect(learned).To(Equal(files("../suites/iam")))

	r := s.report()
	s.Expect(r.Notices).To(ContainElement(MatchRegexp(`policy_adopt_or_create.yaml:1: .* AWS refused CreatePolicy: MalformedPolicyDocument`)))
	s.Expect(r.Coverage).To(ContainElement(
		report.Coverage{Kind: "Role", Field: "spec.policyRefs", State: report.NotLearned, Reason: "the filters select no spec of its kind", Unselected: true}))
	s.expectNothingLeft()
}

func TestStandInFailsAControllerThatLostAnUpdate(t *testing.T) {
	s := newSandbox(t)
	checkout := filepath.Join(s.work, "iam-controller")
	s.must(os.CopyFS(checkout, os.DirFS(s.iamSource())))
	s.must(os.Remove(s.path("cache", "controllers"))) // Its build is of no use to anybody else.
	replace := func(file, old, next string) {
		path := filepath.Join(checkout, "pkg/resource", file)
		s.Expect(s.read(path)).To(ContainSubstring(old))
		s.must(os.WriteFile(path, []byte(strings.Replace(s.read(path), old, next, 1)), 0o644))
	}
	// It drops an edit of a profile's tags, panics over a profile's new name, and never leaves a group alone.
	const compared = "\n\treturn delta\n"
	replace("instance_profile/hooks.go", `if delta.DifferentAt("Spec.Tags") {`, "if false {")
	replace("instance_profile/delta.go", compared, "\nif *a.ko.Spec.Name != a.ko.Name { panic(`renamed`) }"+compared)
	replace("group/delta.go", compared, "\ndelta.Add(`Spec.Path`, nil, nil)"+compared)
	// It never sends two fields that moto has no calls for.
	replace("user/sdk.go", `if delta.DifferentAt("Spec.PermissionsBoundary") {`, "if false {")
	replace("open_id_connect_provider/hooks.go", `if delta.DifferentAt("Spec.ClientIDs") {`, "if false {")
	// It never takes a tag, an inline policy or the boundary away from a role.
	for _, name := range []string{"removeTag", "removeInlinePolicy", "deleteRolePermissionsBoundary"} {
		start := `exit := rlog.Trace("rm.` + name + `")`
		replace("role/hooks.go", start, "if ctx != nil { return nil }; "+start)
	}
	// It compares a role's trust policy as text.
	replace("role/delta.go", "err != nil || !equal {", "err != nil || !equal || *a.ko.Spec.AssumeRolePolicyDocument != *b.ko.Spec.AssumeRolePolicyDocument {")
	run := func(exit int, args ...string) map[string]string {
		s.startLocal(append([]string{unhurried, "--controller=" + checkout, "--focus-regex=^(instance-profile/tags|group/.*)/(reverted|edited)$"}, args...)...).exits(exit)
		fails := map[string]string{}
		for _, spec := range s.report().Specs {
			fails[spec.ID] = string(spec.Outcome) + " " + spec.Fails
		}
		return fails
	}

	s.Expect(run(1, "--skip-regex=^group/")).To(Equal(map[string]string{"instance-profile/tags/reverted": "failed not-reverted"}))

	s.Expect(run(1, "--focus-regex=^(user/permissions-boundary|open-id-connect-provider/client-ids)/reverted$")).To(Equal(map[string]string{
		"user/permissions-boundary/reverted":           "failed not-reverted",
		"open-id-connect-provider/client-ids/reverted": "failed not-reverted",
	}))

	s.Expect(run(1, "--focus-regex=^role/(tags|inline-policies|permissions-boundary|description)/(item-added|item-removed|re.*ed|emptied|unset)$|^role/.*/respelled$", "--label-filter=edit")).To(Equal(map[string]string{
		"role/tags/item-added": "passed ", "role/tags/reordered": "passed ", "role/inline-policies/item-added": "passed ", "role/description/unset": "passed ",
		"role/tags/reversed": "passed ", "role/assume-role-policy-document/respelled": "failed wrote",

		"role/tags/item-removed": "failed edit-not-pushed", "role/tags/emptied": "failed edit-not-pushed", "role/tags/unset": "failed edit-not-pushed",
		"role/inline-policies/item-removed": "failed edit-not-pushed", "role/inline-policies/emptied": "failed edit-not-pushed",
		"role/permissions-boundary/unset": "failed edit-not-pushed",
		// IAM refuses to delete a role that still has a policy.
		"role/inline-policies/unset": "failed not-deleted",
	}))

	from := func(file string) string {
		return "--learn=" + filepath.Join(checkout, manifest.ResourcesDir, file)
	}
	s.Expect(run(1, from("instance_profile_simple.yaml"), from("group_simple.yaml"))).To(Equal(map[string]string{
		"instance-profile/tags/edited": "failed edit-not-pushed",
		"group/at-rest/edited":         "failed wrote",
	}))
	s.Expect(s.artifact("scenarios/instance-profile/name/panic.yaml")).To(ContainSubstring("editOnly"))
	s.Expect(s.report().Coverage).NotTo(ContainElement(HaveField("Scenarios", ContainElement("group/at-rest"))))

	// Copying two things makes the checkout green.
	own := filepath.Join(checkout, controller.TestDir)
	s.must(os.CopyFS(own, os.DirFS(filepath.Join(s.artifacts, artifacts.ScenariosDir))))
	s.must(os.Rename(filepath.Join(s.artifacts, artifacts.DraftFile), filepath.Join(own, "known-defects.yaml")))
	s.Expect(run(0, "--skip-regex=^group/")).To(Equal(map[string]string{"instance-profile/tags/edited": "known-defect edit-not-pushed"}))
}

func BenchmarkLearnIAM(b *testing.B) {
	measure(b, func(s *sandbox, f figures) {
		resources := filepath.Join(s.iamSource(), manifest.ResourcesDir)
		f.add("s", seconds(func() { s.startBuilt("--cluster=local", withIAM, "--learn="+resources).exits(0) }))
		f.add("learn-s", phaseSeconds(s.report(), "learn"))
		f.add("specs-s", phaseSeconds(s.report(), "specs"))
	})
}

func TestStandInThatStallsWhileLearningEndsTheRun(t *testing.T) {
	s := newSandbox(t)
	p := s.startLocal(withIAM, "--learn="+filepath.Join(s.iamSource(), manifest.ResourcesDir, "role_simple.yaml"))
	p.awaitCall(gateway.Controller, "CreateRole")
	s.signalMoto(syscall.SIGSTOP)
	p.exits(3)
	s.Expect(s.report().Diagnoses[0]).To(And(HaveField("Summary", ContainSubstring("moto left a call unanswered")), HaveField("Log", moto.Log)))
	s.Expect(p.output()).NotTo(ContainSubstring("no reconcile"))
	s.expectNothingLeft()
}
