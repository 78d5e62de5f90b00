package checks

import (
	"context"

	"github.com/ackdrift/ackdrift/internal/ack/gates"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

var (
	readOnlyGate = gates.Gates{"ReadOnlyResources": true}
	adoptionGate = gates.Gates{"ResourceAdoption": true}

	// created is how most of these start.
	created = step.All(step.GivenCleanRun, step.Create)
)

// lifecycleChecks test what becomes of an AWS resource as its custom resource comes and goes.
var lifecycleChecks = []kindCheck{
	{name: "recreated", when: "after it was deleted in AWS", topic: report.Vanished, steps: []step.Func{
		created,
		step.DeleteInAWS,
		step.ExpectRecreated,
	}},
	// It leaves a drift in place, which must not keep the resource from being deleted.
	{name: "deleted", when: "when it is deleted", steps: []step.Func{
		created,
		step.ExpectOne(verdict.NotApplied, "once it is Synced"),
		ifItHasAField(step.GivenAnnotated, step.Drift),
		step.DeleteAndExpectNone(verdict.NotDeleted),
	}},
	{name: "reapplied", when: "when the same manifest is applied again", steps: []step.Func{
		step.Create,
		step.Reapply,
		step.Settle,
		step.ExpectNoWrite,
		step.ExpectSpecDeclared,
	}},
	{name: "retained", when: "when it is deleted with deletion-policy: retain", control: "deleted", steps: []step.Func{
		created,
		step.Retain,
		step.DeleteAndExpectKept("with deletion-policy: retain"),
	}},
	{name: "retained-by-namespace", when: "when it is deleted in a namespace with deletion-policy: retain", control: "deleted", fits: (*scenario.Scenario).StandsAlone, steps: []step.Func{
		step.GivenCleanRun,
		step.InRetainingNamespace,
		step.Apply,
		step.SettleSynced("in a namespace of its own"),
		step.DeleteAndExpectKept("in a namespace with deletion-policy: retain"),
	}},
	{name: "read-only-deleted", when: "when it is deleted while read-only", control: "deleted", gates: readOnlyGate, steps: []step.Func{
		created,
		step.MakeReadOnly,
		step.DeleteAndExpectKept("while it was read-only"),
	}},
	// It is its own control: once the annotation has gone, the same drift is reverted.
	{name: "read-only-drifted", when: "when it drifts while read-only", gates: readOnlyGate, fits: hasField, steps: []step.Func{
		created,
		keepsDriftWhileReadOnly,
		step.Settle,
		step.ExpectReverted,
	}},
	{name: "read-only-missing", when: "when it is read-only, and not in AWS", topic: report.Vanished, control: "recreated", gates: readOnlyGate, steps: []step.Func{
		created,
		step.MakeReadOnly,
		step.Reconcile,
		step.DeleteInAWS,
		step.ExpectNotCreated("a read-only resource"),
	}},
	{name: "restored", when: "after its status is lost", topic: report.LostID, steps: []step.Func{
		created,
		step.LoseStatus,
		step.Settle,
		step.ExpectOne(verdict.Destroyed, "after the loss of its status"),
		step.ExpectReason("without its status the resource is not Synced, and no condition says why"),
		step.SkipJudge, // To find its resource again, a controller may try to create it, and be refused.
		step.DeleteAndExpectNone(verdict.Leaked),
	}},
	{name: "deleted-after-aws", when: "when it is deleted, and has gone from AWS already", topic: report.Vanished, steps: []step.Func{
		created,
		step.BeginDeletion, // Holding the deletion's first call keeps an earlier reconcile from creating the resource again.
		step.DeleteInAWS,
		step.DeleteAndExpectNone(verdict.Leaked),
	}},
	{name: "deleted-in-flight", when: "when it is deleted during its creation", steps: []step.Func{
		step.GivenCleanRun,
		step.SkipJudge, // It never gets as far as being Synced.
		step.Apply,
		step.AwaitCreation,
		step.DeleteAndExpectNone(verdict.Leaked),
	}},
	{name: "late-reference", when: "when it is applied before what it refers to", fits: hasReferences, steps: []step.Func{
		beforeItsReferences(
			step.Apply,
			step.Reconcile,
			step.ExpectNoWrite,
			step.ExpectNotSynced("the resource is Synced, and what it refers to does not exist"),
			step.ExpectRetry,
		),
		step.SettleSynced("now that what it refers to exists"),
		step.ExpectApplied,
	}},
}

const withSpec, withoutSpec = true, false

// adoptionChecks test the two adoption policies, each with a resource that is in AWS and with one that is not.
var adoptionChecks = []kindCheck{
	// It gives no spec at all, as ACK's documentation does.
	{name: "adopt", when: "when it is adopted", topic: report.Adoption, control: "adopt-or-create-existing", gates: adoptionGate, steps: []step.Func{
		created,
		step.LeaveInAWS,
		step.ApplyAdopting(scenario.Adopt, withoutSpec),
		step.ExpectAdoptedAsItIs,
		step.ExpectDescribed,
		step.DeleteAndExpectNone(verdict.Leaked), // An adopted resource is managed like any other, so it must have been given a finalizer.
	}},
	{name: "adopt-over-spec", when: "when it is adopted with another spec", topic: report.Adoption, control: "adopt-or-create-existing", gates: adoptionGate, fits: hasField, steps: []step.Func{
		created,
		step.LeaveInAWS,
		step.Drift,
		step.ApplyAdopting(scenario.Adopt, withSpec),
		step.ExpectAdoptedAsItIs,
		step.ExpectDriftAdopted,
	}},
	{name: "adopt-missing", when: "when the resource to adopt is not in AWS", topic: report.Vanished, control: "adopt-or-create-missing", gates: adoptionGate, steps: []step.Func{
		created,
		step.DeleteAndExpectNone(verdict.NotDeleted),
		step.ApplyAdopting(scenario.Adopt, withSpec),
		step.ExpectNotCreated("the resource to adopt"),
		step.ExpectNotSynced("the resource to adopt is not in AWS, and it is Synced"),
		step.ExpectReason("the resource to adopt is not in AWS, and no condition says so"),
	}},
	{name: "adopt-vanished", when: "when it was adopted, and then deleted in AWS", topic: report.Vanished, control: "recreated", gates: adoptionGate, steps: []step.Func{
		created,
		step.LeaveInAWS,
		step.ApplyAdopting(scenario.Adopt, withSpec),
		step.SettleSynced("when it is adopted"),
		step.DeleteInAWS,
		expectVanishedNoticed,
	}},
	{name: "adopt-or-create-existing", when: "when adopt-or-create finds it in AWS", topic: report.Adoption, gates: adoptionGate, steps: []step.Func{
		created,
		step.LeaveInAWS,
		ifItHasAField(step.Drift),
		adoptOrCreate,
	}},
	{name: "adopt-or-create-missing", when: "when adopt-or-create does not find it in AWS", topic: report.Vanished, gates: adoptionGate, steps: []step.Func{
		created,
		step.DeleteAndExpectNone(verdict.NotDeleted),
		adoptOrCreate,
	}},
}

var (
	adoptOrCreate = step.All(
		step.ApplyAdopting(scenario.AdoptOrCreate, withSpec),
		step.UnlessNameIsHeld(
			step.ExpectSyncedWhen("with adopt-or-create"),
			step.ExpectOne(verdict.NotApplied, "with adopt-or-create"),
			step.ExpectApplied,
			step.DeleteAndExpectNone(verdict.Leaked),
		),
	)
	expectVanishedNoticed = step.All(
		step.ExpectNotCreated("an adopted resource"),
		step.ExpectNotSynced("the adopted resource was deleted in AWS, and stays Synced"),
	)
	keepsDriftWhileReadOnly = step.All(
		step.MakeReadOnly,
		step.Settle,
		step.Drift,
		step.Reconcile,
		step.ExpectIgnored,
		step.MakeWritable, // Deleting a read-only resource would leave it behind in AWS.
	)
)

// ifItHasAField passes over steps for a fixture that stands in for a scenario.
func ifItHasAField(steps ...step.Func) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		if !hasField(f.Scenario) {
			return nil
		}
		return f.Run(ctx, steps...)
	}
}

// beforeItsReferences runs steps while the fixtures that the resource refers to do not exist, and then creates them.
func beforeItsReferences(steps ...step.Func) step.Func {
	return func(ctx context.Context, f *step.Field) error {
		create := f.WithholdFixtures(f.Scenario.References())
		if err := f.Run(ctx, steps...); err != nil {
			return err
		}
		return create(ctx)
	}
}
