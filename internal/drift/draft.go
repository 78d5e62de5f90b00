package drift

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/report"
)

// unlisted returns the failures of a spec and of its control that the list could excuse, and does not. Either may be nil.
func (d *Defects) unlisted(s Spec, own, control *Failure) []report.Unlisted {
	var entries []report.Unlisted
	add := func(id string, f *Failure) {
		if f != nil && f.Kind.listable() && d.find(id, f) == nil {
			entries = append(entries, report.Unlisted{ID: id, Fails: string(f.Kind), Reason: f.cause.Error()})
		}
	}
	add(s.ID, own)
	if control != nil {
		add(s.controlID(), control.inControl())
	}
	return entries
}

// annotatedMark is in the failure of `applied` when only the annotated resource shows it. A draft
// matches that, so that its entry does not also excuse a field that is never applied at all.
const annotatedMark = "with the annotation"

// Amended returns the list without the specs that passed, and with one more defect for each scenario that has unlisted failures.
func (d *Defects) Amended(results []report.Spec) *Defects {
	amended := &Defects{Controller: d.Controller, Edition: max(d.Edition, 1)}
	passed := func(s Symptom) bool {
		return slices.ContainsFunc(results, func(r report.Spec) bool { return r.ID == s.ID && r.Outcome == report.Passed })
	}
	for _, defect := range d.List {
		// The entries that were inherited are now the list's own.
		for _, s := range defect.Specs {
			amended.Edition = max(amended.Edition, s.Since)
		}
		defect.Specs = slices.DeleteFunc(slices.Clone(defect.Specs), passed)
		if len(defect.Specs) > 0 {
			amended.List = append(amended.List, defect)
		}
	}

	amended.List = append(amended.List, unexplained(results)...)
	return amended
}

// unexplained makes one defect of the unlisted failures of each scenario, and of each spec that has no scenario.
func unexplained(results []report.Spec) []Defect {
	var defects []Defect
	places := map[string]int{}
	for _, result := range results {
		for _, entry := range result.Unlisted {
			group := cmp.Or(result.Scenario, entry.ID)
			if _, started := places[group]; !started {
				places[group] = len(defects)
				defects = append(defects, Defect{
					Title: group + " fails as " + entry.Fails,
					Cause: "Not explained yet. The run said, of " + path.Base(entry.ID) + ": " + oneLine(entry.Reason),
				})
			}
			symptom := Symptom{ID: entry.ID, Fails: FailureKind(entry.Fails)}
			if strings.Contains(entry.Reason, annotatedMark) {
				symptom.Match = annotatedMark
			}
			defect := &defects[places[group]]
			if !slices.Contains(defect.Specs, symptom) {
				defect.Specs = append(defect.Specs, symptom)
			}
		}
	}
	return defects
}

// YAML gives the list as ReadDefects reads it.
func (d *Defects) YAML() []byte {
	type defect struct {
		Title, Cause string
		Specs        []*yaml.Node
	}
	file := struct {
		FormatVersion int    `yaml:"formatVersion"`
		Controller    string `yaml:",omitempty"`
		Edition       int
		Defects       []defect
	}{DefectsFormatVersion, d.Controller, d.Edition, []defect{}}
	for _, each := range d.List {
		written := defect{Title: each.Title, Cause: each.Cause}
		for _, s := range each.Specs {
			var line yaml.Node
			// Encoding fails only for a type that YAML cannot hold.
			_ = line.Encode(struct {
				ID    string
				Fails FailureKind
				Match string `yaml:",omitempty"`
			}{s.ID, s.Fails, s.Match})
			line.Style = yaml.FlowStyle
			written.Specs = append(written.Specs, &line)
		}
		file.Defects = append(file.Defects, written)
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	_ = encoder.Encode(file)
	return text.Bytes()
}
