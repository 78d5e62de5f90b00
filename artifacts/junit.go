package artifacts

import (
	"encoding/xml"
	"slices"
	"strings"
	"time"

	"github.com/ackdrift/ackdrift/internal/report"
)

type testSuite struct {
	XMLName   xml.Name   `xml:"testsuite"`
	Name      string     `xml:"name,attr"`
	Tests     int        `xml:"tests,attr"`
	Failures  int        `xml:"failures,attr"`
	Skipped   int        `xml:"skipped,attr"`
	Time      float64    `xml:"time,attr"`
	Timestamp string     `xml:"timestamp,attr"`
	Cases     []testCase `xml:"testcase"`
}

// Spyglass hides the text of <error>, and lets <skipped> win over <failure>: a case has one at most.
type testCase struct {
	Name  string  `xml:"name,attr"`
	Class string  `xml:"classname,attr"`
	Time  float64 `xml:"time,attr"`
	// Properties name a spec's stand-in, and the confidence of its failure.
	Properties *properties `xml:"properties"`
	Failure    *message    `xml:"failure"`
	Skipped    *message    `xml:"skipped"`
	Output     string      `xml:"system-out,omitempty"`
	rank       int
}

type properties struct {
	List []property `xml:"property"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

func propertiesOf(spec report.Spec) *properties {
	if spec.StandIn == "" {
		return nil
	}
	all := &properties{[]property{{"stand-in", spec.StandIn}}}
	if spec.Confidence != "" {
		all.List = append(all.List, property{"confidence", string(spec.Confidence)})
	}
	return all
}

type message struct {
	Summary string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junit relies on encoding/xml to replace what XML cannot hold: control characters and invalid UTF-8.
func junit(r *report.Report) []byte {
	suite := testSuite{Name: "ackdrift", Time: r.Seconds, Timestamp: r.Started.UTC().Format(time.RFC3339)}
	fail := func(text string) *message {
		suite.Failures++
		summary, _, _ := strings.Cut(text, "\n")
		if r.Repeat != "" {
			text += "\n\nTo repeat it:\n" + r.Repeat
		}
		return &message{summary, text}
	}
	for _, phase := range r.Phases {
		c := testCase{Name: phase.Name, Class: "ackdrift.phase", Time: phase.Seconds}
		if phase.Name == "specs" && r.Comparison != nil {
			c.Output, c.rank = comparisonText(r.Comparison), summaryRank
		}
		if phase.Error != "" {
			c.Failure = fail(strings.TrimSuffix(phase.Error+"\n"+c.Output, "\n"))
		}
		suite.Cases = append(suite.Cases, c)
	}
	changes := changesByID(r.Comparison)
	for _, spec := range r.Specs {
		c := testCase{Name: spec.ID, Class: "ackdrift.spec", Time: spec.Seconds, Properties: propertiesOf(spec), rank: trendRanks[spec.Trend]}
		change, differs := changes[spec.ID]
		if differs {
			c.Output = string(spec.Trend) + ": " + change.Text()
		}
		switch {
		case spec.Trend == report.Regressed:
			c.Failure = fail("regressed (" + change.Transition() + "): " + spec.Reason + "\n" + strings.Join(r.Explain(spec), "\n"))
		case spec.Outcome == report.Failed && spec.Trend != "":
			suite.Skipped++
			c.Skipped = &message{Summary: "failed in the baseline too: " + spec.Reason}
		case spec.FailsRun(r.Settings.Strict):
			c.Failure = fail(spec.Reason + "\n" + strings.Join(r.Explain(spec), "\n"))
		case spec.Outcome != report.Passed:
			suite.Skipped++
			c.Skipped = &message{Summary: string(spec.Outcome) + ": " + spec.Reason}
		}
		suite.Cases = append(suite.Cases, c)
	}
	slices.SortStableFunc(suite.Cases, func(a, b testCase) int { return a.rank - b.rank })
	suite.Tests = len(suite.Cases)
	text, _ := xml.MarshalIndent(suite, "", "  ") // these types cannot fail
	return append(append([]byte(xml.Header), text...), '\n')
}

// comparisonText has a line for each spec or field that regressed or was fixed.
func comparisonText(c *report.Comparison) string {
	lines := []string{c.Tally() + ", compared with " + c.Baseline}
	for _, change := range c.Regressed {
		lines = append(lines, "regressed "+change.ID+": "+change.Transition())
	}
	for _, change := range c.Fixed {
		lines = append(lines, "fixed "+change.ID+": "+change.Transition())
	}
	return strings.Join(append(lines, c.Differences...), "\n")
}

func changesByID(c *report.Comparison) map[string]report.Change {
	changes := map[string]report.Change{}
	if c != nil {
		for _, change := range slices.Concat(c.Regressed, c.Fixed, c.Changed) {
			changes[change.ID] = change
		}
	}
	return changes
}

// The cases of a comparison come first, in this order. The others have rank 0.
const summaryRank = -4

var trendRanks = map[report.Trend]int{report.Regressed: -3, report.Fixed: -2, report.Changed: -1}
