package scenario

import (
	"errors"
	"fmt"
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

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
