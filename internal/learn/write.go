package learn

import (
	"slices"

	"github.com/ackdrift/ackdrift/internal/scenario"
)

func scenarioName(kind, field string) string { return kebab(kind) + "/" + kebab(field) }

func (l *learner) header() ordered {
	return ordered{{"formatVersion", float64(scenario.FormatVersion)}, {"service", l.Service.Name}}
}

func (l *learner) fixturesDocument(name string, r resource) []byte {
	fixtures := ordered{{name, r.document()}}
	return encode(append(l.header(), entry{"fixtures", fixtures}))
}

// file gives a draft as a scenario that takes its fixtures from the learner's library.
func (l *learner) file(d *draft) []byte { return encode(slices.Concat(l.header(), d.document())) }

// standaloneFile gives a draft as a scenario that has its fixtures in it.
func (l *learner) standaloneFile(d *draft) []byte {
	document := slices.Concat(l.header(), d.document())
	fixtures := l.fixturesFor(document)
	if len(fixtures) > 0 {
		document = append(document, entry{"fixtures", fixtures})
	}
	return encode(document)
}

// fixturesFor returns those that a scenario names, and those that they name in turn.
func (l *learner) fixturesFor(document ordered) ordered {
	needed := map[string]resource{}
	for queue := fixturesIn(string(encode(document))); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if _, known := needed[name]; !known {
			needed[name] = l.fixtures[name]
			queue = append(queue, fixturesIn(jsonOf(needed[name].spec))...)
		}
	}
	var fixtures ordered
	names := sortedKeys(needed)
	for i, name := range names {
		first := slices.IndexFunc(names, func(other string) bool { return needed[other].equal(needed[name]) })
		if first < i {
			fixtures = append(fixtures, entry{name, object{"like": names[first]}})
		} else {
			fixtures = append(fixtures, entry{name, needed[name].document()})
		}
	}
	return fixtures
}

func (d *draft) document() ordered {
	document := ordered{{"name", d.name}, {"resource", d.resource.document()}}
	if d.field == "" {
		return append(document, entry{"createOnly", true})
	}
	document = append(document, entry{"field", "spec." + d.field})
	if !d.isWhole() {
		return append(document, entry{"editOnly", ordered{d.editTo(d.values[1], d.spec)}})
	}
	var alsoIgnore []any
	for _, field := range d.alsoIgnore {
		alsoIgnore = append(alsoIgnore, "spec."+field)
	}
	if len(alsoIgnore) > 0 {
		document = append(document, entry{"alsoIgnore", alsoIgnore})
	}
	document = append(document, entry{"observe", d.observe.document()}, entry{"declared", d.observe.results[0]}, d.driftEntry())
	if len(d.values) == len(roles) {
		edit := ordered{d.editTo(d.values[2], d.spec), {"expect", d.observe.results[2]}}
		document = append(document, entry{"edit", edit})
	}
	if other := d.unrelated; other != nil {
		last := len(other.values) - 1
		edit := ordered{other.editTo(other.values[last], d.spec), {"observe", other.observe.document()}, {"expect", other.observe.results[last]}}
		document = append(document, entry{"unrelatedEdit", edit})
	}
	return document
}

// editTo returns the patch that gives the draft's field a value in some spec.
func (d *draft) editTo(value any, spec object) entry {
	return entry{"spec", object{d.field: mergePatch(spec[d.field], value)}}
}

func (d *draft) driftEntry() entry {
	if len(d.drift) == 1 {
		return entry{"drift", d.drift[0].document()}
	}
	var calls []any
	for _, c := range d.drift {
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
	if slices.ContainsFunc(o.results, hasSeveralItems) {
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

func hasSeveralItems(value any) bool {
	list, _ := value.([]any)
	return len(list) > 1
}
