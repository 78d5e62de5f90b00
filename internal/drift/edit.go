package drift

import (
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// edit patches the spec, and returns the patch once the controller has acted on it.
func (t *Trial) edit(edit *scenario.Edit) cloud.Document {
	if before, want := t.observe(edit.Observe, nil), t.value(edit.Expect); !t.Failed() && before.Equal(want) {
		t.Failf(BadScenario, "%s: the edit changes nothing: AWS has %s before it", t.scenario.Position, before)
	}
	if t.Failed() {
		return nil
	}
	spec, err := edit.Spec.Document(t.variable)
	t.ok(BadScenario, err)
	t.editSpec(spec)
	t.Converge()
	return spec
}

func (t *Trial) expectPushed(edit *scenario.Edit) {
	want := t.value(edit.Expect)
	got := t.observe(edit.Observe, want.Equal)
	t.note(report.StepEvent, "after the edit AWS has %s", got)
	if !t.Failed() && !got.Equal(want) {
		t.Failf(EditNotPushed, "the edit did not reach AWS, which has %s, not %s; %s", got, want, t.object.seen)
	}
}
