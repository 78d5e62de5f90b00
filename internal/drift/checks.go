package drift

import (
	"context"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/gates"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// step is one line of a check.
type step func(*Field, context.Context) error

// The scripts of the checks. Each also ends with Judge, as every trial does.
var (
	// The drift at the end of the first two confirms that observe can tell values apart.
	// A query that finds nothing would equal an empty declared value.
	applied = []step{
		(*Field).createPlain,
		(*Field).ExpectApplied,
		(*Field).Judge,
		(*Field).Drift,
	}
	quiet = []step{
		(*Field).createPlain,
		(*Field).ExpectApplied,
		(*Field).Reconcile,
		(*Field).ExpectNoWrite,
		(*Field).Judge,
		(*Field).Drift,
	}
	appliedAnnotated = []step{
		(*Field).createAnnotated,
		(*Field).ExpectApplied,
	}
	reverted = []step{
		(*Field).createPlain,
		(*Field).ExpectApplied,
		(*Field).Drift,
		(*Field).Reconcile,
		(*Field).ExpectReverted,
	}
	ignored = []step{
		(*Field).createAnnotated,
		(*Field).ensureApplied,
		(*Field).Drift,
		(*Field).Reconcile,
		(*Field).ExpectIgnored,
	}
	editRetained = []step{
		(*Field).createAnnotated,
		(*Field).ensureApplied,
		(*Field).Drift,
		(*Field).edit,
		(*Field).expectEditNotPushed,
		(*Field).ExpectDrifted,
		(*Field).ExpectNoWrite,
		(*Field).expectEditInSpec,
	}
	editPushed = []step{
		(*Field).createPlain,
		(*Field).ExpectApplied,
		(*Field).edit,
		(*Field).expectEditPushed,
	}
	unrelatedEdit = []step{
		(*Field).createAnnotated,
		(*Field).ensureApplied,
		(*Field).Drift,
		(*Field).editUnrelated,
		(*Field).expectUnrelatedEditPushed,
		(*Field).ExpectDrifted,
		(*Field).ExpectSpecKept,
	}
	resumed = []step{
		(*Field).createAnnotated,
		(*Field).ensureApplied,
		(*Field).Drift,
		(*Field).Reconcile,
		(*Field).ExpectDrifted,
		(*Field).ExpectNoWrite,
		(*Field).Resume,
	}
)

// CheckNames are the last words of a scenario's spec ids.
var CheckNames = []string{"applied", "quiet", "reverted", "ignored", "edit-retained", "unrelated-edit", "resumed"}

// Checks returns the seven specs of a scenario.
func Checks(s *scenario.Scenario) []Spec {
	script := func(name string, steps []step) *Script {
		return &Script{ID: s.Name + "/" + name, Uses: s.Uses, Run: func(ctx context.Context, t *Trial) error {
			field, err := t.Field(ctx, s)
			if err != nil {
				return err
			}
			return field.run(ctx, steps...)
		}}
	}
	control := script("reverted", reverted)
	gate := gates.Gates{gates.IgnoreFieldDrift: true}
	specs := []Spec{
		{Check: "applied", Scripts: []*Script{script("applied", applied), script("applied, annotated", appliedAnnotated)}},
		{Check: "quiet", Scripts: []*Script{script("quiet", quiet)}},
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

func (f *Field) run(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(f, ctx); err != nil {
			return err
		}
	}
	return nil
}

func (f *Field) createPlain(ctx context.Context) error     { return f.Create(ctx) }
func (f *Field) createAnnotated(ctx context.Context) error { return f.Create(ctx, f.Paths()...) }

func (f *Field) ignore(ctx context.Context) error {
	return f.Annotate(ctx, IgnoreAnnotation, strings.Join(f.Paths(), ","))
}

func (f *Field) stopIgnoring(ctx context.Context) error { return f.Annotate(ctx, IgnoreAnnotation, "") }

// ensureApplied gives a drift something to change. A controller may never apply a field that is ignored
// from the start, which is for `applied` to report. The annotation is then lifted for as long as that takes.
func (f *Field) ensureApplied(ctx context.Context) error {
	want, got, err := f.awaitDeclared(ctx)
	if err != nil || got.Equal(want) {
		return err
	}
	err = f.run(ctx, (*Field).stopIgnoring, (*Field).Settle, (*Field).ignore, (*Field).Settle)
	f.accounted = f.position
	return err
}

// ExpectIgnored fails unless the controller has left the drift and the spec alone, and is content.
func (f *Field) ExpectIgnored(ctx context.Context) error {
	return f.run(ctx, (*Field).ExpectDrifted, (*Field).ExpectNoWrite, (*Field).ExpectSynced, (*Field).ExpectSpecKept)
}

// Resume removes the annotation, and fails unless AWS converges on the spec.
func (f *Field) Resume(ctx context.Context) error {
	f.markUnseen() // The controller may read now what it did not read before.
	return f.run(ctx, (*Field).stopIgnoring, (*Field).Settle, (*Field).ExpectReverted)
}
