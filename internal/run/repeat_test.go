package run

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
)

func TestTheRepeatCommandSelectsWhatTheFailureNeeds(t *testing.T) {
	failed := report.Spec{ID: "a.b/reverted", Scenario: "a.b", Outcome: report.Failed}
	inSequence := failed
	inSequence.OnlyInSequence = true
	for want, spec := range map[string]report.Spec{
		`^(a\.b/reverted)$`: failed,
		`^(a\.b/[^/]+)$`:    inSequence,
		``:                  {ID: "feature/stray-write-AddTags", Outcome: report.Failed},
	} {
		if got := failedSpecs(&report.Report{Specs: []report.Spec{{ID: "c/quiet", Outcome: report.Passed}, spec}}); got != want {
			t.Errorf("the focus for %s is %q; want %q", spec.ID, got, want)
		}
	}
}

func TestTheRepeatCommandLetsTheTesterAddItsOwnGates(t *testing.T) {
	g := NewWithT(t)
	r := &run{opts: &options.Options{UserGates: gates.Gates{"ResourceAdoption": false}}}
	settings := report.Settings{FeatureGates: "IAMRoleSelector=true,IgnoreFieldDrift=true,ResourceAdoption=false", AddedGates: "IAMRoleSelector=true"}
	g.Expect(r.gatesToRepeat(settings)).To(Equal("IgnoreFieldDrift=true,ResourceAdoption=false"))
	r.baseline.controller = &controller.Source{}
	g.Expect(r.gatesToRepeat(settings)).To(Equal("ResourceAdoption=false"))
}
