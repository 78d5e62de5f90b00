package drift

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Mark makes ExpectNoWrite overlook the writes so far. Settling does the same.
func (t *Trial) Mark() { t.lock.mark = t.lock.position }

// Wrote lists the controller's writes since the last Mark.
func (t *Trial) Wrote() string { return writes(t.calls(t.lock.mark)) }

// ExpectNoWrite fails if the controller has made a write since the last Mark.
func (t *Trial) ExpectNoWrite() {
	if actions := t.Wrote(); actions != "" {
		t.Failf(Wrote, "the controller had nothing to change, and called %s", actions)
	}
}

// ExpectSynced fails unless the last reconcile left the resource Synced.
func (t *Trial) ExpectSynced() {
	if !t.Failed() && !t.object.seen.synced() {
		t.Failf(NotSynced, "%s is not Synced: %s", t.record.Resource, t.object.seen)
	}
}

// ExpectQuiet fails unless one more reconcile makes no write.
func (t *Trial) ExpectQuiet() {
	t.Mark()
	t.Reconcile()
	t.ExpectNoWrite()
	t.ExpectSynced()
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func (t *Trial) ExpectSpecDeclared() {
	if t.Failed() {
		return
	}
	spec, err := t.resource.Spec(t.variable)
	if t.ok(BadScenario, err) {
		t.expectInSpec(spec, "was declared as")
	}
}

func (t *Trial) expectInSpec(fields map[string]any, was string) {
	for name, value := range fields {
		if want := scenario.ValueOf(value); !t.Failed() && !want.Within(t.object.seen.at("spec."+name)) {
			t.Failf(SpecRewritten, "spec.%s %s %s, and now is %s", name, was, want, t.object.seen.at("spec."+name))
		}
	}
}

// ExpectTerminal waits for the controller to refuse the resource, with a message that holds text.
// It refuses before it calls AWS, so there is no call to hold.
func (t *Trial) ExpectTerminal(text string) {
	if t.Failed() {
		return
	}
	ctx, cancel := t.deadline()
	defer cancel()
	if turn := t.lock.next; turn != nil {
		t.lock.next = nil
		turn.Admit()
	}
	for o := t.object; ; {
		cached, exists, changed := o.watch.Get(o.key)
		if exists {
			o.seen = state{cached}
		}
		if message, terminal := o.seen.is(terminalCondition); terminal {
			if t.lock.due = false; !strings.Contains(message, text) {
				t.Failf(NotSynced, "the Terminal condition does not name %q: %s", text, message)
			}
			t.note(report.BarrierEvent, "the controller refused the resource: %s", message)
			return
		}
		select {
		case <-changed:
		case turn := <-t.lock.hold.Waiting():
			turn.Admit()
		case <-ctx.Done():
			t.Failf(NoReconcile, "%s did not become Terminal within %s; last seen: %s", t.record.Resource, t.engine.Wait, o.seen)
			return
		}
	}
}
