package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// parser reads one set of files.
type parser struct {
	yamltree.Reader
	*Library
	// reading holds the fixtures that are being read, outermost first, to find a cycle among them.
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
		"name", "labels", "standIn", "needs", "adoption", "resource", "field", "alsoIgnore", "observe", "declared", "drift", "edit", "unrelatedEdit", "edits", "editOnly", "createOnly",
	}
	validName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*(/[A-Za-z0-9][A-Za-z0-9._-]*)*$`)
	validLabel = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
)

// checkHeader checks what every document has.
func (p *parser) checkHeader(document *yamltree.Node) {
	if apiVersion := document.Get("apiVersion"); apiVersion != nil {
		p.Fail(apiVersion.Errorf("this is a Kubernetes manifest, not a scenario; indent it under the key resource of one"))
	}
	p.Version(document, FormatVersion)
	p.Keys(document, slices.Concat(headerKeys, scenarioKeys)...)
	n := p.Need(document, "service")
	service := p.Text(n)
	if n != nil && service != p.service {
		p.Fail(n.Errorf("the file is for the service %q, and the controller is for %s; correct the one, or choose the other with --controller", service, p.service))
	}
}

// isScenario also holds for a document with nothing to share, so that its error names the keys that a scenario needs.
func isScenario(document *yamltree.Node) bool {
	has := func(key string) bool { return document.Get(key) != nil }
	return slices.ContainsFunc(scenarioKeys, has) || !has("fixtures") && !has("kinds")
}

func (p *parser) scenario(document *yamltree.Node, fixtures scope) *Scenario {
	s := &Scenario{Position: document.Position()}
	u := &itemParser{parser: p, scope: fixtures, uses: &s.Uses}

	name := p.Need(document, "name")
	if name != nil {
		s.Name, s.Position = p.name(name), name.Position()
	}
	s.Labels = p.labels(document.Get("labels"))
	s.StandIn = p.oneOf(document.Get("standIn"), "stand-in", cloud.Moto, cloud.Store)
	u.needs(document.Get("needs"))
	resource := p.Need(document, "resource")
	p.Keys(resource, resourceKeys...)
	if p.Err == nil {
		s.Resource = u.resource(resource)
	}
	if s.Resource.IsSecret() {
		p.Fail(resource.Errorf("a Secret can only be a fixture; the resource under test is one of the controller's"))
	}
	if s.CreateOnly = p.Flag(document.Get("createOnly")); s.CreateOnly {
		p.refuseBeside(document, "createOnly", "field", "alsoIgnore", "adoption", "observe", "declared", "drift", "edit", "unrelatedEdit", "edits", "editOnly")
		return s
	}
	field := p.Need(document, "field")
	if p.Err != nil {
		return nil
	}
	u.self = &s.Resource
	s.Field, s.Paths = field.Text, p.paths(document, s.Resource)
	if document.Get("editOnly") != nil {
		s.EditOnly = u.editOnly(document, s)
		s.Edits = u.edits(document.Get("edits"), s)
		return s
	}
	s.Observe = u.observation(p.Need(document, "observe"))
	s.Declared = u.expected(document, "declared", s.Observe)
	s.Adoption = p.oneOf(document.Get("adoption"), "adoption policy", Adopt, AdoptOrCreate)
	s.Drift, s.DriftDeletes = u.drift(p.Need(document, "drift"))
	s.Edit = u.edit(document.Get("edit"), s)
	s.UnrelatedEdit = u.unrelatedEdit(document.Get("unrelatedEdit"), s)
	s.Edits = u.edits(document.Get("edits"), s)
	return s
}

func (p *parser) name(n *yamltree.Node) string {
	name := p.Text(n)
	group, _, _ := strings.Cut(name, "/")
	switch {
	case !validName.MatchString(name) || len(name) > 100:
		p.Fail(n.Errorf("%q cannot name a scenario: use up to 100 letters, digits and ._- with slashes between, as in listener/port", name))
	case group == "feature" || group == "traffic":
		p.Fail(n.Errorf("names that start with %s/ are kept for the built-in specs", group))
	}
	return name
}

func (p *parser) labels(list *yamltree.Node) []string {
	var labels []string
	for _, n := range list.OneOrMany() {
		labels = append(labels, p.Text(n))
		if !validLabel.MatchString(n.Text) {
			p.Fail(n.Errorf("%q cannot be a label: use letters, digits and ._-", n.Text))
		}
	}
	return labels
}

// oneOf returns "" if n is nil.
func (p *parser) oneOf(n *yamltree.Node, what string, choices ...string) string {
	choice := p.Text(n)
	if n != nil && p.Err == nil && !slices.Contains(choices, choice) {
		p.Fail(n.Unknown(what, choices))
	}
	return choice
}

// refuseBeside refuses the keys whose place another one takes.
func (p *parser) refuseBeside(document *yamltree.Node, given string, replaced ...string) {
	for _, key := range replaced {
		if other := document.Get(key); other != nil {
			p.Fail(other.Errorf("give either %s or %s", given, key))
		}
	}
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
	if _, err := fieldAt(kind, path, "spec", p.kinds[kind].Spec); err != nil {
		p.Fail(n.Errorf("%w", err))
	}
	if path == "spec" {
		p.Fail(n.Errorf("name a field under spec, as in spec.port"))
	}
	return path
}

// fieldAt follows a dotted path that starts with the name of part: through objects, never into a list.
func fieldAt(kind, path, partName string, part *model.Shape) (*model.Shape, error) {
	at := &model.Shape{Type: model.Structure, Members: map[string]*model.Member{partName: {Shape: part}}}
	for name := range strings.SplitSeq(path, ".") {
		isMapKey := at.Type == model.Map && validLabel.MatchString(name)
		if !isMapKey && at.Members[name] == nil {
			hint := yamltree.Suggest(name, at.Fields())
			if at.Type == model.List || strings.Contains(name, "[") {
				hint = "a path cannot go into a list"
			}
			return nil, fmt.Errorf("%q is not a field in the CRD of %s; %s", path, kind, hint)
		}
		at = at.Field(name)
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
		path := p.path(n, resource.Kind)
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// expected reads what an observation must give.
func (u *itemParser) expected(parent *yamltree.Node, key string, o Observation) Template {
	t := u.template(u.Need(parent, key), model.Anything, key)
	t.compare = o.compare
	return t
}

// edit reads the key edit, which must change the scenario's field. It returns nil if n is.
func (u *itemParser) edit(n *yamltree.Node, s *Scenario) *Edit {
	if n == nil {
		return nil
	}
	u.Keys(n, "spec", "expect")
	edit := &Edit{Spec: u.specPatch(n, s), Observe: s.Observe, Expect: u.expected(n, "expect", s.Observe)}
	if u.Err == nil && patched(n, s.Field) == nil {
		u.Fail(n.Get("spec").Errorf("edit must change %s", s.Field))
	}
	return edit
}

// unrelatedEdit reads the key unrelatedEdit, which must leave the scenario's field alone. It returns nil if n is.
func (u *itemParser) unrelatedEdit(n *yamltree.Node, s *Scenario) *Edit {
	if n == nil {
		return nil
	}
	u.Keys(n, "spec", "observe", "expect")
	observe := u.observation(u.Need(n, "observe"))
	edit := &Edit{Spec: u.specPatch(n, s), Observe: observe, Expect: u.expected(n, "expect", observe)}
	if touched := patched(n, s.Field); touched != nil {
		u.Fail(touched.Errorf("unrelatedEdit must leave %s alone", s.Field))
	}
	return edit
}

// editOnly reads the key editOnly, which takes the place of the drift and of all that observes it.
func (u *itemParser) editOnly(document *yamltree.Node, s *Scenario) *Template {
	u.refuseBeside(document, "editOnly", "adoption", "observe", "declared", "drift", "edit", "unrelatedEdit")
	n := document.Get("editOnly")
	u.Keys(n, "spec")
	patch := u.specPatch(n, s)
	if u.Err == nil && patched(n, s.Field) == nil {
		u.Fail(n.Get("spec").Errorf("editOnly must change %s", s.Field))
	}
	return &patch
}

// specPatch reads the key spec of any of the three edits.
func (u *itemParser) specPatch(edit *yamltree.Node, s *Scenario) Template {
	spec := u.Need(edit, "spec")
	u.Is(spec, yamltree.Mapping)
	return u.template(spec, u.kinds[s.Resource.Kind].Spec, s.Resource.Kind+".spec")
}

// patched returns what an edit does to a dotted path, or nil if it leaves that alone.
func patched(edit *yamltree.Node, path string) *yamltree.Node {
	touched := edit
	for name := range strings.SplitSeq(path, ".") {
		if touched != nil && touched.Kind != yamltree.Null { // A null removes all that is under it.
			touched = touched.Get(name)
		}
	}
	return touched
}
