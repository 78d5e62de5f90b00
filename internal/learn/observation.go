package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// observation is a read whose query follows a field's value.
type observation struct {
	call
	query          string
	isList, inJSON bool
	absent         string
	// results are what the query gives for each of a draft's values.
	results []any
}

// drafts returns a whole scenario if the states make one, and else the edits that may show a fault.
func (p *probe) drafts() []*draft {
	leaked := p.states[len(p.states)-1].leaked
	if best := p.best(); best != nil && !leaked {
		return []*draft{best}
	}
	if len(p.states) == 1 {
		return nil
	}
	// The first edit may have set AWS's default, which rightly changes nothing. So only a later one shows a fault,
	// unless the model has the field. If AWS refuses to create a resource with a made-up value, the model will do.
	start, last := p.states[0], len(p.states)-1
	switch {
	case leaked:
		return []*draft{p.draft(p.states[last-1], p.states[last])}
	case start.value != nil:
		return []*draft{p.draft(start, p.states[1])}
	case last >= 2 && p.hasDefault:
		return []*draft{p.draft(p.states[1], p.states[2]), p.draft(start, p.states[1]), p.draft(start, p.states[2])}
	case last >= 2:
		return []*draft{p.draft(p.states[1], p.states[2]), p.draft(start, p.states[2])}
	}
	return nil
}

func (p *probe) draft(states ...*state) *draft {
	d := &draft{resource: resource{p.slot.kind, with(p.model, p.slot.name, states[0].value)}, field: p.slot.name}
	last := states[len(states)-1]
	d.isConclusive = last.leaked || len(last.writes) == 0
	for _, s := range states {
		d.values = append(d.values, s.value)
	}
	return d
}

// best returns the scenario of the first three states in a row that one query tells apart, or else of the first two.
func (p *probe) best() *draft {
	for _, count := range []int{3, 2} {
		for i := 0; i+count <= len(p.states); i++ {
			states := p.states[i : i+count]
			if states[0].value == nil || len(states[1].writes) == 0 {
				continue
			}
			if o := follow(p.slot.name, states); o != nil {
				d := p.draft(states...)
				d.observe = o
				d.drift, d.repairs = driftOf(states)
				return d
			}
		}
	}
	return nil
}

var removal = regexp.MustCompile(`^(Delete|Remove|Detach|Disassociate|Deregister|Revoke|Untag)`)

// driftOf returns the writes that took the first state to the second. One that the next edit repeats
// exactly has nothing to do with the value, unless it makes room for it.
func driftOf(states []*state) (drift, others []call) {
	for _, write := range states[1].writes {
		repeated := len(states) > 2 && slices.ContainsFunc(states[2].writes, func(other call) bool { return other.key() == write.key() })
		if repeated && !removal.MatchString(write.action) {
			others = append(others, write)
		} else {
			drift = append(drift, write)
		}
	}
	if len(drift) == 0 {
		return others, nil
	}
	return drift, others
}

// follow returns the query that follows a field through some states most closely, or nil if none does.
func follow(field string, states []*state) *observation {
	var best *observation
	var bestScore []int
	for _, r := range states[0].reads {
		for _, query := range sortedKeys(r.columns) {
			first := r.columns[query]
			o := &observation{call: r.call, query: query, isList: first.isList, inJSON: first.inJSON}
			if !o.tellsApart(states) {
				continue
			}
			// A count or a revision changes with the field too. Only the field's own value, or its name, shows that a query is about it.
			echoes, named := o.echoes(states), sharedWords(field, first.name)
			score := []int{echoes, named, sharedWords(field, r.action+" "+query), -len(query)}
			if (echoes == len(states) || named == len(wordsOf(field)) && !(slot{name: first.name}).endsIn("count", "id")) && (best == nil || slices.Compare(score, bestScore) > 0) {
				best, bestScore = o, score
			}
		}
	}
	return best
}

// tellsApart fills in the results, and reports whether they all differ.
func (o *observation) tellsApart(states []*state) bool {
	for _, s := range states {
		r := s.read(o.key())
		if r == nil || r.original.Error != "" {
			return false
		}
		result := r.columns[o.query].value()
		if slices.ContainsFunc(o.results, func(other any) bool { return same(result, other) }) {
			return false
		}
		o.results = append(o.results, result)
	}
	return true
}

// echoes counts the states in which the query gives some part of the field's value.
func (o *observation) echoes(states []*state) int {
	count := 0
	for i, s := range states {
		declared := scalarsIn(s.value)
		if slices.ContainsFunc(scalarsIn(o.results[i]), func(text string) bool { return slices.Contains(declared, text) }) {
			count++
		}
	}
	return count
}

// sharedWords counts the words of a field's name that another name has, in the singular or the plural.
func sharedWords(field, name string) int {
	stem := func(word string) string {
		return cmp.Or(strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(word, "ies"), "y"), "s"), word)
	}
	count := 0
	for _, word := range wordsOf(field) {
		if slices.ContainsFunc(wordsOf(name), func(other string) bool { return stem(other) == stem(word) }) {
			count++
		}
	}
	return count
}
