package learn

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/gateway"
	"github.com/ackdrift/ackdrift/internal/aws/model"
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

// key is the same for calls that are.
func (c call) key() string { return c.action + jsonOf(c.input) }

// read is a call, and what it returned.
type read struct {
	call
	// original is the call as the journal has it.
	original *gateway.Call
	columns  map[string]*column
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

// newGeneralizer takes the engine's variables. Used is the text of the specs that the resource has had.
func newGeneralizer(variables map[string]string, used string) generalizer {
	g := generalizer{variables: map[string]string{}}
	// Of two variables with one value, the one in the spec wins, and then the shorter.
	names := sortedKeys(variables)
	unused := func(name string) int { return 1 - min(1, strings.Count(used, variable(name))) }
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Or(unused(a)-unused(b), len(a)-len(b)) })
	var patterns []string
	for _, name := range names {
		value := variables[name]
		// A short id, such as that of a version, may change, and may be part of anything.
		isID := strings.Contains(name, ".") && !strings.HasPrefix(name, "network.") && identifierName.MatchString(name) && len(value) >= 8
		if g.variables[value] == "" && (isID || name == "name" || unused(name) == 0) {
			g.variables[value] = variable(name)
			patterns = append(patterns, regexp.QuoteMeta(value))
		}
	}
	g.pattern = regexp.MustCompile(`\$\{|(?:` + strings.Join(patterns, "|") + `)\b`)
	g.pattern.Longest()
	return g
}

func (g generalizer) scalar(_ string, value any) any {
	if name := g.variables[textOf(value)]; name != "" {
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
func (g generalizer) input(from *gateway.Call, service *model.Service) object {
	input, _ := mapScalars("", withoutOwnTags(from.Parameters), g.scalar).(object)
	if operation := service.Operations[from.Action]; operation != nil {
		for name, member := range operation.Input.Shape.Members {
			isChecksum := member.Location == model.InHeader && (strings.Contains(name, "Checksum") || strings.Contains(name, "MD5"))
			if member.IdempotencyToken || isChecksum {
				delete(input, name)
			}
		}
	}
	return input
}

// withoutOwnTags also sorts lists of pairs, which a controller often makes from a Go map.
func withoutOwnTags(data any) any {
	switch data := data.(type) {
	case object:
		kept := object{}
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
			if !strings.HasPrefix(cmp.Or(key, textOf(item)), ownTag) {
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
	fields, _ := item.(object)
	for _, names := range [][2]string{{"Key", "Value"}, {"key", "value"}, {"TagKey", "TagValue"}, {"Name", "Value"}, {"name", "value"}} {
		key, isText := fields[names[0]].(string)
		if _, hasValue := fields[names[1]]; isText && hasValue {
			return names[0], key
		}
	}
	return "", ""
}

// generalize makes a scenario's call of one in the journal. An id in its input that is neither a variable
// nor part of the spec is looked up, if one of the reads gave it.
func (l *learner) generalize(from *gateway.Call, g generalizer, spec object, reads []*read) call {
	c := call{action: from.Action}
	declared := scalarsIn(spec)
	c.input, _ = mapScalars("", g.input(from, l.Service), func(key string, value any) any {
		text, _ := value.(string)
		if !(slot{name: key}).endsIn("id", "ids", "arn", "token", "match") || strings.Contains(text, "${") || slices.Contains(declared, strings.ToLower(text)) {
			return value
		}
		for _, r := range reads {
			for _, query := range sortedKeys(r.columns) {
				found := r.columns[query]
				if len(r.lookups) > 0 || len(found.values) != 1 || found.values[0] != value {
					continue
				}
				if found.isList {
					query += " | [0]"
				}
				name := kebab(key)
				for slices.ContainsFunc(c.lookups, func(other lookup) bool { return other.name == name }) {
					name += "-2"
				}
				c.lookups = append(c.lookups, lookup{name, r.call, query})
				return variable(name)
			}
		}
		return value
	}).(object)
	return c
}

// readsIn returns the distinct reads of one reconcile, in order.
func (l *learner) readsIn(calls []*gateway.Call, g generalizer, spec object) []*read {
	var reads []*read
	for _, from := range calls {
		if from.IsWrite() || l.Service.Operations[from.Action] == nil {
			continue
		}
		r := &read{call: l.generalize(from, g, spec, reads), original: from, columns: columnsOf(from.Reply, g)}
		if !slices.ContainsFunc(reads, func(other *read) bool { return other.key() == r.key() }) {
			reads = append(reads, r)
		}
	}
	return reads
}

// writesIn returns the distinct writes among calls. Those of one action that follow each other are sorted,
// because a controller often makes them in the order of a Go map.
func (l *learner) writesIn(calls []*gateway.Call, g generalizer, spec object, reads []*read) []call {
	var writes []call
	for _, from := range calls {
		if !from.IsWrite() || l.Service.Operations[from.Action] == nil {
			continue
		}
		c := l.generalize(from, g, spec, reads)
		if slices.ContainsFunc(writes, func(other call) bool { return other.key() == c.key() }) {
			continue
		}
		at := len(writes)
		for at > 0 && writes[at-1].action == c.action && writes[at-1].key() > c.key() {
			at--
		}
		writes = slices.Insert(writes, at, c)
	}
	return writes
}
