package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/drift"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// column is what one query picks from a reply: a single value, or that of each item of some lists.
type column struct {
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
		return slices.SortedStableFunc(slices.Values(c.values), func(a, b any) int { return strings.Compare(textOf(a), textOf(b)) })
	}
}

// columnsOf splits a reply into columns, by their queries. No query depends on an item's position in a list.
func columnsOf(reply object, g generalizer) map[string]*column {
	columns := map[string]*column{}
	var walk func(query string, at column, data any)
	walk = func(query string, at column, data any) {
		switch data := data.(type) {
		case nil:
		case object:
			for _, key := range sortedKeys(data) {
				inner := at
				inner.name = key
				walk(strings.TrimPrefix(query+"."+identifier(key), "."), inner, data[key])
			}
		case []any:
			own := ownItem(data, g)
			for _, item := range data {
				member, key := keyOf(item)
				inner := at
				inner.isList = true
				switch {
				case own != nil && own.picks(item):
					walk(filter(query, at.isList, own.member, own.variable), inner, item)
				case own != nil || strings.HasPrefix(key, ownTag):
				case member != "" && !strings.ContainsAny(key, `'\`):
					inner.key = textOf(g.scalar("", key))
					walk(filter(query, at.isList, member, inner.key), inner, item)
				default:
					walk(query+"[]", inner, item)
				}
			}
		default:
			switch decoded := scenario.DecodeJSON(data).(type) {
			case object, []any:
				at.inJSON = true
				walk(query, at, decoded)
				return
			}
			if drift.IsTime(data) || strings.HasPrefix(at.name, ownTag) {
				return
			}
			if columns[query] == nil {
				columns[query] = &at
			}
			columns[query].values = append(columns[query].values, g.scalar("", data))
		}
	}
	walk("", column{}, reply)
	return columns
}

// filter picks the items of a list that have a value. Inside another list, it first flattens the two.
func filter(list string, inList bool, member, value string) string {
	if inList {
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

// selector tells the resource under test from the others in a list.
type selector struct {
	member, variable string
	picks            func(item any) bool
}

// ownItem returns nil unless the list has the resource itself. Other checks' resources may then be in it too.
func ownItem(list []any, g generalizer) *selector {
	for _, item := range list {
		fields, _ := item.(object)
		for _, member := range sortedKeys(fields) {
			text, _ := fields[member].(string)
			name := g.variables[text]
			if identifierName.MatchString(member) && (name == variable(scenario.Name) || strings.HasPrefix(name, "${self.")) {
				return &selector{member, name, func(other any) bool {
					fields, _ := other.(object)
					return fields[member] == text
				}}
			}
		}
	}
	return nil
}
