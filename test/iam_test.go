//go:build moto

package test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// The tester has only files for IAM, so this is also the test that a service needs no Go.
func TestStandInRunsTheBuiltInScenariosOfIAM(t *testing.T) {
	s := newSandbox(t)
	// The specs of every kind's life would double the time, so only those of Policy run.
	s.startLocal(unhurried, withIAM, "--skip-regex=^feature/.*-(group|profile|provider|role|user)$").exits(0)
	r := s.report()
	s.Expect(r.Notices).To(BeEmpty())

	// With no notice, each listed spec has failed as listed.
	s.Expect(report.Tally(r.Specs)).To(Equal("151 passed, 17 known-defect, 1 skipped"))

	var covered []string
	for _, field := range r.Coverage {
		if field.State == report.Covered {
			covered = append(covered, field.Kind)
		}
	}
	s.Expect(slices.Compact(covered)).To(Equal([]string{"Group", "InstanceProfile", "OpenIDConnectProvider", "Policy", "Role", "ServiceLinkedRole", "User"}))
	s.Expect(r.Coverage).To(ContainElements(
		report.Coverage{Kind: "Group", Field: "spec.policyRefs", State: report.Covered, Scenarios: []string{"group/policies"}},
		report.Coverage{Kind: "Role", Field: "spec.name", State: report.Immutable},
		report.Coverage{Kind: "Group", Field: "spec.path", State: report.NotCovered},
	))
	s.expectNothingLeft()
}
