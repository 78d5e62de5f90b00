package scenario

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// parser reads one set of files.
type parser struct {
	yamltree.Reader
	*Library
	reading []*definition
}

// itemParser reads one scenario or fixture, and notes what it uses.
type itemParser struct {
	*parser
	scope scope
	uses  *Uses
	// self is the scenario's resource, in the parts of the file that are rendered once it exists.
	self *Resource
	// lookups are the names of the look-ups so far in the call that is being read.
	lookups []string
	// pastedName is the spec.name of a pasted manifest, if it was replaced.
	pastedName string
}

var (
	headerKeys   = []string{"formatVersion", "service", "fixtures", "kinds"}
	scenarioKeys = []string{
		"name", "labels", "needs", "adoption", "resource", "field", "alsoIgnore", "observe", "declared", "drift", "edit", "unrelatedEdit", "editOnly",
	}
	validName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*(/[A-Za-z0-9][A-Za-z0-9._-]*)*$`)
	validLabel = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
)

// header checks what every document has, and reports whether this one is a scenario.
func (p *parser) header(document *yamltree.Node) bool {
	if apiVersion := document.Get("apiVersion"); apiVersion != nil {
		p.Fail(apiVersion.Errorf("this is a Kubernetes manifest, not a scenario; indent it under the key resource of one"))
	}
	p.Version(document, FormatVersion)
	p.Keys(document, slices.Concat(headerKeys, scenarioKeys)...)
	if n := p.Need(document, "service"); n != nil && p.Text(n) != p.service {
		p.Fail(n.Errorf("the file is for the service %q, and the controller is for %s; correct the one, or choose the other with --controller", n.Text, p.service))
	}
	has := func(key string) bool { return document.Get(key) != nil }
	return slices.ContainsFunc(scenarioKeys, has) || !has("fixtures") && !has("kinds")
}

func (p *parser) scenario(document *yamltree.Node, fixtures scope) *Scenario {
	s := &Scenario{Position: document.Position()}
	u := &itemParser{parser: p, scope: fixtures, uses: &s.Uses}

	if name := p.Need(document, "name"); name != nil {
		s.Name, s.Position = p.Text(name), name.Position()
		if group, _, _ := strings.Cut(s.Name, "/"); !validName.MatchString(s.Name) || len(s.Name) > 100 {
			p.Fail(name.Errorf("%q cannot name a scenario: use up to 100 letters, digits and ._- with slashes between, as in listener/port", s.Name))
		} else if group == "feature" || group == "traffic" {
			p.Fail(name.Errorf("names that start with %s/ are kept for the built-in specs", group))
		}
	}
	for _, label := range document.Get("labels").OneOrMany() {
		s.Labels = append(s.Labels, p.Text(label))
		if !validLabel.MatchString(label.Text) {
			p.Fail(label.Errorf("%q cannot be a label: use letters, digits and ._-", label.Text))
		}
	}
	u.needs(document.Get("needs"))
	resource := p.Need(document, "resource")
	if p.Keys(resource, resourceKeys...) {
		s.Resource = u.resource(resource)
	}
	if s.Resource.IsSecret() {
		p.Fail(resource.Errorf("a Secret can only be a fixture; the resource under test is one of the controller's"))
	}
	field := p.Need(document, "field")
	if p.Err != nil {
		return nil
	}
	u.self = &s.Resource
	s.Field, s.Paths = field.Text, p.paths(document, s.Resource)
	if document.Get("editOnly") != nil {
		s.EditOnly = u.editOnly(document, s)
		return s
	}
	s.Observe = u.observation(p.Need(document, "observe"))
	s.Declared = u.expected(document, "declared", s.Observe)
	s.Adoption = p.adoption(document.Get("adoption"))
	s.Drift, s.DriftDeletes = u.drift(p.Need(document, "drift"))
	if edit := document.Get("edit"); p.Keys(edit, "spec", "expect") {
		s.Edit = u.edit(edit, s, s.Observe, true)
	}
	if edit := document.Get("unrelatedEdit"); p.Keys(edit, "spec", "observe", "expect") {
		s.UnrelatedEdit = u.edit(edit, s, u.observation(p.Need(edit, "observe")), false)
	}
	return s
}

func (p *parser) adoption(n *yamltree.Node) string {
	policy := p.Text(n)
	if n != nil && p.Err == nil && policy != Adopt && policy != AdoptOrCreate {
		p.Fail(n.Unknown("adoption policy", []string{Adopt, AdoptOrCreate}))
	}
	return policy
}

// drift reads the calls of a drift, or the word delete.
func (u *itemParser) drift(n *yamltree.Node) (calls []Call, deletes bool) {
	if n != nil && n.Kind == yamltree.Scalar && n.Text == "delete" {
		return nil, true
	}
	for _, call := range n.OneOrMany() {
		u.Keys(call, "call", "input", "lookup")
		calls = append(calls, u.call(call))
	}
	if n != nil && len(calls) == 0 {
		u.Fail(n.Errorf("drift needs at least one call"))
	}
	return calls, false
}

// path checks a dotted path as the annotation takes it.
func (p *parser) path(n *yamltree.Node, kind string) string {
	path := p.Text(n)
	if _, err := fieldAt(kind, path, "spec", p.kinds[kind].spec); err != nil {
		p.Fail(n.Errorf("%w", err))
	}
	if path == "spec" {
		p.Fail(n.Errorf("name a field under spec, as in spec.port"))
	}
	return path
}

// fieldAt follows a dotted path that starts with the name of part: through objects, never into a list.
func fieldAt(kind, path, partName string, part *shape) (*shape, error) {
	at := &shape{fields: map[string]*shape{partName: part}}
	for name := range strings.SplitSeq(path, ".") {
		if at.kind == mapShape && validLabel.MatchString(name) {
			at = at.element
			continue
		}
		if at.fields[name] == nil {
			hint := yamltree.Suggest(name, slices.Collect(maps.Keys(at.fields)))
			if at.kind == listShape || strings.Contains(name, "[") {
				hint = "a path cannot go into a list"
			}
			return nil, fmt.Errorf("%q is not a field in the CRD of %s; %s", path, kind, hint)
		}
		at = at.fields[name]
	}
	return at, nil
}

// paths lists what the annotation is to name: the field, alsoIgnore, and what a pasted manifest ignores.
func (p *parser) paths(document *yamltree.Node, resource Resource) []string {
	nodes := slices.Concat([]*yamltree.Node{document.Get("field")}, document.Get("alsoIgnore").OneOrMany())
	for _, annotation := range resource.ignored().OneOrMany() {
		for path := range strings.FieldsSeq(strings.ReplaceAll(p.Text(annotation), ",", " ")) {
			nodes = append(nodes, annotation.WithText(path))
		}
	}
	var paths []string
	for _, n := range nodes {
		if path := p.path(n, resource.Kind); p.Err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// expected reads what an observation must give.
func (u *itemParser) expected(parent *yamltree.Node, key string, o Observation) Template {
	t := u.template(u.Need(parent, key), anything, key)
	t.compare = o.compare
	return t
}

// edit reads an edit that must touch the scenario's field, or must not.
func (u *itemParser) edit(n *yamltree.Node, s *Scenario, observe Observation, related bool) *Edit {
	spec := u.Need(n, "spec")
	if !u.Is(spec, yamltree.Mapping) {
		return nil
	}
	edit := &Edit{
		Spec:    u.template(spec, u.kinds[s.Resource.Kind].spec, s.Resource.Kind+".spec"),
		Observe: observe,
		Expect:  u.expected(n, "expect", observe),
	}
	touched := patched(n, s.Field)
	if related && touched == nil {
		u.Fail(spec.Errorf("edit must change %s", s.Field))
	} else if !related && touched != nil {
		u.Fail(touched.Errorf("unrelatedEdit must leave %s alone", s.Field))
	}
	return edit
}

// patched returns what an edit does to a dotted path, or nil if it leaves that alone.
func patched(edit *yamltree.Node, path string) *yamltree.Node {
	touched := edit
	for name := range strings.SplitSeq(path, ".") {
		if touched != nil && touched.Kind != yamltree.Null { // null removes all that is under it
			touched = touched.Get(name)
		}
	}
	return touched
}

func (u *itemParser) editOnly(document *yamltree.Node, s *Scenario) *Template {
	for _, key := range []string{"adoption", "observe", "declared", "drift", "edit", "unrelatedEdit"} {
		if other := document.Get(key); other != nil {
			u.Fail(other.Errorf("give either editOnly or %s", key))
		}
	}
	edit := document.Get("editOnly")
	u.Keys(edit, "spec")
	spec := u.Need(edit, "spec")
	if !u.Is(spec, yamltree.Mapping) {
		return nil
	}
	if patched(edit, s.Field) == nil {
		u.Fail(spec.Errorf("editOnly must change %s", s.Field))
	}
	return new(u.template(spec, u.kinds[s.Resource.Kind].spec, s.Resource.Kind+".spec"))
}
