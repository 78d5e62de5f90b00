package probe

import (
	"cmp"
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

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
func findObservation(field string, states []*state) *proposal.Observation {
	var best *proposal.Observation
	var bestFit fit
	for _, r := range states[0].reads {
		for _, query := range slices.Sorted(maps.Keys(r.columns)) {
			results := distinctResults(r.Call, query, states)
			if results == nil || hasForeignID(results, states) {
				continue
			}
			member := r.columns[query].name
			f := fit{
				echoes:        countEchoes(results, states),
				wordsInMember: model.SharedWords(field, member),
				wordsInQuery:  model.SharedWords(field, r.Action+" "+query),
				length:        len(query),
			}
			// A count or a revision changes with the field too. Only the field's own value, or its name, shows that a query is about it.
			hasValue := f.echoes == len(states)
			hasName := f.wordsInMember == len(model.Words(field)) && !model.EndsInWord(member, "count", "id")
			if (hasValue || hasName) && (best == nil || f.isBetterThan(bestFit)) {
				best = &proposal.Observation{Call: r.Call, Query: query, InJSON: r.columns[query].inJSON, Results: results}
				bestFit = f
			}
		}
	}
	return best
}

// distinctResults returns what a query gives in each state, or nil unless they all differ.
func distinctResults(c proposal.Call, query string, states []*state) []any {
	var results []any
	for _, s := range states {
		r := s.read(c)
		if r == nil || r.original.Error != "" {
			return nil
		}
		result := r.columns[query].value()
		if document.Contains(results, result) {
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
			return generatedID.MatchString(text) && !slices.Contains(document.LowerTexts(s.value), text)
		}
		if slices.ContainsFunc(document.LowerTexts(results[i]), isForeign) {
			return true
		}
	}
	return false
}

func countEchoes(results []any, states []*state) int {
	count := 0
	for i, s := range states {
		declared := document.LowerTexts(s.value)
		// AWS may show a text in base64, and a flag as a state.
		for _, text := range document.Texts(s.value) {
			declared = append(declared, strings.ToLower(base64.StdEncoding.EncodeToString([]byte(text))), flagStates[strings.ToLower(text)])
		}
		if slices.ContainsFunc(document.LowerTexts(results[i]), func(text string) bool { return text != "" && slices.Contains(declared, text) }) {
			count++
		}
	}
	return count
}

var flagStates = map[string]string{"true": "enabled", "enable": "enabled", "false": "disabled", "disable": "disabled"}

// column is what one query picks from a reply: a single value, or that of each item of some lists.
type column struct {
	query  string
	values []any
	// name is that of the last member in the query, and key the one by which it picks a pair, if it does.
	name, key string
	isList    bool
	// inJSON means that the query goes into text that holds a document.
	inJSON bool
}

// value returns what the query gives, with a list sorted. A nil column gives nothing.
func (c *column) value() any {
	switch {
	case c == nil:
		return nil
	case !c.isList:
		return c.values[0]
	default:
		return slices.SortedStableFunc(slices.Values(c.values), func(a, b any) int { return strings.Compare(document.Text(a), document.Text(b)) })
	}
}

// columnsOf splits a reply into columns, by their queries. No query depends on an item's position in a list.
func columnsOf(reply document.Object, g generalizer) map[string]*column {
	s := splitter{generalizer: g, columns: map[string]*column{}}
	s.add(column{}, reply)
	return s.columns
}

// splitter walks a reply. Each of its methods takes a column without values, which says where in the reply it is.
type splitter struct {
	generalizer
	columns map[string]*column
}

func (s splitter) add(at column, data any) {
	switch data := data.(type) {
	case nil:
	case document.Object:
		for _, key := range slices.Sorted(maps.Keys(data)) {
			member := at
			member.name = key
			member.query = strings.TrimPrefix(at.query+"."+identifier(key), ".")
			s.add(member, data[key])
		}
	case []any:
		s.addList(at, data)
	default:
		s.addScalar(at, data)
	}
}

func (s splitter) addList(at column, list []any) {
	own := ownItem(list, s.generalizer)
	for _, item := range list {
		member, key := document.PairKey(item)
		inner := at
		inner.isList = true
		switch {
		case own != nil && own.picks(item):
			inner.query = at.filter(own.member, own.variable)
		case own != nil || strings.HasPrefix(key, ack.OwnTag):
			continue
		case member != "" && !strings.ContainsAny(key, `'\`):
			inner.key = document.Text(s.scalar(key))
			inner.query = at.filter(member, inner.key)
		default:
			inner.query += "[]"
		}
		s.add(inner, item)
	}
}

func (s splitter) addScalar(at column, value any) {
	switch decoded := document.Expand(value).(type) {
	case document.Object, []any:
		at.inJSON = true
		s.add(at, decoded)
		return
	}
	if verdict.IsTime(value) || strings.HasPrefix(at.name, ack.OwnTag) {
		return
	}
	if s.columns[at.query] == nil {
		s.columns[at.query] = &at
	}
	c := s.columns[at.query]
	c.values = append(c.values, s.scalar(value))
}

// filter picks the items of a list that have a value. Inside another list, it first flattens the two.
func (c *column) filter(member, value string) string {
	list := c.query
	if c.isList {
		list += "[] | "
	}
	return list + "[?" + identifier(member) + "=='" + value + "']"
}

var plainIdentifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

func identifier(key string) string {
	if plainIdentifier.MatchString(key) {
		return key
	}
	return strings.ReplaceAll(document.JSON(key), "${", "$${")
}

var accountID = regexp.MustCompile(`^\d{12}$`)

// selector tells the resource under test from the others in a list.
type selector struct {
	// The member has the value, for which a scenario writes the variable.
	member, value, variable string
}

func (s *selector) picks(item any) bool {
	fields, _ := item.(document.Object)
	return fields[s.member] == s.value
}

// ownItem returns nil unless the list has the resource itself. Other checks' resources may then be in it too.
func ownItem(list []any, g generalizer) *selector {
	for _, item := range list {
		fields, _ := item.(document.Object)
		for _, member := range slices.Sorted(maps.Keys(fields)) {
			text, _ := fields[member].(string)
			name := g.variables[text]
			// The status may have the account's id too, which every resource shares.
			isOwnID := strings.HasPrefix(name, "${self.") && !accountID.MatchString(text) && model.EndsInID(member)
			if name == values.NameVariable || isOwnID {
				return &selector{member: member, value: text, variable: name}
			}
		}
	}
	return nil
}
