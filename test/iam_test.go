//go:build moto

package test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/moto"
	"github.com/ackdrift/ackdrift/internal/report"
)

// The tester has only files for IAM, so this is also the test that a service needs no Go.
func TestStandInRunsTheBuiltInScenariosOfIAM(t *testing.T) {
	s := newSandbox(t)
	// The specs of every kind's life would double the time, so only those of Policy run.
	s.startLocal(unhurried, withIAM, "--skip-regex=^feature/.*-(group|profile|provider|role|user)$").exits(0)
	r := s.report()
	s.Expect(r.Notices).To(BeEmpty())
	s.Expect(r.Settings.Moto).To(Equal(moto.Version))
	s.Expect(r.Proved).To(And(HaveField("Fields", 29), HaveField("OfFields", 29), HaveField("Leaves", 34), HaveField("OfLeaves", 34)))
	s.Expect(r.Specs).To(ContainElements(
		And(HaveField("ID", "role/tags/reverted"), HaveField("StandIn", "moto")), And(HaveField("ID", "group/path/reverted"), HaveField("StandIn", "store"))))

	// With no notice, each listed spec has failed as listed.
	s.Expect(report.Tally(r.Specs)).To(Equal("344 passed, 19 known-defect, 5 skipped"))

	var covered []string
	for _, field := range r.Coverage {
		if field.State.Depth() > 0 {
			covered = append(covered, field.Kind)
		}
	}
	s.Expect(slices.Compact(covered)).To(Equal([]string{"Group", "InstanceProfile", "OpenIDConnectProvider", "Policy", "Role", "ServiceLinkedRole", "User"}))
	s.Expect(r.Coverage).To(ContainElements(
		report.Coverage{Kind: "Group", Field: "spec.policyRefs", State: report.Covered, Scenarios: []string{"group/policies"}},
		report.Coverage{Kind: "Role", Field: "spec.path", State: report.EditOnly, Scenarios: []string{"role/path"}, Leaves: &report.Leaves{Total: 1, Proved: 1, Faulty: []string{"spec.path"}}},
		report.Coverage{Kind: "Role", Field: "spec.name", State: report.Immutable},
		report.Coverage{Kind: "Group", Field: "spec.path", State: report.Covered, Scenarios: []string{"group/path"}, Leaves: &report.Leaves{Total: 1, Proved: 1, Sound: []string{"spec.path"}}},
	))
	// The check of a new name deletes the group that the controller leaves behind.
	s.Expect(s.journal()).To(ContainElement(And(
		HaveField("Spec", "group/name/edited"), HaveField("Caller", gateway.Tester), HaveField("Action", "DeleteGroup"), HaveField("Error", ""))))
	s.expectNothingLeft()
}

func TestStandInFailsARoleThatCannotBeDeleted(t *testing.T) {
	s := newSandbox(t)
	args := []string{unhurried, withIAM, "--scenarios=" + s.write("role.yaml", s.read("testdata/undeletable-role.yaml")), "--focus-regex=/ignored$"}
	s.startLocal(args...).exits(1)
	s.Expect(s.failures()).To(Equal(map[string]string{"role/in-foreign-profile/deleted": "not-deleted"}))
	s.Expect(s.report().Repeat).To(ContainSubstring("role/in-foreign-profile/[^/]+"))

	s.startLocal(append(args, "--known-defects="+s.keep(artifacts.DraftFile, "list.yaml"))...).exits(0)
	s.Expect(report.Tally(s.report().Specs)).To(Equal("1 passed, 1 known-defect"))
	s.Expect(s.report().Notices).To(BeEmpty())
}
