package probe

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/engine"
	"github.com/ackdrift/ackdrift/internal/learn/lab"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

// maxEdits bounds the values that are tried for one field on one resource.
const maxEdits = 8

// probe is one field of one resource, which is edited from value to value.
type probe struct {
	*lab.Lab
	field    values.Member
	base     document.Object
	resource *engine.Resource
	creation gateway.Calls
	// hasDefault means that the spec in the cluster has a value for the field, even if the base has none.
	hasDefault bool

	states   []*state
	refusals []refusal
	// offered are the values that have been tried, and panicked are those not to try again.
	offered, panicked []any
	// editedFrom is the state in which the last value was offered.
	editedFrom *state
	// sent is the field's value as it was last rendered.
	sent any
}

// run returns the proposals that the field's edits give, the best first.
func (p *probe) run(ctx context.Context, t *engine.Trial) ([]*proposal.Proposal, error) {
	if err := p.start(ctx, t); err != nil {
		return nil, err
	}
	if err := p.tryCandidates(ctx); err != nil {
		return nil, err
	}
	proposals := p.proposals()
	if len(proposals) == 0 {
		return p.explainRefusals(ctx)
	}
	if proposals[0].IsWhole() {
		proposals[0].Observe.Absent = p.absentCode(ctx, proposals[0].Observe)
	}
	return proposals, nil
}

func (p *probe) start(ctx context.Context, t *engine.Trial) (err error) {
	p.resource, err = p.CreateAtRest(ctx, t, proposal.Resource{Kind: p.field.Kind, Spec: p.base})
	if err != nil {
		return fmt.Errorf("before any edit: %w", err)
	}
	value := p.base[p.field.Name]
	p.hasDefault = p.resource.Seen.Spec()[p.field.Name] != nil
	p.creation = p.resource.Calls()
	p.states = []*state{p.snapshot(value)}
	p.sent, err = p.render(ctx, value)
	return err
}

// tryCandidates goes on until three values make a whole scenario, or the controller has shown a fault.
func (p *probe) tryCandidates(ctx context.Context) error {
	for _, values := range p.candidates() {
		err := p.tryGroup(ctx, values)
		if err != nil || p.isDone() {
			return err
		}
	}
	// A field with two values may have spent the first edit on AWS's default, so it goes back to that.
	if len(p.states) == 3 && p.wholeProposal() == nil {
		_, err := p.try(ctx, p.states[1].value)
		return err
	}
	return nil
}

// tryGroup stops at the first value that gets nowhere, since the rest are like it.
func (p *probe) tryGroup(ctx context.Context, values values.Group) error {
	for _, value := range values {
		if document.Contains(p.panicked, value) {
			return nil
		}
		if !p.isWorthTrying(value) {
			continue
		}
		accepted, err := p.try(ctx, value)
		if err != nil || !accepted || p.isDone() || p.lastEditIsUnread() {
			return err
		}
	}
	return nil
}

func (p *probe) isWorthTrying(value any) bool {
	if document.Equal(value, p.states[0].value) || document.Contains(p.offered, value) {
		return false
	}
	// A hint may name a fixture that there is not, and a made-up object may lack what the CRD requires.
	_, err := p.Compile(p.with(value))
	return err == nil
}

func (p *probe) isDone() bool {
	last := len(p.states) - 1
	unservedTwice := len(p.refusals) == 2 && p.allRefusalsAre(verdict.NotEmulated)
	whole := p.wholeProposal()
	hasAllValues := whole != nil && len(whole.Values) == len(values.Roles)
	return hasAllValues || p.dropsEdits() || unservedTwice || p.states[last].leaked || p.lastEditEndedRest() || len(p.offered) >= maxEdits
}

// dropsEdits reports whether enough edits in a row have made no write. An object gets more of them,
// because the first member that is varied may rightly count for nothing, as the ports of a rule for all protocols do.
func (p *probe) dropsEdits() bool {
	edits, enough := p.states[1:], 2
	if slices.ContainsFunc(edits, (*state).hasMembers) {
		enough = 4
	}
	return len(edits) >= enough && !slices.ContainsFunc(edits[len(edits)-enough:], (*state).wasWritten)
}

// lastEditIsUnread reports whether the last edit, which was not the first, changed nothing that the controller reads.
func (p *probe) lastEditIsUnread() bool {
	last := len(p.states) - 1
	return last >= 2 && p.states[last].readsSameAs(p.states[last-1])
}

// lastEditEndedRest reports whether AWS shows the last edit, and the controller has gone on writing since.
func (p *probe) lastEditEndedRest() bool {
	last := len(p.states) - 1
	return last >= 1 && p.states[last].keepsWriting && !p.states[last-1].keepsWriting && !p.states[last].readsSameAs(p.states[last-1])
}

// try edits the field. If that is refused it goes back, since a part of the edit may have been made.
func (p *probe) try(ctx context.Context, value any) (accepted bool, err error) {
	previous := p.states[len(p.states)-1]
	p.offered, p.editedFrom = append(p.offered, value), previous
	outcome, err := p.edit(ctx, value)
	if err != nil {
		return false, err
	}
	if outcome.refusal != nil {
		p.refusals = append(p.refusals, refusal{value, outcome.refusal})
		_, err = p.edit(ctx, previous.value)
		return false, err
	}
	next := p.snapshot(value)
	next.leaked = verdict.LeftFirstBehind(p.resource.Kind, slices.Concat(p.creation, outcome.calls))
	bothValues := p.with([]any{previous.value, value})
	next.writes = writesIn(p.Service, outcome.calls, outcome.generalizer, bothValues.Spec, previous.reads)
	p.states = append(p.states, next)
	return true, nil
}

// editOutcome is what the controller made of an edit.
type editOutcome struct {
	calls gateway.Calls
	// generalizer is from before the edit, which may change the resource's ARN.
	generalizer generalizer
	refusal     error
}

func (p *probe) edit(ctx context.Context, value any) (editOutcome, error) {
	rendered, err := p.render(ctx, value)
	if err != nil {
		return editOutcome{}, err
	}
	outcome := editOutcome{generalizer: p.generalizer()}
	patch := document.Object{p.field.Name: document.MergePatch(p.sent, rendered)}
	p.sent = rendered
	calls, refused, err := lab.Offer(ctx, p.resource, patch)
	outcome.calls = calls
	outcome.refusal = causeOf(refused, lab.FindDroppedValue(p.Service, p.resource.Seen.Spec(), p.resource.LastRound))
	return outcome, err
}

// with returns the base with a value for the field.
func (p *probe) with(value any) proposal.Resource {
	return proposal.Resource{Kind: p.field.Kind, Spec: document.With(p.base, p.field.Name, value)}
}

// render fills in a value's variables, once the fixtures that it names exist.
func (p *probe) render(ctx context.Context, value any) (any, error) {
	compiled, err := p.Compile(p.with(value))
	if err != nil {
		return nil, err
	}
	if err := p.resource.AwaitFixtures(ctx, compiled.Fixtures); err != nil {
		return nil, err
	}
	spec, err := compiled.Resource.Spec(p.resource.Variable)
	return spec[p.field.Name], verdict.OfScenario(err)
}

func (p *probe) generalizer() generalizer {
	return newGeneralizer(p.resource.Variables(), document.JSON(p.base)+document.JSON(p.offered))
}

func (p *probe) snapshot(value any) *state {
	reconcile := p.resource.LastRound
	return &state{
		value:        value,
		reads:        readsIn(p.Service, reconcile, p.generalizer(), p.with(value).Spec),
		keepsWriting: slices.ContainsFunc(reconcile, (*gateway.Call).IsWrite),
	}
}

// state is a value that a field has had, and how AWS got there.
type state struct {
	value any
	// reads are those of the last reconcile with the value.
	reads []*read
	// writes took the field here from the state before.
	writes []proposal.Call
	// leaked means that the controller made a second resource, and left the first.
	leaked bool
	// keepsWriting means that the last reconcile with the value still wrote.
	keepsWriting bool
}

func (s *state) wasWritten() bool { return len(s.writes) > 0 }

// hasMembers reports whether the value is an object, or a list of them.
func (s *state) hasMembers() bool {
	value := s.value
	if list, _ := value.([]any); len(list) > 0 {
		value = list[0]
	}
	_, isObject := value.(document.Object)
	return isObject
}

// read returns the state's read that is the same call, or nil.
func (s *state) read(c proposal.Call) *read {
	for _, r := range s.reads {
		if r.Equal(c) {
			return r
		}
	}
	return nil
}

func (s *state) readsSameAs(other *state) bool {
	sameColumn := func(a, b *column) bool { return document.Equal(a.value(), b.value()) }
	return slices.EqualFunc(s.reads, other.reads, func(a, b *read) bool { return maps.EqualFunc(a.columns, b.columns, sameColumn) })
}

// absentCode returns the code of the error that AWS gives for an observation when the field is not set, or "".
// Without it, a field that the controller never applied would look like a fault of the scenario.
func (p *probe) absentCode(ctx context.Context, o *proposal.Observation) string {
	kind := p.Kinds[p.field.Kind]
	if slices.Contains(kind.Spec.Required, p.field.Name) || len(o.Lookups) > 0 {
		return ""
	}
	start := p.states[0]
	atStart := start.read(o.Call)
	if atStart != nil && (atStart == start.reads[0] || slices.Contains(kind.Values(ack.Read), o.Action)) {
		// The error of the kind's own read, or of the one that leads to it, would mean that the resource is gone.
		return atStart.original.Code()
	}
	// Only the creation shows a field as unset if the controller sets it by itself, as it does tags.
	for _, made := range p.creation {
		if made.Action == o.Action && made.Error != "" {
			return made.Code()
		}
	}
	if atStart != nil && start.value == nil {
		return atStart.original.Code()
	}

	// The base has the field, or the controller makes this read only for what exists. So the field is removed.
	atEnd := p.states[len(p.states)-1].read(o.Call)
	if atEnd == nil {
		return ""
	}
	outcome, err := p.edit(ctx, nil)
	if err != nil || outcome.refusal != nil {
		return ""
	}
	_, err = p.resource.Call(ctx, atEnd.Action, atEnd.original.Parameters)
	return cloud.Code(err)
}
