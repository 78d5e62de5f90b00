package suites

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ackdrift/ackdrift/internal/ack"
	"github.com/ackdrift/ackdrift/internal/checks"
	"github.com/ackdrift/ackdrift/internal/report"
	"github.com/ackdrift/ackdrift/internal/run/options"
	"github.com/ackdrift/ackdrift/internal/scenario"
	"github.com/ackdrift/ackdrift/internal/verdict"
)

func TestCoverageShowsAFieldAddedUpstream(t *testing.T) {
	var grown []apiextensionsv1.CustomResourceDefinition
	for _, crd := range crds {
		if crd = *crd.DeepCopy(); crd.Spec.Names.Kind == "Rule" {
			// A Listener's field of this name is covered.
			crd.Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"].Properties["port"] = apiextensionsv1.JSONSchemaProps{Type: "integer"}
		}
		grown = append(grown, crd)
	}
	suite := load(t, Sources{Controller: released.Controller, Kinds: ack.KindsOf(grown)})
	must(t, suite.Select("^rule/tags/", "", "")) // filters change nothing
	coverage := suite.Coverage()
	for _, want := range []report.Coverage{
		{Kind: "Rule", Field: "spec.port", State: report.NotCovered},
		{Kind: "Listener", Field: "spec.port", State: report.Covered, Scenarios: []string{"listener/port"}},
		{Kind: "LoadBalancer", Field: "spec.subnetRefs", State: report.Covered, Scenarios: []string{"load-balancer/subnets"}},
		{Kind: "LoadBalancer", Field: "spec.scheme", State: report.Immutable},
	} {
		if !slices.ContainsFunc(coverage, func(c report.Coverage) bool { return cmp.Equal(c, want) }) {
			t.Errorf("the coverage lacks %v:\n%v", want, coverage)
		}
	}
}

// Tests depend on these line numbers.
const defectList = `formatVersion: 1
defects:
  - title: blind
    cause: it never looks
    specs:
      - {id: rule/tags/quiet, fails: wrote}
      - {id: no/such/spec, fails: never-read}
`

func TestNotices(t *testing.T) {
	plain, _ := checkout(t, nil)
	own, dir := checkout(t, map[string]string{"known-defects.yaml": defectList, "a.yaml": named("a")})
	list := filepath.Join(dir, "known-defects.yaml")
	given, partial := released, own
	given.KnownDefects, partial.Scenarios = list, []string{dir}
	unknown := "there is no spec no/such/spec; correct or remove its entry at " + list + ":7"
	for _, tc := range []struct {
		name    string
		sources Sources
		outcome report.Outcome
		want    []string
	}{
		{"the release", released, report.KnownDefect, nil},
		{"a checkout with no list, excused", plain, report.KnownDefect,
			[]string{"the known defects are those of " + options.DefaultController + "; a checkout can carry its own in test/ackdrift/"}},
		{"a checkout with no list, not excused", plain, report.Passed, nil},
		{"a checkout's list", own, report.KnownDefect, []string{unknown}},
		{"a fixed defect", given, report.Passed, []string{"rule/tags/quiet now passes; remove its entry at " + list + ":6", unknown}},
		{"only some scenarios", partial, report.Skipped, []string{unknown}},
	} {
		suite := load(t, tc.sources)
		must(t, suite.Select("quiet", "", "")) // a spec that is left out still exists
		if diff := cmp.Diff(tc.want, suite.Notices([]report.Spec{{ID: "rule/tags/quiet", Outcome: tc.outcome}})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tc.name, diff)
		}
	}
}

func TestDefectListErrorsGiveFileAndLine(t *testing.T) {
	for _, tc := range []struct{ old, with, want string }{
		{"formatVersion: 1", "formatVersion: 2", ":1: formatVersion is 2"},
		{"    cause: it never looks\n", "", `:3: the key "cause" is missing`},
		{"title: blind", "title: [blind]", ":3: want a single value"},
		{"specs:", "spec:", `:5: unknown key "spec"; did you mean "specs"?`},
		{"fails: wrote", "fails: no-reconcile", `:6: "no-reconcile" is not a way to fail that can be listed`},
		{"{id: no/such/spec, fails: never-read}", "no/such/spec", ":7: want a mapping"},
		{"fails: wrote", "fails: wrote, cause: it writes", ":6: want a mapping"},
		{"fails: wrote", "fails: wrote, cause: {call: A}", `:6: unknown key "call"; did you mean "calls"?`},
		{"fails: wrote", "fails: wrote, cause: {annotated: perhaps}", ":6: want true or false"},
		{"fails: wrote", "fails: wrote, cause: {fault: {kind: lost, action: A}}", `:6: unknown kind of fault "lost"`},
		{"id: no/such/spec, ", "", `:7: the key "id" is missing`},
		{defectList, "", ": want one YAML document"},
	} {
		sources, dir := checkout(t, map[string]string{"known-defects.yaml": strings.Replace(defectList, tc.old, tc.with, 1)})
		if _, err := Load(sources); !strings.HasPrefix(fmt.Sprint(err), filepath.Join(dir, "known-defects.yaml")+tc.want) {
			t.Errorf("got %v; want %s", err, tc.want)
		}
	}
	missing := released
	missing.KnownDefects = filepath.Join(t.TempDir(), "missing.yaml")
	if _, err := Load(missing); !strings.Contains(fmt.Sprint(err), missing.KnownDefects) {
		t.Errorf("a missing list gives %v", err)
	}
}

func TestMisspeltIDIsNoticedInARunOfItsScenario(t *testing.T) {
	const cases = "../test/testdata/cases/"
	sources := released
	sources.KnownDefects = cases + "lists/misspelt-id.yaml"
	// The other entry is for a scenario that the second run lacks, which is no reason for a notice.
	for _, file := range []string{"empty-attribute.yaml", "two-ports.yaml"} {
		sources.Scenarios = []string{cases + file}
		notices := load(t, sources).Notices(nil)
		if len(notices) != 1 || !strings.HasPrefix(notices[0], "there is no spec case/empty-attribute/resumd; ") {
			t.Errorf("with %s the notices are %q", file, notices)
		}
	}
}

// The tester's own words may narrow an entry. A back end's prose differs between the emulator and AWS.
func TestBuiltInDefectsMatchNoProse(t *testing.T) {
	allowed := regexp.MustCompile(`^(|made no write|with the annotation|(called |refused )?[A-Z]\w+(, [A-Z]\w+)*(: [A-Z][\w.]+)?)$`)
	lists, err := fs.Glob(builtIn, "*/"+scenario.DefectsFile)
	must(t, err)
	if len(lists) == 0 {
		t.Fatal("there is no built-in list")
	}
	for _, list := range lists {
		defects, err := verdict.ReadDefects(builtIn, list, list)
		must(t, err)
		for _, entry := range defects.Entries(func(string) bool { return true }) {
			if !allowed.MatchString(entry.Match) {
				t.Errorf("%s: %q is more than operations and an error code", entry.Position, entry.Match)
			}
			if entry.Since > defects.Edition {
				t.Errorf("%s: the entry is of edition %d, and its list of %d", entry.Position, entry.Since, defects.Edition)
			}
		}
	}
}

// An entry without `since` reaches no stored list, whose users would then fail of a spec that they never had.
func TestEntriesThatTheFirstReleaseLackedAreInherited(t *testing.T) {
	stored := released
	stored.KnownDefects = "../test/testdata/release-1/known-defects.yaml"
	inForce := load(t, stored).defects
	for _, entry := range load(t, released).defects.Entries(func(string) bool { return true }) {
		listed := inForce.Entries(func(id string) bool { return id == entry.ID })
		if !slices.ContainsFunc(listed, func(s verdict.Entry) bool { return s.Fails == entry.Fails }) {
			t.Errorf("%s: %s needs `since`", entry.Position, entry.ID)
		}
	}
}

func TestTheDraftDropsOnlyAnEntryThatTheRunHasTested(t *testing.T) {
	sources, _ := checkout(t, map[string]string{"known-defects.yaml": `
formatVersion: 1
edition: 99
defects:
  - title: t
    cause: c
    specs:
      - {id: rule/tags/applied, fails: not-applied, cause: {annotated: true}}
      - {id: rule/tags/reverted, fails: never-read}
      - {id: rule/tags/quiet, fails: wrote, onlyInSequence: true}
`})
	var passed []report.Spec
	for _, check := range []string{"applied", "reverted", "quiet"} {
		passed = append(passed, report.Spec{ID: "rule/tags/" + check, Outcome: report.Passed})
	}
	for _, tc := range []struct {
		gateOff, isolated bool
		kept              []string
	}{{}, {gateOff: true, kept: []string{"applied"}}, {isolated: true, kept: []string{"quiet"}}} {
		suite := load(t, sources)
		suite.gateOff, suite.isolated = tc.gateOff, tc.isolated
		var kept []string
		for _, match := range regexp.MustCompile(`id: rule/tags/(\w+)`).FindAllSubmatch(suite.DraftDefects(&report.Report{Specs: passed}), -1) {
			kept = append(kept, string(match[1]))
		}
		if notices := suite.Notices(passed); !slices.Equal(kept, tc.kept) || len(notices) != len(passed)-len(kept) {
			t.Errorf("%+v keeps %q, with the notices %q", tc, kept, notices)
		}
	}
}

func TestWhatCountsAsProved(t *testing.T) {
	_, dir := checkout(t, map[string]string{
		"port.yaml": named("port"),
		"path.yaml": header + "name: path\nresource: {like: blue}\nfield: spec.healthCheckPath\neditOnly: {spec: {healthCheckPath: /a}}",
		"rest.yaml": header + "name: group/at-rest\nresource: {like: blue}\nfield: spec.tags\neditOnly: {spec: {tags: []}}",
		"made.yaml": header + "name: made\nresource: {like: blue}\ncreateOnly: True",
	})
	sources := released
	sources.Scenarios = []string{dir}
	suite := load(t, sources)
	states := map[string]report.CoverageState{}
	for _, field := range suite.Coverage() {
		states[field.Kind+"."+field.Field] = field.State
	}
	if states["TargetGroup.spec.port"] != report.Covered || states["TargetGroup.spec.healthCheckPath"] != report.EditOnly || states["TargetGroup.spec.tags"] != report.NotCovered {
		t.Errorf("the coverage is %v", states)
	}

	result := func(scenario string, outcome report.Outcome, cause *report.Cause) report.Spec {
		spec := report.Spec{Scenario: scenario, Kind: "TargetGroup", Outcome: outcome, Cause: cause}
		if cause != nil {
			spec.Fails = cause.Fails
		}
		return spec
	}
	wrote := &report.Cause{Fails: "wrote"}
	for name, tc := range map[string]struct {
		result                report.Spec
		kinds, fields, faulty int
	}{
		"a pass":                       {result("port", report.Passed, nil), 1, 1, 0},
		"a known defect":               {result("path", report.KnownDefect, wrote), 1, 1, 1},
		"a lifecycle":                  {result("", report.Passed, nil), 1, 0, 0},
		"a skip":                       {result("port", report.Skipped, nil), 0, 0, 0},
		"a control that failed":        {result("port", report.Inconclusive, &report.Cause{Fails: "wrote", Control: true}), 0, 0, 0},
		"a bad scenario":               {result("port", report.Failed, &report.Cause{Fails: "bad-scenario"}), 0, 0, 0},
		"a kind that never rests":      {result("group/at-rest", report.KnownDefect, wrote), 0, 0, 0},
		"a kind that is never created": {result("made", report.KnownDefect, &report.Cause{Fails: "not-synced"}), 0, 0, 0},
		"a clean run that failed":      {result("", report.KnownDefect, &report.Cause{Fails: "wrote", CleanRun: "port"}), 0, 0, 0},
		"the resync":                   {report.Spec{ID: checks.ResyncID, Outcome: report.Passed}, 0, 0, 0},
	} {
		if got := suite.Proved([]report.Spec{tc.result}); got.Kinds != tc.kinds || got.Fields != tc.fields || got.Faulty != tc.faulty || got.OfKinds != 4 {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}
