package step

import (
	"cmp"
	"context"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/habit"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// LeaveInAWS deletes the custom resource, and keeps what it stands for.
var LeaveInAWS = All(Retain, Delete, ExpectOne(verdict.Destroyed, "after the custom resource was deleted with deletion-policy: retain"))

// ApplyAdopting applies a custom resource that adopts what an earlier one of the name stood for, and lets no reconcile through.
func ApplyAdopting(policy string, withSpec bool) Func {
	return func(ctx context.Context, f *Field) error {
		manifest, err := f.Render(f.Scenario.Resource)
		if err != nil {
			return err
		}
		return f.applyAdopting(ctx, manifest, policy, withSpec)
	}
}

func (f *Field) applyAdopting(ctx context.Context, manifest *unstructured.Unstructured, policy string, withSpec bool) error {
	adopting := ack.Object{Unstructured: manifest}
	adopting.Annotate(ack.AdoptionPolicyAnnotation, policy)
	adopting.Annotate(ack.AdoptionFieldsAnnotation, f.AdoptionFields())
	if !withSpec {
		delete(manifest.Object, "spec")
	}
	return f.Apply(ctx, manifest)
}

// adoptExisting is Create for a scenario that starts from a resource in AWS. An earlier custom resource makes that, and leaves it behind.
func (f *Field) adoptExisting(ctx context.Context, manifest *unstructured.Unstructured) error {
	if err := f.Run(ctx, GivenCleanRun, createAsDeclared, LeaveInAWS); err != nil {
		return err
	}
	policy := f.Scenario.Adoption
	if err := f.applyAdopting(ctx, manifest, policy, policy != scenario.Adopt); err != nil {
		return err
	}
	defer f.AllowWritesSoFar()
	return f.Run(ctx, Settle, Reconcile, ExpectSynced)
}

// createAsDeclared is Create whatever the scenario says of adoption.
func createAsDeclared(ctx context.Context, f *Field) error {
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	return f.Create(ctx, manifest)
}

// AdoptionFields returns the annotation by which another custom resource would find this one's AWS resource.
// It has every field that could identify it or its parent, since a controller passes over those that it does not need.
func (f *Field) AdoptionFields() string {
	var sent []string
	fields := document.Object{}
	for _, call := range f.LastRound {
		for _, leaf := range document.Leaves(call.Parameters) {
			sent = append(sent, leaf.Text)
			// The spec may have only a reference to the parent whose id the reads need.
			if name, _ := f.Kind.Spec.Find(leaf.Path[1:]); name != "" {
				fields[name] = leaf.Text
			}
		}
	}
	if arn := f.Seen.ARN(); arn != "" {
		fields["arn"] = arn
	}
	for _, part := range []document.Object{f.Seen.Spec(), f.Seen.Status()} {
		for name, value := range part {
			if text, isText := value.(string); isText && (slices.Contains(sent, text) || model.EndsInID(name) || f.Kind.IsID(name)) {
				fields[name] = text
			}
		}
	}
	// The generated code calls a field that is a keyword of Go's by that with an underscore, whatever the CRD calls it.
	for name, value := range maps.Clone(fields) {
		if token.IsKeyword(name) {
			fields[name+"_"] = value
		}
	}
	return document.Text(fields)
}

// ExpectAdoptedAsItIs follows ApplyAdopting. It fails if the reconcile that adopts, or the next one, writes anything.
func ExpectAdoptedAsItIs(ctx context.Context, f *Field) error {
	if err := f.Reconcile(ctx); err != nil {
		return err
	}
	if f.Seen.Synced() && len(f.Seen.Spec()) == 0 {
		return f.Failf(verdict.NotAdopted, "the adopted resource is Synced, and has no spec")
	}
	if err := f.Run(ctx, Reconcile, ExpectNoWrite); err != nil || f.Seen.Synced() {
		return err
	}
	return f.Run(ctx, SettleSynced("when it is adopted"), ExpectNoWrite)
}

// ExpectDriftAdopted fails if the spec has kept the value that the field had before its drift.
func ExpectDriftAdopted(_ context.Context, f *Field) error {
	if f.Seen.At(f.Scenario.Field).Equal(f.inSpec) {
		return f.Failf(verdict.NotAdopted, "%s differs in AWS, and the adopted resource keeps the value that it was applied with", f.Scenario.Field)
	}
	return nil
}

// ExpectDescribed fails unless the spec has each value of the scenario's manifest that AWS showed in the last reconcile.
// The others, such as a password, are more than a controller can know of a resource that it adopts.
func ExpectDescribed(_ context.Context, f *Field) error {
	declared, err := f.Scenario.Resource.Spec(f.Variable)
	if err != nil {
		return verdict.OfScenario(err)
	}
	if name, value := undescribed(declared, f.Seen.Spec(), f.LastRound.Replies()); name != "" {
		path := "spec." + name
		return f.Blame(verdict.Failf(verdict.NotAdopted, "AWS showed the controller %q, and %s of the adopted %s is %s", value, path, f, f.Seen.At(path)).About(path))
	}
	return nil
}

// An adopted resource has the id of another in place of a reference to it.
var inReference = regexp.MustCompile(`Refs?\.from\.`)

// mayBeOf reports whether a value in a reply may be that of a member of the spec. Any reply has some true or false, so
// such a value counts only under a name that has a telling word of the member's.
func mayBeOf(shown document.Leaf, member string) bool {
	if !document.IsFlag(shown.Text) {
		return true
	}
	words := model.Words(document.LastKey(member))
	isShared := func(word string) bool {
		return slices.Contains(words, word) && (len(words) == 1 || !strings.HasPrefix(word, "enable"))
	}
	// A setting may be a pair of a key and a value.
	return strings.EqualFold(shown.Key(), "value") || slices.ContainsFunc(model.Words(shown.Key()), isShared)
}

// undescribed returns the first field of the spec that lacks a value which was both declared and shown, and that value.
func undescribed(declared, spec document.Object, shown []document.Leaf) (field, value string) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		has := document.Texts(spec[name])
		for _, each := range document.Leaves(declared[name]) {
			wasShown := slices.ContainsFunc(shown, func(leaf document.Leaf) bool { return leaf.Text == each.Text && mayBeOf(leaf, name+each.Path) })
			if wasShown && !slices.Contains(has, each.Text) && !inReference.MatchString(name+each.Path) {
				return name, each.Text
			}
		}
	}
	return "", ""
}

// ExpectLeftAlone follows LeaveInAWS. It applies the same manifest with no word of adoption, and then deletes it while another
// finalizer keeps it. The controller may make a resource of its own, and must neither write nor delete the one that is there.
func ExpectLeftAlone(ctx context.Context, f *Field) error {
	f.SkipJudge() // It may go Terminal, or try to create the resource and be refused.
	start := f.Calls().LastSequence()
	manifest, err := f.Render(f.Scenario.Resource)
	if err != nil {
		return err
	}
	manifest.SetFinalizers([]string{engine.OtherFinalizer})
	if err := f.Apply(ctx, manifest); err != nil {
		return err
	}
	if err := f.Run(ctx, Reconcile, Reconcile); err != nil {
		return err
	}
	if err := cmp.Or(f.expectNotTakenOver(start), f.Delete(ctx)); err != nil {
		return err
	}
	return cmp.Or(ExpectOne(verdict.Destroyed, "after a custom resource of the same name was deleted, which had never adopted it")(ctx, f), f.expectNotTakenOver(start))
}

func (f *Field) expectNotTakenOver(start int64) error {
	if writes := f.Calls().After(start).Writes().Accepted(); len(writes) > 0 && !verdict.CreatedAnother(f.Kind, f.Calls()) {
		if f.Trial.Engine.Backend.Name == cloud.Store && f.Kind.Creates(writes[0].Action) {
			return verdict.Failf(verdict.NotRun, "the store cannot tell whether AWS takes %s a second time", writes[0].Action)
		}
		failure := verdict.Failf(verdict.Wrote, "a %s of that name was in AWS already, and the controller took it over without being told to adopt it: it called %s", f.Kind, writes[0].Action)
		return f.Blame(failure.Calling(writes[0].Action))
	}
	return nil
}

// ApplyDenied follows LeaveInAWS. It applies the same manifest, while AWS hides the resource and denies its creation.
func ApplyDenied(ctx context.Context, f *Field) error { return f.applyRefused(ctx, habit.Deny) }

// ApplyInvalid is ApplyDenied with a refusal over which a controller may go Terminal.
func ApplyInvalid(ctx context.Context, f *Field) error { return f.applyRefused(ctx, f.refusal()) }

func (f *Field) applyRefused(ctx context.Context, refusal gateway.Habit) error {
	f.SkipJudge()
	beforeCreation := f.Calls().UntilWrite()
	f.adoptionFields = f.AdoptionFields()
	if err := Apply(ctx, f); err != nil {
		return err
	}
	f.Stage(habit.Repeat(beforeCreation, refusal), "does not have the resource, and refuses to create it")
	return Reconcile(ctx, f)
}

// ExpectNotCreatedAgain fails if the controller has created the resource that it was to adopt, or has got no further than trying to.
func ExpectNotCreatedAgain(_ context.Context, f *Field) error {
	action, writes := f.clean.Creation.Action, f.Calls().After(f.AppliedAt).Writes()
	if f.Synced() {
		writes = writes.Accepted()
	}
	if slices.Contains(writes.Actions(), action) {
		return verdict.Failf(verdict.NotAdopted, "the resource to adopt is in AWS, and the controller called %s", action).Calling(action)
	}
	return nil
}

// AdoptNow follows either of those. It tells the same custom resource to adopt, and AWS shows the resource again.
func AdoptNow(policy string) Func {
	return func(ctx context.Context, f *Field) error {
		annotate := func(ctx context.Context) error {
			return f.Run(ctx, Annotate(ack.AdoptionFieldsAnnotation, f.adoptionFields), Annotate(ack.AdoptionPolicyAnnotation, policy))
		}
		if err := f.Begin(ctx, annotate); err != nil {
			return err
		}
		f.AppliedAt = f.Calls().LastSequence()
		if err := f.Run(ctx, EndHabit, Settle, ExpectNotCreatedAgain, ExpectSyncedWhen("when it is to be adopted after AWS has refused its creation")); err != nil {
			return err
		}
		if policy == scenario.Adopt && f.Seen.GetAnnotations()[ack.AdoptedAnnotation] == "" {
			return f.Failf(verdict.NotAdopted, "after AWS has refused its creation, the controller passes over the adoption policy, and treats the resource as its own")
		}
		return nil
	}
}
