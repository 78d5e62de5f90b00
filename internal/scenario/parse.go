package scenario

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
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
}

var (
	headerKeys   = []string{"formatVersion", "service", "fixtures", "kinds"}
	scenarioKeys = []string{"name", "labels", "needs", "resource", "field", "alsoIgnore", "observe", "declared", "drift", "edit", "unrelatedEdit"}
	validName    = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*(/[A-Za-z0-9][A-Za-z0-9._-]*)*$`)
	validLabel   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
)

// header checks what every document has, and reports whether this one is a scenario.
func (p *parser) header(document *yamltree.Node) bool {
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
	u := itemParser{p, fixtures, &s.Uses}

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
	if resource := p.Need(document, "resource"); p.Keys(resource, "kind", "like", "spec") {
		s.Resource = u.resource(resource)
	}
	field := p.Need(document, "field")
	if p.Err != nil {
		return nil
	}
	for _, path := range append([]*yamltree.Node{field}, document.Get("alsoIgnore").OneOrMany()...) {
		s.Paths = append(s.Paths, p.path(path, s.Resource.Kind))
	}
	s.Field = s.Paths[0]
	s.Observe = u.observation(p.Need(document, "observe"))
	s.Declared = u.template(p.Need(document, "declared"), anything, "declared", true)
	drift := p.Need(document, "drift")
	for _, call := range drift.OneOrMany() {
		p.Keys(call, "call", "input")
		s.Drift = append(s.Drift, u.call(call))
	}
	if drift != nil && len(s.Drift) == 0 {
		p.Fail(drift.Errorf("drift needs at least one call"))
	}
	if edit := document.Get("edit"); p.Keys(edit, "spec", "expect") {
		s.Edit = u.edit(edit, s, s.Observe, true)
	}
	if edit := document.Get("unrelatedEdit"); p.Keys(edit, "spec", "observe", "expect") {
		s.UnrelatedEdit = u.edit(edit, s, u.observation(p.Need(edit, "observe")), false)
	}
	return s
}

// path checks a dotted path as the annotation takes it: through objects, never into a list.
func (p *parser) path(n *yamltree.Node, kind string) string {
	at := &shape{fields: map[string]*shape{"spec": p.kinds[kind].spec}}
	for name := range strings.SplitSeq(p.Text(n), ".") {
		if at.kind == mapShape && validLabel.MatchString(name) {
			at = at.element
			continue
		}
		if at.fields[name] == nil {
			hint := yamltree.Suggest(name, slices.Collect(maps.Keys(at.fields)))
			if at.kind == listShape || strings.Contains(name, "[") {
				hint = "a path cannot go into a list"
			}
			p.Fail(n.Errorf("%q is not a field in the CRD of %s; %s", n.Text, kind, hint))
			break
		}
		at = at.fields[name]
	}
	if n.Text == "spec" {
		p.Fail(n.Errorf("name a field under spec, as in spec.port"))
	}
	return n.Text
}

// Each resource holds all of its layers, so a chain's cost grows with the square of its length.
const maxLikeDepth = 32

func (u itemParser) resource(n *yamltree.Node) Resource {
	var resource Resource
	if like := n.Get("like"); like != nil {
		model := u.named(like)
		resource = Resource{model.Resource.Kind, slices.Clone(model.Resource.layers)}
		u.uses.add(model.Uses)
		if n.Get("kind") != nil {
			u.Fail(like.Errorf("give either kind or like"))
		} else if len(resource.layers) > maxLikeDepth {
			u.Fail(like.Errorf("like goes deeper than the limit of %d fixtures", maxLikeDepth))
		}
	} else if kind := u.Need(n, "kind"); kind != nil {
		resource.Kind = u.kind(kind)
		u.Need(n, "spec")
	}
	if u.Err != nil {
		return resource
	}
	spec := u.kinds[resource.Kind].spec
	resource.layers = append(resource.layers, u.template(n.Get("spec"), spec, resource.Kind+".spec", false))
	for _, name := range spec.required {
		if value := resource.field(name); value == nil || value.Kind == yamltree.Null {
			u.Fail(n.Errorf("%s.spec needs the field %q", resource.Kind, name))
		}
	}
	return resource
}

func (u itemParser) call(n *yamltree.Node) Call {
	action := u.Need(n, "call")
	operation, known := u.operations[u.Text(action)]
	if !known || u.Err != nil {
		if action != nil && u.Err == nil {
			u.Fail(action.Unknown(u.service+" operation", slices.Collect(maps.Keys(u.operations))))
		}
		return Call{}
	}
	return Call{action.Text, u.template(n.Get("input"), shapeOfType(operation.Input), action.Text, true)}
}

func (u itemParser) observation(n *yamltree.Node) Observation {
	u.Keys(n, "call", "input", "query")
	query := u.Need(n, "query")
	o := Observation{u.call(n), u.template(query, &shape{kind: stringShape}, "query", true)}
	if !u.Is(query, yamltree.Scalar) || u.Err != nil {
		return o
	}
	if !cloud.IsRead(o.Action) {
		u.Fail(n.Get("call").Errorf("%s is a write; observe takes a Describe or Get operation", o.Action))
	}
	text, _ := o.query.text(query, func(Variable) (string, error) { return placeholder, nil })
	if err := checkQuery(text, typicalReply); err != nil {
		u.Fail(query.Errorf("%w", err))
	}
	return o
}

// edit reads an edit that must touch the scenario's field, or must not.
func (u itemParser) edit(n *yamltree.Node, s *Scenario, observe Observation, related bool) *Edit {
	spec := u.Need(n, "spec")
	if !u.Is(spec, yamltree.Mapping) {
		return nil
	}
	edit := &Edit{
		Spec:    u.template(spec, u.kinds[s.Resource.Kind].spec, s.Resource.Kind+".spec", true),
		Observe: observe,
		Expect:  u.template(u.Need(n, "expect"), anything, "expect", true),
	}
	touched := n
	for name := range strings.SplitSeq(s.Field, ".") {
		if touched != nil && touched.Kind != yamltree.Null { // null removes all that is under it
			touched = touched.Get(name)
		}
	}
	if related && touched == nil {
		u.Fail(spec.Errorf("edit must change %s", s.Field))
	} else if !related && touched != nil {
		u.Fail(touched.Errorf("unrelatedEdit must leave %s alone", s.Field))
	}
	return edit
}

// placeholder stands for any variable during validation. It fits both text and numbers.
const placeholder = "1"

// template validates by rendering. Created says whether the resource exists by then.
func (u itemParser) template(n *yamltree.Node, want *shape, name string, created bool) Template {
	t := Template{node: n, shape: want, name: name, fixtures: u.scope}
	_, err := t.Value(func(v Variable) (string, error) {
		switch {
		case v.Fixture != nil:
			u.uses.add(Uses{[]*Fixture{v.Fixture}, u.fixture(u.scope[v.Fixture.Name]).Network})
		case strings.HasPrefix(v.Name, networkPrefix):
			u.uses.add(Uses{Network: []string{v.Name}})
		case v.Name == SelfARN && !created:
			return "", errors.New("${self.arn} is not known before the resource exists")
		}
		return placeholder, nil
	})
	u.Fail(err)
	return t
}
