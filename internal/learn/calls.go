package learn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/xslices"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// call is one of the controller's calls, as a scenario would make it.
type call struct {
	action  string
	input   document.Object
	lookups []lookup
}

// lookup reads an id that only AWS knows.
type lookup struct {
	name string
	call
	query string
}

func (c call) String() string { return c.action + document.JSON(c.input) }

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
func (l *learner) scenarioCall(from *gateway.Call, g generalizer, spec document.Object, reads []*read) call {
	c := call{action: from.Action}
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
		found.name = c.unusedLookupName(ack.Kebab(key))
		c.lookups = append(c.lookups, *found)
		return scenario.Placeholder(found.name)
	}
	c.input, _ = document.Map(g.input(from, l.Service), lookUp).(document.Object)
	return c
}

// findLookup returns the first read and query that give a value, or nil. A read that needs a look-up itself is of no use.
func findLookup(value any, reads []*read) *lookup {
	for _, r := range reads {
		for _, query := range slices.Sorted(maps.Keys(r.columns)) {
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
func (l *learner) readsIn(calls gateway.Calls, g generalizer, spec document.Object) []*read {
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
func (l *learner) writesIn(calls gateway.Calls, g generalizer, spec document.Object, reads []*read) []call {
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

// generalizer puts variables in the place of the names and ids of one resource and its fixtures.
type generalizer struct {
	// variables are by value.
	variables map[string]string
	pattern   *regexp.Regexp
}

// ownTag starts the keys of the tags that ACK adds to every resource. Their values differ from run to run.
const ownTag = "services.k8s.aws/"

var identifierName = regexp.MustCompile(`(?i)(id|arn|name|url|identifier)$`)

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
		return name == scenario.Name || isOfResource && identifierName.MatchString(name) && len(variables[name]) >= minIDLength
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
	generalized := document.Map(withoutOwnTags(from.Parameters), func(_ string, value any) any { return g.scalar(value) })
	input, _ := generalized.(document.Object)
	for name, member := range service.Operations[from.Action].Input.Shape.Members {
		isChecksum := member.Location == model.InHeader && (strings.Contains(name, "Checksum") || strings.Contains(name, "MD5"))
		if member.IdempotencyToken || isChecksum {
			delete(input, name)
		}
	}
	return input
}

// withoutOwnTags also sorts lists of pairs, which a controller often makes from a Go map.
func withoutOwnTags(data any) any {
	switch data := data.(type) {
	case document.Object:
		kept := document.Object{}
		for key, member := range data {
			if !strings.HasPrefix(key, ownTag) {
				kept[key] = withoutOwnTags(member)
			}
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range data {
			_, key := keyOf(item)
			if !strings.HasPrefix(cmp.Or(key, document.Text(item)), ownTag) {
				kept = append(kept, withoutOwnTags(item))
			}
		}
		slices.SortStableFunc(kept, func(a, b any) int {
			_, keyA := keyOf(a)
			_, keyB := keyOf(b)
			return strings.Compare(keyA, keyB)
		})
		return kept
	default:
		return data
	}
}

// keyOf returns the member by which an item such as a tag is known, and its value, or "".
func keyOf(item any) (member, key string) {
	fields, _ := item.(document.Object)
	for _, names := range [][2]string{{"Key", "Value"}, {"key", "value"}, {"TagKey", "TagValue"}, {"Name", "Value"}, {"name", "value"}} {
		key, isText := fields[names[0]].(string)
		_, hasValue := fields[names[1]]
		if isText && hasValue {
			return names[0], key
		}
	}
	return "", ""
}
