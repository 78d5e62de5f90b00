package checks

import (
	"context"
	"errors"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/engine/step"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// ownershipChecks test that the controller takes over a resource that is in AWS already when it is told to, and only then.
func (k kindSpecs) ownershipChecks() []kindCheck {
	return []kindCheck{
		{name: "foreign", when: "when AWS has another's resource of that name", topic: report.Ownership, control: "deleted", fits: k.isNamed, steps: []step.Func{
			created,
			step.LeaveInAWS,
			ifItHasAField(step.SendDrift),
			step.ExpectLeftAlone,
		}},
		{name: "adopt-after-refusal", when: "when it is to be adopted after AWS refused its creation", gates: adoptionGate, cases: k.adoptAfterRefusalCases},
		{name: "adopt-barest", when: "when it is adopted with no optional field", topic: report.Adoption, gates: adoptionGate, choose: k.barest, madeUp: true, steps: []step.Func{step.NotIfUnguarded}, cases: k.adoptionCases},
		{name: "adopt-fullest", when: "when it is adopted with all its fields", topic: report.Adoption, gates: adoptionGate, choose: k.fullest, isLong: true, madeUp: true, cases: k.adoptionCases},
	}
}

// adoptions has, for each policy, how a resource is adopted that has been left in AWS.
var adoptions = map[string]step.Func{
	scenario.Adopt: step.All(
		step.ApplyAdopting(scenario.Adopt, withoutSpec),
		step.ExpectAdoptedAsItIs,
		step.ExpectDescribed,
	),
	scenario.AdoptOrCreate: step.All(
		step.ApplyAdopting(scenario.AdoptOrCreate, withSpec),
		step.Settle,
		step.ExpectNotCreatedAgain,
		step.ExpectSyncedWhen("with adopt-or-create"),
		step.ExpectSpecDeclared,
	),
}

func afterLeaving(adopt ...step.Func) step.Func {
	return step.All(created, step.LeaveInAWS, step.All(adopt...), step.ExpectOne(verdict.NotAdopted, "after its adoption"), step.DeleteAndExpectNone(verdict.Leaked))
}

// adoptionCase skips itself if the plain adoption of the kind's example fails in the same way, since that has a spec of its own.
func (k kindSpecs) adoptionCase(s *scenario.Scenario, policy string, adopt ...step.Func) *schedule.Script {
	run := func(ctx context.Context, f *step.Field) error {
		err := afterLeaving(adopt...)(ctx, f)
		own, failed := errors.AsType[*verdict.Failure](err)
		if !failed || own.Party != verdict.Controller {
			return err
		}
		plain := try(ctx, f.Trial.Engine, k.examples[0], "can be adopted with "+policy, afterLeaving(adoptions[policy]))
		if plain != nil && (plain.Fails == own.Fails || !own.Fails.IsVerdict()) {
			return verdict.Failf(verdict.NotRun, "the plain adoption with %s fails too", policy)
		}
		return err
	}
	return &schedule.Script{ID: policy, Scenario: s, Steps: []step.Func{run}}
}

func (k kindSpecs) adoptionCases(_ context.Context, f *step.Field) (cases []*schedule.Script, _ error) {
	for _, policy := range []string{scenario.Adopt, scenario.AdoptOrCreate} {
		cases = append(cases, k.adoptionCase(f.Scenario, policy, adoptions[policy]))
	}
	return cases, nil
}

// isNamed reports whether a second resource with the same spec would be the same one in AWS.
func (k kindSpecs) isNamed(s *scenario.Scenario) bool {
	return slices.ContainsFunc(s.Fields(), func(field string) bool { return k.kind.IsID(field) || k.kind.Is(ack.Unique, field) })
}

// barest takes away each field that the resource comes to rest without.
func (k kindSpecs) barest(ctx context.Context, e *engine.Engine, s *scenario.Scenario) *scenario.Scenario {
	for _, field := range s.Optional(k.kind, k.service) {
		if fewer := s.Without(field); !e.Backend.IsUnguarded && comesToRest(ctx, e, fewer) {
			s = fewer
		}
	}
	return s
}

// fullest adds the fields of each of the kind's other resources, if the resource comes to rest with them.
func (k kindSpecs) fullest(ctx context.Context, e *engine.Engine, s *scenario.Scenario) *scenario.Scenario {
	for _, other := range k.examples {
		if more := s.Plus(other); more != nil && comesToRest(ctx, e, more) {
			s = more
		}
	}
	return s
}

func comesToRest(ctx context.Context, e *engine.Engine, s *scenario.Scenario) bool {
	for _, name := range s.Network {
		if _, err := e.For(s).NetworkVariable(name); err != nil {
			return false
		}
	}
	return try(ctx, e, s, "comes to rest", step.All(step.Create, step.Judge)) == nil
}

func (k kindSpecs) adoptAfterRefusalCases(_ context.Context, f *step.Field) ([]*schedule.Script, error) {
	return []*schedule.Script{
		k.adoptionCase(f.Scenario, scenario.Adopt, step.ApplyDenied, step.AdoptNow(scenario.Adopt)),
		k.adoptionCase(f.Scenario, scenario.AdoptOrCreate, step.ApplyInvalid, step.AdoptNow(scenario.AdoptOrCreate)),
	}, nil
}
