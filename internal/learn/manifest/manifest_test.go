package manifest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/aws/model"
	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/document/yamltree"
	"github.com/ackdrift/ackdrift/internal/learn/learntest"
)

// readFolder reads a folder with these files.
func readFolder(t *testing.T, files map[string]string) (*Set, error) {
	t.Helper()
	sources := iam(t)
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
	for _, m := range in.All {
		spec, err := in.Resolve(m, in.Source(nil))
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
	if len(in.Notices) != 2 || !strings.Contains(in.Notices[0], "broken.yml") || !strings.Contains(in.Notices[1], `User.spec has no field "tgas"`) {
		t.Errorf("the notices are %q", in.Notices)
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

func TestAMistypedManifestGetsANotice(t *testing.T) {
	for want, text := range map[string]string{
		`b.yaml:2: unknown kind "GROUP"; did you mean "Group"?`:   strings.Replace(group, "Group", "GROUP", 1),
		"b.yaml:1: this Group has no apiVersion":                  "kind: Group\nspec: {name: a}",
		`Role.spec.maxSessionDuration: want integer, found "inf"`: "apiVersion: iam.services.k8s.aws/v1alpha1\nkind: Role\nspec: {maxSessionDuration: inf}",
	} {
		in, err := readFolder(t, map[string]string{"a.yaml": group, "b.yaml": text})
		must(t, err)
		if len(in.Notices) != 1 || !strings.Contains(in.Notices[0], want) {
			t.Errorf("the notices are %q, want %q", in.Notices, want)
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func iam(t *testing.T) Sources {
	service, kinds := learntest.IAM(t)
	return Sources{Service: service, Kinds: kinds}
}
