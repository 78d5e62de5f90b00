//go:build moto

package test

import (
	"maps"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// The tester has only files for IAM, so this is also the test that a service needs no Go.
func TestStandInRunsTheBuiltInScenariosOfIAM(t *testing.T) {
	s := newSandbox(t)
	s.startLocal(unhurried, withIAM).exits(0)
	r := s.report()
	s.Expect(r.Notices).To(BeEmpty())

	notPassed := verdicts(r)
	s.Expect(notPassed).To(HaveLen(7 * 7))
	maps.DeleteFunc(notPassed, func(_ string, outcome report.Outcome) bool { return outcome == report.Passed })
	s.Expect(notPassed).To(Equal(map[string]report.Outcome{
		"group/policies/applied":                         "known-defect",
		"instance-profile/role/applied":                  "known-defect",
		"service-linked-role/description/unrelated-edit": "skipped",
	}))

	var covered []string
	for _, field := range r.Coverage {
		if field.State == report.Covered {
			covered = append(covered, field.Kind)
		}
	}
	s.Expect(slices.Compact(covered)).To(Equal([]string{"Group", "InstanceProfile", "OpenIDConnectProvider", "Policy", "Role", "ServiceLinkedRole", "User"}))
	s.Expect(r.Coverage).To(ContainElements(
		report.Coverage{Kind: "Group", Field: "spec.policyRefs", State: report.Covered, Scenarios: []string{"group/policies"}},
		report.Coverage{Kind: "Role", Field: "spec.name", State: report.Immutable}, // by the CRD's rule
		report.Coverage{Kind: "Role", Field: "spec.path", State: report.Immutable}, // by fixtures.yaml
	))
	s.expectNothingLeft()
}
