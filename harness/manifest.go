package harness

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func parseManifest(manifest string) (*unstructured.Unstructured, error) {
	var parsed unstructured.Unstructured
	if err := yaml.UnmarshalStrict([]byte(manifest), &parsed.Object); err != nil {
		return nil, err
	}
	// That has read the first document, and says nothing of what follows it.
	decoder := yamlv3.NewDecoder(strings.NewReader(manifest))
	for isFirst := true; ; isFirst = false {
		var document yamlv3.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return &parsed, nil
		case err != nil:
			return nil, err
		case !isFirst && document.Content[0].ShortTag() != "!!null":
			return nil, fmt.Errorf("it has a second document, on line %d; call Create once for each resource", document.Content[0].Line)
		}
	}
}

// checkFields fails if the spec has a field that the CRD lacks. The API server drops one from a patch in silence,
// and even its strict validation passes one that is set to null.
func (t *Trial) checkFields(object *unstructured.Unstructured) error {
	kind := object.GetKind()
	if t.trial.Engine.Kinds[kind] == nil {
		return nil // The engine says which kinds there are.
	}
	if err := unknownField(object.Object["spec"], t.trial.Engine.Kinds[kind].Spec, kind+".spec"); err != nil {
		return fmt.Errorf("%s: %w", verdict.ScenarioFile, err)
	}
	return nil
}

// unknownField takes decoded JSON, and leaves a value of the wrong type to the API server.
func unknownField(value any, shape *model.Shape, path string) error {
	var errs []error
	items, _ := value.([]any)
	for i, item := range items {
		errs = append(errs, unknownField(item, shape.Element(), fmt.Sprintf("%s[%d]", path, i)))
	}
	fields, _ := value.(Document)
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch field := shape.Field(name); {
		case field == nil:
			errs = append(errs, fmt.Errorf("%s has no field %q; %s", path, name, yamltree.Suggest(name, shape.Fields())))
		case shape.JSONType() == model.JSONObject:
			errs = append(errs, unknownField(fields[name], field, path+"."+name))
		}
	}
	return errors.Join(errs...)
}
