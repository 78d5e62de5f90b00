package drift

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Checks returns the seven specs of a scenario.
func Checks(s *scenario.Scenario) []Spec {
	script := func(name string, play func(*Trial)) *Script {
		return &Script{ID: s.Name + "/" + name, Scenario: s, Play: play}
	}
	control := script("reverted", reverted)
	gate := gates.Gates{gates.IgnoreFieldDrift: true}
	specs := []Spec{
		{Check: "applied", Scripts: []*Script{script("applied", thenDrift(applied)), script("applied, annotated", appliedAnnotated)}},
		{Check: "quiet", Scripts: []*Script{script("quiet", thenDrift(quiet))}},
		{Check: "reverted", Scripts: []*Script{control}},
		{Check: "ignored", Scripts: []*Script{script("ignored", ignored)}, Gates: gate, Control: control},
		{Check: "edit-retained", Scripts: []*Script{script("edit-retained", editRetained)}, Gates: gate, Control: script("edit, not annotated", editPushed)},
		{Check: "unrelated-edit", Scripts: []*Script{script("unrelated-edit", unrelatedEdit)}, Gates: gate, Control: control},
		{Check: "resumed", Scripts: []*Script{script("resumed", resumed)}, Gates: gate},
	}
	for i := range specs {
		spec := &specs[i]
		spec.ID, spec.Scenario = s.Name+"/"+spec.Check, s.Name
		spec.Labels = append(slices.Clone(s.Labels), s.Resource.Kind, spec.Check)
		if spec.Control == control {
			spec.ControlListedAs = control.ID
		}
		if spec.Check == "edit-retained" && s.Edit == nil {
			spec.Skip = "the scenario has no edit"
		}
		if spec.Check == "unrelated-edit" && s.UnrelatedEdit == nil {
			spec.Skip = "the scenario has no unrelatedEdit"
		}
	}
	return specs
}

// thenDrift confirms that observe can tell values apart. A query that finds nothing would equal an empty declared value.
func thenDrift(play func(*Trial)) func(*Trial) {
	return func(t *Trial) {
		play(t)
		t.Drift()
	}
}

func applied(t *Trial) {
	t.Create()
	t.ExpectApplied()
}

func appliedAnnotated(t *Trial) {
	t.Create(t.Paths()...)
	want := t.declared()
	if got := t.await(want); !got.Equal(want) {
		t.Failf(NotApplied, "with the annotation, %s is declared as %s, and AWS has %s", t.scenario.Field, want, got)
	}
}

func quiet(t *Trial) {
	applied(t)
	t.ExpectQuiet()
}

func reverted(t *Trial) {
	applied(t)
	t.Drift()
	t.Barrier()
	t.ExpectReverted()
	t.ExpectQuiet()
}

// The annotated checks do not ask that the declared value was applied: `applied` reports that.
func ignored(t *Trial) {
	t.Create(t.Paths()...)
	t.Drift()
	t.Barrier()
	t.ExpectIgnored()
}

// ExpectIgnored fails unless the controller has left the drift and the spec alone, and is content.
func (t *Trial) ExpectIgnored() {
	t.ExpectDrifted()
	t.ExpectNoWrite()
	t.ExpectSynced()
	t.ExpectSpecKept()
}

func editRetained(t *Trial) {
	edit := t.scenario.Edit
	t.Create(t.Paths()...)
	t.Drift()
	spec := t.edit(edit)
	if got := t.await(t.drifted); got.Equal(t.value(edit.Expect)) {
		t.Failf(EditPushed, "the edit of the ignored %s reached AWS, which has %s", t.scenario.Field, got)
	}
	t.ExpectDrifted()
	t.ExpectNoWrite()
	t.ExpectSynced()
	t.expectInSpec(spec, "was edited to")
}

func editPushed(t *Trial) {
	applied(t)
	t.edit(t.scenario.Edit)
	t.expectPushed(t.scenario.Edit)
}

func unrelatedEdit(t *Trial) {
	t.Create(t.Paths()...)
	t.Drift()
	t.edit(t.scenario.UnrelatedEdit)
	t.expectPushed(t.scenario.UnrelatedEdit)
	t.ExpectDrifted()
	t.ExpectSynced()
	t.ExpectSpecKept()
}

func resumed(t *Trial) {
	t.Create(t.Paths()...)
	t.Drift()
	t.Barrier()
	t.ExpectDrifted()
	t.ExpectNoWrite()
	t.Resume()
}

// Resume removes the annotation, and fails unless AWS converges on the spec.
func (t *Trial) Resume() {
	t.Mark()
	t.Annotate(IgnoreAnnotation, "")
	t.unseen = append(t.unseen, t.Field) // it may read now what it did not read before
	t.Converge()
	t.ExpectReverted()
	t.ExpectSynced()
}
