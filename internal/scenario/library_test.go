package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/aws/cloud"
)

func TestLoadReadsEveryKey(t *testing.T) {
	s := load(t, valid+"labels: slow\nalsoIgnore: [spec.tags.team]\n")[0]
	got := []string{
		s.Name, s.Position, fmt.Sprint(s.Labels), s.Field, fmt.Sprint(s.Paths), s.Resource.Kind, specOf(t, s.Resource),
		s.Observe.Action, valueOf(t, s.Observe.Input), valueOf(t, s.Declared), s.Drift[0].Action, valueOf(t, s.Drift[0].Input),
		valueOf(t, s.Edit.Spec), valueOf(t, s.Edit.Observe.Input), valueOf(t, s.Edit.Expect),
		valueOf(t, s.UnrelatedEdit.Spec), valueOf(t, s.UnrelatedEdit.Observe.Input), valueOf(t, s.UnrelatedEdit.Expect),
	}
	want := []string{
		"widget/port", "a.yaml:3", "[slow]", "spec.port", "[spec.port spec.tags.team]", "Widget", `{"name":"(name)","port":80}`,
		"DescribeWidgets", `{"Arn":"(self.arn)"}`, "80", "ModifyWidget", `{"Port":81}`,
		`{"port":82}`, `{"Arn":"(self.arn)"}`, "82",
		`{"enabled":true}`, "null", "true",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheSchemaDecidesWhatIsANumber(t *testing.T) {
	for written, want := range map[string]string{
		`name: 80, port: "80"`:                      `{"name":"80","port":80}`,
		`name: 1.10, ratio: "0.5", enabled: "True"`: `{"enabled":true,"name":"1.10","ratio":0.5}`,
		`name: true, tags: {1: 007}`:                `{"name":"true","tags":{"1":"007"}}`,
		`name: "${port}", port: "${port}"`:          `{"name":"8000","port":8000}`,
		`name: "$${a} $b ${name}-${port}"`:          `{"name":"${a} $b (name)-8000"}`,
		`name: a, rules: [{weight: "9"}], port: ~`:  `{"name":"a","rules":[{"weight":9}]}`,
	} {
		if got := specOf(t, load(t, with(`name: "${name}", port: 80`, written))[0].Resource); got != want {
			t.Errorf("%s gives %s; want %s", written, got, want)
		}
	}
	s := load(t, with("Port: 81", `Port: "81", Pairs: [{Key: 1, Value: false}]`))[0]
	if got, want := valueOf(t, s.Drift[0].Input), `{"Pairs":[{"Key":"1","Value":"false"}],"Port":81}`; got != want {
		t.Errorf("the input is %s; want %s", got, want)
	}
}

func TestDocumentsAndAnchors(t *testing.T) {
	anchored := with("widget/port", "second\nx-input: &input {Arn: a, Port: 1}", "input: {Port: 81}", "input: {<<: *input, Port: 2}")
	scenarios := load(t, "\ufeff"+strings.ReplaceAll("---\n"+valid+"---\n"+anchored+"---\n", "\n", "\r\n"))
	if len(scenarios) != 2 {
		t.Fatalf("got %d scenarios; want 2", len(scenarios))
	}
	s := scenarios[1]
	if got, want := s.Position+" "+valueOf(t, s.Drift[0].Input), `a.yaml:25 {"Arn":"a","Port":2}`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

var layered = header + `fixtures:
  child: {like: base, spec: {parent: "${root.arn}", tags: {b: 2}, ratio: null}}
  base: {kind: Widget, spec: {name: "${name}", port: 1, ratio: 1, tags: {a: 1}}}
  root: {kind: Widget, spec: {name: "${network.vpc}"}}
---
` + with("kind: Widget", "like: child", `name: "${name}", `, "", "Port: 81", `Arn: "${network.subnet1}"`)

func TestLikeReplacesTopLevelFields(t *testing.T) {
	s := load(t, layered)[0]
	if got, want := specOf(t, s.Resource), `{"name":"(name)","parent":"(root.arn)","port":80,"tags":{"b":"2"}}`; got != want {
		t.Errorf("the spec is %s; want %s", got, want)
	}
	if len(s.Fixtures) != 1 || s.Fixtures[0].Name != "root" {
		t.Errorf("the fixtures are %v; want what the model needs, and not the model", s.Fixtures)
	}
	if want := []string{"network.subnet1", "network.vpc"}; !slices.Equal(s.Network, want) {
		t.Errorf("the network's variables are %v; want %v", s.Network, want)
	}
}

func TestLaterFixturesReplaceEarlierOnes(t *testing.T) {
	library := NewLibrary(toys, widgetKinds(t))
	fixture := func(name string) string { return "fixtures: {f: {kind: Widget, spec: {name: " + name + "}}}\n" }
	user := valid + "needs: f\n"
	for _, step := range []struct {
		texts []string
		want  string // "" if the set is refused
	}{
		{[]string{user, header + fixture("built-in")}, "built-in"},
		{[]string{user + fixture("own")}, "own"},
		{[]string{with("spec.port", "spec.x"), header + fixture("refused")}, ""},
		{[]string{user}, "built-in"},
		{[]string{user, header + fixture("replaced")}, "replaced"},
	} {
		scenarios, err := library.Load(files(step.texts...))
		if (err != nil) != (step.want == "") {
			t.Fatalf("want the fixture %q; got the error %v", step.want, err)
		}
		for _, s := range scenarios {
			if got := specOf(t, s.Fixtures[0].Resource); got != `{"name":"`+step.want+`"}` {
				t.Errorf("got the fixture %s; want %s", got, step.want)
			}
		}
	}
}

func TestFind(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.yaml", "deep/er/b.yml", "C.YAML", "notes.txt", ".c.yaml", ".git/d.yaml", DefectsFile} {
		path := filepath.Join("my files", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(with("widget/port", "x"+filepath.Base(name))), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for where, want := range map[string][]string{
		"my files/":          {"my files/C.YAML:3", "my files/a.yaml:3", "my files/deep/er/b.yml:3"},
		"my files/notes.txt": {"my files/notes.txt:3"},
	} {
		found, err := Find(where)
		if err != nil {
			t.Fatal(err)
		}
		scenarios, err := NewLibrary(toys, widgetKinds(t)).Load(found)
		var got []string
		for _, s := range scenarios {
			got = append(got, s.Position)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, %v; want %v", where, got, err, want)
		}
	}
	if _, err := Find("absent"); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v; want an error that names the path", err)
	}
}

func TestNetworkVariables(t *testing.T) {
	for ipv6, dualStack := range map[bool]string{true: "a", false: ""} {
		v := NetworkVariables(cloud.Network{VPC: "v", Subnets: []string{"a", "b"}, IPv6: ipv6})
		got := []string{v["network.vpc"], v["network.subnet2"], v["network.subnet3"], v["network.dualStackSubnet1"]}
		if want := []string{"v", "b", "", dualStack}; !slices.Equal(got, want) {
			t.Errorf("with IPv6 %t, got %q; want %q", ipv6, got, want)
		}
	}
}
