package scenario

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

const widgetCRD = `
spec:
  group: toys.example
  names: {kind: Widget, plural: widgets}
  versions:
  - {name: v0, storage: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    storage: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            type: object
            required: [name]
            properties:
              name: {type: string}
              parent: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
              port: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              ratio: {type: number}
              enabled: {type: boolean}
              tags: {type: object, additionalProperties: {type: string}}
              rules: {type: array, items: {type: object, properties: {weight: {type: integer}}}}
          status:
            type: object
            properties:
              id: {type: string}
              owner: {type: object, properties: {number: {type: integer}}}
              parts: {type: array, items: {type: string}}
`

const toysModel = `{
"operations": {
  "DescribeWidgets": {"input": {"shape": "Input"}},
  "ModifyWidget": {"input": {"shape": "Input"}},
  "NestWidget": {"input": {"shape": "Nest"}}},
"shapes": {
  "Input": {"type": "structure", "members": {"Arn": {"shape": "Text"}, "Port": {"shape": "Port"}, "Pairs": {"shape": "Pairs"}}},
  "Pairs": {"type": "list", "member": {"shape": "Pair"}},
  "Pair": {"type": "structure", "members": {"Key": {"shape": "Text"}, "Value": {"shape": "Text"}}},
  "Nest": {"type": "structure", "members": {"Port": {"shape": "Port"}, "Inside": {"shape": "Nests"}}},
  "Nests": {"type": "list", "member": {"shape": "Nest"}},
  "Text": {"type": "string"},
  "Port": {"type": "integer"}}}`

func widgetKinds(t testing.TB) ack.Kinds {
	t.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal([]byte(widgetCRD), &crd); err != nil {
		t.Fatal(err)
	}
	return ack.KindsOf([]apiextensionsv1.CustomResourceDefinition{crd})
}

var toys, _ = model.Parse("toys", strings.NewReader(toysModel))

const header = "formatVersion: 1\nservice: toys\n"

// Tests of errors depend on these line numbers.
const valid = header + `name: widget/port
resource:
  kind: Widget
  spec: {name: "${name}", port: 80}
field: spec.port
observe:
  call: DescribeWidgets
  input: {Arn: "${self.arn}"}
  query: Widgets[0].Port
declared: 80
drift:
  call: ModifyWidget
  input: {Port: 81}
edit: {spec: {port: 82}, expect: 82}
unrelatedEdit:
  spec: {enabled: true}
  observe: {call: DescribeWidgets, query: "Widgets[0].Enabled"}
  expect: true
`

// with returns valid after replacements, each of which must apply.
func with(oldNew ...string) string {
	text := valid
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			panic("the scenario has no " + oldNew[i])
		}
		text = strings.Replace(text, oldNew[i], oldNew[i+1], 1)
	}
	return text
}

// files names the texts a.yaml, b.yaml and so on.
func files(texts ...string) []File {
	var all []File
	for i, text := range texts {
		name := fmt.Sprintf("%c.yaml", 'a'+i)
		all = append(all, File{fstest.MapFS{name: {Data: []byte(text)}}, name, name})
	}
	return all
}

func load(t *testing.T, texts ...string) []*Scenario {
	t.Helper()
	scenarios, err := NewLibrary(toys, widgetKinds(t)).Load(files(texts...))
	if err != nil {
		t.Fatal(err)
	}
	return scenarios
}

// echo gives the ports a number, and any other variable its own name.
func echo(v Variable) (string, error) {
	switch {
	case v.Name == Status:
		return "(" + v.path + ")", nil
	case v.Fixture != nil:
		return "(" + v.Fixture.Name + "." + v.Name + ")", nil
	case v.Name == Port:
		return "8000", nil
	}
	return "(" + v.Name + ")", nil
}

func specOf(t *testing.T, r Resource) string {
	t.Helper()
	spec, err := r.Spec(echo)
	if err != nil {
		t.Fatal(err)
	}
	return document.JSON(spec)
}

func valueOf(t *testing.T, template Template) string {
	t.Helper()
	value, err := template.Value(echo)
	if err != nil {
		t.Fatal(err)
	}
	return value.String()
}
