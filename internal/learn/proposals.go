package learn

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// proposal is a scenario that is yet to be proved.
type proposal struct {
	resource
	// field is empty if the proposal only creates its resource.
	name, field string
	// observe is nil if the proposal has only an edit.
	observe *observation
	drift   []call
	// values are the declared, the drifted and perhaps the edited value; or, with only an edit, the declared and the edited one.
	values []any
	// isConclusive means that the edit showed a fault that another base would not clear.
	isConclusive bool
	// wasRefused means that the edit is there to show its refusal.
	wasRefused bool
	// wasCreated means that the probe's resource was created with the declared value, and did not get it by an edit.
	wasCreated bool
	unrelated  *proposal
	// repairs are the controller's writes after an edit that are no part of the drift. They put back what the
	// drift does to the fields in alsoIgnore.
	repairs    []call
	alsoIgnore []string
}

func (prop *proposal) isWhole() bool { return prop.observe != nil }

// proposals returns a whole scenario if the states make one, and otherwise the edits that may show a fault.
func (p *probe) proposals() []*proposal {
	start, last := p.states[0], len(p.states)-1
	whole := p.wholeProposal()
	firstWritten := slices.IndexFunc(p.states[1:], (*state).wasWritten) + 1
	switch {
	case last == 0:
		return nil
	case p.states[last].leaked || whole == nil && p.lastEditEndedRest():
		return []*proposal{p.proposal(p.states[last-1], p.states[last])}
	case whole != nil:
		return []*proposal{whole}
	case firstWritten > 1 && p.states[firstWritten].hasMembers():
		// The controller does write the field, so the members that were varied before may count for nothing.
		return []*proposal{p.proposal(p.states[firstWritten-1], p.states[firstWritten])}
	case start.value != nil:
		return []*proposal{p.proposal(start, p.states[1])}
	case last == 1:
		// The only edit may have set AWS's default, which rightly changes nothing.
		return nil
	}

	first, second := p.states[1], p.states[2]
	switch {
	case isRoleWord(first.value) && !first.wasWritten():
		// AWS might refuse to create a resource with a mere word, and the stand-in might drop it. This edit reaches neither.
		return []*proposal{p.proposal(start, first)}
	case p.hasDefault:
		return []*proposal{p.proposal(first, second), p.proposal(start, first), p.proposal(start, second)}
	default:
		// The base will do if AWS refuses to create a resource with a made-up value.
		return []*proposal{p.proposal(first, second), p.proposal(start, second)}
	}
}

func (p *probe) proposal(states ...*state) *proposal {
	last := states[len(states)-1]
	prop := &proposal{
		resource:     p.with(states[0].value),
		name:         scenarioName(p.field.kind, p.field.name),
		field:        p.field.name,
		isConclusive: last.leaked || !last.wasWritten(),
	}
	for _, s := range states {
		prop.values = append(prop.values, s.value)
	}
	return prop
}

// wholeProposal takes the first three states in a row that one query tells apart, or else the first two. It returns nil if there are none.
func (p *probe) wholeProposal() *proposal {
	for _, count := range []int{3, 2} {
		for i := 0; i+count <= len(p.states); i++ {
			states := p.states[i : i+count]
			// All the checks of a scenario would fail for the one cause if the controller did not rest on its values.
			keepsWriting := slices.ContainsFunc(states, func(s *state) bool { return s.keepsWriting })
			if keepsWriting || states[0].value == nil || !states[1].wasWritten() {
				continue
			}
			observe := findObservation(p.field.name, states)
			if observe == nil {
				continue
			}
			prop := p.proposal(states...)
			prop.observe, prop.wasCreated = observe, i == 0
			prop.drift, prop.repairs = driftOf(states)
			return prop
		}
	}
	return nil
}

// driftOf returns the writes that took the first state to the second. One that the next edit repeats
// exactly has nothing to do with the value, unless it makes room for it.
func driftOf(states []*state) (drift, repairs []call) {
	repairs, drift = xslices.Partition(states[1].writes, func(write call) bool {
		isRepeated := len(states) > 2 && slices.ContainsFunc(states[2].writes, write.equal)
		return isRepeated && !cloud.IsRemoval(write.action)
	})
	if len(drift) == 0 {
		return repairs, nil
	}
	return drift, repairs
}
