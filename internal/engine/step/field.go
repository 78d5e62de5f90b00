// Package step has the steps from which every spec is written. A script is a list of them, and ends at the first that fails.
//
// Those named Given… set a state up, unless an earlier script has left the resource in it. Those named Expect… only look.
package step

import (
	"context"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// Func is one line of a script.
type Func = func(context.Context, *Field) error

// Field is a scenario's resource, seen through the field that the scenario is about.
type Field struct {
	*engine.Resource
	Scenario *scenario.Scenario
	// Drifted means that AWS has the drift now, and Edited that the spec is no longer the declared one.
	Drifted, Edited bool
	// EditedAt is the journal's sequence number at the last edit.
	EditedAt int64
	// VariedTo is the spec that a variation last gave the resource, and LastVaried that variation, unless it was undone.
	VariedTo   document.Object
	LastVaried *Varied

	// secondary means that the trial's record gives the values of another field.
	secondary bool
	// drift is the last one, or nil if there has been none.
	drift *engine.Drift
	// driftedAt is the journal's sequence number at the last drift.
	driftedAt int64
	// inSpec is the field's value in the spec at the last drift or edit, which the controller must keep.
	inSpec document.Value
	// retried is a write that AWS refused as invalid, and over which the controller did not give up.
	retried *gateway.Call
	// adoptionFields are those of an earlier custom resource of the name.
	adoptionFields string
	// clean is set by GivenCleanRun.
	clean *cleanRun
	// remains is what said that the resource is deleted, if AWS still showed it when it was last counted.
	remains document.Leaf
}

// Varied is what became of a variation. The next script on the resource may go on from it.
type Varied struct {
	// From is the spec before the edit, and Before is from the last reconcile with that.
	From   document.Object
	Before verdict.Reading
	// Writes are those that AWS has accepted since.
	Writes gateway.Calls
}

// NewField returns a scenario's resource, which is yet to be created, once its fixtures exist.
func NewField(ctx context.Context, t *engine.Trial, s *scenario.Scenario) (*Field, error) {
	r, err := t.Resource(ctx, s)
	f := &Field{Resource: r, Scenario: s}
	r.Sweep = f.sweep
	return f, err
}

// Also views the resource through a second scenario, which must fit it.
func (f *Field) Also(s *scenario.Scenario) *Field {
	return &Field{Resource: f.Resource, Scenario: s, secondary: true}
}

// Run runs steps, up to the first that fails.
func (f *Field) Run(ctx context.Context, steps ...Func) error {
	for _, step := range steps {
		if err := step(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

// All makes one step of several.
func All(steps ...Func) Func {
	return func(ctx context.Context, f *Field) error { return f.Run(ctx, steps...) }
}

// CatchingPanic makes one step of several, which fails if the controller panics over the resource. Any other panic ends the run.
func CatchingPanic(steps ...Func) Func {
	return func(ctx context.Context, f *Field) error {
		return f.Trial.CatchPanic(ctx, func(ctx context.Context) error { return f.Run(ctx, steps...) })
	}
}

// Continue hands the resource on to the next script of a sequence.
func (f *Field) Continue(id string) {
	f.Trial.Continue(id)
	if f.Drifted {
		f.noteDrift()
	}
}

func (f *Field) noteDrift() {
	f.Trial.Note(report.DriftEvent, "%s has drifted to %s", f.Scenario.Field, f.drift.Value)
	f.record(func(record *report.Trial) { record.Drifted = f.drift.Value.String() })
}

// record sets some of the values in the trial's record.
func (f *Field) record(change func(*report.Trial)) {
	if !f.secondary {
		f.Trial.Record(change)
	}
}

func (f *Field) isIgnored() bool { return f.Seen.GetAnnotations()[ack.IgnoreAnnotation] != "" }

func (f *Field) value(template scenario.Template) (document.Value, error) {
	value, err := template.Value(f.Variable)
	return value, verdict.OfScenario(err)
}

func (f *Field) spec(template scenario.Template) (document.Object, error) {
	spec, err := template.Document(f.Variable)
	return spec, verdict.OfScenario(err)
}

func (f *Field) declared() (document.Value, error) {
	declared, err := f.value(f.Scenario.Declared)
	if err == nil {
		f.record(func(record *report.Trial) { record.Declared = declared.String() })
	}
	return declared, err
}

// observeDeclared returns the declared value, and the one that AWS has.
func (f *Field) observeDeclared(ctx context.Context) (want, got document.Value, err error) {
	if want, err = f.declared(); err != nil {
		return want, got, err
	}
	got, err = f.observe(ctx, want)
	return want, got, err
}

// observe returns the field's value in AWS, and adds it to the evidence. A lagging read gets the time to show want.
func (f *Field) observe(ctx context.Context, want document.Value) (document.Value, error) {
	got, err := f.Observe(ctx, f.Scenario.Observe, want.Equal)
	if err != nil {
		return got, err
	}
	f.Trial.Note(report.StepEvent, "AWS has %s for %s", got, f.Scenario.Field)
	f.record(func(record *report.Trial) { record.Observed = got.String() })
	return got, nil
}

func anyValue(document.Value) bool { return true }

// fieldFailf is Failf for a failure that is about the scenario's field.
func (f *Field) fieldFailf(fails verdict.Fails, format string, args ...any) error {
	return f.Blame(verdict.Failf(fails, format, args...).About(f.Scenario.Field))
}

// Create makes the scenario's resource, and returns once it has settled. A scenario that adopts starts from one that is in AWS already.
func Create(ctx context.Context, f *Field) error { return CreateIgnoring()(ctx, f) }

// CreateIgnoring is Create with the annotation, if any paths are given.
func CreateIgnoring(paths ...string) Func {
	return func(ctx context.Context, f *Field) error {
		manifest, err := f.Render(f.Scenario.Resource)
		if err != nil {
			return err
		}
		if len(paths) > 0 {
			ack.Object{Unstructured: manifest}.Annotate(ack.IgnoreAnnotation, strings.Join(paths, ","))
		}
		if f.Scenario.Adoption != "" {
			return f.adoptExisting(ctx, manifest)
		}
		return f.Create(ctx, manifest)
	}
}

// Apply makes the custom resource, and lets no reconcile through.
func Apply(ctx context.Context, f *Field) error {
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	f.Edited = false
	return f.Apply(ctx, manifest)
}

// InRetainingNamespace moves a resource that is yet to be created to the namespace whose deletion policy is retain.
func InRetainingNamespace(_ context.Context, f *Field) error {
	f.Namespace = f.Trial.Engine.RetainingNamespace
	return nil
}

// GivenPlain creates the resource without the annotation.
func GivenPlain(ctx context.Context, f *Field) error {
	if f.WasApplied() {
		return nil
	}
	return Create(ctx, f)
}

// GivenAnnotated creates the resource with the annotation, or adds that.
func GivenAnnotated(ctx context.Context, f *Field) error {
	switch {
	case !f.WasApplied():
		return CreateIgnoring(f.Scenario.Paths...)(ctx, f)
	case f.isIgnored():
		return nil
	}
	// A reconcile that read the resource before the annotation would be right to revert a drift.
	return f.Run(ctx, Ignore, Reconcile)
}

// Annotate sets an annotation, or removes it if value is empty.
func Annotate(key, value string) Func {
	return func(ctx context.Context, f *Field) error { return f.Annotate(ctx, key, value) }
}

// Ignore puts the scenario's paths in the annotation.
func Ignore(ctx context.Context, f *Field) error {
	return f.Annotate(ctx, ack.IgnoreAnnotation, strings.Join(f.Scenario.Paths, ","))
}

// These set or remove one of ACK's annotations.
var (
	StopIgnoring = Annotate(ack.IgnoreAnnotation, "")
	MakeReadOnly = Annotate(ack.ReadOnlyAnnotation, "true")
	MakeWritable = Annotate(ack.ReadOnlyAnnotation, "")
	Retain       = Annotate(ack.DeletionPolicyAnnotation, "retain")
)

// These do what the resource's methods of the same names do.
var (
	Reconcile     = method((*engine.Resource).Reconcile)
	Settle        = method((*engine.Resource).Settle)
	Judge         = method((*engine.Resource).Judge)
	Reapply       = method((*engine.Resource).Reapply)
	LoseStatus    = method((*engine.Resource).LoseStatus)
	BeginDeletion = method((*engine.Resource).BeginDeletion)
	ExpectRetry   = method((*engine.Resource).ExpectRetry)
	Delete        = method((*engine.Resource).Delete)
)

func method(do func(*engine.Resource, context.Context) error) Func {
	return func(ctx context.Context, f *Field) error { return do(f.Resource, ctx) }
}

// SkipJudge is for a script that on purpose leaves the resource in a state that Judge would fail.
func SkipJudge(_ context.Context, f *Field) error {
	f.SkipJudge()
	return nil
}

// ExpectNoWrite fails if the controller has made a write since the resource came to rest, or since it last reverted a drift.
func ExpectNoWrite(_ context.Context, f *Field) error { return f.ExpectNoWrite() }

// ExpectSynced fails unless the last reconcile left the resource Synced.
func ExpectSynced(_ context.Context, f *Field) error { return f.ExpectSynced() }

// SettleSynced lets the controller settle, and fails unless the resource is then Synced.
func SettleSynced(when string) Func { return All(Settle, ExpectSyncedWhen(when)) }

// ExpectSyncedWhen is ExpectSynced for a resource that has settled, with words for the occasion.
func ExpectSyncedWhen(when string) Func {
	return func(_ context.Context, f *Field) error {
		if f.Seen.Synced() {
			return nil
		}
		return f.Failf(verdict.NotSynced, "%s, it does not become Synced: %s", when, f.Seen.Problem())
	}
}

// ExpectNotSynced fails if the resource is Synced, although that cannot be true.
func ExpectNotSynced(message string) Func {
	return func(_ context.Context, f *Field) error {
		if f.Seen.Synced() {
			return f.Failf(verdict.FalselySynced, "%s%s", message, f.butForRemains())
		}
		return nil
	}
}

// ExpectReason fails if the resource is not Synced, and its conditions do not say why.
func ExpectReason(message string) Func {
	return func(_ context.Context, f *Field) error {
		if !f.Seen.Synced() && f.Seen.Problem() == "" {
			return f.Failf(verdict.Unreported, "%s", message)
		}
		return nil
	}
}

// ExpectSpecDeclared fails unless the spec still has all that was declared.
func ExpectSpecDeclared(_ context.Context, f *Field) error { return f.ExpectSpecDeclared() }

// Twin returns a second resource of the scenario in the same trial, which is yet to be created.
func (f *Field) Twin(ctx context.Context) (*Field, error) {
	twin, err := NewField(ctx, f.Trial, f.Scenario)
	f.Trial.Record(func(record *report.Trial) { record.Resource = f.String() })
	return twin, err
}

// IDs returns the texts by which a reply may name the resource.
func (f *Field) IDs() []string {
	if !f.WasApplied() {
		return nil
	}
	ids := slices.Concat(f.Kind.IDsIn(f.Seen.Spec()), f.Kind.IDsInReply(f.Seen.Status()), []string{f.Name, f.Seen.ARN()})
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}
