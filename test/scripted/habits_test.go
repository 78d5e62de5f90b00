package scripted

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/report"
)

type properties = map[string]apiextensionsv1.JSONSchemaProps

var text = apiextensionsv1.JSONSchemaProps{Type: "string"}

// description returns the scenario of that name, with more fields in its spec and more lines at its end.
func (w *world) description(fields, lines string) string {
	file, err := os.ReadFile("testdata/description.yaml")
	w.must(err)
	return w.folderWith("a.yaml", strings.Replace(string(file), "color: red", "color: red"+fields, 1)+lines)
}

func TestEachFaultFailsTheSpecThatIsAboutIt(t *testing.T) {
	const (
		states  = "kinds: {Widget: {waiting: [CREATING, UPDATING, DELETING]}}\n"
		listing = "kinds: {Widget: {read: ListAllWidgets}}\n"
		secret  = "fixtures: {login: {apiVersion: v1, kind: Secret, stringData: {password: made-up}}}\n"
		login   = `, password: {name: "${login.name}", key: password}`
	)
	for _, c := range []struct {
		spec, fields, lines string
		sound, faulty       habits
		want                string
	}{
		{spec: "foreign", faulty: habits{takesOver: true}, want: "wrote: .*took it over without being told to adopt it: it called UpdateWidget"},
		{spec: "foreign", faulty: habits{deletesUnmanaged: true}, want: "destroyed: .*which had never adopted it, the resource is not in AWS"},
		{spec: "adopt-after-refusal", faulty: habits{keepsFinalizer: true}, want: "not-adopted: .*passes over the adoption policy"},
		{spec: "bad-value", faulty: habits{retriesInvalid: true}, want: "retried: .*AWS refused CreateWidget with ValidationException"},
		{spec: "bad-value", faulty: habits{staysTerminal: true}, want: "not-synced: .*once the spec is corrected, it does not become Synced"},
		{spec: "slow", lines: states, faulty: habits{ignoresState: true}, want: "falsely-synced: .*AWS shows the resource as CREATING, and it is Synced"},
		{spec: "slow", lines: states, faulty: habits{copiesWhileBusy: true}, want: `spec-rewritten: .*spec.description was edited to "edited", and now is "declared"`},
		{spec: "slow", lines: states, faulty: habits{letsGoWhileBusy: true}, want: "leaked: .*its AWS resource is still there"},
		{spec: "slow", lines: states, sound: habits{awaitsDeletion: true}, faulty: habits{awaitsDeletion: true, stopsWhileDeleting: true}, want: "not-deleted: .*cannot delete Widget"},
		{spec: "paged", lines: listing, sound: habits{findsInListing: true, assumesRoles: true}, faulty: habits{findsInListing: true, assumesRoles: true, readsFirstPage: true},
			want: "wrote: .*on a second page, and the controller takes that for a change: it calls CreateWidget"},
		{spec: "secret-repointed", fields: login, lines: secret, faulty: habits{sendsPasswordOnce: true}, want: "edit-not-pushed: .*points at another key"},
		{spec: "secret-rotated", fields: login, lines: secret, faulty: habits{sendsPasswordOnce: true}, want: "edit-not-pushed: .*whose value has changed"},
	} {
		t.Run(c.spec+" "+strings.Fields(c.want)[0], func(t *testing.T) {
			t.Parallel()
			run := func(h habits) []report.Spec {
				w := newWorld(t, script{controller: h, fields: properties{"password": {Type: "object", Properties: properties{"name": text, "namespace": text, "key": text}}}})
				return w.run("^feature/"+c.spec+"-widget$", w.description(c.fields, c.lines))
			}
			g := NewWithT(t)
			g.Expect(run(c.sound)).To(ConsistOf(HaveField("Outcome", report.Passed)))
			g.Expect(unpassed(run(c.faulty))).To(ConsistOf(MatchRegexp("^feature/" + c.spec + "-widget failed " + c.want)))
		})
	}
}

// withLeaves returns a world whose widgets have some number of settings, and a scenario with two values for each.
func withLeaves(t testing.TB, count int) (w *world, scenario string) {
	settings, lines := properties{"fixed": text}, "edits:\n"
	for i := range count {
		settings[fmt.Sprint("leaf", i)] = text
		lines += fmt.Sprintf("  spec.settings.leaf%d: [one, two]\n", i)
	}
	w = newWorld(t, script{fields: properties{"settings": {Type: "object", Properties: settings}}})
	return w, w.description(", settings: {fixed: always}", lines)
}

func TestTheLeavesOfAScenarioShareOneResource(t *testing.T) {
	w, scenario := withLeaves(t, 5)
	results := w.run("/settings", scenario)
	w.Expect(results).To(And(HaveLen(4*5), HaveEach(HaveField("Outcome", report.Passed))))
	w.Expect(results).To(ContainElement(And(HaveField("ID", "widget/description/settings.leaf3/drifted"), HaveField("Leaves", ConsistOf("spec.settings.leaf3")))))
	w.Expect(w.aws.widgets).To(HaveLen(1))
}

// BenchmarkLeaves sets, changes, drifts and unsets each leaf of a kind. The largest of WAFv2's has some 650.
func BenchmarkLeaves(b *testing.B) {
	for _, count := range []int{65, 650} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				w, scenario := withLeaves(b, count)
				w.Expect(w.run("/settings", scenario)).To(And(HaveLen(4*count), HaveEach(HaveField("Outcome", report.Passed))))
			}
		})
	}
}
