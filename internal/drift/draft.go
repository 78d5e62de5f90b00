package drift

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/report"
)

// Amended returns the list without the entries that are fixed, and with one more defect for each scenario that has unlisted failures.
func (d *Defects) Amended(results []report.Spec, isFixed func(Symptom) bool) *Defects {
	amended := &Defects{Controller: d.Controller, Edition: max(d.Edition, 1)}
	for _, defect := range d.List {
		// The entries that were inherited are now the list's own.
		for _, s := range defect.Specs {
			amended.Edition = max(amended.Edition, s.Since)
		}
		defect.Specs = slices.DeleteFunc(slices.Clone(defect.Specs), isFixed)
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
					Title: group + " fails as " + entry.Cause.Fails,
					Cause: "Not explained yet. The run said, of " + path.Base(entry.ID) + ": " + oneLine(entry.Text),
				})
			}
			defect := &defects[places[group]]
			if !slices.ContainsFunc(defect.Specs, func(s Symptom) bool { return s.ID == entry.ID && s.Cause.Covers(entry.Cause) }) {
				defect.Specs = append(defect.Specs, Symptom{ID: entry.ID, Fails: FailureKind(entry.Cause.Fails), Cause: &entry.Cause, OnlyInSequence: entry.OnlyInSequence})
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
				ID             string
				Fails          FailureKind
				Cause          *report.Cause `yaml:",omitempty"`
				Match          string        `yaml:",omitempty"`
				OnlyInSequence bool          `yaml:"onlyInSequence,omitempty"`
			}{s.ID, s.Fails, s.Cause, s.Match, s.OnlyInSequence})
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
