// Package report is the model of report.json, from which every other report is drawn.
// Fields may be added, but never renamed or removed: see docs/artifacts.md.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// FormatVersion is the version of report.json that this package writes.
const FormatVersion = 1

// Report is all that is known about one run.
type Report struct {
	FormatVersion int       `json:"formatVersion"`
	RunID         string    `json:"runId"`
	Started       time.Time `json:"started"`
	Seconds       float64   `json:"seconds"`
	ExitCode      int       `json:"exitCode"`
	// Unfinished marks the report that is written before teardown, which may yet fail.
	Unfinished bool `json:"unfinished,omitempty"`
	// Verdict is one sentence for people.
	Verdict string `json:"verdict"`
	// Proved is absent only from the reports of earlier releases.
	Proved    *Proved   `json:"proved,omitempty"`
	Settings  Settings  `json:"settings"`
	Selection Selection `json:"selection,omitzero"`
	// Comparison is set with --baseline.
	Comparison *Comparison `json:"comparison,omitempty"`
	// Diagnoses say how the environment failed. The first is what ended the run.
	Diagnoses []Diagnosis `json:"diagnoses,omitempty"`
	Notices   []string    `json:"notices,omitempty"`
	// Repeat is a shell command that repeats a failed run.
	Repeat string `json:"repeat,omitempty"`
	// Findings are the causes that fail the run, and Known those that a list or the baseline excuses. Each list starts with the worst.
	Findings []Finding `json:"findings,omitzero"`
	Known    []Finding `json:"knownFindings,omitempty"`
	// Gaps starts with the largest.
	Gaps []Gap `json:"gaps,omitempty"`
	// Next says what to do now, with a command if there is one.
	Next   string  `json:"next,omitempty"`
	Phases []Phase `json:"phases"`
	Specs  []Spec  `json:"specs"`
	Trials []Trial `json:"trials,omitempty"`
	// Command is set with --exec.
	Command   *Command   `json:"command,omitempty"`
	Instances []Instance `json:"instances,omitempty"`
	Coverage  []Coverage `json:"coverage,omitempty"`
}

// Settings is what the run was made of.
type Settings struct {
	Tester     string `json:"tester"`
	Cluster    string `json:"cluster"`
	Controller string `json:"controller"`
	Versions
	FeatureGates string `json:"featureGates"`
	// AddedGates are those of FeatureGates that the tester turned on for its own sake.
	AddedGates string `json:"addedGates,omitempty"`
	AWS        string `json:"aws"`
	Seed       int64  `json:"seed"`
	Parallel   int    `json:"parallel"`
	Isolate    bool   `json:"isolate,omitempty"`
	Strict     bool   `json:"strict"`
	// Generation is that of the controller's Deployment when the run ended.
	Generation int64 `json:"deploymentGeneration,omitempty"`
}

// GivenGates are the feature gates without those that the tester has added.
func (s Settings) GivenGates() string {
	added := strings.Split(s.AddedGates, ",")
	return strings.Join(slices.DeleteFunc(strings.Split(s.FeatureGates, ","), func(gate string) bool { return slices.Contains(added, gate) }), ",")
}

// Selection is how the specs were chosen. The zero value is all of the default ones.
type Selection struct {
	// Scenarios are the paths of --scenarios and --learn.
	Scenarios []string `json:"scenarios,omitempty"`
	// Filters are the flags that select among their specs.
	Filters string `json:"filters,omitempty"`
}

// Versions are known once the controller is built and the cluster is up.
type Versions struct {
	// Runtime is the MODULE@VERSION or the folder of ACK's runtime.
	Runtime string `json:"runtime,omitempty"`
	// The checkouts are set for a folder that git tracks.
	ControllerCheckout *Checkout `json:"controllerCheckout,omitempty"`
	RuntimeCheckout    *Checkout `json:"runtimeCheckout,omitempty"`
	Kubernetes         string    `json:"kubernetes,omitempty"`
	// Moto is set if the run started that.
	Moto string `json:"moto,omitempty"`
}

// Checkout is the state of a folder in git.
type Checkout struct {
	Commit string `json:"commit"`
	// Modified says that it had changes or new files that were not committed.
	Modified bool `json:"modified"`
}

// String gives the commit, and whether there were changes. It is empty for no checkout.
func (c *Checkout) String() string {
	switch {
	case c == nil:
		return ""
	case c.Modified:
		return c.Commit + ", with changes"
	}
	return c.Commit
}

// Phase is one step of the run. Phases can overlap.
type Phase struct {
	Name    string    `json:"name"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Detail  string    `json:"detail,omitempty"`
	Error   string    `json:"error,omitempty"`
}

// Command is the evidence of --exec.
type Command struct {
	Line string `json:"line"`
	// Output is the end of what it printed, except to a terminal.
	Output string `json:"output"`
	// Calls are the last in the journal, the controller's included. EarlierCalls counts the others.
	Calls        []Event `json:"calls"`
	EarlierCalls int     `json:"earlierCalls,omitempty"`
}

// Diagnosis explains a failure of the environment. It is also an error.
type Diagnosis struct {
	Summary string `json:"summary"`
	// Quotes are the controller's or the kubelet's own words.
	Quotes []string `json:"quotes,omitempty"`
	// Log is the path of the log that says more, inside the artifacts folder.
	Log string `json:"log,omitempty"`
}

func (d *Diagnosis) Error() string {
	var text strings.Builder
	text.WriteString(d.Summary)
	for _, quote := range d.Quotes {
		fmt.Fprintf(&text, "\n  > %s", quote)
	}
	if d.Log != "" {
		fmt.Fprintf(&text, "\n  log: %s", d.Log)
	}
	return text.String()
}

// Instance is one run of one of the controller's containers, or of its process.
type Instance struct {
	Pod       string    `json:"pod"`
	Container string    `json:"container"`
	Restart   int32     `json:"restart"`
	Path      string    `json:"path"`
	Started   time.Time `json:"started,omitzero"`
	Ended     time.Time `json:"ended,omitzero"`
	Lines     int64     `json:"lines"`
	// Gaps has an entry for each place in the log where lines may be missing.
	Gaps []string `json:"gaps,omitempty"`
}

// Coverage says whether a scenario drifts one spec field of a CRD.
type Coverage struct {
	Kind      string        `json:"kind"`
	Field     string        `json:"field"`
	State     CoverageState `json:"state"`
	Scenarios []string      `json:"scenarios,omitempty"`
	// Leaves is absent from the reports of earlier releases, and for a field that has no leaf of its own that can change.
	Leaves *Leaves `json:"leaves,omitempty"`
	// Reason says why the field was not learned, or which fault left its learned scenario with only an edit.
	Reason string `json:"reason,omitempty"`
	// Remedy is the end of a Reason that says what would help.
	Remedy string `json:"-"`
	// Unselected means that the run did not try to learn the field, because of its filters.
	Unselected bool `json:"unselected,omitempty"`
}

// ID gives KIND.spec.FIELD.
func (c Coverage) ID() string { return c.Kind + "." + c.Field }

// Leaves counts those of a field that can change, and those among them with a verdict.
type Leaves struct {
	Total  int `json:"total"`
	Proved int `json:"proved"`
	// Each leaf's path is in one of these. A faulty one has a verdict that is not a pass.
	Sound    []string `json:"sound,omitempty"`
	Faulty   []string `json:"faulty,omitempty"`
	Unproved []string `json:"unproved,omitempty"`
}

// CoverageState is one of the constants below.
type CoverageState string

// The states of a field.
const (
	Covered    CoverageState = "covered"
	EditOnly   CoverageState = "edit only"
	Immutable  CoverageState = "immutable"
	NotCovered CoverageState = "not covered"
	NotLearned CoverageState = "not learned"
)

// Depth orders the states by how much of the field is tested. It is 0 for nothing.
func (s CoverageState) Depth() int { return slices.Index([]CoverageState{EditOnly, Covered}, s) + 1 }

// Seconds rounds d as the reports show it.
func Seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

// WriteJSON writes report.json. The trials are nearly all of it, so they are encoded one at a time.
func (r *Report) WriteJSON(w io.Writer) error {
	rest := *r
	rest.Trials = nil
	text, err := json.MarshalIndent(rest, "", " ")
	if err != nil {
		return err
	}
	// A failed write sticks to the buffer, and Flush returns it.
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s", bytes.TrimSuffix(text, []byte("\n}")))
	separator, end := ",\n \"trials\": [", "\n}\n"
	for _, t := range r.Trials {
		text, err := json.MarshalIndent(t, "  ", " ")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n  %s", separator, text)
		separator, end = ",", "\n ]\n}\n"
	}
	fmt.Fprint(out, end)
	return out.Flush()
}

// Proved says how much of the controller got a verdict: a pass, or a failure that is the controller's.
type Proved struct {
	// Kinds counts those with a verdict on a field or on their lifecycle.
	Kinds   int `json:"kinds"`
	OfKinds int `json:"ofKinds"`
	// Fields counts the top-level fields of the specs that can change, without the references that only fill in another.
	Fields   int `json:"fields"`
	OfFields int `json:"ofFields"`
	// Leaves counts the scalars in those fields, at any depth, and their lists and maps of scalars.
	Leaves   int `json:"leaves"`
	OfLeaves int `json:"ofLeaves"`
	// Faulty counts those among Fields that the controller mishandles, whether or not that is a known defect.
	Faulty int `json:"faulty"`
}

// String gives the counts in words.
func (p *Proved) String() string {
	if p == nil || p.OfKinds == 0 {
		return "proved no kind and no field"
	}
	text := fmt.Sprintf("proved %d of %d kinds and %d of %d fields", p.Kinds, p.OfKinds, p.Fields, p.OfFields)
	if p.Faulty > 0 {
		text += fmt.Sprintf(", %d of them faulty", p.Faulty)
	}
	if p.OfLeaves > 0 {
		text += fmt.Sprintf("; %d of %d leaves", p.Leaves, p.OfLeaves)
	}
	return text
}
