package suites

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/engine/schedule"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// A checkout replaces a built-in scenario by name, and loadDefault finds that one by its path.
func TestBuiltInScenariosAreNamedByTheirPaths(t *testing.T) {
	files, err := scenario.FindIn(builtIn, "")
	must(t, err)
	suite := load(t, released)
	var paths, names []string
	for _, file := range files {
		if path, isListed := strings.CutPrefix(file.Path, "elbv2/"); isListed && path != "fixtures.yaml" && !strings.HasPrefix(path, "parts/") {
			paths = append(paths, path)
		}
	}
	for _, each := range suite.scenarios {
		if names = append(names, each.Name); !strings.HasPrefix(each.Position, "built-in/elbv2/"+each.Name+".yaml:") {
			t.Errorf("%s is named %s", each.Position, each.Name)
		}
	}
	if len(names) == 0 || len(names) != len(paths) {
		t.Errorf("the files %q give the scenarios %q", paths, names)
	}
}

func TestEverySpecHasItsOwnIDAndItsScenarios(t *testing.T) {
	seen := map[string]bool{}
	for _, spec := range load(t, released).all {
		if seen[spec.ID] {
			t.Errorf("two specs are %s", spec.ID)
		}
		seen[spec.ID] = true
		if len(spec.Scripts) == 0 || slices.ContainsFunc(spec.Scripts, func(s *schedule.Script) bool { return len(s.Steps) == 0 && s.Cases == nil }) {
			t.Errorf("%s has no script to run", spec.ID)
		}
	}
}

func TestACheckoutAddsAndReplacesScenarios(t *testing.T) {
	sources, _ := checkout(t, map[string]string{
		"any.yaml": named("listener/port"), "new.yml": named("new/port"),
		// The built-in scenarios of rules would not load with this one.
		"fixtures.yaml": header + "fixtures: {a-rule: {like: blue}}",
	})
	suite, before := load(t, sources), len(load(t, released).IDs())
	if got := len(suite.IDs()); got != before+11 {
		t.Errorf("%d specs became %d; want nine of the new scenario, and the two edits that the built-in one cannot have", before, got)
	}
	must(t, suite.Select("quiet", "", "mine"))
	if got := suite.IDs(); !slices.Equal(got, []string{"listener/port/quiet", "new/port/quiet"}) {
		t.Errorf("the checkout's specs are %q", got)
	}
}

func TestGivenScenariosRunAloneAndOnce(t *testing.T) {
	_, dir := checkout(t, map[string]string{"1.yaml": named("z"), "2.yaml": named("a")})
	sources, _ := checkout(t, map[string]string{"left-out.yaml": named("b")})
	sources.Scenarios = []string{dir, dir + "/./1.yaml"}
	if ids := load(t, sources).IDs(); len(ids) != 19 || ids[0] != "a/applied" || ids[17] != "z/set" || ids[18] != checks.ResyncID {
		t.Errorf("got %q", ids)
	}
}

func TestLoadErrors(t *testing.T) {
	for _, tc := range []struct{ text, scenarios, want string }{
		{named("a") + "nope: 1", "", `a.yaml:10: unknown key "nope"`},
		{named("a") + "createOnly: true", "", "a.yaml:6: give either createOnly or field"},
		{header + "fixtures: {}", "a.yaml", "--scenarios: the files hold only fixtures"},
		{"", "missing", "--scenarios: stat "},
		{"", ".", "has no .yaml or .yml file"},
	} {
		files := map[string]string{}
		if tc.text != "" {
			files["a.yaml"] = tc.text
		}
		sources, dir := checkout(t, files)
		if tc.scenarios != "" {
			sources.Scenarios = []string{filepath.Join(dir, tc.scenarios)}
		}
		if _, err := Load(sources); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("got %v; want %s", err, tc.want)
		}
	}
	fewer := Sources{Controller: released.Controller, Kinds: ack.Kinds{"Rule": released.Kinds["Rule"]}}
	if _, err := Load(fewer); !strings.HasPrefix(fmt.Sprint(err), "the built-in fixtures do not fit "+released.Controller.String()) {
		t.Errorf("a controller that lacks a kind gives %v", err)
	}
}

func TestAServiceWithNoFilesOfOursRunsTheUsers(t *testing.T) {
	queue := *crds[0].DeepCopy()
	queue.Spec.Group, queue.Spec.Names.Kind = "sqs.services.k8s.aws", "Queue"
	queue.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"] = apiextensionsv1.JSONSchemaProps{
		Properties: map[string]apiextensionsv1.JSONSchemaProps{"delaySeconds": {Type: "string"}},
	}
	sources, dir := checkout(t, nil)
	sources.Kinds = ack.KindsOf([]apiextensionsv1.CustomResourceDefinition{queue})
	if err := load(t, sources).Select("", "", ""); !strings.HasPrefix(fmt.Sprint(err), "there are no scenarios for sqs; put some in") {
		t.Errorf("with no scenario, got %v", err)
	}
	must(t, os.WriteFile(filepath.Join(dir, "a.yaml"), []byte(`{formatVersion: 1, service: sqs, name: a, resource: {kind: Queue, spec: {}},
  field: spec.delaySeconds, observe: {call: GetQueueAttributes, query: a}, declared: 1, drift: {call: SetQueueAttributes}}`), 0o644))
	suite := load(t, sources)
	must(t, suite.Select("", "", "!feature"))
	if ids := suite.IDs(); len(ids) != 7 {
		t.Errorf("got %q; want the scenario's checks alone", ids)
	}
	must(t, suite.Select("", "", "fault"))
	want := []string{"feature/refused-create-queue", "feature/lost-create-queue", "feature/refused-delete-queue", "feature/lost-delete-queue", "feature/refused-revert-queue"}
	if ids := suite.IDs(); !slices.Equal(ids, want) {
		t.Errorf("for a scenario with no edit, got %q; want %q", ids, want)
	}
}

func TestSelect(t *testing.T) {
	suite := load(t, released)
	for _, tc := range []struct{ focus, skip, labels, want string }{
		{"^listener/port/re", "", "", "listener/port/reverted listener/port/resumed"},
		{"^listener/port/re", "resumed", "", "listener/port/reverted"},
		{"/tags/", "", "quiet && (Rule || Listener)", "listener/tags/quiet rule/tags/quiet"},
		{"^traffic/rule", "", "", "traffic/rule-condition traffic/rule-priority"},
		{"create-rule", "", "fault", "feature/refused-create-rule feature/lost-create-rule"},
		{"create-rule", "", "exhaustive", "feature/repeated-calls-create-rule"},
		{"^(feature/repeated-calls-create-rule)$", "", "", "feature/repeated-calls-create-rule"},
		{"^parts/", "", "", fmt.Sprintf("the filters select none of the %d specs; --list prints their ids", len(suite.all))},
	} {
		err := suite.Select(tc.focus, tc.skip, tc.labels)
		got := strings.Join(suite.IDs(), " ")
		if err != nil {
			got = err.Error()
		}
		if got != tc.want {
			t.Errorf("Select(%q, %q, %q) gives %s; want %s", tc.focus, tc.skip, tc.labels, got, tc.want)
		}
	}
}
