package scripted

import (
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/report/recipe"
	"github.com/ackdrift/ackdrift/internal/verdict/findings"
)

// report is run with all that follows from the results.
func (w *world) report(focus string, scenarios ...string) *report.Report {
	r := &report.Report{Specs: w.run(focus, scenarios...)}
	r.Trials, r.Coverage = w.trials, w.suite.WithLeaves(w.suite.Coverage(), r.Specs)
	r.Findings, r.Known = findings.Of(r, recipe.Controller{})
	return r
}

func TestTheDraftMakesTheNextRunGreen(t *testing.T) {
	const focus = "^feature/(foreign|bad-value|deleted|restored)-widget"
	s := script{store: &awsHabits{}, controller: habits{retriesInvalid: true}, aws: awsHabits{refuses: "DeleteWidget"}}
	w := newWorld(t, s)
	first := w.report(focus)
	w.Expect(first.Findings).To(ContainElements(HaveField("Confidence", report.Confirmed), HaveField("Confidence", report.Unconfirmed)))
	draft := w.suite.DraftDefects(first)

	again := newWorld(t, s)
	again.defects = filepath.Join(w.folderWith("list.yaml", string(draft)), "list.yaml")
	second := again.report(focus)
	w.Expect(second.Findings).To(BeEmpty(), "%s", draft)
	w.Expect(second.Known).To(HaveLen(len(first.Findings)))
	for i, known := range second.Known {
		w.Expect(known).To(And(HaveField("Title", first.Findings[i].Title), HaveField("Confidence", first.Findings[i].Confidence)))
	}
}

func TestWhatNoStandInServesIsAGap(t *testing.T) {
	lacking := awsHabits{lacks: "DeleteWidget"}
	run := func(defects string, learned ...string) (*world, *report.Report) {
		w := newWorld(t, script{aws: lacking, store: &lacking})
		w.learned, w.defects = learned, defects
		return w, w.report("^feature/(deleted|restored)-widget$")
	}
	w, first := run("", "testdata/description.yaml")
	w.Expect(first.Specs).To(HaveEach(HaveField("IsGap", true)))
	w.Expect(findings.Gaps(first)).To(ContainElement(And(HaveField("Specs", HaveLen(2)), HaveField("Reason", ContainSubstring("DeleteWidget")))))

	_, stored := run(filepath.Join(w.folderWith("list.yaml", string(w.suite.DraftDefects(first))), "list.yaml"))
	w.Expect(stored.Specs).To(HaveEach(HaveField("IsGap", true)))
	_, unlisted := run("")
	w.Expect(unlisted.Findings).To(ConsistOf(HaveField("Blame", "stand-in")))
}

func TestAFindingHasTheSmallestManifest(t *testing.T) {
	w := newWorld(t, script{})
	r := w.report("/edited$", w.folderWith("a.yaml", `{formatVersion: 1, service: athena, name: widget/material, field: spec.material,
  resource: {kind: Widget, spec: {name: "${name}", material: brass, color: red, description: needless}}, editOnly: {spec: {material: iron}}}`))
	w.Expect(r.Findings).To(ConsistOf(And(
		HaveField("Title", `Widget says nothing when material is edited from "brass" to "iron", which AWS cannot change or show`),
		HaveField("Recipe.Commands", MatchRegexp(`spec:\n  material: brass\n  name: run-\d+\nEOF\n`)))))
}

func TestOnlyANewFieldIsLearned(t *testing.T) {
	w := newWorld(t, script{})
	w.run("/quiet$")
	w.Expect(w.suite.Unseen()).To(Equal(map[string][]string{"Widget": {"color", "material", "origin", "zone"}}))

	w.defects = filepath.Join(w.folderWith("list.yaml", `{formatVersion: 1, defects: [],
  gaps: [{reason: tried, fields: [Widget.spec.material, Widget.spec.origin, Widget.spec.zone]}]}`), "list.yaml")
	w.run("/quiet$")
	input, err := w.suite.ReadUnseen()
	w.must(err)
	learned := w.learnFrom(input)
	w.Expect(learned.Files()).To(And(HaveLen(1), HaveKeyWithValue("widget/color", ContainSubstring("drift:"))))
	w.Expect(learned.Fields).To(ConsistOf(HaveField("Name", "color")))
}
