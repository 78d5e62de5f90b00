package learn

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

func scenarioName(kind, field string) string { return ack.Kebab(kind) + "/" + ack.Kebab(field) }

func (l *learner) header() ordered {
	return ordered{{"formatVersion", float64(scenario.FormatVersion)}, {"service", l.Service.Name}}
}

func (l *learner) fixturesDocument(name string, r resource) []byte {
	fixtures := ordered{{name, r.fixtureDocument(name)}}
	return encode(append(l.header(), entry{"fixtures", fixtures}))
}

// file gives a proposal as a scenario that takes its fixtures from the learner's library.
func (l *learner) file(prop *proposal) []byte {
	return encode(slices.Concat(l.header(), prop.document()))
}

// standaloneFile gives a proposal as a scenario that has its fixtures in it.
func (l *learner) standaloneFile(prop *proposal) []byte {
	file := l.header()
	if name := l.engine.Backend.Name; name == cloud.Moto || name == cloud.Store {
		file = append(file, entry{"standIn", name})
	}
	file = append(file, prop.document()...)
	if edits := l.editsOf(prop); len(edits) > 0 {
		file = append(file, entry{"edits", edits})
	}
	if fixtures := l.fixturesFor(file); len(fixtures) > 0 {
		file = append(file, entry{"fixtures", fixtures})
	}
	return encode(file)
}

// fixturesFor returns those that a scenario names, and those that they name in turn.
func (l *learner) fixturesFor(file ordered) ordered {
	needed := map[string]resource{}
	for queue := fixturesIn(string(encode(file))); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if _, known := needed[name]; !known {
			needed[name] = l.fixtures[name]
			queue = append(queue, fixturesIn(document.JSON(needed[name].spec))...)
		}
	}
	var fixtures ordered
	names := slices.Sorted(maps.Keys(needed))
	for i, name := range names {
		first := slices.IndexFunc(names, func(other string) bool {
			return needed[other].equal(needed[name]) && !strings.HasPrefix(other, ownPrefix) && !strings.HasPrefix(name, ownPrefix)
		})
		if first >= 0 && first < i {
			fixtures = append(fixtures, entry{name, document.Object{"like": names[first]}})
		} else {
			fixtures = append(fixtures, entry{name, needed[name].fixtureDocument(name)})
		}
	}
	return fixtures
}

func (prop *proposal) document() ordered {
	file := ordered{{"name", prop.name}, {"resource", prop.resource.document()}}
	if prop.field == "" {
		return append(file, entry{"createOnly", true})
	}
	file = append(file, entry{"field", "spec." + prop.field})
	if !prop.isWhole() {
		return append(file, entry{"editOnly", ordered{prop.editTo(prop.values[1], prop.spec)}})
	}
	var alsoIgnore []any
	for _, field := range prop.alsoIgnore {
		alsoIgnore = append(alsoIgnore, "spec."+field)
	}
	if len(alsoIgnore) > 0 {
		file = append(file, entry{"alsoIgnore", alsoIgnore})
	}
	file = append(file, entry{"observe", prop.observe.document()}, entry{"declared", prop.observe.results[0]}, prop.driftEntry())
	if len(prop.values) == len(roles) {
		edit := ordered{prop.editTo(prop.values[2], prop.spec), {"expect", prop.observe.results[2]}}
		file = append(file, entry{"edit", edit})
	}
	if other := prop.unrelated; other != nil {
		last := len(other.values) - 1
		edit := ordered{other.editTo(other.values[last], prop.spec), {"observe", other.observe.document()}, {"expect", other.observe.results[last]}}
		file = append(file, entry{"unrelatedEdit", edit})
	}
	return file
}

// editTo returns the patch that gives the proposal's field a value in some spec.
func (prop *proposal) editTo(value any, spec document.Object) entry {
	return entry{"spec", document.Object{prop.field: document.MergePatch(spec[prop.field], value)}}
}

func (prop *proposal) driftEntry() entry {
	if len(prop.drift) == 1 {
		return entry{"drift", prop.drift[0].document()}
	}
	var calls []any
	for _, c := range prop.drift {
		calls = append(calls, c.document())
	}
	return entry{"drift", calls}
}

func (r resource) document() ordered {
	if r.kind == "" {
		return ordered{{"apiVersion", "v1"}, {"kind", "Secret"}, {"stringData", r.spec}}
	}
	return ordered{{"kind", r.kind}, {"spec", r.spec}}
}

func (r resource) fixtureDocument(name string) ordered {
	if strings.HasPrefix(name, ownPrefix) {
		return append(r.document(), entry{"shared", false})
	}
	return r.document()
}

func (c call) document() ordered {
	var file, lookups ordered
	for _, each := range c.lookups {
		lookups = append(lookups, entry{each.name, append(each.document(), entry{"query", each.query})})
	}
	if len(lookups) > 0 {
		file = ordered{{"lookup", lookups}}
	}
	return append(file, entry{"call", c.action}, entry{"input", c.input})
}

func (o *observation) document() ordered {
	file := append(o.call.document(), entry{"query", o.query})
	var compare []any
	if o.inJSON {
		compare = append(compare, "json")
	}
	if slices.ContainsFunc(o.results, hasSeveralItems) {
		compare = append(compare, "unordered")
	}
	if len(compare) > 0 {
		file = append(file, entry{"compare", compare})
	}
	if o.absent != "" {
		file = append(file, entry{"absent", o.absent})
	}
	return file
}

func hasSeveralItems(value any) bool {
	list, _ := value.([]any)
	return len(list) > 1
}

// ordered is a mapping whose keys keep their order, each on a line of its own. An object's are sorted.
type ordered []entry

type entry struct {
	key   string
	value any
}

func encode(file ordered) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(nodeOf(file)) // The nodes are well formed, and a buffer takes any write.
	return text.Bytes()
}

// maxFlowWidth is the most text that a list or an object may have to stand on one line.
const maxFlowWidth = 80

func nodeOf(data any) *yaml.Node {
	switch data := data.(type) {
	case ordered:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, e := range data {
			n.Content = append(n.Content, nodeOf(e.key), nodeOf(e.value))
		}
		return n
	case document.Object:
		n := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(data)) {
			n.Content = append(n.Content, nodeOf(key), nodeOf(data[key]))
		}
		n.Style = styleOf(data, n.Content)
		return n
	case []any:
		n := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range data {
			n.Content = append(n.Content, nodeOf(item))
		}
		n.Style = styleOf(data, n.Content)
		return n
	case string:
		n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: data}
		if strings.Contains(data, "\n") {
			n.Style = yaml.LiteralStyle
		}
		return n
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: document.Text(data)}
	}
}

// styleOf puts a list or an object on one line if it is short, and no part of it takes several.
func styleOf(data any, parts []*yaml.Node) yaml.Style {
	const blockStyle = 0
	if slices.ContainsFunc(parts, takesSeveralLines) || len(document.JSON(data)) > maxFlowWidth {
		return blockStyle
	}
	return yaml.FlowStyle
}

func takesSeveralLines(n *yaml.Node) bool {
	if n.Kind == yaml.ScalarNode {
		return n.Style == yaml.LiteralStyle
	}
	return n.Style != yaml.FlowStyle
}
