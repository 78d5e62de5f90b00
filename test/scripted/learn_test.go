package scripted

import (
	"os"
	"path"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/learn"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// AWS can change a widget's color and description. The controller refuses an edit of the zone, and passes over those of the material and the origin.
func TestTheLearnerTellsFieldsApart(t *testing.T) {
	w := newWorld(t, script{})
	input, err := learn.Read(learn.Sources{Paths: []string{"testdata/manifest.yaml"}, Service: service.Model(), Kinds: w.config.Kinds})
	w.must(err)
	config := w.config
	config.Prefix = "learn"
	learned := input.Learn(w.ctx, learn.Options{Engine: config, Wanted: func(string) bool { return true }, OnField: func(learn.Field) {}, Progress: func(string) {}})
	w.Expect(learned.Notices).To(BeEmpty())
	w.Expect(learned.Faults).To(BeEmpty())
	w.Expect(w.aws.undeleted()).To(BeZero())

	whole := And(ContainSubstring("call: UpdateWidget"), ContainSubstring("unrelatedEdit:"))
	files := learned.Files()
	w.Expect(files).To(And(HaveKeyWithValue("widget/color", whole), HaveKeyWithValue("widget/description", whole),
		HaveKeyWithValue("widget/zone", ContainSubstring("editOnly:"))))

	dir := t.TempDir()
	for name, file := range files {
		w.must(os.WriteFile(filepath.Join(dir, path.Base(name)+".yaml"), file, 0o644))
	}
	results := w.run("^widget/", dir)
	w.Expect(results).To(ContainElements(HaveField("ID", "widget/color/edit-retained"), And(HaveField("ID", "widget/zone/edited"), HaveField("Outcome", report.Passed))))
	w.Expect(unpassed(results)).To(ConsistOf(
		HavePrefix("widget/material/edited failed edit-not-pushed: controller: "), HavePrefix("widget/origin/edited failed edit-not-pushed: controller: ")))

	t.Log("silence is one finding for the kind")
	draft := (&verdict.Defects{}).Amended(results, nil)
	w.Expect(draft.List).To(ConsistOf(And(HaveField("Title", HavePrefix("Widget says nothing")), HaveField("Specs", HaveLen(2)))))
}
