package learn

import (
	"regexp"
	"slices"
)

// draft is a scenario that is yet to be proved.
type draft struct {
	resource
	// field is empty if the draft only creates its resource.
	name, field string
	// observe is nil if the draft has only an edit.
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
	unrelated  *draft
	// repairs are the controller's writes after an edit that are no part of the drift. They put back what the
	// drift does to the fields in alsoIgnore.
	repairs    []call
	alsoIgnore []string
}

func (d *draft) isWhole() bool { return d.observe != nil }

// drafts returns a whole scenario if the states make one, and otherwise the edits that may show a fault.
func (p *probe) drafts() []*draft {
	start, last := p.states[0], len(p.states)-1
	whole := p.wholeDraft()
	firstWritten := slices.IndexFunc(p.states[1:], (*state).wasWritten) + 1
	switch {
	case last == 0:
		return nil
	case p.states[last].leaked:
		return []*draft{p.draft(p.states[last-1], p.states[last])}
	case whole != nil:
		return []*draft{whole}
	case p.lastEditEndedRest():
		return []*draft{p.draft(p.states[last-1], p.states[last])}
	case firstWritten > 1 && p.states[firstWritten].hasMembers():
		// The controller does write the field, so the members that were varied before may count for nothing.
		return []*draft{p.draft(p.states[firstWritten-1], p.states[firstWritten])}
	case start.value != nil:
		return []*draft{p.draft(start, p.states[1])}
	case last == 1:
		// The only edit may have set AWS's default, which rightly changes nothing.
		return nil
	}

	first, second := p.states[1], p.states[2]
	switch {
	case isRoleWord(first.value) && !first.wasWritten():
		// AWS might refuse to create a resource with a mere word, and the stand-in might drop it. This edit reaches neither.
		return []*draft{p.draft(start, first)}
	case p.hasDefault:
		return []*draft{p.draft(first, second), p.draft(start, first), p.draft(start, second)}
	default:
		// The base will do if AWS refuses to create a resource with a made-up value.
		return []*draft{p.draft(first, second), p.draft(start, second)}
	}
}

func (p *probe) draft(states ...*state) *draft {
	last := states[len(states)-1]
	d := &draft{
		resource:     p.with(states[0].value),
		name:         scenarioName(p.slot.kind, p.slot.name),
		field:        p.slot.name,
		isConclusive: last.leaked || !last.wasWritten(),
	}
	for _, s := range states {
		d.values = append(d.values, s.value)
	}
	return d
}

// wholeDraft takes the first three states in a row that one query tells apart, or else the first two. It returns nil if there are none.
func (p *probe) wholeDraft() *draft {
	for _, count := range []int{3, 2} {
		for i := 0; i+count <= len(p.states); i++ {
			states := p.states[i : i+count]
			// All the checks of a scenario would fail for the one cause if the controller did not rest on its values.
			isRestless := slices.ContainsFunc(states, func(s *state) bool { return s.restless })
			if isRestless || states[0].value == nil || !states[1].wasWritten() {
				continue
			}
			observe := findObservation(p.slot.name, states)
			if observe == nil {
				continue
			}
			d := p.draft(states...)
			d.observe, d.wasCreated = observe, i == 0
			d.drift, d.repairs = driftOf(states)
			return d
		}
	}
	return nil
}

var removal = regexp.MustCompile(`^(Delete|Remove|Detach|Disassociate|Deregister|Revoke|Untag)`)

// driftOf returns the writes that took the first state to the second. One that the next edit repeats
// exactly has nothing to do with the value, unless it makes room for it.
func driftOf(states []*state) (drift, repairs []call) {
	repairs, drift = partition(states[1].writes, func(write call) bool {
		isRepeated := len(states) > 2 && slices.ContainsFunc(states[2].writes, write.equal)
		return isRepeated && !removal.MatchString(write.action)
	})
	if len(drift) == 0 {
		return repairs, nil
	}
	return drift, repairs
}
