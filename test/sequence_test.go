package test

import (
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/report"
)

// resources counts those of one kind in the last run.
func (r *rig) resources(kind string) int {
	names := map[string]bool{}
	for _, trial := range r.engine.Trials() {
		if strings.HasPrefix(trial.Resource, kind+"/") {
			names[trial.Resource] = true
		}
	}
	return len(names)
}

func TestASequenceGivesTheVerdictsOfIsolatedChecks(t *testing.T) {
	b := borrowRig(t)
	run := func(f fault, isolate bool) map[string]string {
		b.config.Isolate = isolate
		outcomes := map[string]string{}
		for _, spec := range b.run(f, "^listener/weights/") {
			outcomes[spec.ID] = string(spec.Outcome) + " " + spec.Fails
		}
		return outcomes
	}
	b.Expect(run(nil, false)).To(HaveEach("passed "))
	b.Expect(b.resources("Listener")).To(Equal(2))
	b.Expect(run(nil, true)).To(HaveEach("passed "))
	b.Expect(b.resources("Listener")).To(Equal(9))

	for name, f := range map[string]fault{
		"garbled":    garbleWrites,
		"swallowed":  swallowWrites,
		"restless":   misread("90", "91"),
		"blind":      misread("50", "90"),
		"drift lost": onceShifted(func(set func(string, string)) { set("90", "10") }),
	} {
		inSequence := run(f, false)
		b.Expect(inSequence).To(ContainElement(HavePrefix("failed")), name)
		b.Expect(inSequence).To(Equal(run(f, true)), name)
	}
}

func TestAFailureOnlyInSequenceIsAFailure(t *testing.T) {
	b := borrowRig(t)
	var updated sync.Map
	onlyTheFirstUpdateWorks := func(form url.Values, aws func(url.Values) *httptest.ResponseRecorder) *httptest.ResponseRecorder {
		if form.Get("Action") != "ModifyListener" {
			return aws(form)
		}
		if _, again := updated.LoadOrStore(form.Get("ListenerArn"), true); again {
			return swallowWrites(form, aws)
		}
		return aws(form)
	}
	results := b.run(onlyTheFirstUpdateWorks, "^listener/weights/(reverted|resumed|unrelated-edit)")
	b.Expect(results).To(ConsistOf(
		And(HaveField("Check", "reverted"), HaveField("Outcome", report.Passed)),
		And(HaveField("Check", "resumed"), HaveField("Outcome", report.Passed)),
		And(HaveField("Check", "unrelated-edit"), HaveField("Outcome", report.Failed), HaveField("Fails", "edit-not-pushed"),
			HaveField("OnlyInSequence", true), HaveField("Reason", HaveSuffix("only after earlier checks on the same resource, and not with --isolate"))),
	))
	b.Expect(b.engine.Trials()).To(ContainElement(And(HaveField("ID", "listener/weights/unrelated-edit, in sequence"), HaveField("Failure", Not(BeEmpty())))))
}
