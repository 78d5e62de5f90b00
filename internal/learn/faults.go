package learn

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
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
	// maxSlug leaves room for a kind in a scenario's name.
	maxSlug = 40
)

// faultNames lists the names that such scenarios of a kind may have.
func (in *Input) faultNames(kind string) []string {
	names := []string{atRestScenarioName(kind), exampleName(kind)}
	for _, m := range in.manifests {
		if m.kind == kind {
			names = append(names, path.Join(ack.Kebab(kind), created, m.slug()), path.Join(ack.Kebab(kind), AtRest, m.slug()))
		}
	}
	for _, field := range in.mutableFields(kind) {
		names = append(names, path.Join(ack.Kebab(kind), created, ack.Kebab(field)), path.Join(scenarioName(kind, field), panics))
	}
	return names
}

// slug names a manifest in the same way on every run, wherever its file is. The name that ACK's own tests give is
// a $VARIABLE which many of them share, so theirs go by the file.
func (m *manifest) slug() string {
	name := m.name
	if name == "" || strings.Contains(name, "$") {
		name, _, _ = strings.Cut(filepath.Base(m.position), ".")
	}
	name = ack.Kebab(strings.ToLower(name))
	return cmp.Or(strings.Trim(name[:min(len(name), maxSlug)], "-"), "manifest")
}

// proveManifests returns a failing scenario for each cause for which the controller does not bring a kind's manifests to rest.
func (l *learner) proveManifests(ctx context.Context, kind string) (faults []Field) {
	if !l.isWanted(kind) {
		return nil
	}
	samples := l.samplesOf(kind)
	if l.isStored(kind) {
		// What is wrong with the rest of the kind has been stored with its scenarios.
		samples = slices.DeleteFunc(samples, func(s *sample) bool {
			return !slices.ContainsFunc(l.Only[kind], func(field string) bool { return s.spec[field] != nil })
		})
	} else if fault := l.proveNeverAtRest(ctx, kind); fault != nil {
		faults = append(faults, *fault)
	}
	for _, s := range samples {
		if s.reported || !verdict.BlamesController(s.err) || l.isItsOwnFault(s) || l.before != nil && l.isOthersBusiness(s) {
			continue
		}
		group := created
		if s.keepsWriting() {
			group = AtRest
		}
		prop := &proposal{resource: s.resource, name: path.Join(ack.Kebab(kind), group, s.manifests[0].slug())}
		for slices.ContainsFunc(faults, func(other Field) bool { return other.Scenario == prop.name }) ||
			slices.ContainsFunc(l.Stored, func(other *scenario.Scenario) bool { return other.Name == prop.name }) {
			prop.name += "-2"
		}
		faults = append(faults, l.sampleFault(prop, s, samples))
	}
	return faults
}

// sampleFault offers a proposal as the scenario that shows why a sample failed.
func (l *learner) sampleFault(prop *proposal, s *sample, others []*sample) Field {
	for _, other := range others {
		other.reported = other.reported || other.failsLike(s) // One scenario shows the cause that they share.
	}
	return l.fault(prop, fmt.Sprintf("%v, before any edit of %s%s", s.err, s.manifests[0].position, s.remedy))
}

// isItsOwnFault reports whether a manifest is shown to be why it was refused, by AWS or by the controller, which then says why.
//
// AWS must have refused a write that is true to the spec. If the kind comes to rest otherwise, the writes must also lack none
// of the spec, unless it has a made-up value, which is then the likelier cause. If it does not, both must hold.
func (l *learner) isItsOwnFault(s *sample) bool {
	if !verdict.FailsAs(s.err, verdict.NotSynced, verdict.Refused, verdict.Terminal) {
		return false
	}
	isAsWritten := func(base *sample) bool { return !base.isRepair }
	canRest := slices.ContainsFunc(l.bases(s.kind), isAsWritten) || l.after != nil && slices.ContainsFunc(l.after.bases(s.kind), isAsWritten)
	wasRefused := len(verdict.RefusedWrites(l.Kinds[s.kind], s.calls)) > 0
	switch {
	case s.manifests[0].lostField && canRest:
		return true
	case s.manifests[0].isMadeUp:
		return wasRefused || s.wasDeclined || s.hasMadeUpValue()
	case s.wasDeclined && !wasRefused:
		return canRest || s.hasMadeUpValue() || len(fixturesIn(document.JSON(s.spec))) > 0
	case canRest:
		return l.isRefusedAsDeclared(s) && (s.hasMadeUpValue() || wasSent(s.sent, s.calls))
	default:
		return l.isRefusedAsDeclared(s) && s.hasMadeUpValue() && wasSent(s.sent, s.calls)
	}
}

func (s *sample) hasMadeUpValue() bool {
	written := document.LowerTexts(s.manifests[0].spec)
	return slices.ContainsFunc(document.LowerTexts(s.spec), func(text string) bool { return !strings.Contains(text, "${") && !slices.Contains(written, text) })
}

// isRefusedAsDeclared reports whether AWS refused a write in which each value is the spec's, and is in a member of a like name.
// What the controller also sends for a manifest that comes to rest does not count.
func (l *learner) isRefusedAsDeclared(s *sample) bool {
	declared := leavesOf(s.sent)
	var harmless []document.Leaf
	for _, base := range l.bases(s.kind) {
		harmless = append(harmless, writtenIn(base.calls)...)
	}
	isAstray := func(sent document.Leaf) bool {
		if slices.Contains(harmless, sent) {
			return false
		}
		same, _ := xslices.Partition(declared, func(value document.Leaf) bool { return strings.EqualFold(value.Text, sent.Text) })
		if len(same) == 0 {
			// A controller adds the ids that references stand for, the keys of maps, and tokens and types of its own.
			return sent.Text != emptyObject && !model.EndsInWord(sent.Key(), "id", "ids", "arn", "arns", "key", "name", "token", "type")
		}
		return !slices.ContainsFunc(same, func(value document.Leaf) bool {
			return value.Path == ".name" || model.SharedWords(value.Path, sent.Path) > 0
		})
	}
	return slices.ContainsFunc(s.calls, func(call *gateway.Call) bool {
		parameters, _ := withoutOwnTags(call.Parameters).(document.Object)
		return call.IsWrite() && call.Error != "" && !slices.ContainsFunc(leavesOf(parameters), isAstray)
	})
}

// provePanic gives a task a failing scenario for the first edit over which the controller panicked.
func (l *learner) provePanic(ctx context.Context, t *task) {
	if t.firstPanic == nil {
		return
	}
	prop := *t.firstPanic
	prop.name = path.Join(prop.name, panics)
	if err := l.runProposal(ctx, &prop); verdict.BlamesController(err) {
		t.faults = append(t.faults, l.fault(&prop, fmt.Sprintf("with spec.%s edited to %s, %v", t.Name, document.JSON(prop.values[1]), err)))
	}
}

// proveUncreatable gives a task a failing scenario if the controller took a value in an edit, and fails to create a
// resource with it. AWS may check more at a creation, so its refusal of just what was declared does not count.
func (l *learner) proveUncreatable(ctx context.Context, t *task, err error) {
	if !verdict.BlamesController(err) {
		return
	}
	s := &sample{resource: t.proposals[0].resource}
	l.trySpec(ctx, s, s.spec)
	if verdict.BlamesController(s.err) && !l.isRefusedAsDeclared(s) {
		prop := &proposal{resource: s.resource, name: path.Join(ack.Kebab(t.Kind), created, ack.Kebab(t.Name))}
		t.faults = append(t.faults, l.fault(prop, fmt.Sprintf("with spec.%s declared as %s, %v", t.Name, document.JSON(prop.spec[t.Name]), s.err)))
	}
}

// fault makes the file of a proposal that fails, and tells the run.
func (l *learner) fault(prop *proposal, reason string) Field {
	fault := Field{Kind: prop.kind, Scenario: prop.name, File: l.standaloneFile(prop), Reason: reason}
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
	samples := l.samplesOf(kind)
	simplest := slices.IndexFunc(samples, func(s *sample) bool { return s.err == nil || s.keepsWriting() })
	if simplest < 0 || !verdict.FailsAs(samples[simplest].err, verdict.Wrote) {
		return nil
	}
	s := samples[simplest]
	if l.before != nil && (l.isOthersBusiness(s) || slices.ContainsFunc(l.before.samplesOf(kind), func(s *sample) bool { return s.reported && s.keepsWriting() })) {
		return nil
	}
	for _, prop := range l.anyEdits(s.resource) {
		prop.name = atRestScenarioName(kind)
		if err := l.runProposal(ctx, prop); verdict.FailsAs(err, verdict.Wrote) {
			return new(l.sampleFault(prop, s, samples))
		}
	}
	return nil
}

// anyEdits returns a few proposals that each edit one field of a resource. Tags come first, since they suit any resource.
func (l *learner) anyEdits(r resource) []*proposal {
	tags, others := xslices.Partition(l.mutableFields(r.kind), model.MentionsTags)
	var proposals []*proposal
	for _, field := range slices.Concat(tags, others) {
		current := r.spec[field]
		values := slices.Concat(l.values(l.specField(r.kind, field), current)...)
		other := slices.IndexFunc(values, func(value any) bool { return !document.Equal(value, current) })
		if other >= 0 && len(proposals) < maxAtRestProofs {
			proposals = append(proposals, &proposal{resource: r, field: field, values: []any{current, values[other]}})
		}
	}
	return proposals
}
