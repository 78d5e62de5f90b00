package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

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
func columnsOf(reply object, g generalizer) map[string]*column {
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
	case object:
		for _, key := range sortedKeys(data) {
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
		member, key := keyOf(item)
		inner := at
		inner.isList = true
		switch {
		case own != nil && own.picks(item):
			inner.query = at.filter(own.member, own.variable)
		case own != nil || strings.HasPrefix(key, ownTag):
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
	case object, []any:
		at.inJSON = true
		s.add(at, decoded)
		return
	}
	if verdict.IsTime(value) || strings.HasPrefix(at.name, ownTag) {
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
	return strings.ReplaceAll(jsonOf(key), "${", "$${")
}

var accountID = regexp.MustCompile(`^\d{12}$`)

// selector tells the resource under test from the others in a list.
type selector struct {
	// The member has the value, for which a scenario writes the variable.
	member, value, variable string
}

func (s *selector) picks(item any) bool {
	fields, _ := item.(object)
	return fields[s.member] == s.value
}

// ownItem returns nil unless the list has the resource itself. Other checks' resources may then be in it too.
func ownItem(list []any, g generalizer) *selector {
	for _, item := range list {
		fields, _ := item.(object)
		for _, member := range sortedKeys(fields) {
			text, _ := fields[member].(string)
			name := g.variables[text]
			// The status may have the account's id too, which every resource shares.
			isOwn := name == nameVariable || strings.HasPrefix(name, "${self.") && !accountID.MatchString(text)
			if isOwn && identifierName.MatchString(member) {
				return &selector{member: member, value: text, variable: name}
			}
		}
	}
	return nil
}
