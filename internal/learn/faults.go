package learn

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// This file makes a failing scenario of each fault of the controller's that no field's own scenario shows.

const (
	// created follows the kind in the name of a scenario whose resource the controller cannot create.
	created = "created"
	// panics follows a field in the name of a scenario whose edit makes the controller panic.
	panics = "panic"
)

// faultNames lists the names that such scenarios of a kind may have.
func (in *Input) faultNames(kind string) []string {
	names := []string{atRestScenarioName(kind), exampleName(kind)}
	for _, m := range in.All {
		if m.Kind == kind {
			names = append(names, path.Join(ack.Kebab(kind), created, m.Slug()), path.Join(ack.Kebab(kind), AtRest, m.Slug()))
		}
	}
	for _, field := range in.Kinds[kind].MutableFields() {
		names = append(names, path.Join(ack.Kebab(kind), created, ack.Kebab(field)), path.Join(proposal.ScenarioName(kind, field), panics))
	}
	return names
}

// proveManifests returns a failing scenario for each cause for which the controller does not bring a kind's manifests to rest.
func (l *learner) proveManifests(ctx context.Context, kind string) (faults []Field) {
	if !l.isWanted(kind) {
		return nil
	}
	samples := l.lab.SamplesOf(kind)
	if l.isStored(kind) {
		// What is wrong with the rest of the kind has been stored with its scenarios.
		samples = slices.DeleteFunc(samples, func(s *lab.Sample) bool {
			return !slices.ContainsFunc(l.Only[kind], func(field string) bool { return s.Spec[field] != nil })
		})
	} else if fault := l.proveNeverAtRest(ctx, kind); fault != nil {
		faults = append(faults, *fault)
	}
	for _, s := range samples {
		if s.Reported || !verdict.BlamesController(s.Err) || l.lab.IsItsOwnFault(s) || l.before != nil && l.lab.IsOthersBusiness(s) {
			continue
		}
		group := created
		if s.KeepsWriting() {
			group = AtRest
		}
		prop := &proposal.Proposal{Resource: s.Resource, Name: path.Join(ack.Kebab(kind), group, s.Manifests[0].Slug())}
		for slices.ContainsFunc(faults, func(other Field) bool { return other.Scenario == prop.Name }) ||
			slices.ContainsFunc(l.Stored, func(other *scenario.Scenario) bool { return other.Name == prop.Name }) {
			prop.Name += "-2"
		}
		faults = append(faults, l.sampleFault(prop, s, samples))
	}
	return faults
}

// sampleFault offers a proposal as the scenario that shows why a sample failed.
func (l *learner) sampleFault(prop *proposal.Proposal, s *lab.Sample, others []*lab.Sample) Field {
	for _, other := range others {
		other.Reported = other.Reported || other.FailsLike(s) // One scenario shows the cause that they share.
	}
	return l.fault(prop, fmt.Sprintf("%v, before any edit of %s%s", s.Err, s.Manifests[0].Position, s.Remedy))
}

// provePanic gives a task a failing scenario for the first edit over which the controller panicked.
func (l *learner) provePanic(ctx context.Context, t *task) {
	if t.probed.FirstPanic == nil {
		return
	}
	prop := *t.probed.FirstPanic
	prop.Name = path.Join(prop.Name, panics)
	if err := l.runProposal(ctx, &prop); verdict.BlamesController(err) {
		t.faults = append(t.faults, l.fault(&prop, fmt.Sprintf("with spec.%s edited to %s, %v", t.Name, document.JSON(prop.Values[1]), err)))
	}
}

// proveUncreatable gives a task a failing scenario if the controller took a value in an edit, and fails to create a
// resource with it. AWS may check more at a creation, so its refusal of just what was declared does not count.
func (l *learner) proveUncreatable(ctx context.Context, t *task, err error) {
	if !verdict.BlamesController(err) {
		return
	}
	s := &lab.Sample{Resource: t.probed.Proposals[0].Resource}
	l.lab.TrySpec(ctx, s, s.Spec)
	if verdict.BlamesController(s.Err) && !l.lab.IsRefusedAsDeclared(s) {
		prop := &proposal.Proposal{Resource: s.Resource, Name: path.Join(ack.Kebab(t.Kind), created, ack.Kebab(t.Name))}
		t.faults = append(t.faults, l.fault(prop, fmt.Sprintf("with spec.%s declared as %s, %v", t.Name, document.JSON(prop.Spec[t.Name]), s.Err)))
	}
}

// fault makes the file of a proposal that fails, and tells the run.
func (l *learner) fault(prop *proposal.Proposal, reason string) Field {
	fault := Field{Kind: prop.Kind, Scenario: prop.Name, File: l.lab.Writer.StandaloneFile(prop), Reason: reason}
	l.opts.OnField(fault)
	return fault
}

// maxAtRestProofs bounds the fields whose edit is tried for the scenario of a kind that never comes to rest.
const maxAtRestProofs = 3

// AtRest ends the name of the scenario of a kind that never comes to rest. It is about no field, although it edits one.
const AtRest = "at-rest"

func atRestScenarioName(kind string) string { return ack.Kebab(kind) + "/" + AtRest }

// proveNeverAtRest returns one failing scenario if the controller goes on writing even the simplest resource of a kind,
// and otherwise nil. It has any edit that the controller makes.
func (l *learner) proveNeverAtRest(ctx context.Context, kind string) *Field {
	samples := l.lab.SamplesOf(kind)
	simplest := slices.IndexFunc(samples, func(s *lab.Sample) bool { return s.Err == nil || s.KeepsWriting() })
	if simplest < 0 || !verdict.FailsAs(samples[simplest].Err, verdict.Wrote) {
		return nil
	}
	s := samples[simplest]
	if l.before != nil && (l.lab.IsOthersBusiness(s) || slices.ContainsFunc(l.before.lab.SamplesOf(kind), func(s *lab.Sample) bool { return s.Reported && s.KeepsWriting() })) {
		return nil
	}
	for _, prop := range l.anyEdits(s.Resource) {
		prop.Name = atRestScenarioName(kind)
		if err := l.runProposal(ctx, prop); verdict.FailsAs(err, verdict.Wrote) {
			return new(l.sampleFault(prop, s, samples))
		}
	}
	return nil
}

// anyEdits returns a few proposals that each edit one field of a resource. Tags come first, since they suit any resource.
func (l *learner) anyEdits(r proposal.Resource) []*proposal.Proposal {
	tags, others := xslices.Partition(l.Kinds[r.Kind].MutableFields(), model.MentionsTags)
	var proposals []*proposal.Proposal
	for _, field := range slices.Concat(tags, others) {
		current := r.Spec[field]
		values := slices.Concat(l.lab.Source.Field(r.Kind, field).Values(current)...)
		other := slices.IndexFunc(values, func(value any) bool { return !document.Equal(value, current) })
		if other >= 0 && len(proposals) < maxAtRestProofs {
			proposals = append(proposals, &proposal.Proposal{Resource: r, Field: field, Values: []any{current, values[other]}})
		}
	}
	return proposals
}

func exampleName(kind string) string { return path.Join(ack.Kebab(kind), "example") }

// example returns a scenario that only creates a resource of a kind, and names itself as the one to stand for that.
func (l *learner) example(kind string) Field {
	prop := &proposal.Proposal{Resource: l.lab.Bases(kind)[0].Resource, Name: exampleName(kind)}
	example := Field{Kind: kind, Scenario: prop.Name, File: l.lab.Writer.ExampleFile(prop)}
	l.opts.OnField(example)
	return example
}
