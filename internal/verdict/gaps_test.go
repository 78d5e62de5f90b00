package verdict

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

func parse(text string) (*Defects, error) {
	return ReadDefects(fstest.MapFS{"list": {Data: []byte(text)}}, "list", "list")
}

func judge(d *Defects, id string, isNew bool, own ...*Failure) report.Spec {
	result := report.Spec{ID: id}
	d.Judge(&result, Trials{Own: own, IsNew: isNew})
	return result
}

func TestAStatedGapIsSkippedAndALaterOneFails(t *testing.T) {
	g := NewWithT(t)
	unserved, unfit, stuck, wrote := Failf(NotEmulated, "lacks it"), Failf(BadScenario, "refused"), Failf(NoReconcile, "timed out"), Failf(Wrote, "no")
	first := []report.Spec{judge(&Defects{}, "a", true, unserved), judge(&Defects{}, "b", true, unfit), judge(&Defects{}, "c", true, stuck), judge(&Defects{}, "d", true, unserved, wrote)}
	g.Expect(first).To(HaveExactElements(HaveField("IsGap", true), HaveField("IsGap", true), HaveField("Fails", "no-reconcile"), HaveField("Fails", "wrote")))

	coverage := []report.Coverage{{Kind: "A", Field: "spec.x", State: report.NotLearned, Reason: "no values"}, {Kind: "A", Field: "spec.y", State: report.NotLearned, Unselected: true}}
	list, err := parse(string(new(Defects).Amended(Draft{Specs: first, Coverage: coverage}).YAML()))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(list.Gaps).To(ConsistOf(
		Gap{Reason: "no values", Fields: []string{"A.spec.x"}}, Gap{Reason: "lacks it", Fails: NotEmulated, Specs: []string{"a", "d"}},
		Gap{Reason: "refused", Fails: BadScenario, Specs: []string{"b"}}, Gap{Reason: "timed out", Fails: NoReconcile, Specs: []string{"c"}}))
	g.Expect([]report.Spec{judge(list, "a", false, unserved), judge(list, "b", false, unfit)}).To(HaveEach(HaveField("Outcome", report.Skipped)))
	g.Expect(judge(list, "c", false, stuck).Outcome).To(Equal(report.Inconclusive), "a controller that gets nowhere stays in sight")
	g.Expect(list.Closed([]report.Spec{judge(list, "a", false, unserved), judge(list, "b", false)})).To(ConsistOf("b"))

	lost := []report.Spec{judge(list, "e", false, unserved), judge(list, "a", false, unfit), judge(list, "a", false, wrote), judge(list, "b", false, Failf(Broken, "down"))}
	g.Expect(lost).To(HaveEach(HaveField("Outcome", report.Failed)))

	t.Log("a gap that has closed goes, and a stored scenario's fault is for its author to mend")
	coverage[0].Scenarios = []string{"a/x"}
	later := list.Amended(Draft{Specs: []report.Spec{judge(list, "b", false), judge(list, "c", false, wrote), lost[0], judge(list, "f", false, unfit)}, Coverage: coverage})
	g.Expect(later.Gaps).To(ConsistOf(HaveField("Specs", ConsistOf("a", "d", "e"))))
}

func TestAGapCannotExcuseAFault(t *testing.T) {
	_, err := parse("{formatVersion: 1, defects: [], gaps: [{reason: x, fails: leaked, specs: a}]}")
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring(`"leaked" is not a way to reach no verdict`)))
}

func TestTheRuntimesDefectsGoByItsVersion(t *testing.T) {
	g := NewWithT(t)
	runtimes, err := parse(`{formatVersion: 1, defects: [{title: t, cause: c, runtimes: {from: v0.9.0, fixedIn: v0.11.0},
  specs: {id: "*/applied", fails: not-applied, cause: {annotated: true, notInCreation: true, leaves: ["*"]}}}]}`)
	g.Expect(err).NotTo(HaveOccurred())
	list := &Defects{Extends: true, Remove: []Entry{{ID: "a/y/applied"}}}
	list.Inherit(&Defects{})
	list.AddRuntimes(runtimes)
	g.Expect(list.Remove).To(BeEmpty())

	unapplied := func(notInCreation bool) *Failure {
		return Failf(NotApplied, "no").About("spec.x").Annotated(true).NotInCreation(notInCreation)
	}
	for version, known := range map[string]bool{"v0.8.0": false, "v0.9.0": true, "v0.10.1": true, "v0.11.0": false, "": false} {
		g.Expect(list.On(version).Find("a/x/applied", unapplied(true)) != nil).To(Equal(known), version)
	}
	list = list.On("v0.9.0")
	g.Expect(list.Find("a/x/applied", unapplied(false))).To(BeNil(), "the controller could have sent the field in the creation")
	g.Expect(list.Find("a/x/quiet", unapplied(true))).To(BeNil())
	g.Expect(list.Find("a/y/applied", unapplied(true))).To(BeNil(), "the user has removed it")
	g.Expect(list.Amended(Draft{}).List).To(BeEmpty())

	t.Log("the draft excuses no more than the list that it is copied over")
	copied, err := parse(string(list.Amended(Draft{}).YAML()))
	g.Expect(err).NotTo(HaveOccurred())
	copied.Inherit(&Defects{})
	copied.AddRuntimes(runtimes)
	g.Expect(copied.On("v0.9.0").Find("a/x/applied", unapplied(true))).NotTo(BeNil())
	g.Expect(copied.On("v0.9.0").Find("a/y/applied", unapplied(true))).To(BeNil())
}
