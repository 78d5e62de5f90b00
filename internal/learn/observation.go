package learn

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/ackdrift/ackdrift/internal/ack"
)

// observation is a read whose query follows a field's value.
type observation struct {
	call
	query  string
	inJSON bool
	absent string
	// results are what the query gives for each of a proposal's values.
	results []any
}

// fit says how closely a query follows a field.
type fit struct {
	// echoes counts the states in which the query gives some part of the field's value.
	echoes int
	// These count the words of the field's name in the query's last member, and in the whole of the call and the query.
	wordsInMember, wordsInQuery int
	length                      int
}

func (f fit) isBetterThan(other fit) bool {
	return cmp.Or(f.echoes-other.echoes, f.wordsInMember-other.wordsInMember, f.wordsInQuery-other.wordsInQuery, other.length-f.length) > 0
}

// findObservation returns the query that follows a field through some states most closely, or nil if none does.
func findObservation(field string, states []*state) *observation {
	var best *observation
	var bestFit fit
	for _, r := range states[0].reads {
		for _, query := range sortedKeys(r.columns) {
			results := distinctResults(r.call, query, states)
			if results == nil || hasForeignID(results, states) {
				continue
			}
			member := r.columns[query].name
			f := fit{
				echoes:        countEchoes(results, states),
				wordsInMember: sharedWords(field, member),
				wordsInQuery:  sharedWords(field, r.action+" "+query),
				length:        len(query),
			}
			// A count or a revision changes with the field too. Only the field's own value, or its name, shows that a query is about it.
			hasValue := f.echoes == len(states)
			hasName := f.wordsInMember == len(ack.Words(field)) && !endsIn(member, "count", "id")
			if (hasValue || hasName) && (best == nil || f.isBetterThan(bestFit)) {
				best = &observation{call: r.call, query: query, inJSON: r.columns[query].inJSON, results: results}
				bestFit = f
			}
		}
	}
	return best
}

// distinctResults returns what a query gives in each state, or nil unless they all differ.
func distinctResults(c call, query string, states []*state) []any {
	var results []any
	for _, s := range states {
		r := s.read(c)
		if r == nil || r.original.Error != "" {
			return nil
		}
		result := r.columns[query].value()
		if containsValue(results, result) {
			return nil
		}
		results = append(results, result)
	}
	return results
}

var generatedID = regexp.MustCompile(`^[a-z]+-[0-9a-f]{8,}$`)

// hasForeignID reports whether a query gives an id that is neither a variable nor a part of the field's value.
// It is some other resource's, and would not be there on another run.
func hasForeignID(results []any, states []*state) bool {
	for i, s := range states {
		isForeign := func(text string) bool {
			return generatedID.MatchString(text) && !slices.Contains(scalarsIn(s.value), text)
		}
		if slices.ContainsFunc(scalarsIn(results[i]), isForeign) {
			return true
		}
	}
	return false
}

func countEchoes(results []any, states []*state) int {
	count := 0
	for i, s := range states {
		declared := scalarsIn(s.value)
		if slices.ContainsFunc(scalarsIn(results[i]), func(text string) bool { return slices.Contains(declared, text) }) {
			count++
		}
	}
	return count
}
