package scripted

import (
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/learn/manifest"
	"github.com/ackdrift/ackdrift/internal/report"
)

func (w *world) learn(sources manifest.Sources) learn.Result {
	sources.Service, sources.Kinds = service.Model(), w.config.Kinds
	set, err := manifest.Read(sources)
	w.must(err)
	return w.learnFrom(&learn.Input{Set: set})
}

func (w *world) learnFrom(input *learn.Input) learn.Result {
	config := w.config
	config.Prefix = "learn"
	return input.Learn(w.ctx, learn.Options{Engine: config, Wanted: func(string) bool { return true }, OnField: func(learn.Field) { w.fieldLines.Add(1) }, Progress: func(string) {}})
}

// save returns a folder that has the learned scenarios.
func (w *world) save(learned learn.Result) string {
	dir := w.t.TempDir()
	for name, file := range learned.Files() {
		w.must(os.WriteFile(filepath.Join(dir, path.Base(name)+".yaml"), file, 0o644))
	}
	return dir
}

// AWS can change a widget's color and description. The controller refuses an edit of the zone, and passes over those of the material and the origin.
func TestTheLearnerTellsFieldsApart(t *testing.T) {
	w := newWorld(t, script{})
	learned := w.learn(manifest.Sources{Paths: []string{"testdata/manifest.yaml"}})
	w.Expect(learned.Notices).To(BeEmpty())
	w.Expect(learned.Faults).To(BeEmpty())
	w.Expect(w.aws.undeleted()).To(BeZero())

	whole := And(ContainSubstring("call: UpdateWidget"), ContainSubstring("unrelatedEdit:"))
	files := learned.Files()
	w.Expect(files).To(And(HaveKeyWithValue("widget/color", whole), HaveKeyWithValue("widget/description", whole),
		HaveKeyWithValue("widget/zone", ContainSubstring("editOnly:"))))

	r := w.report("^widget/", w.save(learned))
	results := r.Specs
	w.Expect(results).To(ContainElements(HaveField("ID", "widget/color/edit-retained"), And(HaveField("ID", "widget/zone/edited"), HaveField("Outcome", report.Passed))))
	// This controller has no log, so nothing says whether it means to leave an unset field alone.
	w.Expect(unpassed(results)).To(ConsistOf(HavePrefix("widget/color/unset skipped"), HavePrefix("widget/description/unset skipped"),
		HavePrefix("widget/material/edited failed edit-not-pushed: controller: "), HavePrefix("widget/origin/edited failed edit-not-pushed: controller: ")))

	t.Log("silence is one finding for the kind")
	w.Expect(r.Findings).To(ConsistOf(And(HaveField("Title", HavePrefix("Widget says nothing")), HaveField("Specs", HaveLen(2)))))
}

func TestTheLearnerFollowsEachConvention(t *testing.T) {
	for name, s := range conventions {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, s)
			w.config.Kinds["Widget"].Add(ack.Immutable, ack.FromCRD, "color", "zone", "material", "origin")
			learned := w.learn(manifest.Sources{AllKinds: true})
			w.Expect(learned.Faults).To(BeEmpty())
			// The error of the read that finds the widget says that all of it is gone, and not that one field is unset.
			w.Expect(string(learned.Files()["widget/description"])).To(
				And(ContainSubstring("call: UpdateWidget"), ContainSubstring("query: Widget.Description"), Not(ContainSubstring("absent:"))))
		})
	}
}

// So it is with the endpoint of a subscription to a topic.
func TestAMutableFieldThatAWSKnowsAResourceByDiffersForEach(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{identity: "Material"}})
	learned := w.learn(manifest.Sources{Paths: []string{"testdata/manifest.yaml"}})
	w.Expect(string(learned.Files()["widget/color"])).To(And(ContainSubstring("material: ${name}"), ContainSubstring("origin: workshop"), ContainSubstring("drift:")))
}

func TestAFieldThatKeepsAKindFromRestingIsOneFinding(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{color: "grey"}, controller: habits{comparesUnset: true}})
	learned := w.learn(manifest.Sources{Paths: []string{w.folderWith("bare.yaml", "{apiVersion: athena.services.k8s.aws/v1alpha1, kind: Widget, spec: {name: a}}")}})
	w.Expect(learned.Faults).To(ConsistOf(And(HaveField("Scenario", "widget/at-rest"), HaveField("Reason", ContainSubstring("if spec.color is declared")))))
	w.Expect(learned.Files()).To(HaveKeyWithValue("widget/description", And(ContainSubstring("color: grey"), ContainSubstring("drift:"))))
	w.Expect(unpassed(w.run("^widget/(description|color|at-rest)/", w.save(learned)))).To(ConsistOf(
		HavePrefix("widget/at-rest/edited failed wrote"), HavePrefix("widget/description/unset failed wrote")))
}

func TestAKindWithNoManifestGetsTheSmallest(t *testing.T) {
	learned := newWorld(t, script{}).learn(manifest.Sources{AllKinds: true})
	NewWithT(t).Expect(learned.Files()).To(HaveKeyWithValue("widget/color", And(ContainSubstring("spec: {color: declared, name: '${name}'}"), ContainSubstring("drift:"))))
}

func TestTheStoreLearnsWhatMotoLacks(t *testing.T) {
	for _, lacks := range []string{"CreateWidget", "UpdateWidget", "DeleteWidget"} {
		w := newWorld(t, script{aws: awsHabits{lacks: lacks}, store: &awsHabits{}})
		learned := w.learn(manifest.Sources{Paths: []string{"testdata/manifest.yaml"}})
		w.Expect(learned.Files()).To(HaveKeyWithValue("widget/color", And(ContainSubstring("standIn: store"), ContainSubstring("drift:"))), lacks)
		w.Expect(learned.Notices).To(BeEmpty(), lacks)
		if lacks == "UpdateWidget" {
			w.Expect(learned.Files()).To(HaveKeyWithValue("widget/zone", ContainSubstring("standIn: moto")))
		}
	}
}

func TestTheAdviceForAKindCanBePasted(t *testing.T) {
	w := newWorld(t, script{aws: awsHabits{refuses: "CreateWidget"}})
	learned := w.learn(manifest.Sources{AllKinds: true})
	w.Expect(learned.Fields).To(HaveEach(And(HaveField("File", BeNil()), HaveField("Reason", HavePrefix("no Widget came to rest")))))
	w.Expect(w.fieldLines.Load()).To(BeZero(), "the trouble is the kind's, and is told once")
	_, advice, _ := strings.Cut(learned.Fields[0].Reason, "test/ackdrift/hints.yaml, with a spec that AWS takes: ")

	w = newWorld(t, script{})
	hints := w.folderWith("hints.yaml", advice+"\n"+advice+"\n")
	w.Expect(w.learn(manifest.Sources{HintsFile: hints + "/hints.yaml"}).Files()).To(HaveKey("widget/color"))
}

func TestAManifestThatTheControllerRefusesStaysAFindingThoughItIsRepaired(t *testing.T) {
	w := newWorld(t, script{controller: habits{refusesMaterial: true}})
	learned := w.learn(manifest.Sources{Paths: []string{"testdata/manifest.yaml"}})
	w.Expect(learned.Faults).To(ContainElement(And(HaveField("Scenario", "widget/created/sample"), HaveField("Reason", ContainSubstring("without spec.material")))))
	w.Expect(learned.Files()).To(HaveKey("widget/color"))
}

func TestOnlyAScenarioThatWasJustLearnedIsSkippedForNotFitting(t *testing.T) {
	w := newWorld(t, script{})
	text, err := os.ReadFile("testdata/description.yaml")
	w.must(err)
	dir := w.folderWith("a.yaml", strings.Replace(string(text), "Description: drifted", "Description: declared", 1))
	w.Expect(unpassed(w.run("/reverted$", dir))).To(ConsistOf(ContainSubstring("failed bad-scenario")))

	w.learned, w.config.Prefix = []string{dir}, "again"
	w.Expect(unpassed(w.run("/reverted$", dir))).To(ConsistOf(ContainSubstring("skipped : no verdict, which is a gap in coverage")))
}

func TestAKindWithNoScenarioForAnyFieldStillHasItsLifecycleTested(t *testing.T) {
	w := newWorld(t, script{controller: habits{neverDeletes: true}})
	w.config.Kinds["Widget"].Add(ack.Immutable, ack.FromCRD, specFields...)
	learned := w.learn(manifest.Sources{AllKinds: true})
	w.Expect(learned.Files()).To(And(HaveLen(1), HaveKey("widget/example")))
	w.Expect(unpassed(w.run("^widget/|^feature/deleted-widget$", w.save(learned)))).To(ConsistOf(HavePrefix("feature/deleted-widget failed not-deleted")))
}
