package store

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// RulesFile is the name of a file of Rules.
const RulesFile = "store-rules.yaml"

//go:embed store-rules.yaml
var builtInFile embed.FS

var builtIn = sync.OnceValue(func() (rules Rules) {
	if err := rules.Read(builtInFile, RulesFile, "built-in "+RulesFile); err != nil {
		panic(err)
	}
	return rules
})

// Rules supply what no model says. The zero value has none. docs/stand-ins.md gives the format.
type Rules struct {
	// byService has the rule of each operation.
	byService map[string]map[string]rule
}

// rule is about one operation.
type rule struct {
	// like is the name that the operation would have by the usual conventions, and members has the same for those of its input.
	like    string
	members map[string]string
	// values are what AWS fills in at a creation, in order.
	values []yamltree.Entry
	// unique are the members of a creation in which no two resources can all agree.
	unique     []string
	repeatable bool
	// merges means that an update of a structure leaves alone the members that it lacks.
	merges bool
	// notFound is a code, and perhaps a colon and a message.
	notFound string
}

// of returns a service's rules. One of these replaces the built-in one of its operation.
func (rules Rules) of(service string) map[string]rule {
	all := map[string]rule{}
	maps.Copy(all, builtIn().byService[service])
	maps.Copy(all, rules.byService[service])
	return all
}

// Read takes the rules in a file, if it exists. Shown is what errors call the file.
func (rules *Rules) Read(fsys fs.FS, path, shown string) error {
	if _, err := fs.Stat(fsys, path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	documents, err := yamltree.Read(fsys, path, shown)
	r := yamltree.Reader{Err: err}
	rules.byService = map[string]map[string]rule{}
	for _, n := range documents {
		r.Version(n, 1)
		r.Keys(n, "formatVersion", "service", "operations")
		name := r.Need(n, "service")
		service, err := model.Load(r.Text(name))
		if r.Err != nil {
			break
		}
		if err != nil {
			return name.Unknown("service", model.Names())
		}
		if rules.byService[service.Name] == nil {
			rules.byService[service.Name] = map[string]rule{}
		}
		for _, entry := range r.Entries(r.Need(n, "operations")) {
			operation := service.Operations[entry.Key.Text]
			if operation == nil {
				return entry.Key.Unknown(service.Name+" operation", slices.Collect(maps.Keys(service.Operations)))
			}
			rules.byService[service.Name][operation.Name] = readRule(&r, entry.Value, operation)
		}
	}
	return r.Err
}

func readRule(r *yamltree.Reader, n *yamltree.Node, operation *model.Operation) rule {
	r.Keys(n, "source", "like", "members", "values", "unique", "repeatable", "merges", "notFound")
	r.Text(r.Need(n, "source"))
	member := func(n *yamltree.Node) string {
		if operation.Input.Shape.Members[r.Text(n)] == nil {
			r.Fail(n.Unknown("member of "+operation.Name+"'s input", operation.Input.Shape.Fields()))
		}
		return n.Text
	}
	name := func(n *yamltree.Node, leastWords int) string {
		if n != nil && len(model.Words(r.Text(n))) < leastWords {
			r.Fail(n.Errorf("%q is not a name as AWS writes them, such as CreateTable or TableName", n.Text))
		}
		return r.Text(n)
	}
	read := rule{like: name(n.Get("like"), 2), members: map[string]string{}, repeatable: r.Flag(n.Get("repeatable")), notFound: r.Text(n.Get("notFound"))}
	read.merges = r.Flag(n.Get("merges"))
	for _, entry := range r.Entries(n.Get("members")) {
		read.members[member(entry.Key)] = name(entry.Value, 1)
	}
	for _, item := range n.Get("unique").OneOrMany() {
		read.unique = append(read.unique, member(item))
	}
	read.values = r.Entries(n.Get("values"))
	known := slices.Concat(operation.Input.Shape.Fields(), []string{"account", "region"})
	for _, entry := range read.values {
		checkValue(r, entry.Value, known)
		known = append(known, name(entry.Key, 1))
	}
	return read
}

// checkValue allows a text, or a mapping of them.
func checkValue(r *yamltree.Reader, n *yamltree.Node, variables []string) {
	texts := []*yamltree.Node{n}
	if n.Kind == yamltree.Mapping {
		texts = nil
		for _, entry := range n.Entries {
			texts = append(texts, entry.Value)
		}
	}
	for _, text := range texts {
		os.Expand(r.Text(text), func(variable string) string {
			if !slices.Contains(variables, variable) {
				r.Fail(text.WithText(variable).Unknown("variable", variables))
			}
			return ""
		})
	}
}

// fillIn gives a new resource the rule's values for what its creation left out.
func (rule rule) fillIn(r *resource) {
	variable := func(name string) string {
		if constant := map[string]string{"account": cloud.StandInAccount, "region": cloud.StandInRegion}[name]; constant != "" {
			return constant
		}
		return r.fields.get(r.noun.nameOf(name, model.Anything).exact).text()
	}
	for _, entry := range rule.values {
		f := &field{name: r.noun.nameOf(entry.Key.Text, model.Anything), member: entry.Key.Text, shape: model.Anything}
		shape := model.Anything
		if shown := r.noun.known.get(f.name.exact); shown != nil {
			shape = shown.shape
		}
		if entry.Value.Kind != yamltree.Mapping {
			r.fields.add(f.with(model.Anything, typed(os.Expand(entry.Value.Text, variable), shape)))
			continue
		}
		values := document.Object{}
		for _, inner := range entry.Value.Entries {
			values[inner.Key.Text] = typed(os.Expand(inner.Value.Text, variable), shape.Field(inner.Key.Text))
		}
		if given := r.fields.get(f.name.exact); given != nil {
			object, _ := given.value.(document.Object)
			values = merged(values, object)
		}
		r.fields.set(f.with(untyped, values))
	}
}

// typed gives a text the type of a shape, which may be nil.
func typed(text string, shape *model.Shape) any {
	if flag, err := strconv.ParseBool(text); err == nil && shape != nil && shape.Type == model.Boolean {
		return flag
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && shape != nil && (shape.JSONType() == model.JSONInteger || shape.JSONType() == model.JSONNumber) {
		return number
	}
	return text
}
