package manifest

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// Hints are what the learner cannot find out. docs/learning.md gives the format.
type Hints struct {
	// variables give the $VARIABLES of manifests their values.
	variables map[string]string
	// Values and Skip are by KIND.FIELD.
	Values map[string][]any
	Skip   map[string]string
}

func (set *Set) readHints(root *yamltree.Node) error {
	var r yamltree.Reader
	r.Version(root, scenario.FormatVersion)
	r.Keys(root, "formatVersion", "service", "variables", "values", "skip")
	service := r.Need(root, "service")
	name := r.Text(service)
	if service != nil && name != set.Service.Name {
		r.Fail(service.Errorf("the hints are for the service %q, and the controller is for %s", name, set.Service.Name))
	}
	secrets := set.Source(nil).NewSecretReplacer("")
	for _, entry := range r.Entries(root.Get("variables")) {
		variable := scenario.VariableName(entry.Key.Text)
		set.Hints.variables[variable] = secrets.Variable(variable, r.Text(entry.Value))
	}
	for _, entry := range r.Entries(root.Get("skip")) {
		set.hintedField(&r, entry.Key)
		set.Hints.Skip[entry.Key.Text] = r.Text(entry.Value)
	}
	for _, entry := range r.Entries(root.Get("values")) {
		set.Hints.Values[entry.Key.Text] = set.readValues(&r, entry)
	}
	return r.Err
}

func (set *Set) readValues(r *yamltree.Reader, entry yamltree.Entry) []any {
	name := entry.Key.Text
	field := set.hintedField(r, entry.Key)
	if field == nil {
		return nil
	}
	if len(entry.Value.Items) < 2 {
		r.Fail(entry.Value.Errorf("%s needs a list of two or three values: to declare, to drift to, and to edit to", name))
	}
	kind, fieldName, _ := strings.Cut(name, ".")
	secrets := set.Source(nil).NewSecretReplacer(kind)
	var values []any
	for _, item := range entry.Value.Items {
		value, err := decoder{onUnknown: r.Fail}.decode(item, field, name)
		r.Fail(err)
		values = append(values, secrets.Field(fieldName, value))
	}
	return values
}

// hintedField returns the schema of the field that a key names as KIND.FIELD, or fails and returns nil.
func (set *Set) hintedField(r *yamltree.Reader, key *yamltree.Node) *model.Shape {
	var known []string
	for name, kind := range set.Kinds {
		for _, field := range kind.Fields() {
			if name+"."+field == key.Text {
				return kind.Spec.Field(field)
			}
			known = append(known, name+"."+field)
		}
	}
	r.Fail(key.Unknown("field", known))
	return nil
}
