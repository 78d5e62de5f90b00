package verdict

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Amended returns the list without the entries that are fixed, and with one more defect for each scenario that has unlisted failures.
func (d *Defects) Amended(results []report.Spec, isFixed func(Entry) bool) *Defects {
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

// unexplained makes one defect of the unlisted failures of each scenario, of each spec that has no scenario, and
// of the edits of create-only fields that the controller passes over in each kind.
func unexplained(results []report.Spec) []Defect {
	var defects []Defect
	places := map[string]int{}
	for _, result := range results {
		for _, entry := range result.Unlisted {
			group := cmp.Or(result.Scenario, entry.ID)
			title := group + " fails as " + entry.Cause.Fails
			if entry.Cause.CreateOnly {
				group = result.Kind + ", create-only"
				title = result.Kind + " says nothing when a create-only or write-only field is edited"
			}
			if _, started := places[group]; !started {
				places[group] = len(defects)
				defects = append(defects, Defect{
					Title: title,
					Cause: "Not explained yet. The run said, of " + path.Base(entry.ID) + ": " + document.OneLine(entry.Text),
				})
			}
			defect := &defects[places[group]]
			if !slices.ContainsFunc(defect.Specs, func(s Entry) bool { return s.ID == entry.ID && s.Cause.Covers(entry.Cause) }) {
				defect.Specs = append(defect.Specs, Entry{ID: entry.ID, Fails: Fails(entry.Cause.Fails), Cause: &entry.Cause, OnlyInSequence: entry.OnlyInSequence})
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
				Fails          Fails
				Cause          *report.Cause `yaml:",omitempty"`
				Match          string        `yaml:",omitempty"`
				OnlyInSequence bool          `yaml:"onlyInSequence,omitempty"`
				StandIn        string        `yaml:"standIn,omitempty"`
			}{s.ID, s.Fails, s.Cause, s.Match, s.OnlyInSequence, s.StandIn})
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
