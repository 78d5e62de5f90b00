package manifest

import (
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// decoder gives YAML the types that a CRD's schema wants. A variable stays text, whatever it stands for.
type decoder struct {
	// onUnknown is told of each field that the schema lacks, which is then left out.
	onUnknown func(error)
}

// decode takes the path of the node for its errors.
func (d decoder) decode(n *yamltree.Node, s *model.Shape, path string) (any, error) {
	want := s.JSONType()
	switch {
	case n.Kind == yamltree.Null:
		return nil, nil
	case n.Kind == yamltree.Scalar && strings.HasPrefix(n.Text, "$"):
		return n.Text, nil
	case n.Kind == yamltree.Scalar:
		return decodeScalar(n, s, path)
	case n.Kind == yamltree.List && (want == model.JSONArray || want == model.JSONAny):
		return d.decodeList(n, s, path)
	case n.Kind == yamltree.Mapping && (want == model.JSONObject || want == model.JSONAny):
		return d.decodeObject(n, s, path)
	default:
		return nil, n.Errorf("%s: want %s, found %s", path, want, n.Kind)
	}
}

func (d decoder) decodeList(n *yamltree.Node, s *model.Shape, path string) ([]any, error) {
	list := []any{}
	for _, item := range n.Items {
		value, err := d.decode(item, s.Element(), path+"[]")
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func (d decoder) decodeObject(n *yamltree.Node, s *model.Shape, path string) (document.Object, error) {
	fields := document.Object{}
	for _, entry := range n.Entries {
		key := entry.Key.Text
		member := s.Field(key)
		if member == nil {
			d.onUnknown(entry.Key.Errorf("%s has no field %q; %s", path, key, yamltree.Suggest(key, s.Fields())))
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
func decodeScalar(n *yamltree.Node, s *model.Shape, path string) (any, error) {
	want := s.JSONType()
	if want == model.JSONString || want == model.JSONAny {
		return n.Text, nil
	}
	if want == model.JSONObject || want == model.JSONArray {
		// The text is not quoted, since it may be a password where the CRD wants the name of a Secret.
		return nil, n.Errorf("%s: want %s, found %s", path, want, n.Kind)
	}
	var value any
	err := yaml.Unmarshal([]byte(n.Text), &value)
	_, isBoolean := value.(bool)
	_, isNumber := value.(float64)
	fits := isBoolean && want == model.JSONBoolean || isNumber && (want == model.JSONInteger || want == model.JSONNumber)
	if err != nil || !fits {
		return nil, n.Errorf("%s: want %s, found %q", path, want, n.Text)
	}
	return value, nil
}
