package scenario

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// Template is a piece of a scenario file that may hold ${variables}.
type Template struct {
	node     *yamltree.Node
	shape    *model.Shape
	name     string // for errors
	fixtures scope
	// lookups are the names of the look-ups that precede it.
	lookups []string
	// compare is set for what an observation is expected to give.
	compare comparison
}

// Value renders the template.
func (t Template) Value(vars Variables) (document.Value, error) {
	data, err := t.render(t.node, t.shape, t.name, vars.limited())
	return document.ValueOf(t.compare.normal(data)), err
}

// Document renders a template of a spec or an input.
func (t Template) Document(vars Variables) (document.Object, error) {
	value, err := t.Value(vars)
	object, _ := value.Data().(document.Object)
	return object, err
}

// NamesSelf reports whether the template has a variable that is not known before its resource exists.
func (t Template) NamesSelf() (found bool) {
	_, _ = t.Value(func(v Variable) (string, error) { // It was validated with the same values.
		found = found || v.Fixture == nil && (v.Name == SelfARN || v.Name == Status)
		return placeholder, nil
	})
	return found
}

// render expands the variables in n, and converts it to the shape that is wanted. Errors call it path.
func (t Template) render(n *yamltree.Node, want *model.Shape, path string, vars Variables) (any, error) {
	if n == nil || n.Kind == yamltree.Null {
		return nil, nil
	}
	wantKind := yamltree.Scalar
	switch want.JSONType() {
	case model.JSONAny:
		wantKind = n.Kind
	case model.JSONObject:
		wantKind = yamltree.Mapping
	case model.JSONArray:
		wantKind = yamltree.List
	}
	switch {
	case n.Kind != wantKind:
		return nil, n.Errorf("%s: want %s, found %s", path, wantKind, n.Kind)
	case n.Kind == yamltree.Mapping:
		return t.renderMapping(n, want, path, vars)
	case n.Kind == yamltree.List:
		return t.renderList(n, want, path, vars)
	}
	text, err := t.text(n, vars)
	if err != nil {
		return nil, err
	}
	value, wanted := convertScalar(text, want.JSONType())
	if value == nil {
		return nil, n.Errorf("%s: want %s, found %q", path, wanted, n.Text)
	}
	return value, nil
}

func (t Template) renderList(n *yamltree.Node, want *model.Shape, path string, vars Variables) ([]any, error) {
	list := make([]any, len(n.Items))
	for i, item := range n.Items {
		value, err := t.render(item, want.Element(), path+"[]", vars)
		if err != nil {
			return nil, err
		}
		list[i] = value
	}
	return list, nil
}

func (t Template) renderMapping(n *yamltree.Node, want *model.Shape, path string, vars Variables) (document.Object, error) {
	object := document.Object{}
	for _, entry := range n.Entries {
		key, err := t.text(entry.Key, vars)
		if err != nil {
			return nil, err
		}
		field := want.Field(key)
		if field == nil {
			return nil, entry.Key.Errorf("%s has no field %q; %s", path, entry.Key.Text, yamltree.Suggest(key, want.Fields()))
		}
		object[key], err = t.render(entry.Value, field, path+"."+key, vars)
		if err != nil {
			return nil, err
		}
	}
	return object, nil
}

// convertScalar gives text the type that a shape wants. If it does not fit, the value is nil, and wanted says what would.
func convertScalar(text string, want model.JSONType) (value any, wanted string) {
	integer, integerErr := strconv.ParseInt(text, 10, 64)
	switch want {
	case model.JSONInteger:
		if integerErr != nil {
			return nil, "a whole number"
		}
		return integer, ""
	case model.JSONNumber:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, "a number"
		}
		return number, ""
	case model.JSONBoolean:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return nil, "true or false"
		}
		return strings.EqualFold(text, "true"), ""
	case model.JSONAny: // The type only shows in messages, since values are compared by their text.
		if strconv.FormatInt(integer, 10) == text {
			return integer, ""
		} else if text == "true" || text == "false" {
			return text == "true", ""
		}
	}
	return text, ""
}

// placeholder stands for any variable during validation. It fits both text and numbers.
const placeholder = "1"

// template validates by rendering, and notes the variables that are used.
func (u *itemParser) template(n *yamltree.Node, want *model.Shape, name string) Template {
	t := Template{node: n, shape: want, name: name, fixtures: u.scope, lookups: u.lookups}
	if u.Err == nil {
		_, err := t.Value(func(v Variable) (string, error) { return placeholder, u.use(v) })
		u.Fail(err)
	}
	return t
}

// use notes what a variable needs, and checks that its value will be known when the template is rendered.
func (u *itemParser) use(v Variable) error {
	owner := u.self
	if v.Fixture != nil {
		fixture := u.fixture(u.scope[v.Fixture.Name])
		if err := u.uses.addFixture(fixture); err != nil {
			return err
		}
		owner = &fixture.Resource
	}
	switch {
	case u.Err != nil:
		return u.Err
	case strings.HasPrefix(v.Name, networkPrefix):
		return u.uses.add(Uses{Network: []string{v.Name}})
	case owner == nil && v.Name == SelfARN:
		return errors.New("${self.arn} is not known before the resource exists")
	case owner == nil && v.Name == Status:
		return fmt.Errorf("${self.%s} is not known before the resource exists", v.path)
	case v.Fixture != nil && owner.IsSecret() && v.Name != Name:
		return fmt.Errorf("the fixture %s is a Secret, which has only a name", v.Fixture.Name)
	case v.Name == Status:
		return u.checkStatusField(owner.Kind, v.path)
	}
	return nil
}

func (p *parser) checkStatusField(kind, path string) error {
	field, err := fieldAt(kind, path, "status", p.kinds[kind].Status)
	if err == nil && (field.JSONType() == model.JSONObject || field.JSONType() == model.JSONArray) {
		return fmt.Errorf("%s of %s is not a single value; for an item of a list, use a lookup", path, kind)
	}
	return err
}
