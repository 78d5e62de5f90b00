package values

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
)

func TestValuesFitTheServicesModel(t *testing.T) {
	service, kinds := learntest.OneKind(t, "s3", "Bucket", `
		"metrics": {"type": "array", "items": {"type": "object", "properties": {"description": {"type": "string"}, "id": {"type": "string"}}}},
		"notification": {"type": "object", "properties": {"eventBridgeConfiguration": {"type": "object", "additionalProperties": {"type": "string"}}}},
		"route": {"type": "object", "properties": {"destinationCIDRBlock": {"type": "string"}}},
		"deletionProtection": {"type": "boolean"},
		"allowedMethods": {"type": "array", "items": {"type": "string"}}`)
	source := &Source{Service: service, Kinds: kinds}
	for field, want := range map[string]string{
		"metrics":            `[{"id":"drifted"}]`,
		"notification":       `{"eventBridgeConfiguration":{}}`,
		"route":              `{"destinationCIDRBlock":"192.168.1.0/24"}`,
		"allowedMethods":     `["GET"]`,
		"deletionProtection": "false",
	} {
		if got := document.JSON(source.Field("Bucket", field).First()); got != want {
			t.Errorf("%s gets %s, want %s", field, got, want)
		}
	}
}

func TestAValueCanBeMadeUpForEverySensitiveText(t *testing.T) {
	for _, name := range model.Names() {
		service, err := model.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, shape := range service.Shapes {
			if !shape.Sensitive || shape.Type != model.String || shape.Enum != nil {
				continue
			}
			s := Member{Name: "secret", Schema: model.Anything, shape: shape}
			if first, second := s.madeUpText("", 1), s.madeUpText("", 2); !s.shape.Fits(first) || !s.shape.Fits(second) || first == second {
				t.Errorf("%s's %s, with the pattern %s, gets %q and %q", name, shape.Name, shape.Pattern, first, second)
			}
		}
	}
}

func TestValuesFitTheShapeOfAField(t *testing.T) {
	service, kinds := learntest.IAM(t)
	source := &Source{Service: service, Kinds: kinds, Fixtures: []string{"Group", "Policy"}}
	for _, test := range []struct {
		kind, field string
		current     any
		want        string
	}{
		{"Role", "maxSessionDuration", nil, `3601`},
		{"Role", "maxSessionDuration", 43200.0, `43199`},
		{"Role", "path", nil, `"/declared/"`},
		{"Role", "permissionsBoundary", nil, `"${policy1.arn}"`},
		{"Role", "policies", []any{"${policy1.arn}"}, `["${policy2.arn}"]`},
		{"Role", "tags", nil, `[{"key":"team","value":"declared"}]`},
		{"Role", "description", "7", `"8"`},
		{"Role", "description", `{"retries":3}`, `"{\"retries\":4}"`},
		{"Group", "name", "${name}", `"${name}-2"`},
		{"OpenIDConnectProvider", "thumbprints", []any{strings.Repeat("1", 40)}, `["` + strings.Repeat("2", 40) + `"]`},
	} {
		if got := document.JSON(source.Field(test.kind, test.field).Values(test.current)[0][0]); got != test.want {
			t.Errorf("%s.%s from %v: got %s, want %s", test.kind, test.field, test.current, got, test.want)
		}
	}
}

// DynamoDB refuses a time to live that lacks either member, and only its model says so.
func TestAStructureGetsAllThatAWSRequiresAtOnce(t *testing.T) {
	service, kinds := learntest.OneKind(t, "dynamodb", "Table",
		`"timeToLive": {"type": "object", "properties": {"attributeName": {"type": "string"}, "enabled": {"type": "boolean"}}}`)
	offered := slices.Concat((&Source{Service: service, Kinds: kinds}).Field("Table", "timeToLive").Values(nil)...)
	NewWithT(t).Expect(offered).To(HaveEach(And(HaveKey("attributeName"), HaveKey("enabled"))))
}
