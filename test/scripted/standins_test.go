package scripted

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

func TestAScenarioRunsOnTheStandInThatItNames(t *testing.T) {
	for _, assumesRoles := range []bool{false, true} {
		w := newWorld(t, script{store: &awsHabits{}, controller: habits{assumesRoles: assumesRoles}})
		text, err := os.ReadFile("testdata/description.yaml")
		w.must(err)
		results := w.run("/(reverted|ignored)$|^feature/deleted-widget", w.folderWith("a.yaml", string(text)+"standIn: store\n"))
		w.Expect(results).To(ContainElement(And(HaveField("ID", "feature/deleted-widget"), HaveField("Outcome", report.Passed), HaveField("StandIn", "store"))))
		w.Expect(unpassed(results)).To(BeEmpty())
		w.Expect(w.aws.widgets).To(BeEmpty())
		w.Expect(w.store.widgets).NotTo(BeEmpty())
	}
}

func TestAFailureIsTriedOnTheOtherStandIn(t *testing.T) {
	refusing, lacking := awsHabits{refuses: "DeleteWidget"}, awsHabits{lacks: "DeleteWidget"}
	for _, tc := range []struct {
		name        string
		moto, store awsHabits
		controller  habits
		want        []string
	}{
		{"both show it", awsHabits{}, awsHabits{}, habits{neverDeletes: true}, []string{"failed", "controller", "moto", "confirmed", "it happens on store too"}},
		{"only moto does", refusing, awsHabits{}, habits{}, []string{"failed", "controller", "moto", "unconfirmed", "it passes on store"}},
		{"the store cannot tell", refusing, lacking, habits{}, []string{"failed", "controller", "moto", "unconfirmed", "it gets no verdict on store"}},
		{"moto cannot serve it", lacking, awsHabits{}, habits{}, []string{"passed", "", "store", "", ""}},
		{"and it fails on the store", lacking, refusing, habits{}, []string{"failed", "controller", "store", "unconfirmed", "it gets no verdict on moto"}},
		{"neither can", lacking, lacking, habits{}, []string{"failed", "stand-in", "moto", "", ""}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			w := newWorld(t, script{aws: tc.moto, store: &tc.store, controller: tc.controller})
			spec := w.run("^feature/deleted-widget$")[0]
			w.Expect([]string{string(spec.Outcome), spec.Blame, spec.StandIn, string(spec.Confidence), spec.SecondOpinion}).To(Equal(tc.want), spec.Reason)
		})
	}
}

func TestAnEditWithNoWriteIsConfirmedWithoutAsking(t *testing.T) {
	w := newWorld(t, script{store: &awsHabits{}})
	results := w.run("/edited$", w.folderWith("a.yaml", `{formatVersion: 1, service: athena, name: widget/material, field: spec.material,
  resource: {kind: Widget, spec: {name: "${name}", material: brass}}, editOnly: {spec: {material: iron}}}`))
	w.Expect(results).To(ConsistOf(And(HaveField("Fails", "edit-not-pushed"), HaveField("Confidence", report.Confirmed))))
	w.Expect(w.store.widgets).To(BeEmpty())
}

// moto enforces a key's policy, and so denies what a scenario of the store's may do.
func TestASecondOpinionNeverEndsTheRun(t *testing.T) {
	w := newWorld(t, script{store: &awsHabits{denies: "CreateWidget"}, controller: habits{neverDeletes: true}})
	w.config.Fail = func(err error) { t.Errorf("the run was ended: %v", err) }
	w.Expect(w.run("^feature/deleted-widget$")).To(ConsistOf(And(HaveField("Blame", "controller"), HaveField("SecondOpinion", "it gets no verdict on store"))))
}
