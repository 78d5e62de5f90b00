package artifacts

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ackdrift/ackdrift/internal/document/redact"
	"github.com/ackdrift/ackdrift/internal/report"
)

// This file is the promise of format version 1, and has each of its fields. Never edit it to suit the code.
const fileV1 = "testdata/report-v1.json"

func reportV1(t *testing.T) *report.Report {
	t.Helper()
	file, err := os.Open(fileV1)
	must(t, err)
	defer file.Close()
	r, decoder := &report.Report{}, json.NewDecoder(file)
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(r))
	return r
}

func written(t *testing.T, r *report.Report) map[string]string {
	t.Helper()
	f := open(t, t.TempDir())
	must(t, f.WriteReports(r))
	return contents(t, f.Dir)
}

func decoded(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &object))
	return object
}

// Decoding alone would forgive a key whose case has changed.
func TestVersion1IsStillReadAndWritten(t *testing.T) {
	promised, err := os.ReadFile(fileV1)
	must(t, err)
	added := cmp.FilterPath(func(p cmp.Path) bool {
		want, _ := p.Last().Values()
		_, inObject := p.Last().(cmp.MapIndex)
		return inObject && !want.IsValid()
	}, cmp.Ignore())
	if diff := cmp.Diff(decoded(t, string(promised)), decoded(t, written(t, reportV1(t))[reportFile]), added); diff != "" {
		t.Errorf("(-promised +written):\n%s", diff)
	}
}

func TestMetadataKeepsOthersKeys(t *testing.T) {
	const ours = `"tester-version":"v1.0.0","ackdrift-run-id":"k3x9q2","ackdrift-cluster":"kind","ackdrift-aws":"emulator","ackdrift-seed":"42",
		"ackdrift-controller":"example.test/controller@v1.11.0","ackdrift-feature-gates":"IgnoreFieldDrift=true"}`
	for before, want := range map[string]string{
		"\n":   "{" + ours,
		"null": "{" + ours,
		`{"kubetest-version":"v2","nested":{"n":[1]},"ackdrift-seed":"old"}`: `{"kubetest-version":"v2","nested":{"n":[1]},` + ours,
	} {
		f := open(t, t.TempDir())
		put(t, f.Dir, before, metadataFile)
		must(t, f.WriteReports(reportV1(t)))
		if diff := cmp.Diff(decoded(t, want), decoded(t, contents(t, f.Dir)[metadataFile])); diff != "" {
			t.Errorf("after %q (-want +got):\n%s", before, diff)
		}
	}
}

func TestOneUnwritableReportDoesNotStopTheOthers(t *testing.T) {
	f := open(t, t.TempDir())
	must(t, os.Mkdir(f.path(junitFile), 0o755))
	err := f.WriteReports(reportV1(t))
	if files := contents(t, f.Dir); !strings.HasPrefix(fmt.Sprint(err), "writing "+junitFile) || len(files) != 7 || files[reportFile] == "" {
		t.Errorf("got %v and %d files; want the error and the four others and three specs' logs", err, len(files))
	}
}

func TestNoReportHasASecret(t *testing.T) {
	r := reportV1(t)
	r.Specs[1].Reason, r.Phases[1].Error, r.Notices[0], r.Instances[0].Gaps[0] = secret, secret, secret, secret
	r.Findings = []report.Finding{{Title: secret, Happened: secret, Recipe: &report.Recipe{Commands: secret}}}
	r.Gaps = []report.Gap{{Reason: secret, Remedy: secret}}
	for name, text := range written(t, r) {
		unaffected := name == metadataFile || isSpecLog(name) && name != specLog(r.Specs[1].ID)
		if strings.Contains(text, "s3cr3t") || !unaffected && !strings.Contains(text, redact.Mark) {
			t.Errorf("%s has the secret, or no mark in its place", name)
		}
	}
}

// parsedSuite is JUnit as a reader knows it, apart from the types that write it.
type parsedSuite struct {
	XMLName  xml.Name `xml:"testsuite"`
	Tests    int      `xml:"tests,attr"`
	Failures int      `xml:"failures,attr"`
	Skipped  int      `xml:"skipped,attr"`
	Cases    []struct {
		Name     string `xml:"name,attr"`
		Children []struct {
			XMLName xml.Name
			Message string `xml:"message,attr"`
			Text    string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"testcase"`
}

func parseJUnit(t *testing.T, r *report.Report) (suite parsedSuite) {
	t.Helper()
	must(t, xml.Unmarshal([]byte(written(t, r)[junitFile]), &suite))
	return suite
}

func TestJUnitOutcomes(t *testing.T) {
	for _, tc := range []struct {
		strict                      bool
		counts, known, inconclusive string
	}{
		{false, "7 2 3", "skipped known-defect: it never reads them", "skipped inconclusive: the control failed"},
		{true, "7 4 1", "failure it never reads them", "failure the control failed"},
	} {
		r := reportV1(t)
		r.Settings.Strict = tc.strict
		suite := parseJUnit(t, r)
		got := []string{fmt.Sprint(suite.Tests, suite.Failures, suite.Skipped)}
		for _, c := range suite.Cases {
			for _, child := range c.Children {
				c.Name += " " + child.XMLName.Local + " " + child.Message
			}
			got = append(got, c.Name)
		}
		if diff := cmp.Diff([]string{
			tc.counts, "deploy", "specs failure the controller crashed", "listener/port/applied", "listener/port/ignored failure the drift was undone",
			"rule/tags/reverted " + tc.known, "rule/tags/ignored " + tc.inconclusive, "traffic/scaling skipped skipped: no data plane",
		}, got); diff != "" {
			t.Errorf("strict=%t (-want +got):\n%s", tc.strict, diff)
		}
	}
}

func TestJUnitHoldsAnyText(t *testing.T) {
	const odd, want = "\x00\x1b[31m\xff\uFFFE <a b=\"&\">]]></failure>", "��[31m�� <a b=\"&\">]]></failure>"
	r := reportV1(t)
	r.Phases, r.Specs = nil, r.Specs[1:2]
	r.Specs[0].Reason = odd
	failure := parseJUnit(t, r).Cases[0].Children[0]
	if failure.Message != want {
		t.Errorf("the message is %q; want %q", failure.Message, want)
	}
	for _, part := range []string{want, "drifted   81", "To repeat it:\n" + r.Repeat} {
		if !strings.Contains(failure.Text, part) {
			t.Errorf("the failure lacks %q:\n%s", part, failure.Text)
		}
	}
}
