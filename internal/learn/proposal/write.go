package proposal

import (
	"maps"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/values"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Writer writes the files of proposals.
type Writer struct {
	// Source gives the values for the edits of a field's leaves.
	Source *values.Source
	// Backend is the name of the one on which they were learned.
	Backend  string
	Fixtures Fixtures
	// MustDeclare has the names of the scenarios without whose field the kind does not come to rest.
	MustDeclare []string
}

func (w *Writer) header() ordered {
	return ordered{{"formatVersion", float64(scenario.FormatVersion)}, {"service", w.Source.Service.Name}}
}

// FixtureFile gives a file that has only one fixture.
func (w *Writer) FixtureFile(name string, r Resource) []byte {
	fixtures := ordered{{name, r.fixtureDocument(name)}}
	return encode(append(w.header(), entry{"fixtures", fixtures}))
}

// File gives a proposal as a scenario that takes its fixtures from the learner's library.
func (w *Writer) File(prop *Proposal) []byte {
	return encode(slices.Concat(w.header(), prop.document()))
}

// StandaloneFile gives a proposal as a scenario that has its fixtures in it.
func (w *Writer) StandaloneFile(prop *Proposal) []byte {
	file := w.header()
	if name := w.Backend; name == cloud.Moto || name == cloud.Store {
		file = append(file, entry{"standIn", name})
	}
	file = append(file, prop.document()...)
	if edits := w.editsOf(prop); len(edits) > 0 {
		file = append(file, entry{"edits", edits})
	}
	if fixtures := w.fixturesFor(file); len(fixtures) > 0 {
		file = append(file, entry{"fixtures", fixtures})
	}
	return encode(file)
}

// ExampleFile is StandaloneFile for a scenario that names itself as the one to stand for its kind.
func (w *Writer) ExampleFile(prop *Proposal) []byte {
	naming := ordered{{"kinds", document.Object{prop.Kind: document.Object{string(ack.Example): prop.Name}}}}
	return append(w.StandaloneFile(prop), encode(naming)...)
}

// fixturesFor returns those that a scenario names, and those that they name in turn.
func (w *Writer) fixturesFor(file ordered) ordered {
	needed := map[string]Resource{}
	for queue := FixturesIn(string(encode(file))); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if _, known := needed[name]; !known {
			needed[name] = w.Fixtures[name]
			queue = append(queue, FixturesIn(document.JSON(needed[name].Spec))...)
		}
	}
	var fixtures ordered
	names := slices.Sorted(maps.Keys(needed))
	for i, name := range names {
		first := slices.IndexFunc(names, func(other string) bool {
			return needed[other].Equal(needed[name]) && !strings.HasPrefix(other, OwnPrefix) && !strings.HasPrefix(name, OwnPrefix)
		})
		if first >= 0 && first < i {
			fixtures = append(fixtures, entry{name, document.Object{"like": names[first]}})
		} else {
			fixtures = append(fixtures, entry{name, needed[name].fixtureDocument(name)})
		}
	}
	return fixtures
}

func (prop *Proposal) document() ordered {
	file := ordered{{"name", prop.Name}, {"resource", prop.Resource.document()}}
	if prop.Field == "" {
		return append(file, entry{"createOnly", true})
	}
	file = append(file, entry{"field", "spec." + prop.Field})
	if !prop.IsWhole() {
		return append(file, entry{"editOnly", ordered{prop.editTo(prop.Values[1], prop.Spec)}})
	}
	var alsoIgnore []any
	for _, field := range prop.AlsoIgnore {
		alsoIgnore = append(alsoIgnore, "spec."+field)
	}
	if len(alsoIgnore) > 0 {
		file = append(file, entry{"alsoIgnore", alsoIgnore})
	}
	file = append(file, entry{"observe", prop.Observe.document()}, entry{"declared", prop.Observe.Results[0]}, prop.driftEntry())
	if len(prop.Values) == len(values.Roles) {
		edit := ordered{prop.editTo(prop.Values[2], prop.Spec), {"expect", prop.Observe.Results[2]}}
		file = append(file, entry{"edit", edit})
	}
	if other := prop.Unrelated; other != nil {
		last := len(other.Values) - 1
		edit := ordered{other.editTo(other.Values[last], prop.Spec), {"observe", other.Observe.document()}, {"expect", other.Observe.Results[last]}}
		file = append(file, entry{"unrelatedEdit", edit})
	}
	return file
}

// editTo returns the patch that gives the proposal's field a value in some spec.
func (prop *Proposal) editTo(value any, spec document.Object) entry {
	return entry{"spec", document.Object{prop.Field: document.MergePatch(spec[prop.Field], value)}}
}

func (prop *Proposal) driftEntry() entry {
	if len(prop.Drift) == 1 {
		return entry{"drift", prop.Drift[0].document()}
	}
	var calls []any
	for _, c := range prop.Drift {
		calls = append(calls, c.document())
	}
	return entry{"drift", calls}
}

func (r Resource) document() ordered {
	if r.Kind == "" {
		return ordered{{"apiVersion", "v1"}, {"kind", "Secret"}, {"stringData", r.Spec}}
	}
	return ordered{{"kind", r.Kind}, {"spec", r.Spec}}
}

func (r Resource) fixtureDocument(name string) ordered {
	if strings.HasPrefix(name, OwnPrefix) {
		return append(r.document(), entry{"shared", false})
	}
	return r.document()
}

func (c Call) document() ordered {
	var file, lookups ordered
	for _, each := range c.Lookups {
		lookups = append(lookups, entry{each.Name, append(each.document(), entry{"query", each.Query})})
	}
	if len(lookups) > 0 {
		file = ordered{{"lookup", lookups}}
	}
	return append(file, entry{"call", c.Action}, entry{"input", c.Input})
}

func (o *Observation) document() ordered {
	file := append(o.Call.document(), entry{"query", o.Query})
	var compare []any
	if o.InJSON {
		compare = append(compare, "json")
	}
	if slices.ContainsFunc(o.Results, hasSeveralItems) {
		compare = append(compare, "unordered")
	}
	if len(compare) > 0 {
		file = append(file, entry{"compare", compare})
	}
	if o.Absent != "" {
		file = append(file, entry{"absent", o.Absent})
	}
	return file
}

func hasSeveralItems(value any) bool {
	list, _ := value.([]any)
	return len(list) > 1
}
