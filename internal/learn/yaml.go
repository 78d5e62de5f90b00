package learn

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

// ordered is a mapping whose keys keep their order, each on a line of its own. An object's are sorted.
type ordered []entry

type entry struct {
	key   string
	value any
}

func scenarioName(kind, field string) string { return kebab(kind) + "/" + kebab(field) }

func (l *learner) header() ordered {
	return ordered{{"formatVersion", float64(scenario.FormatVersion)}, {"service", l.Service.Name}}
}

func (r resource) document() ordered {
	if r.kind == "" {
		return ordered{{"apiVersion", "v1"}, {"kind", "Secret"}, {"stringData", r.spec}}
	}
	return ordered{{"kind", r.kind}, {"spec", r.spec}}
}

func (l *learner) fixturesDocument(name string, r resource) []byte {
	return encode(append(l.header(), entry{"fixtures", ordered{{name, r.document()}}}))
}

// file gives a draft as a scenario. With its fixtures in it, the file stands alone.
func (l *learner) file(d *draft, withFixtures bool) []byte {
	body := ordered{{"resource", d.document()}, {"field", "spec." + d.field}}
	var also []any
	for _, field := range d.alsoIgnore {
		also = append(also, "spec."+field)
	}
	if len(also) > 0 {
		body = append(body, entry{"alsoIgnore", also})
	}
	edit := func(to any) entry { return entry{"spec", object{d.field: mergePatch(d.values[0], to)}} }
	if d.observe == nil {
		body = append(body, entry{"editOnly", ordered{edit(d.values[1])}})
	} else {
		var calls []any
		for _, c := range d.drift {
			calls = append(calls, c.document())
		}
		drift := entry{"drift", calls}
		if len(calls) == 1 {
			drift.value = calls[0]
		}
		body = append(body, entry{"observe", d.observe.document()}, entry{"declared", d.observe.results[0]}, drift)
	}
	if len(d.values) == len(roles) {
		body = append(body, entry{"edit", ordered{edit(d.values[2]), {"expect", d.observe.results[2]}}})
	}
	if other := d.unrelated; other != nil {
		last := len(other.values) - 1
		body = append(body, entry{"unrelatedEdit", ordered{
			{"spec", object{other.field: mergePatch(d.spec[other.field], other.values[last])}},
			{"observe", other.observe.document()},
			{"expect", other.observe.results[last]},
		}})
	}
	if fixtures := l.fixturesFor(body); withFixtures && len(fixtures) > 0 {
		body = append(body, entry{"fixtures", fixtures})
	}
	return encode(slices.Concat(l.header(), ordered{{"name", scenarioName(d.kind, d.field)}}, body))
}

// fixturesFor returns those that a scenario names, and those that they name in turn.
func (l *learner) fixturesFor(body ordered) ordered {
	needed := map[string]resource{}
	for queue := fixturesIn(string(encode(body))); len(queue) > 0; queue = queue[1:] {
		if _, known := needed[queue[0]]; !known {
			needed[queue[0]] = l.fixtures[queue[0]]
			queue = append(queue, fixturesIn(jsonOf(needed[queue[0]].spec))...)
		}
	}
	var fixtures ordered
	names := sortedKeys(needed)
	for i, name := range names {
		r := needed[name]
		first := slices.IndexFunc(names, func(other string) bool { return needed[other].kind == r.kind && same(needed[other].spec, r.spec) })
		if first < i {
			fixtures = append(fixtures, entry{name, object{"like": names[first]}})
		} else {
			fixtures = append(fixtures, entry{name, r.document()})
		}
	}
	return fixtures
}

func (c call) document() ordered {
	var document, lookups ordered
	for _, each := range c.lookups {
		lookups = append(lookups, entry{each.name, append(each.document(), entry{"query", each.query})})
	}
	if len(lookups) > 0 {
		document = ordered{{"lookup", lookups}}
	}
	return append(document, entry{"call", c.action}, entry{"input", c.input})
}

func (o *observation) document() ordered {
	document := append(o.call.document(), entry{"query", o.query})
	var compare []any
	if o.inJSON {
		compare = append(compare, "json")
	}
	if slices.ContainsFunc(o.results, func(result any) bool { list, _ := result.([]any); return len(list) > 1 }) {
		compare = append(compare, "unordered")
	}
	if len(compare) > 0 {
		document = append(document, entry{"compare", compare})
	}
	if o.absent != "" {
		document = append(document, entry{"absent", o.absent})
	}
	return document
}

func encode(document ordered) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(nodeOf(document)) // The nodes are well formed, and a buffer takes any write.
	return text.Bytes()
}

// maxFlowWidth is the most text that a list or an object may have to stand on one line.
const maxFlowWidth = 80

func nodeOf(data any) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	fits := true
	switch data := data.(type) {
	case ordered:
		n.Kind, fits = yaml.MappingNode, false
		for _, e := range data {
			n.Content = append(n.Content, nodeOf(e.key), nodeOf(e.value))
		}
	case object:
		n.Kind = yaml.MappingNode
		for _, key := range sortedKeys(data) {
			n.Content = append(n.Content, nodeOf(key), nodeOf(data[key]))
		}
	case []any:
		n.Kind = yaml.SequenceNode
		for _, item := range data {
			n.Content = append(n.Content, nodeOf(item))
		}
	case string:
		n.Tag, n.Value = "!!str", data
		if strings.Contains(data, "\n") {
			n.Style = yaml.LiteralStyle
		}
		return n
	default:
		n.Value = textOf(data)
		return n
	}
	inBlock := slices.ContainsFunc(n.Content, func(inner *yaml.Node) bool {
		return inner.Style == yaml.LiteralStyle || inner.Kind != yaml.ScalarNode && inner.Style != yaml.FlowStyle
	})
	if fits && !inBlock && len(jsonOf(data)) <= maxFlowWidth {
		n.Style = yaml.FlowStyle
	}
	return n
}
