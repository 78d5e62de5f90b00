package probe

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
)

// proposals returns a whole scenario if the states make one, and otherwise the edits that may show a fault.
func (p *probe) proposals() []*proposal.Proposal {
	start, last := p.states[0], len(p.states)-1
	whole := p.wholeProposal()
	firstWritten := slices.IndexFunc(p.states[1:], (*state).wasWritten) + 1
	switch {
	case last == 0:
		return nil
	case p.states[last].leaked || whole == nil && p.lastEditEndedRest():
		return []*proposal.Proposal{p.proposal(p.states[last-1], p.states[last])}
	case whole != nil:
		return []*proposal.Proposal{whole}
	case firstWritten > 1 && p.states[firstWritten].hasMembers():
		// The controller does write the field, so the members that were varied before may count for nothing.
		return []*proposal.Proposal{p.proposal(p.states[firstWritten-1], p.states[firstWritten])}
	case start.value != nil:
		return []*proposal.Proposal{p.proposal(start, p.states[1])}
	case last == 1:
		// The only edit may have set AWS's default, which rightly changes nothing.
		return nil
	}

	first, second := p.states[1], p.states[2]
	switch {
	case values.IsRoleWord(first.value) && !first.wasWritten():
		// AWS might refuse to create a resource with a mere word, and the stand-in might drop it. This edit reaches neither.
		return []*proposal.Proposal{p.proposal(start, first)}
	case p.hasDefault:
		return []*proposal.Proposal{p.proposal(first, second), p.proposal(start, first), p.proposal(start, second)}
	default:
		// The base will do if AWS refuses to create a resource with a made-up value.
		return []*proposal.Proposal{p.proposal(first, second), p.proposal(start, second)}
	}
}

func (p *probe) proposal(states ...*state) *proposal.Proposal {
	last := states[len(states)-1]
	prop := &proposal.Proposal{
		Resource:     p.with(states[0].value),
		Name:         proposal.ScenarioName(p.field.Kind, p.field.Name),
		Field:        p.field.Name,
		IsConclusive: last.leaked || !last.wasWritten(),
	}
	for _, s := range states {
		prop.Values = append(prop.Values, s.value)
	}
	return prop
}

// wholeProposal takes the first three states in a row that one query tells apart, or else the first two. It returns nil if there are none.
func (p *probe) wholeProposal() *proposal.Proposal {
	for _, count := range []int{3, 2} {
		for i := 0; i+count <= len(p.states); i++ {
			states := p.states[i : i+count]
			// All the checks of a scenario would fail for the one cause if the controller did not rest on its values.
			keepsWriting := slices.ContainsFunc(states, func(s *state) bool { return s.keepsWriting })
			if keepsWriting || states[0].value == nil || !states[1].wasWritten() {
				continue
			}
			observe := findObservation(p.field.Name, states)
			if observe == nil {
				continue
			}
			prop := p.proposal(states...)
			prop.Observe, prop.WasCreated = observe, i == 0
			prop.Drift, prop.Repairs = driftOf(states)
			return prop
		}
	}
	return nil
}

// driftOf returns the writes that took the first state to the second. One that the next edit repeats
// exactly has nothing to do with the value, unless it makes room for it.
func driftOf(states []*state) (drift, repairs []proposal.Call) {
	repairs, drift = xslices.Partition(states[1].writes, func(write proposal.Call) bool {
		isRepeated := len(states) > 2 && slices.ContainsFunc(states[2].writes, write.Equal)
		return isRepeated && !cloud.IsRemoval(write.Action)
	})
	if len(drift) == 0 {
		return repairs, nil
	}
	return drift, repairs
}
