package learn

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
)

// iam has the real controller's CRDs and references, and the real model of its service.
var iam = sync.OnceValues(func() (Sources, error) {
	source, err := controller.Parse("github.com/aws-controllers-k8s/iam-controller@v1.12.0")
	if err != nil {
		return Sources{}, err
	}
	if err := source.Fetch(context.Background()); err != nil {
		return Sources{}, err
	}
	manifests, err := source.Render()
	if err != nil {
		return Sources{}, err
	}
	service, err := model.Load("iam")
	if err != nil {
		return Sources{}, err
	}
	kinds := ack.KindsOf(manifests.CRDs)
	return Sources{Service: service, Kinds: kinds}, kinds.Fill(service, source.Dir)
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readFolder reads a folder with these files.
func readFolder(t *testing.T, files map[string]string) (*Input, error) {
	t.Helper()
	sources, err := iam()
	must(t, err)
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	sources.Paths = []string{dir}
	return Read(sources)
}

const (
	group       = "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Group\nmetadata: {name: $GROUP}\nspec: {name: $GROUP}\n"
	hintsHeader = "formatVersion: 1\nservice: iam\n"
)

func TestManifestsComeToSpecsThatFitAnyAccount(t *testing.T) {
	in, err := readFolder(t, map[string]string{
		"hints.yaml": hintsHeader + "variables: {WHERE: /hinted/}",
		"broken.yml": "a: [",
		"mine.yaml": "\ufeff" + strings.ReplaceAll(`
apiVersion: v1
kind: List
items:
- apiVersion: iam.services.k8s.aws/v1alpha1
  kind: Policy
  metadata: {name: reader, namespace: prod, resourceVersion: "7"}
  spec: {name: prod-reader, policyDocument: '{"Resource": "home/${aws:username}/$BUCKET_NAME"}'}
  status: {ackResourceMetadata: {arn: "arn:aws:iam::111122223333:policy/prod-reader"}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, spec: {name: no}}
- {apiVersion: v1, kind: Secret, stringData: {password: never-read}}
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: $ROLE}
spec:
  name: $ROLE
  path: $WHERE
  description: for $ROLE
  maxSessionDuration: $DURATION
  assumeRolePolicyDocument: "{}"
  policyRefs: [{from: {name: reader, namespace: prod}}, {from: {name: $ONE}}, {from: {name: $OTHER}}]
---
apiVersion: iam.services.k8s.aws/v1alpha1
kind: User
metadata: {name: me}
spec:
  name: me
  tgas: []
  permissionsBoundary: arn:aws:iam::111122223333:policy/prod-reader
  policies: ["arn:aws:iam::111122223333:policy/elsewhere", "arn:aws:iam::aws:policy/ReadOnlyAccess"]
---
{apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, metadata: {name: adopted}}
---
{apiVersion: iam.services.k8s.aws/v1alpha1, kind: InstanceProfile, spec: {name: alias/$MINE.fifo, role: elsewhere}}
`, "\n", "\r\n")})
	must(t, err)
	var got []string
	for _, m := range in.manifests {
		spec, err := (&learner{Input: in}).resolve(m)
		must(t, err)
		got = append(got, document.JSON(spec))
	}
	want := []string{
		`{"name":"${name}","policyDocument":"{\"Resource\": \"home/$${aws:username}/bucket-name\"}"}`,
		`{"assumeRolePolicyDocument":"{}","description":"for ${name}","maxSessionDuration":3601,"name":"${name}","path":"/hinted/",` +
			`"policyRefs":[{"from":{"name":"${policy-reader.name}"}},{"from":{"name":"${policy1.name}"}},{"from":{"name":"${policy2.name}"}}]}`,
		`{"name":"${name}","permissionsBoundary":"${policy-reader.arn}","policies":["${policy1.arn}","arn:aws:iam::aws:policy/ReadOnlyAccess"]}`,
		`{"name":"alias/${name}.fifo","role":"${role1.name}"}`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("specs (-want +got):\n%s", diff)
	}
	if len(in.notices) != 2 || !strings.Contains(in.notices[0], "broken.yml") || !strings.Contains(in.notices[1], `User.spec has no field "tgas"`) {
		t.Errorf("the notices are %q", in.notices)
	}
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	for want, hints := range map[string]string{
		`hints.yaml:3: unknown field "Group.paht"`:     hintsHeader + "values: {Group.paht: [a, b]}",
		"needs a list of two or three values":          hintsHeader + "values: {Group.path: /a/}",
		`want integer, found "long"`:                   hintsHeader + "values: {Role.maxSessionDuration: [long, 1]}",
		`the hints are for the service "s3"`:           "formatVersion: 1\nservice: s3",
		`unknown key "value"`:                          hintsHeader + "value: {}",
		"hints.yaml:1: this is neither hints":          "values: {Group.path: [/a/, /b/]}",
		"more than the limit of 500; one of each kind": strings.Repeat(group+"---\n", maxManifests),
	} {
		_, err := readFolder(t, map[string]string{"group.yaml": group, "hints.yaml": hints})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := readFolder(t, map[string]string{"other.yaml": "apiVersion: v1\nkind: ConfigMap"})
	if err == nil || !strings.Contains(err.Error(), "no manifests to learn from: none has a spec and one of the controller's kinds, which are Group, ") {
		t.Errorf("got %v", err)
	}
}

func TestValuesFitTheShapeOfAField(t *testing.T) {
	in, err := readFolder(t, map[string]string{"all.yaml": group + "---\n" + strings.ReplaceAll(group, "Group", "Policy")})
	must(t, err)
	l := &learner{Input: in}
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
		if got := document.JSON(l.values(in.specField(test.kind, test.field), test.current)[0][0]); got != test.want {
			t.Errorf("%s.%s from %v: got %s, want %s", test.kind, test.field, test.current, got, test.want)
		}
	}
}

func TestAMistypedManifestGetsANotice(t *testing.T) {
	for want, text := range map[string]string{
		`b.yaml:2: unknown kind "GROUP"; did you mean "Group"?`:   strings.Replace(group, "Group", "GROUP", 1),
		"b.yaml:1: this Group has no apiVersion":                  "kind: Group\nspec: {name: a}",
		`Role.spec.maxSessionDuration: want integer, found "inf"`: "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nspec: {maxSessionDuration: inf}",
	} {
		in, err := readFolder(t, map[string]string{"a.yaml": group, "b.yaml": text})
		must(t, err)
		if len(in.notices) != 1 || !strings.Contains(in.notices[0], want) {
			t.Errorf("the notices are %q, want %q", in.notices, want)
		}
	}
}

func TestScalarsAreReadAsKubectlReadsThem(t *testing.T) {
	for _, test := range []struct {
		schemaType model.Type
		text       string
		want       any
	}{{"boolean", "yes", true}, {"boolean", "Off", false}, {"integer", "0x10", 16.0}, {"integer", "010", 8.0}, {"double", "1.5", 1.5}, {"string", "010", "010"}} {
		got, err := decodeScalar(&yamltree.Node{Text: test.text}, &model.Shape{Type: test.schemaType}, "a")
		if err != nil || got != test.want {
			t.Errorf("%s as %s gives %v (%v), want %v", test.text, test.schemaType, got, err, test.want)
		}
	}
}
