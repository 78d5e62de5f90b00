package variation

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

const crd = `
spec:
  group: s3.services.k8s.aws
  names: {kind: Bucket}
  versions:
    - storage: true
      schema:
        openAPIV3Schema:
          properties:
            spec:
              type: object
              required: [name]
              properties:
                name: {type: string}
                size: {type: integer}
                policy: {type: string}
                source: {type: object, properties: {url: {type: string}, file: {type: string}}}
                zones: {type: array, items: {type: string}}
                labels: {type: object, additionalProperties: {type: string}}
                tags: {type: array, items: {type: object, properties: {key: {type: string}, value: {type: string}}}}
                routes:
                  type: array
                  items:
                    type: object
                    required: [id]
                    properties:
                      id: {type: string}
                      weight: {type: integer}
                      retry: {type: object, properties: {attempts: {type: integer}, delay: {type: integer}}}
`

const serviceModel = `{"operations": {"GetBucketTagging": {}, "PutBucketTagging": {}, "PutBucketAcl": {"input": {"shape": "Input"}}}, "shapes": {
	"Input": {"type": "structure", "members": {"Source": {"shape": "Source"}}},
	"Source": {"type": "structure", "union": true}}}`

func kinds(t *testing.T) ack.Kinds {
	crds := make([]apiextensionsv1.CustomResourceDefinition, 1)
	NewWithT(t).Expect(yaml.Unmarshal([]byte(crd), &crds[0])).To(Succeed())
	return ack.KindsOf(crds)
}

// file returns a scenario whose field is declared with a value, and drifts by a call.
func file(field, declared, drift, rest string) string {
	return fmt.Sprintf(`{formatVersion: 1, service: s3, name: %s, resource: {kind: Bucket, spec: {name: "${name}", %[1]s: %s}}, field: spec.%[1]s,
observe: {call: GetBucketTagging, query: a}, declared: 1, drift: {call: %[3]s}, %s}`, field, declared, drift, rest)
}

// plan gives a line for each variation of the first of some scenarios: its name, and the field after it.
func plan(t *testing.T, files ...string) ([]string, error) {
	service, err := model.Parse("s3", strings.NewReader(serviceModel))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	all := kinds(t)
	loaded, err := scenario.NewLibrary(service, all).Load([]scenario.File{{FS: fstest.MapFS{"a": {Data: []byte(strings.Join(files, "\n---\n"))}}, Path: "a", Shown: "a.yaml"}})
	if err != nil {
		return nil, err
	}
	variations, err := Of(loaded, all, service)
	var lines []string
	for _, v := range variations[loaded[0]] {
		_, to, err := v.Specs(func(scenario.Variable) (string, error) { return "x", nil })
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		lines = append(lines, v.Name+" "+strings.ReplaceAll(document.Text(to[loaded[0].Name]), `"`, ""))
	}
	return lines, err
}

func TestTheEditsOfAScenario(t *testing.T) {
	for name, c := range map[string]struct{ field, declared, rest, want string }{
		"a single value": {"size", "1", "", "unset null; set 1"},
		"a list gets the item of the edit": {"zones", "[a]", "edit: {spec: {zones: [b]}, expect: 2}",
			"item-added [a,b]; item-added-in-aws [a,b]; unset null; set [a]; reordered [a,b]; item-removed [a]; item-removed-in-aws [a]; emptied []"},
		"a list of several loses its last": {"zones", "[a, b]", `edits: {"*-in-aws": false, "*set": false}`, "item-added [a,b]; reordered [a,b]; item-removed [a]; emptied []"},
		"a map has no item but AWS's own":  {"labels", "{k: a}", "edit: {spec: {labels: {k: b}}, expect: 2}", "unset null; set {k:a}; emptied {}"},
		"a tag gets another key": {"tags", "[{key: k, value: a}]", `edit: {spec: {tags: [{key: k, value: b}]}, expect: 2}, edits: {"item-*": false, "*set": false}`,
			"reversed [{key:another,value:b},{key:k,value:a}]; reordered [{key:k,value:a},{key:another,value:b}]; emptied []"},
		"a declared member, unless it is required": {"routes", "[{id: a, weight: 1}]", `edits: {set: false, unset: false, emptied: false}`, "weight/unset [{id:a}]; weight/set [{id:a,weight:1}]"},
		"the item that has the member":             {"routes", "[{id: a}, {id: b, weight: 1}]", `edits: {set: false, unset: false, emptied: false, "item-*": false, reordered: false, weight/set: false}`, "weight/unset [{id:a},{id:b}]"},
		"a line of values": {"routes", "[{id: a}]", `edits: {set: false, unset: false, emptied: false, spec.routes.retry.delay: [1, 2]}`,
			"retry.delay/set [{id:a,retry:{delay:1}}]; retry.delay/changed [{id:a,retry:{delay:2}}]; retry.delay/drifted [{id:a,retry:{delay:2}}]; retry.delay/unset [{id:a}]"},
		"a line builds on a patch": {"routes", "[{id: a}]", `edits: {set: false, unset: false, emptied: false, "*/drifted": false, slow: {spec: {routes: [{id: b, retry: {attempts: 3}}]}}, spec.routes.retry.attempts: [4]}`,
			"slow/edited [{id:b,retry:{attempts:3}}]; retry.attempts/changed [{id:b,retry:{attempts:4}}]"},
		"a policy gets lists": {"policy", `'{"Statement": {"Action": "s3:*"}}'`, `edits: {"*set": false}`,
			"respelled {Statement:{Action:[s3:*],Condition:{StringEquals:{aws:UserAgent:[one,two]}}}}"},
		"a branch of a union": {"source", "{url: a}", `edits: {set: false, unset: false, spec.source.file: [b]}`, "file/set {file:b}; file/unset {url:a}"},
		"none at all":         {"size", "1", "edits: false", ""},
	} {
		got, err := plan(t, file(c.field, c.declared, "PutBucketTagging", c.rest))
		if text := strings.Join(got, "; "); err != nil || text != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, text, err, c.want)
		}
	}
}

func TestFieldsArePairedOnlyIfTheirCallsDiffer(t *testing.T) {
	got, err := plan(t,
		file("labels", "{k: a}", "PutBucketTagging", `edit: {spec: {labels: {k: b}}, expect: 2}, edits: {set: false, unset: false, emptied: false}`),
		file("size", "1", "PutBucketAcl", "edit: {spec: {size: 2}, expect: 2}"),
		file("zones", "[a]", "PutBucketTagging", "edit: {spec: {zones: [b]}, expect: 2}"))
	NewWithT(t).Expect(got, err).To(ConsistOf("with-size/edited {k:b}"))
}

func TestAMistakeInALineIsNamed(t *testing.T) {
	for line, want := range map[string]string{
		"unsett: false":               `a.yaml:2: unknown edit "unsett"; did you mean "unset"?`,
		"spec.routes.wieght: [1]":     `unknown field "routes.wieght"; did you mean "routes.weight"?`,
		"spec.routes.weight: 1":       "needs a list of one or two values",
		"spec.routes.weight: [heavy]": `want a whole number, found "heavy"`,
		"spec.routes.weight: [null]":  "cannot be set to null",
		"spec.routes.weight: [1], spec.routes.id: [b], 'wei*': false, 'x*': false": `unknown edit "x*"`,
		"routes.weight: [1]":                "as in spec.routes.weight",
		"my edit: {spec: {size: 1}}":        "cannot name an edit",
		"mine: {size: 1}":                   `unknown key "size"`,
		`spec.routes.id: ["${self.arn}"]`:   "is not known before the resource exists",
		"mine: {spec: {routes: [{id: a}]}}": "changes nothing",
	} {
		if _, err := plan(t, file("routes", "[{id: a}]", "PutBucketTagging", "edits: {"+line+"}")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v; want %s", line, err, want)
		}
	}
}

func TestASparseValueHasOneMemberAndWhatIsRequired(t *testing.T) {
	kind, g := kinds(t)["Bucket"], NewWithT(t)
	var got []string
	for _, v := range SparseValues(kind, "routes") {
		got = append(got, strings.ReplaceAll(v.Value.String(), `"`, ""))
	}
	g.Expect(got).To(ConsistOf("[{id:word}]", "[{id:word}]", "[{id:word,retry:{}}]", "[{id:word,retry:{attempts:1}}]", "[{id:word,retry:{delay:1}}]", "[{id:word,weight:1}]"))
	g.Expect(SparseValues(kind, "zones")).To(BeEmpty())
}
