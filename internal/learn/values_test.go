package learn

import (
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
)

// kindsWith returns one kind, whose spec has some properties.
func kindsWith(t *testing.T, kind, properties string) ack.Kinds {
	t.Helper()
	return ack.KindsOf(parse[[]apiextensionsv1.CustomResourceDefinition](t, `[{"spec": {"names": {"kind": "`+kind+`"},
		"versions": [{"storage": true, "schema": {"openAPIV3Schema": {"properties": {"spec": {"properties": `+properties+`}}}}}]}}]`))
}

// withBucket returns a learner for S3 whose Bucket has a spec of some properties.
func withBucket(t *testing.T, properties string) *learner {
	t.Helper()
	service, err := model.Load("s3")
	must(t, err)
	return &learner{Input: &Input{Sources: Sources{Service: service, Kinds: kindsWith(t, "Bucket", properties)}}}
}

func TestValuesFitTheServicesModel(t *testing.T) {
	l := withBucket(t, `{
		"metrics": {"type": "array", "items": {"type": "object", "properties": {"description": {"type": "string"}, "id": {"type": "string"}}}},
		"notification": {"type": "object", "properties": {"eventBridgeConfiguration": {"type": "object", "additionalProperties": {"type": "string"}}}},
		"route": {"type": "object", "properties": {"destinationCIDRBlock": {"type": "string"}}},
		"deletionProtection": {"type": "boolean"},
		"allowedMethods": {"type": "array", "items": {"type": "string"}}}`)
	for field, want := range map[string]string{
		"metrics":            `[{"id":"drifted"}]`,
		"notification":       `{"eventBridgeConfiguration":{}}`,
		"route":              `{"destinationCIDRBlock":"192.168.1.0/24"}`,
		"allowedMethods":     `["GET"]`,
		"deletionProtection": "false",
	} {
		if got := document.JSON(l.firstValue(l.specField("Bucket", field))); got != want {
			t.Errorf("%s gets %s, want %s", field, got, want)
		}
	}
}

func TestAnOptionalFlagIsNotGuessed(t *testing.T) {
	l := withBucket(t, `{"a": {"type": "boolean"}, "b": {"type": "boolean"}, "hinted": {"type": "boolean"}, "required": {"type": "boolean"}}`)
	l.Kinds["Bucket"].Spec.Required = []string{"required"}
	l.hints.variables = map[string]string{"HINTED": "false"}
	spec, err := l.resolve(&manifest{kind: "Bucket", spec: document.Object{"a": "$A", "b": true, "hinted": "$HINTED", "required": "$REQUIRED"}})
	must(t, err)
	if got, want := document.JSON(spec), `{"b":true,"hinted":"false","required":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADocumentGetsJSONAndOnlyAPolicyGetsAPolicy(t *testing.T) {
	l := withBucket(t, `{"eventPattern": `+textSchema+`, "filterPolicy": `+textSchema+`, "rights": `+textSchema+`, "otherPolicy": `+textSchema+`,
		"rules": {"type": "array", "items": {"type": "object", "properties": {"key": `+textSchema+`}}}}`)
	l.Kinds["Bucket"].Add(ack.Documents, ack.FromGenerator, "eventPattern", "filterPolicy", "rights", "rules.key")
	l.Kinds["Bucket"].Add(ack.IAMPolicies, ack.FromGenerator, "rights")
	for field, want := range map[string]string{
		"eventPattern": `{"source":[`, "filterPolicy": `{"source":[`, "rules": `{"source":[`, "rights": `{"Statement":`, "otherPolicy": `{"Statement":`,
	} {
		var variable any = "$SOMETHING"
		if field == "rules" {
			variable = []any{document.Object{"key": variable}}
		}
		spec, err := l.resolve(&manifest{kind: "Bucket", spec: document.Object{field: variable}})
		must(t, err)
		for _, got := range []any{spec[field], l.firstValue(l.specField("Bucket", field))} {
			if !strings.HasPrefix(document.Texts(got)[0], want) {
				t.Errorf("%s gets %v; want a document that starts with %s", field, got, want)
			}
		}
	}
}
