package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/smithy-go"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/drift"
)

// maxEdits bounds the values that are tried for one field on one resource.
const maxEdits = 8

// state is a value that the field has had, and how AWS got there.
type state struct {
	value any
	// reads are those of the last reconcile with the value.
	reads []*read
	// writes took the field here from the state before, less those that the controller makes anyway.
	writes []call
	leaked bool
}

// probe is one field of one resource, which is edited from value to value.
type probe struct {
	*learner
	slot     slot
	model    object
	resource *drift.Resource
	creation []*gateway.Call
	// idle are the writes of a controller that has nothing to change.
	idle   []call
	states []*state
	// sent is the field's value as it was last rendered, and used the text of every spec so far.
	sent     any
	used     string
	refusals []refusal
	// offered is the last value that was tried, and fatal are those not to try again.
	offered any
	fatal   []any
	// hasDefault means that the spec shows the field's value even if the model has none.
	hasDefault bool
}

// refusal is an edit that did not go through.
type refusal struct {
	*drift.Failure
	value any
}

// draft is a scenario that is yet to be proved. One without an observation has only its edit.
type draft struct {
	resource
	field   string
	observe *observation
	drift   []call
	// values are the declared, the drifted and perhaps the edited value; or, with only an edit, the declared and the edited one.
	values []any
	// isConclusive means that the edit was dropped or leaked a resource, as it would on any model.
	isConclusive bool
	unrelated    *draft
	// repairs are the controller's writes after an edit that are no part of the drift. They put back what the
	// drift does to the fields in alsoIgnore.
	repairs    []call
	alsoIgnore []string
}

// maxPanics bounds the fresh starts of one field. A panic leaves a resource in no known state.
const maxPanics = 2

// probeField returns the drafts that a field's edits give on one model, the best first.
func (l *learner) probeField(ctx context.Context, field *task, model object) (drafts []*draft, err error) {
	for {
		p := &probe{learner: l, slot: l.fieldSlot(field.Kind, field.Name), model: model, used: jsonOf(model), fatal: field.fatal}
		err = l.experiment(ctx, "learn "+field.Scenario, func(ctx context.Context, t *drift.Trial) (err error) {
			drafts, err = p.run(ctx, t)
			return err
		})
		if !errors.Is(err, errPanic) || len(field.fatal) == maxPanics {
			return drafts, err
		}
		field.fatal = append(field.fatal, p.offered)
		field.notices = append(field.notices, fmt.Sprintf("with spec.%s of a %s edited to %s, %v", field.Name, field.Kind, jsonOf(p.offered), err))
	}
}

func (p *probe) run(ctx context.Context, t *drift.Trial) (drafts []*draft, err error) {
	model, field := p.model, p.slot.name
	p.resource, err = p.create(ctx, t, resource{p.slot.kind, model})
	if err != nil {
		return nil, err
	}
	spec, _ := p.resource.Object().Object["spec"].(object)
	p.hasDefault = spec[field] != nil
	p.creation = p.resource.Calls()
	start := p.snapshot(model[field])
	p.states = []*state{start}
	p.idle = p.writesIn(p.resource.LastRound(), p.generalizer(), model, start.reads)
	p.sent, err = p.render(ctx, start.value)
	if err != nil {
		return nil, err
	}
	if err := p.explore(ctx); err != nil {
		return nil, err
	}

	drafts = p.drafts()
	if len(drafts) == 0 {
		drafts = p.declined(ctx)
	}
	if len(drafts) > 0 && drafts[0].observe != nil {
		p.findAbsent(ctx, drafts[0].observe)
	}
	switch {
	case len(drafts) > 0:
		return drafts, nil
	case len(p.refusals) == 0:
		return nil, errors.New("too few values for it could be found")
	case p.refusals[0].Kind == drift.NotEmulated:
		return nil, p.refusals[0].Failure
	default:
		return nil, fmt.Errorf("too few of its values were accepted: %w", p.refusals[0].Unwrap())
	}
}

// declined returns the edit that the controller itself would not make, if it is so with all that were tried. The
// controller may only have checked the value, so this counts only if it does create a resource with that value.
func (p *probe) declined(ctx context.Context) []*draft {
	if len(p.refusals) == 0 || slices.ContainsFunc(p.refusals, func(r refusal) bool { return r.Kind != drift.Terminal }) {
		return nil
	}
	edited := &state{value: p.refusals[0].value}
	if p.createCopies(ctx, p.draft(edited).resource, 1) != nil {
		return nil
	}
	return []*draft{p.draft(p.states[0], edited)}
}

// explore tries values until there are three that make a whole scenario, or the controller has shown a fault.
func (p *probe) explore(ctx context.Context) error {
	tried := []any{p.states[0].value}
	for _, values := range p.candidates() {
		for _, value := range values {
			if slices.ContainsFunc(p.fatal, func(other any) bool { return same(value, other) }) {
				break
			}
			isTried := slices.ContainsFunc(tried, func(other any) bool { return same(value, other) })
			// A hint may name a fixture that there is not, and a made-up object may lack what the CRD requires.
			_, invalid := p.compile(resource{p.slot.kind, with(p.model, p.slot.name, value)})
			if isTried || invalid != nil {
				continue
			}
			tried = append(tried, value)
			accepted, err := p.try(ctx, value)
			if err != nil || p.isDone() || len(tried) > maxEdits {
				return err
			}
			if !accepted || p.isUnread() {
				break
			}
		}
	}
	// A field with two values may have spent the first edit on AWS's default, or may be missing a way back.
	last := len(p.states) - 1
	if last == 2 && p.best() == nil {
		_, err := p.try(ctx, p.states[1].value)
		return err
	}
	return nil
}

func (p *probe) isDone() bool {
	last := len(p.states) - 1
	dropped := last >= 2 && len(p.states[last].writes) == 0 && len(p.states[last-1].writes) == 0
	unserved := len(p.refusals) == 2 && p.refusals[0].Kind == drift.NotEmulated && p.refusals[1].Kind == drift.NotEmulated
	best := p.best()
	return dropped || unserved || p.states[last].leaked || best != nil && len(best.values) == len(roles)
}

// isUnread reports whether the last edit, which was not the first, changed nothing that the controller reads.
func (p *probe) isUnread() bool {
	last := len(p.states) - 1
	return last >= 2 && slices.EqualFunc(p.states[last].reads, p.states[last-1].reads, func(a, b *read) bool {
		return maps.EqualFunc(a.columns, b.columns, func(a, b *column) bool { return same(a.value(), b.value()) })
	})
}

// candidates lists values from the hints, then variations of what the manifests have, and then made-up ones.
func (p *probe) candidates() []family {
	s, current := p.slot, p.states[0].value
	families := singly(p.hints.values[s.kind+"."+s.name])
	var listed []family
	for _, r := range p.states[0].reads {
		for _, query := range sortedKeys(r.columns) {
			found := r.columns[query]
			name := strings.ToLower(found.name)
			switch {
			case len(found.values) != 1 || found.inJSON:
			case s.schema.Type != "object" && strings.EqualFold(name, s.name):
				s.sample = found.values[0]
			case s.schema.Type == "object" && strings.HasSuffix(strings.ToLower(query), strings.ToLower(s.name)+"."+name):
				members, _ := s.sample.(object)
				s.sample = with(members, name, found.values[0])
			}
			listed = append(listed, p.listedPairs(query, found)...)
		}
	}
	if current == nil {
		families = append(families, listed[:min(len(listed), 3)]...)
	}
	varied := p.values(s, current)
	var others []any
	for _, model := range p.models[s.kind] {
		if model[s.name] != nil {
			others = append(others, model[s.name])
		}
	}
	// The other manifests' values are known to be good, but two of them may differ in many ways at once.
	first := min(len(varied), 2)
	return slices.Concat(families, varied[:first], singly(others), varied[first:])
}

// listedPairs varies one number in a list of settings whose keys AWS lists by itself, as it does a resource's attributes.
func (p *probe) listedPairs(query string, found *column) []family {
	item := p.slot.element()
	key, value := item.pair()
	isNumber := strings.Trim(textOf(found.values[0]), "0123456789") == "" && found.values[0] != ""
	if key == "" || found.key == "" || !isNumber || !strings.HasPrefix(strings.ToLower(query), strings.ToLower(p.slot.name)) {
		return nil
	}
	families := p.values(item.member(value), found.values[0])
	return wrap(families[:min(len(families), 1)], func(number any) any { return []any{object{key: found.key, value: number}} })
}

// try edits the field. If that is refused it goes back, since a part of the edit may have been made.
func (p *probe) try(ctx context.Context, value any) (accepted bool, err error) {
	previous := p.states[len(p.states)-1]
	p.used, p.offered = p.used+jsonOf(value), value
	calls, g, refused, err := p.edit(ctx, value)
	if err != nil {
		return false, err
	}
	if refused != nil {
		p.refusals = append(p.refusals, refusal{refused, value})
		_, _, _, err = p.edit(ctx, previous.value)
		return false, err
	}
	next := p.snapshot(value)
	next.leaked = drift.Leaks(p.creation, calls)
	next.writes = slices.DeleteFunc(p.writesIn(calls, g, with(p.model, p.slot.name, []any{previous.value, value}), previous.reads), func(write call) bool {
		return slices.ContainsFunc(p.idle, func(idle call) bool { return idle.key() == write.key() })
	})
	p.states = append(p.states, next)
	return true, nil
}

// edit also returns the generalizer from before the edit, which may change the resource's ARN.
func (p *probe) edit(ctx context.Context, value any) (calls []*gateway.Call, g generalizer, refused *drift.Failure, err error) {
	rendered, err := p.render(ctx, value)
	if err != nil {
		return nil, g, nil, err
	}
	g = p.generalizer()
	patch := object{p.slot.name: mergePatch(p.sent, rendered)}
	p.sent = rendered
	calls, refused, err = p.resource.Offer(ctx, patch)
	return calls, g, refused, err
}

func (p *probe) render(ctx context.Context, value any) (any, error) {
	compiled, err := p.compile(resource{p.slot.kind, with(p.model, p.slot.name, value)})
	if err != nil {
		return nil, err
	}
	spec, err := p.resource.Render(ctx, compiled)
	return spec[p.slot.name], err
}

func (p *probe) generalizer() generalizer { return newGeneralizer(p.resource.Variables(), p.used) }

func (p *probe) snapshot(value any) *state {
	return &state{value: value, reads: p.readsIn(p.resource.LastRound(), p.generalizer(), with(p.model, p.slot.name, value))}
}

// findAbsent finds the error that AWS gives for the observation when the field is not set, if there is one.
// Without that, a field that the controller never applied would look like a fault of the scenario.
func (p *probe) findAbsent(ctx context.Context, o *observation) {
	start := p.states[0]
	unset := start.read(o.key())
	if slices.Contains(p.Kinds[p.slot.kind].SpecSchema.Required, p.slot.name) || len(o.lookups) > 0 {
		return
	}
	if unset != nil && (start.value == nil || unset == start.reads[0]) {
		o.absent = unset.original.Code()
		return
	}
	// The model has the field, or the controller makes this read only for what exists. So the field is removed.
	made := p.states[len(p.states)-1].read(o.key())
	if made == nil {
		return
	}
	_, _, refused, err := p.edit(ctx, nil)
	if refused != nil || err != nil {
		return
	}
	_, err = p.engine.Call(ctx, made.action, made.original.Parameters)
	if refusal, answered := errors.AsType[smithy.APIError](err); answered {
		o.absent = refusal.ErrorCode()
	}
}

func (s *state) read(key string) *read {
	for _, r := range s.reads {
		if r.key() == key {
			return r
		}
	}
	return nil
}
