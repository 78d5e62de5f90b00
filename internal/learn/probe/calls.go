package probe

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/proposal"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// read is a call, and what it returned.
type read struct {
	proposal.Call
	// original is the call as the journal has it.
	original *gateway.Call
	columns  map[string]*column
}

// scenarioCall makes a scenario's call of one in the journal. An id in its input that is neither a variable
// nor part of the spec is looked up, if one of the reads gave it.
func scenarioCall(service *model.Service, from *gateway.Call, g generalizer, spec document.Object, reads []*read) proposal.Call {
	c := proposal.Call{Action: from.Action}
	declared := document.LowerTexts(spec)
	lookUp := func(path string, value any) any {
		key := document.LastKey(path)
		text, _ := value.(string)
		isKnown := strings.Contains(text, "${") || slices.Contains(declared, strings.ToLower(text))
		if isKnown || !model.EndsInWord(key, "id", "ids", "arn", "token", "match", "version") {
			return value
		}
		found := findLookup(value, reads)
		if found == nil {
			return value
		}
		found.Name = unusedLookupName(c, ack.Kebab(key))
		c.Lookups = append(c.Lookups, *found)
		return scenario.Placeholder(found.Name)
	}
	c.Input, _ = document.Map(g.input(from, service), lookUp).(document.Object)
	return c
}

// findLookup returns the first read and query that give a value, or nil. A read that needs a look-up itself is of no use.
func findLookup(value any, reads []*read) *proposal.Lookup {
	for _, r := range reads {
		for _, query := range slices.Sorted(maps.Keys(r.columns)) {
			c := r.columns[query]
			if len(r.Lookups) > 0 || len(c.values) != 1 || c.values[0] != value {
				continue
			}
			if c.isList {
				query += " | [0]"
			}
			return &proposal.Lookup{Call: r.Call, Query: query}
		}
	}
	return nil
}

// readsIn returns the distinct reads of one reconcile, in order.
func readsIn(service *model.Service, calls gateway.Calls, g generalizer, spec document.Object) []*read {
	var reads []*read
	for _, from := range calls {
		if from.IsWrite() || service.Operations[from.Action] == nil {
			continue
		}
		c := scenarioCall(service, from, g, spec, reads)
		if !slices.ContainsFunc(reads, func(other *read) bool { return other.Equal(c) }) {
			reads = append(reads, &read{Call: c, original: from, columns: columnsOf(from.Reply, g)})
		}
	}
	return reads
}

// writesIn returns the distinct writes among calls. Those of one action that follow each other are sorted,
// because a controller often makes them in the order of a Go map.
func writesIn(service *model.Service, calls gateway.Calls, g generalizer, spec document.Object, reads []*read) []proposal.Call {
	var writes []proposal.Call
	for _, from := range calls {
		if !from.IsWrite() || service.Operations[from.Action] == nil {
			continue
		}
		c := scenarioCall(service, from, g, spec, reads)
		if slices.ContainsFunc(writes, c.Equal) {
			continue
		}
		at := len(writes)
		for at > 0 && writes[at-1].Action == c.Action && writes[at-1].String() > c.String() {
			at--
		}
		writes = slices.Insert(writes, at, c)
	}
	return writes
}

// generalizer puts variables in the place of the names and ids of one resource and its fixtures.
type generalizer struct {
	// variables are by value.
	variables map[string]string
	pattern   *regexp.Regexp
}

// minIDLength keeps out a short id, such as that of a version, which may change and may be part of anything.
const minIDLength = 8

// newGeneralizer takes the engine's variables, and the text of the specs that the resource has had.
func newGeneralizer(variables map[string]string, specs string) generalizer {
	// Of two variables with one value, the one in a spec wins, and then the shorter.
	names := slices.Sorted(maps.Keys(variables))
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	used, unused := xslices.Partition(names, func(name string) bool { return strings.Contains(specs, scenario.Placeholder(name)) })
	identifiers, _ := xslices.Partition(unused, func(name string) bool {
		isOfResource := strings.Contains(name, ".") && !strings.HasPrefix(name, "network.")
		return name == scenario.Name || isOfResource && model.EndsInID(name) && len(variables[name]) >= minIDLength
	})

	g := generalizer{variables: map[string]string{}}
	var patterns []string
	for _, name := range slices.Concat(used, identifiers) {
		value := variables[name]
		if g.variables[value] == "" {
			g.variables[value] = scenario.Placeholder(name)
			patterns = append(patterns, regexp.QuoteMeta(value))
		}
	}
	g.pattern = regexp.MustCompile(`\$\{|(?:` + strings.Join(patterns, "|") + `)\b`)
	g.pattern.Longest()
	return g
}

// scalar also escapes any ${ that is meant for AWS.
func (g generalizer) scalar(value any) any {
	if name := g.variables[document.Text(value)]; name != "" {
		return name
	}
	text, isText := value.(string)
	if !isText {
		return value
	}
	return g.pattern.ReplaceAllStringFunc(text, func(match string) string {
		if match == "${" {
			return "$${"
		}
		return g.variables[match]
	})
}

// input leaves out what a client fills in by itself, and what would differ on a second run.
func (g generalizer) input(from *gateway.Call, service *model.Service) document.Object {
	generalized := document.Map(ack.WithoutOwnTags(from.Parameters), func(_ string, value any) any { return g.scalar(value) })
	input, _ := generalized.(document.Object)
	for name, member := range service.Operations[from.Action].Input.Shape.Members {
		isChecksum := member.Location == model.InHeader && (strings.Contains(name, "Checksum") || strings.Contains(name, "MD5"))
		if member.IdempotencyToken || isChecksum {
			delete(input, name)
		}
	}
	return input
}

func unusedLookupName(c proposal.Call, name string) string {
	for slices.ContainsFunc(c.Lookups, func(other proposal.Lookup) bool { return other.Name == name }) {
		name += "-2"
	}
	return name
}
