package suites

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/services/elbv2"
)

type object = map[string]any

// readSchema puts each definition in the place of its $ref, which the validator cannot follow.
func readSchema(t *testing.T) *spec.Schema {
	text, err := os.ReadFile("../docs/scenario.schema.json")
	must(t, err)
	var root object
	must(t, json.Unmarshal(text, &root))
	var inline func(any)
	inline = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				inline(item)
			}
		case object:
			if ref, isRef := value["$ref"].(string); isRef {
				delete(value, "$ref")
				maps.Copy(value, root["definitions"].(object)[strings.TrimPrefix(ref, "#/definitions/")].(object))
			}
			inline(slices.Collect(maps.Values(value)))
		}
	}
	inline(root)
	text, err = json.Marshal(root)
	must(t, err)
	schema := &spec.Schema{}
	must(t, json.Unmarshal(text, schema))
	return schema
}

func TestSchemaAcceptsTheBuiltInFiles(t *testing.T) {
	schema, checked := readSchema(t), 0
	files, err := scenario.FindIn(builtIn, "")
	must(t, err)
	for _, file := range files {
		text, err := builtIn.Open(file.Path)
		must(t, err)
		for documents := yaml.NewYAMLToJSONDecoder(text); ; checked++ {
			var document any
			if err := documents.Decode(&document); errors.Is(err, io.EOF) {
				break
			} else if err := errors.Join(err, validate.AgainstSchema(schema, document, strfmt.Default)); err != nil {
				t.Fatalf("%s: %v", file.Path, err)
			}
		}
	}
	if checked == 0 || checked < len(files) {
		t.Errorf("it checked %d documents of %d files", checked, len(files))
	}
}

const everyKey = header + `
name: a/b
labels: [mine]
needs: [balancer]
kinds: {Rule: {immutable: listenerARN, unique: [priority]}}
fixtures:
  own: {kind: TargetGroup, spec: {name: own}, needs: blue}
resource: {like: blue, metadata: {labels: {a: b}}, spec: {port: 80}}
field: spec.port
alsoIgnore: [spec.protocol]
observe: {call: DescribeTargetGroups, input: {}, query: a}
declared: 80
drift: {call: ModifyTargetGroup, input: {}, lookup: {id: {call: DescribeTags, input: {}, query: a}}}
edit: {spec: {port: 81}, expect: 81}
unrelatedEdit: {spec: {protocol: TCP}, observe: {call: DescribeTargetGroups, input: {}, query: b}, expect: TCP}
`

// judged gives the verdicts of the parser and the schema on everyKey, after a change to the mapping at path.
func judged(t *testing.T, schema *spec.Schema, path string, change func(object)) (byParser, bySchema error) {
	t.Helper()
	var document object
	must(t, yaml.Unmarshal([]byte(everyKey), &document))
	at := document
	for _, key := range strings.Fields(path) {
		at = at[key].(object)
	}
	change(at)
	text, err := json.Marshal(document)
	must(t, err)
	library := scenario.NewLibrary(elbv2.Service.Model(), released.Kinds)
	_, err = library.Load([]scenario.File{{FS: builtIn, Path: "elbv2/fixtures.yaml"}})
	must(t, err)
	_, byParser = library.Load([]scenario.File{{FS: fstest.MapFS{"a": {Data: text}}, Path: "a"}})
	return byParser, validate.AgainstSchema(schema, document, strfmt.Default)
}

func TestSchemaHasTheParsersKeys(t *testing.T) {
	schema := readSchema(t)
	for path, part := range map[string]spec.Schema{
		"": *schema, "resource": schema.Properties["resource"], "fixtures own": schema.Definitions["fixture"],
		"observe": schema.Properties["observe"], "drift": schema.Definitions["call"], "edit": schema.Properties["edit"],
		"unrelatedEdit": schema.Properties["unrelatedEdit"], "unrelatedEdit observe": schema.Definitions["observe"],
		"kinds Rule": schema.Definitions["kindFacts"], "resource metadata": schema.Definitions["metadata"], "drift lookup id": schema.Definitions["lookup"],
	} {
		// The parser lists its keys when it meets one that is like none of them.
		keys := slices.Sorted(maps.Keys(part.Properties))
		byParser, bySchema := judged(t, schema, path, func(at object) { at["zzzzzzzz"] = 1 })
		if !strings.HasSuffix(fmt.Sprint(byParser), "want one of "+strings.Join(keys, ", ")) || bySchema == nil {
			t.Errorf("at %q the schema has %q. Of an unknown key it says %v, and the parser %v", path, keys, bySchema, byParser)
		}
		if err := errors.Join(judged(t, schema, path, func(at object) { at["x-anchor"] = 1 })); err != nil {
			t.Errorf("at %q, a key for anchors gives %v", path, err)
		}
		for _, key := range keys {
			if byParser, bySchema := judged(t, schema, path, func(at object) { delete(at, key) }); (byParser == nil) != (bySchema == nil) {
				t.Errorf("at %q without %s, the parser says %v, and the schema %v", path, key, byParser, bySchema)
			}
			if part.Properties[key].Description == "" {
				t.Errorf("at %q, %s has no description", path, key)
			}
		}
	}
}

func TestSchemaAgreesWithTheParserOnValues(t *testing.T) {
	schema := readSchema(t)
	for _, tc := range []struct {
		path, change string
		valid        bool
	}{
		{"", "{labels: one, needs: blue, alsoIgnore: spec.protocol, declared: null}", true},
		{"", "drift: [{call: ModifyTargetGroup}, {call: AddTags, input: null}]", true},
		{"", "name: features/a.b", true},
		{"kinds Rule", `{read: DescribeRules, gone: [], notFound: ["A: b"], createOnly: [actions.order]}`, true},
		{"kinds Rule", "notFound: [{A: b}]", false},
		{"", "formatVersion: 2", false},
		{"", "service: ELBv2", false},
		{"", "name: a//b", false},
		{"", "name: traffic/a", false},
		{"", "name: " + strings.Repeat("a", 101), false},
		{"", "labels: [a b]", false},
		{"", "field: port", false},
		{"", `alsoIgnore: ["spec.tags[0]"]`, false},
		{"", "drift: []", false},
		{"", "{drift: delete, adoption: adopt-or-create}", true},
		{"", "drift: remove", false},
		{"", "adoption: true", false},
		{"", "drift: [{call: AddTags, query: a}]", false},
		{"resource", "kind: TargetGroup", false},
		{"observe", "call: ModifyTargetGroup", false},
		{"observe", "compare: [json, unordered]", true},
		{"observe", "compare: sorted", false},
		{"drift lookup", "a.b: {call: DescribeTags, query: a}", false},
		{"drift lookup id", "call: AddTags", false},
		{"resource metadata", "labels: {a: [b]}", false},
		{"", "resource: {apiVersion: elbv2.services.k8s.aws/v1alpha1, kind: TargetGroup, metadata: {name: a}, spec: {name: a}, status: {}}", true},
		{"fixtures", "s: {apiVersion: v1, kind: Secret, type: Opaque, stringData: {a: 1}}", true},
		{"fixtures", "s: {kind: TargetGroup}", false},
		{"edit", "spec: 1", false},
		{"fixtures", "self: {like: blue}", false},
		{"fixtures", "a.b: {like: blue}", false},
	} {
		var change object
		must(t, yaml.Unmarshal([]byte(tc.change), &change))
		byParser, bySchema := judged(t, schema, tc.path, func(at object) { maps.Copy(at, change) })
		if (byParser == nil) != tc.valid || (bySchema == nil) != tc.valid {
			t.Errorf("at %q with %s, the parser says %v, and the schema %v", tc.path, tc.change, byParser, bySchema)
		}
	}
}
