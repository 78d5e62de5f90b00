package verdict

import (
	"bytes"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ackdrift/ackdrift/internal/document"
	"github.com/ackdrift/ackdrift/internal/report"
)

// Draft is what a run has found out about a list.
type Draft struct {
	// Findings are all of the run's. Those that no list explains each become a defect.
	Findings []report.Finding
	Specs    []report.Spec
	Coverage []report.Coverage
	// IsFixed reports whether an entry no longer holds.
	IsFixed func(Entry) bool
}

// Amended returns the list that makes such a run green: without the entries that are fixed, and with the new findings and gaps.
func (d *Defects) Amended(run Draft) *Defects {
	amended := &Defects{Controller: d.Controller, Edition: max(d.Edition, 1), Gaps: d.amendedGaps(run)}
	// The draft goes on removing what it would otherwise get back: the runtime's entries, and those that it would inherit.
	// A list that extends has the newest edition, so its draft inherits none.
	amended.Remove = slices.DeleteFunc(slices.Clone(d.removed), func(gone Entry) bool { return d.Extends && !d.isRuntimes(gone) })
	for _, defect := range d.List {
		// The entries that were inherited are now the list's own. Those of the runtime apply unless a list removes them.
		for _, s := range defect.Specs {
			amended.Edition = max(amended.Edition, s.Since)
		}
		if defect.Runtimes == nil {
			defect.Specs = slices.DeleteFunc(slices.Clone(defect.Specs), run.IsFixed)
			amended.List = append(amended.List, defect)
		}
	}
	for _, finding := range run.Findings {
		amended.List = append(amended.List, unexplained(finding))
	}
	amended.List = slices.DeleteFunc(amended.List, func(defect Defect) bool { return len(defect.Specs) == 0 })
	return amended
}

// unexplained has an entry for each of a finding's failures that a list can excuse, and that none does.
func unexplained(finding report.Finding) Defect {
	defect := Defect{Title: finding.Title, Cause: "Not explained yet. The run said: " + document.OneLine(finding.Happened)}
	if defect.Unconfirmed = finding.Confidence == report.Unconfirmed; defect.Unconfirmed {
		defect.Cause = "This may be the stand-in's doing: " + finding.SecondOpinion + ". " + defect.Cause
	}
	for _, f := range finding.Failures {
		isListed := func(s Entry) bool { return s.ID == f.ListedAs && s.Cause.Covers(f.Cause) }
		if fails := Fails(f.Cause.Fails); f.Known == nil && fails.IsVerdict() && !slices.ContainsFunc(defect.Specs, isListed) {
			defect.Specs = append(defect.Specs, Entry{ID: f.ListedAs, Fails: fails, Cause: &f.Cause, OnlyInSequence: f.OnlyInSequence})
		}
	}
	slices.SortStableFunc(defect.Specs, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	return defect
}

// YAML gives the list as ReadDefects reads it.
func (d *Defects) YAML() []byte {
	type defect struct {
		Title      string
		Confidence report.Confidence `yaml:",omitempty"`
		Cause      string
		Specs      []*yaml.Node
	}
	file := struct {
		FormatVersion int    `yaml:"formatVersion"`
		Controller    string `yaml:",omitempty"`
		Edition       int
		Remove        []string `yaml:",omitempty,flow"`
		Defects       []defect
		Gaps          []Gap `yaml:",omitempty"`
	}{DefectsFormatVersion, d.Controller, d.Edition, nil, []defect{}, d.Gaps}
	for _, gone := range d.Remove {
		file.Remove = append(file.Remove, gone.ID)
	}
	for _, each := range d.List {
		written := defect{Title: each.Title, Cause: each.Cause}
		if each.Unconfirmed {
			written.Confidence = report.Unconfirmed
		}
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
