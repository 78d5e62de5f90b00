package learn

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// decoder gives YAML the types that a CRD's schema wants. A variable stays text, whatever it stands for.
type decoder struct {
	// onUnknown is told of each field that the schema lacks, which is then left out.
	onUnknown func(error)
}

// decode takes the path of the node for its errors.
func (d decoder) decode(n *yamltree.Node, s *schema, path string) (any, error) {
	switch {
	case n.Kind == yamltree.Null:
		return nil, nil
	case n.Kind == yamltree.Scalar && strings.HasPrefix(n.Text, "$"):
		return n.Text, nil
	case n.Kind == yamltree.Scalar:
		return decodeScalar(n, s, path)
	case n.Kind == yamltree.List && (s.Type == "array" || s.Type == ""):
		return d.decodeList(n, s, path)
	case n.Kind == yamltree.Mapping && (s.Type == "object" || s.Type == ""):
		return d.decodeObject(n, s, path)
	default:
		return nil, n.Errorf("%s: want %s, found %s", path, s.Type, n.Kind)
	}
}

func (d decoder) decodeList(n *yamltree.Node, s *schema, path string) ([]any, error) {
	list := []any{}
	for _, item := range n.Items {
		value, err := d.decode(item, elementOf(s), path+"[]")
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func (d decoder) decodeObject(n *yamltree.Node, s *schema, path string) (object, error) {
	fields := object{}
	for _, entry := range n.Entries {
		key := entry.Key.Text
		member, known := memberOf(s, key)
		if !known {
			d.onUnknown(entry.Key.Errorf("%s has no field %q; %s", path, key, yamltree.Suggest(key, sortedKeys(s.Properties))))
			continue
		}
		value, err := d.decode(entry.Value, member, path+"."+key)
		if err != nil {
			return nil, err
		}
		if value != nil {
			fields[key] = value
		}
	}
	return fields, nil
}

// decodeScalar reads a boolean or a number as kubectl does, by the rules of YAML 1.1.
func decodeScalar(n *yamltree.Node, s *schema, path string) (any, error) {
	if s.Type == "string" || s.Type == "" {
		return n.Text, nil
	}
	if s.Type == "object" || s.Type == "array" {
		// The text is not quoted, since it may be a password where the CRD wants the name of a Secret.
		return nil, n.Errorf("%s: want %s, found %s", path, s.Type, n.Kind)
	}
	var value any
	err := yaml.Unmarshal([]byte(n.Text), &value)
	_, isBoolean := value.(bool)
	_, isNumber := value.(float64)
	fits := isBoolean && s.Type == "boolean" || isNumber && (s.Type == "integer" || s.Type == "number")
	if err != nil || !fits {
		return nil, n.Errorf("%s: want %s, found %q", path, s.Type, n.Text)
	}
	return value, nil
}

// elementOf returns the schema of a list's items or a map's values.
func elementOf(s *schema) *schema {
	switch {
	case s.Items != nil && s.Items.Schema != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
		return s.AdditionalProperties.Schema
	default:
		return &schema{}
	}
}

func memberOf(s *schema, key string) (member *schema, known bool) {
	if len(s.Properties) == 0 {
		return elementOf(s), true
	}
	property, known := s.Properties[key]
	return &property, known
}
