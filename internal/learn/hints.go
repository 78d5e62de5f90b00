package learn

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// hints are what the learner cannot find out. docs/learning.md gives the format.
type hints struct {
	// variables give the $VARIABLES of manifests their values.
	variables map[string]string
	// values and skip are by KIND.FIELD.
	values map[string][]any
	skip   map[string]string
}

func (in *Input) readHints(document *yamltree.Node) error {
	var r yamltree.Reader
	r.Version(document, scenario.FormatVersion)
	r.Keys(document, "formatVersion", "service", "variables", "values", "skip")
	service := r.Need(document, "service")
	name := r.Text(service)
	if service != nil && name != in.Service.Name {
		r.Fail(service.Errorf("the hints are for the service %q, and the controller is for %s", name, in.Service.Name))
	}
	secrets := in.newSecretReplacer("")
	for _, entry := range r.Entries(document.Get("variables")) {
		variable := variableName(entry.Key.Text)
		in.hints.variables[variable] = secrets.variable(variable, r.Text(entry.Value))
	}
	for _, entry := range r.Entries(document.Get("skip")) {
		in.hintedField(&r, entry.Key)
		in.hints.skip[entry.Key.Text] = r.Text(entry.Value)
	}
	for _, entry := range r.Entries(document.Get("values")) {
		in.hints.values[entry.Key.Text] = in.readValues(&r, entry)
	}
	return r.Err
}

func (in *Input) readValues(r *yamltree.Reader, entry yamltree.Entry) []any {
	name := entry.Key.Text
	field := in.hintedField(r, entry.Key)
	if field == nil {
		return nil
	}
	if len(entry.Value.Items) < 2 {
		r.Fail(entry.Value.Errorf("%s needs a list of two or three values: to declare, to drift to, and to edit to", name))
	}
	kind, fieldName, _ := strings.Cut(name, ".")
	secrets := in.newSecretReplacer(kind)
	var values []any
	for _, item := range entry.Value.Items {
		value, err := decoder{onUnknown: r.Fail}.decode(item, field, name)
		r.Fail(err)
		values = append(values, secrets.field(fieldName, value))
	}
	return values
}

// hintedField returns the schema of the field that a key names as KIND.FIELD, or fails and returns nil.
func (in *Input) hintedField(r *yamltree.Reader, key *yamltree.Node) *model.Shape {
	var known []string
	for name, kind := range in.Kinds {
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
