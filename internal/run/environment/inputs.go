package environment

import (
	"path/filepath"
	"slices"

	"github.com/ackdrift/ackdrift/artifacts"
	"github.com/ackdrift/ackdrift/internal/ack/controller"
	"github.com/ackdrift/ackdrift/internal/scenario"
)

// CheckInputs fails if the run, with dir as its artifacts folder, would change or remove a file that it reads.
func (e *Environment) CheckInputs(dir string) error {
	uses := e.Uses
	uses.Inputs = slices.Clone(uses.Inputs)
	for _, path := range e.opts.Paths() {
		if path.Flag == "scenarios" {
			uses.Inputs = append(uses.Inputs, ScenarioInputs(path.Flag, path.Path)...)
		} else {
			uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: path.Flag, Path: path.Path})
		}
	}
	if source := e.Target.Source.Dir; source != "" {
		uses.Inputs = append(uses.Inputs, artifacts.Input{Flag: "controller", Path: filepath.Join(source, controller.TestDir, scenario.CorrectionsFile)})
	}
	return uses.Check(dir)
}

// ScenarioInputs lists a path of scenarios, and the files that are found there.
func ScenarioInputs(flag, path string) []artifacts.Input {
	var search scenario.Search
	files, _ := search.Scenarios(path) // Loading them reports the error.
	// The path itself may not exist until the run makes its artifacts folder there.
	inputs := []artifacts.Input{{Flag: flag, Path: path, Searched: append(search.Folders, path)}}
	for _, file := range files {
		inputs = append(inputs, artifacts.Input{Flag: flag, Path: file.Shown})
	}
	return inputs
}
