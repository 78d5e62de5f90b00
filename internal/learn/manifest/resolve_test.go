package manifest

import (
	"strings"
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/document"
)

func TestAnOptionalFlagIsNotGuessed(t *testing.T) {
	set := setOf(t, "s3", "Bucket", `"a": {"type": "boolean"}, "b": {"type": "boolean"}, "hinted": {"type": "boolean"}, "required": {"type": "boolean"}`, "")
	set.Kinds["Bucket"].Spec.Required = []string{"required"}
	set.Hints.variables = map[string]string{"HINTED": "false"}
	spec, err := set.Resolve(&Manifest{Kind: "Bucket", Spec: document.Object{"a": "$A", "b": true, "hinted": "$HINTED", "required": "$REQUIRED"}}, set.Source(nil))
	must(t, err)
	if got, want := document.JSON(spec), `{"b":true,"hinted":"false","required":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestADocumentGetsJSONAndOnlyAPolicyGetsAPolicy(t *testing.T) {
	set := setOf(t, "s3", "Bucket", `"eventPattern": `+textSchema+`, "filterPolicy": `+textSchema+`, "rights": `+textSchema+`, "otherPolicy": `+textSchema+`,
		"rules": {"type": "array", "items": {"type": "object", "properties": {"key": `+textSchema+`}}}`, "")
	set.Kinds["Bucket"].Add(ack.Documents, ack.FromGenerator, "eventPattern", "filterPolicy", "rights", "rules.key")
	set.Kinds["Bucket"].Add(ack.IAMPolicies, ack.FromGenerator, "rights")
	for field, want := range map[string]string{
		"eventPattern": `{"source":[`, "filterPolicy": `{"source":[`, "rules": `{"source":[`, "rights": `{"Statement":`, "otherPolicy": `{"Statement":`,
	} {
		var variable any = "$SOMETHING"
		if field == "rules" {
			variable = []any{document.Object{"key": variable}}
		}
		spec, err := set.Resolve(&Manifest{Kind: "Bucket", Spec: document.Object{field: variable}}, set.Source(nil))
		must(t, err)
		for _, got := range []any{spec[field], set.Source(nil).Field("Bucket", field).First()} {
			if !strings.HasPrefix(document.Texts(got)[0], want) {
				t.Errorf("%s gets %v; want a document that starts with %s", field, got, want)
			}
		}
	}
}
