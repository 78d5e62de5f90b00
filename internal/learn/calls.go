package learn

import (
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/document"
)

// call is one of the controller's calls, as a scenario would make it.
type call struct {
	action  string
	input   object
	lookups []lookup
}

// lookup reads an id that only AWS knows.
type lookup struct {
	name string
	call
	query string
}

func (c call) String() string { return c.action + jsonOf(c.input) }

func (c call) equal(other call) bool { return c.String() == other.String() }

// read is a call, and what it returned.
type read struct {
	call
	// original is the call as the journal has it.
	original *gateway.Call
	columns  map[string]*column
}

// scenarioCall makes a scenario's call of one in the journal. An id in its input that is neither a variable
// nor part of the spec is looked up, if one of the reads gave it.
func (l *learner) scenarioCall(from *gateway.Call, g generalizer, spec object, reads []*read) call {
	c := call{action: from.Action}
	declared := scalarsIn(spec)
	lookUp := func(path string, value any) any {
		key := document.LastKey(path)
		text, _ := value.(string)
		isKnown := strings.Contains(text, "${") || slices.Contains(declared, strings.ToLower(text))
		if isKnown || !endsIn(key, "id", "ids", "arn", "token", "match") {
			return value
		}
		found := findLookup(value, reads)
		if found == nil {
			return value
		}
		found.name = c.unusedLookupName(ack.Kebab(key))
		c.lookups = append(c.lookups, *found)
		return variable(found.name)
	}
	c.input, _ = document.Map(g.input(from, l.Service), lookUp).(object)
	return c
}

// findLookup returns the first read and query that give a value, or nil. A read that needs a look-up itself is of no use.
func findLookup(value any, reads []*read) *lookup {
	for _, r := range reads {
		for _, query := range sortedKeys(r.columns) {
			c := r.columns[query]
			if len(r.lookups) > 0 || len(c.values) != 1 || c.values[0] != value {
				continue
			}
			if c.isList {
				query += " | [0]"
			}
			return &lookup{call: r.call, query: query}
		}
	}
	return nil
}

func (c call) unusedLookupName(name string) string {
	for slices.ContainsFunc(c.lookups, func(other lookup) bool { return other.name == name }) {
		name += "-2"
	}
	return name
}

// readsIn returns the distinct reads of one reconcile, in order.
func (l *learner) readsIn(calls gateway.Calls, g generalizer, spec object) []*read {
	var reads []*read
	for _, from := range calls {
		if from.IsWrite() || l.Service.Operations[from.Action] == nil {
			continue
		}
		c := l.scenarioCall(from, g, spec, reads)
		if !slices.ContainsFunc(reads, func(other *read) bool { return other.equal(c) }) {
			reads = append(reads, &read{call: c, original: from, columns: columnsOf(from.Reply, g)})
		}
	}
	return reads
}

// writesIn returns the distinct writes among calls. Those of one action that follow each other are sorted,
// because a controller often makes them in the order of a Go map.
func (l *learner) writesIn(calls gateway.Calls, g generalizer, spec object, reads []*read) []call {
	var writes []call
	for _, from := range calls {
		if !from.IsWrite() || l.Service.Operations[from.Action] == nil {
			continue
		}
		c := l.scenarioCall(from, g, spec, reads)
		if slices.ContainsFunc(writes, c.equal) {
			continue
		}
		at := len(writes)
		for at > 0 && writes[at-1].action == c.action && writes[at-1].String() > c.String() {
			at--
		}
		writes = slices.Insert(writes, at, c)
	}
	return writes
}
