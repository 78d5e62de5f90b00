package learn

import (
	"testing"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
)

// withBucket returns a learner for S3 whose Bucket has a spec of some properties.
func withBucket(t *testing.T, properties string) *learner {
	t.Helper()
	service, err := model.Load("s3")
	must(t, err)
	bucket := &ack.Kind{SpecSchema: parse[*schema](t, `{"properties": `+properties+`}`)}
	return &learner{Input: &Input{Sources: Sources{Service: service, Kinds: ack.Kinds{"Bucket": bucket}}}}
}

func TestValuesFitTheServicesModel(t *testing.T) {
	l := withBucket(t, `{
		"metrics": {"type": "array", "items": {"type": "object", "properties": {"description": {"type": "string"}, "id": {"type": "string"}}}},
		"notification": {"type": "object", "properties": {"eventBridgeConfiguration": {"type": "object", "additionalProperties": {"type": "string"}}}},
		"route": {"type": "object", "properties": {"destinationCIDRBlock": {"type": "string"}}},
		"allowedMethods": {"type": "array", "items": {"type": "string"}}}`)
	for field, want := range map[string]string{
		"metrics":        `[{"id":"drifted"}]`,
		"notification":   `{"eventBridgeConfiguration":{}}`,
		"route":          `{"destinationCIDRBlock":"192.168.1.0/24"}`,
		"allowedMethods": `["GET"]`,
	} {
		if got := jsonOf(l.firstValue(l.fieldSlot("Bucket", field))); got != want {
			t.Errorf("%s gets %s, want %s", field, got, want)
		}
	}
}

func TestAnOptionalFlagIsNotGuessed(t *testing.T) {
	l := withBucket(t, `{"a": {"type": "boolean"}, "b": {"type": "boolean"}, "hinted": {"type": "boolean"}, "required": {"type": "boolean"}}`)
	l.Kinds["Bucket"].SpecSchema.Required = []string{"required"}
	l.hints.variables = map[string]string{"HINTED": "false"}
	spec, err := l.resolve(&manifest{kind: "Bucket", spec: object{"a": "$A", "b": true, "hinted": "$HINTED", "required": "$REQUIRED"}})
	must(t, err)
	if got, want := jsonOf(spec), `{"b":true,"hinted":"false","required":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
