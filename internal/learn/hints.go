package learn

import (
	"strings"

	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/yamltree"
)

// hints are what the learner cannot find out. docs/learning.md gives the format.
type hints struct {
	// variables give the $VARIABLES of manifests their values.
	variables map[string]string
	// values and skip are by KIND.FIELD.
	values map[string][]any
	skip   map[string]string
}

func newHints() hints {
	return hints{variables: map[string]string{}, values: map[string][]any{}, skip: map[string]string{}}
}

func (in *Input) readHints(document *yamltree.Node) error {
	var r yamltree.Reader
	r.Version(document, scenario.FormatVersion)
	r.Keys(document, "formatVersion", "service", "variables", "values", "skip")
	service := r.Need(document, "service")
	if service != nil && r.Text(service) != in.Service.Name {
		r.Fail(service.Errorf("the hints are for the service %q, and the controller is for %s", service.Text, in.Service.Name))
	}
	entries := func(key string) []yamltree.Entry {
		if !r.Is(document.Get(key), yamltree.Mapping) {
			return nil
		}
		return document.Get(key).Entries
	}
	for _, entry := range entries("variables") {
		in.hints.variables[strings.TrimPrefix(entry.Key.Text, "$")] = r.Text(entry.Value)
	}
	for _, entry := range entries("skip") {
		in.hintedField(&r, entry.Key)
		in.hints.skip[entry.Key.Text] = r.Text(entry.Value)
	}
	for _, entry := range entries("values") {
		field := in.hintedField(&r, entry.Key)
		if r.Err == nil && len(entry.Value.Items) < 2 {
			r.Fail(entry.Value.Errorf("%s needs a list of two or three values: to declare, to drift to, and to edit to", entry.Key.Text))
		}
		if r.Err != nil {
			break
		}
		for _, item := range entry.Value.Items {
			value, err := decode(item, field, entry.Key.Text, r.Fail)
			r.Fail(err)
			in.hints.values[entry.Key.Text] = append(in.hints.values[entry.Key.Text], value)
		}
	}
	return r.Err
}

// hintedField returns the schema of the field that a key names as KIND.FIELD.
func (in *Input) hintedField(r *yamltree.Reader, key *yamltree.Node) *schema {
	var known []string
	for name, kind := range in.Kinds {
		for field, property := range kind.SpecSchema.Properties {
			if name+"."+field == key.Text {
				return &property
			}
			known = append(known, name+"."+field)
		}
	}
	r.Fail(key.Unknown("field", known))
	return nil
}
