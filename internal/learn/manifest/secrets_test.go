package manifest

import (
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
)

const (
	textSchema = `{"type": "string"}`
	mapSchema  = `{"type": "object", "additionalProperties": {"type": "string"}}`
	pairSchema = `{"type": "array", "items": {"type": "object", "properties": {"key": {"type": "string"}, "value": {"type": "string"}}}}`
)

// setOf has one kind of a service, and has read some hints.
func setOf(t *testing.T, name, kind, properties, hinted string) *Set {
	service, kinds := learntest.OneKind(t, name, kind, properties)
	set := &Set{Sources: Sources{Service: service, Kinds: kinds}, Hints: Hints{variables: map[string]string{}, Values: map[string][]any{}}}
	documents, err := yamltree.Read(fstest.MapFS{"h": {Data: []byte("formatVersion: 1\nservice: " + name + "\n" + hinted)}}, "h", "h")
	must(t, err)
	must(t, set.readHints(documents[0]))
	return set
}

func TestAManifestsSecretsAreMadeUp(t *testing.T) {
	for name, tc := range map[string]struct{ service, kind, properties, hints, spec, want string }{
		"sensitive, and short": {"ssm", "Parameter", `"value": ` + textSchema + `, "description": ` + textSchema + `, "tags": ` + pairSchema, "",
			`{"value": "a", "description": "a", "tags": [{"key": "k", "value": "a"}, {"key": "api-key", "value": "b"}]}`,
			`{"description":"a","tags":[{"key":"k","value":"a"},{"key":"api-key","value":"Made-up-1"}],"value":"Made-up-2"}`},
		"in a map": {"lambda", "Function", `"environment": {"type": "object", "properties": {"variables": ` + mapSchema + `}}`, "",
			`{"environment": {"variables": {"A": "one", "B": "t$$o", "C": "one", "D": "${network.vpc}", "E": "${name}:pw", "PIN": "4"}}}`,
			`{"environment":{"variables":{"A":"Made-up-1","B":"Made-up-2","C":"Made-up-1","D":"${network.vpc}","E":"${name}-made-up-3","PIN":"5"}}}`},
		"repeated in another field": {"rds", "DBInstance", `"masterUserPassword": ` + textSchema + `, "domain": ` + textSchema, "",
			`{"masterUserPassword": "hunter2!!", "domain": "me:hunter2!!@host"}`, `{"domain":"me:Made-up-1@host","masterUserPassword":"Made-up-1"}`},
		"short, and repeated in a URL": {"rds", "DBInstance", `"masterUserPassword": ` + textSchema + `, "domain": ` + textSchema, "",
			`{"masterUserPassword": "ab", "domain": "lab:ab@host?p=ab;q=abc"}`, `{"domain":"lab:Made-up-1@host?p=Made-up-1;q=abc","masterUserPassword":"Made-up-1"}`},
		"from the hints": {"ssm", "Parameter", `"value": ` + textSchema + `, "description": ` + textSchema, "variables: {PLAIN: mine, DB_PASSWORD: mine-too}",
			`{"value": "$PLAIN", "description": "with $DB_PASSWORD"}`, `{"description":"with Made-up-1","value":"Made-up-1"}`},
		"inside JSON": {"ssm", "Document", `"content": ` + textSchema, "",
			`{"content": "{\"user\": \"me\", \"password\": \"mine\"}"}`, `{"content":"{\"password\":\"Made-up-1\",\"user\":\"me\"}"}`},
		"a number in sensitive JSON": {"ssm", "Parameter", `"value": ` + textSchema, "", `{"value": "{\"pin\": 4711}"}`, `{"value":"{\"pin\":1}"}`},
		"a variable in a field with a pattern": {"cognitoidentityprovider", "UserPoolClient", `"clientSecret": ` + textSchema, "variables: {SECRET: mine}",
			`{"clientSecret": "$SECRET"}`, `{"clientSecret":"madeup1xxxxxxxxxxxxxxxxx"}`},
		"a document keeps its grammar": {"sfn", "StateMachine", `"definition": ` + textSchema, "",
			`{"definition": "{\"StartAt\": \"A\", \"States\": {\"A\": {\"Type\": \"Pass\", \"InputPath\": \"$.a\", \"Result\": \"mine\", \"End\": true}}}"}`,
			`{"definition":"{\"StartAt\":\"A\",\"States\":{\"A\":{\"End\":true,\"InputPath\":\"$.a\",\"Result\":\"Made-up-1\",\"Type\":\"Pass\"}}}"}`},
		"harmless, and still of its form": {"organizations", "Account", `"name": ` + textSchema + `, "email": ` + textSchema, "",
			`{"name": "prod", "email": "me@mine.com"}`, `{"email":"made-up-1@example.com","name":"${name}"}`},
		"base64": {"ec2", "Instance", `"userData": ` + textSchema, "", `{"userData": "bWluZQ=="}`, `{"userData":"TWFkZS11cC0x"}`},
		"a choice, a flag and a reference": {"bedrock", "Guardrail",
			`"inputAction": {"type": "string", "enum": ["BLOCK"]}, "generateSecret": {"type": "boolean"}, "tokenEndpoint": ` + textSchema, "variables: {SECRET: true}",
			`{"inputAction": "BLOCK", "generateSecret": "$SECRET", "tokenEndpoint": "e"}`, `{"generateSecret":"true","inputAction":"BLOCK","tokenEndpoint":"e"}`},
	} {
		t.Run(name, func(t *testing.T) {
			set := setOf(t, tc.service, tc.kind, tc.properties, tc.hints)
			spec, err := set.Resolve(&Manifest{Kind: tc.kind, Spec: learntest.Parse[document.Object](t, tc.spec)}, set.Source(nil))
			must(t, err)
			NewWithT(t).Expect(document.JSON(spec)).To(Equal(tc.want))
		})
	}
}

func TestHintedSecretsAreMadeUpAndStillDiffer(t *testing.T) {
	set := setOf(t, "ssm", "Parameter", `"value": `+textSchema, "values: {Parameter.value: [a, b, c]}")
	NewWithT(t).Expect(set.Hints.Values["Parameter.value"]).To(HaveExactElements("Made-up-1", "Made-up-2", "Made-up-3"))
}

func TestASecretOfTheWrongTypeIsNotQuoted(t *testing.T) {
	_, err := decodeScalar(&yamltree.Node{Kind: yamltree.Scalar, Text: "hunter2"}, &model.Shape{Type: model.Structure}, "DBInstance.spec.masterUserPassword")
	NewWithT(t).Expect(err).To(MatchError(And(ContainSubstring("want object"), Not(ContainSubstring("hunter2")))))
}
